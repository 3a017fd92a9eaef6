//! Find the transition that the paper's rule adds and the chart does not have.

use itertools::Itertools;

use super::flat_table::FlatTable;
use crate::engine::budget::Budget;
use crate::engine::chart::paper_joins;
use crate::engine::model::InputId;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const OFFERED: Setting<Vec<String>> = Setting::new(
    "offered",
    "the transitions to choose from, each as `A+C -b-> B+C`",
);

pub const KIND: TaskKind = TaskKind {
    name: "paper-rule",
    disclosure: Disclosure::Shown,
    settings: &[OFFERED.stated()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(PaperRule::new(instance)?)),
};

const OPTION_COUNT: usize = 4;

/// A transition that the paper's rule makes, by rows of the table.
struct Joined {
    text: String,
    from: usize,
    input: InputId,
    is_real: bool,
    /// Whether both ends lie in the same AND state, where the rule goes wrong least visibly.
    is_inner: bool,
}

fn joined(table: &FlatTable) -> Vec<Joined> {
    let (study, rows) = (&table.study, table.rows.iter().enumerate());
    let triples = itertools::iproduct!(rows, study.inputs.ids(), &table.rows);
    let made = triples.filter(|&((_, (from, _)), input, (to, _))| {
        let mut transitions = study
            .chart()
            .transitions
            .iter()
            .filter(|transition| transition.events.contains(&study.event(input)));
        transitions.any(|transition| {
            paper_joins(
                study.tree(),
                (transition.source, &transition.targets),
                from,
                to,
            )
        })
    });
    let made = made.map(|((row, (from, cells)), input, (to, _))| Joined {
        text: format!(
            "{} -{}-> {}",
            study.name(from),
            &study.inputs[input],
            study.name(to)
        ),
        from: row,
        input,
        is_real: cells[input.index()].1.after == *to,
        is_inner: from.len() > 1 && to.len() > 1,
    });
    made.collect()
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    super::generate::chart(deal)?;
    let mut all = joined(&FlatTable::new(&deal.instance)?);
    deal.random.shuffle(&mut all);
    all.sort_by_key(|joined| !joined.is_inner);
    // Two offers for one cell of the table would give the answer away.
    let wrong = all.iter().filter(|joined| !joined.is_real).take(1);
    let offered = wrong
        .chain(all.iter().filter(|joined| joined.is_real))
        .unique_by(|joined| (joined.from, joined.input));
    let mut offered = offered
        .take(OPTION_COUNT)
        .map(|joined| joined.text.clone())
        .collect_vec();
    Unfit::unless(
        offered.len() == OPTION_COUNT,
        "the chart has too few transitions",
    )?;
    deal.random.shuffle(&mut offered);
    deal.choose(OFFERED, |_| offered);
    PaperRule::new(&deal.instance).map(drop)
}

struct PaperRule {
    table: FlatTable,
    offered: Vec<Joined>,
    wrong: usize,
}

impl PaperRule {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (table, texts) = (FlatTable::new(instance)?, instance.setting(OFFERED)?);
        let place = |joined: &Joined| texts.iter().position(|text| *text == joined.text);
        let offered = joined(&table)
            .into_iter()
            .filter(|joined| place(joined).is_some())
            .sorted_by_key(place)
            .collect_vec();
        Unfit::unless(
            offered.len() == texts.len(),
            "`offered`: the paper's rule does not make them all",
        )?;
        let wrong = offered.iter().position(|joined| !joined.is_real);
        let wrong = wrong.ok_or_else(|| Unfit::because("every offered transition is real"))?;
        Ok(Self {
            table,
            offered,
            wrong,
        })
    }

    fn options(&self) -> Vec<&str> {
        self.offered
            .iter()
            .map(|joined| joined.text.as_str())
            .collect()
    }

    fn cell(&self, offer: usize) -> &super::flat_table::Cell {
        let Joined { from, input, .. } = self.offered[offer];
        &self.table.rows[from].1[input.index()]
    }

    fn what_happens(&self, offer: usize) -> String {
        let cell = self.cell(offer);
        format!(
            "{}, which gives {}.",
            self.table.tell(cell),
            self.table.study.name(&cell.1.after)
        )
    }
}

impl Task for PaperRule {
    fn question(&self) -> Question {
        let text = "The paper joins two configurations whenever the first holds an arrow's source and the second its target. That makes all of these. Which can the chart not take?";
        Question::single("transition", text, Shape::one_of(self.options()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.table.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = choice::read_one(turn.text(), &self.options())?;
        if !self.offered[chosen].is_real {
            return Ok(Pass::plain().remarking(self.what_happens(chosen)));
        }
        let mistake = Mistake::new(
            Code::RealTransition,
            format!(
                "The chart does take that one. {}",
                self.what_happens(chosen)
            ),
        );
        mistake
            .shown_by(self.table.study.witness(&self.cell(chosen).0))
            .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "The rule looks at one arrow and forgets the other region.".into(),
            "For each offer, check both regions: does one change with no arrow, or stay although it has one?".into(),
            self.what_happens((self.wrong + 1) % self.offered.len()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            choice::write([self.wrong], &self.options()),
            self.what_happens(self.wrong),
        )
    }
}
