//! Fill in the table of the flat machine.

use super::study::{Step, Study};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Criterion, Goal};
use crate::engine::model::{StateId, Word};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "flat-table",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::Solution(Method::Flattening)],
    deal: |deal| {
        super::generate::chart(deal)?;
        Unfit::unless(
            FlatTable::new(&deal.instance)?.rows.len() >= 4,
            "few configurations are reached",
        )
    },
    pose: |instance| Ok(Box::new(FlatTable::new(instance)?)),
};

/// A word whose last step is a cell of the table, and that step.
pub(super) type Cell = (Word, Step);

pub(super) struct FlatTable {
    pub study: Study,
    /// Each reachable configuration, with a cell for each event.
    pub rows: Vec<(Vec<StateId>, Vec<Cell>)>,
}

impl FlatTable {
    pub fn new(instance: &Instance) -> Result<Self, Unfit> {
        let study = Study::of(instance)?;
        let flat = study.flat()?;
        let is_plain = flat.efsm.vocabulary.variables.is_empty() && !study.inputs.is_empty();
        Unfit::unless(
            is_plain,
            "the task needs a chart with events, and without variables or history",
        )?;
        let (coverage, mut rows) = (
            Study::coverage(&flat, Criterion::Configurations)?,
            Vec::new(),
        );
        for state in flat.efsm.states.ids() {
            if let Some(word) = coverage.witness(Goal::Configuration(state)) {
                let words = study
                    .inputs
                    .ids()
                    .map(|input| [&word[..], &[input]].concat());
                let cells = words.map(|word| study.step(&word).map(|step| (word, step)));
                rows.push((
                    flat.configuration(state).to_vec(),
                    cells.collect::<Result<_, _>>()?,
                ));
            }
        }
        rows.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Self { study, rows })
    }

    fn grid(&self) -> Grid {
        let rows = self.rows.iter().map(|(leaves, _)| self.study.name(leaves));
        Grid::new("from", rows, self.study.inputs.iter(), "a configuration")
    }

    /// `In A+C, on b, only A -> B : b fires`.
    pub fn tell(&self, (word, step): &Cell) -> String {
        let event = self.study.inputs.spell(&word[word.len() - 1..]).concat();
        format!(
            "In {}, on {event}, {}",
            self.study.name(&step.before),
            self.study.firing(step)
        )
    }
}

impl Task for FlatTable {
    fn question(&self) -> Question {
        let text = "Fill in the flat machine: the configuration that follows each one on each event, written like the rows.";
        Question::single("table", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (study, grid) = (&self.study, self.grid());
        for (label, (_, cells), entries) in
            itertools::izip!(&grid.rows, &self.rows, grid.read(turn.text())?)
        {
            for (event, cell, entry) in itertools::izip!(&grid.columns, cells, entries) {
                let states = entry.parse(|text| study.read_states(text))?;
                if study
                    .configuration(&states)
                    .map_err(|mistake| mistake.at_cell(label, event))?
                    != cell.1.after
                {
                    let code = if cell.1.fired().is_empty() {
                        Code::DroppedEvent
                    } else {
                        Code::WrongTarget
                    };
                    let mistake = Mistake::new(
                        code,
                        format!("{}. That does not lead to {}.", self.tell(cell), entry.text),
                    );
                    return mistake
                        .at_cell(label, event)
                        .shown_by(study.witness(&cell.0).up_to_the_question())
                        .fail();
                }
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let busiest = self
            .rows
            .iter()
            .flat_map(|row| &row.1)
            .max_by_key(|cell| cell.1.fired().len());
        [
            "Each cell is one step of the chart. An event that nothing takes leaves the configuration as it is.".into(),
            "Ask every region first. An arrow from the box round them fires only if none inside does.".into(),
            busiest.map(|cell| format!("{}, which gives {}.", self.tell(cell), self.study.name(&cell.1.after))).unwrap_or_default(),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let text = self
            .grid()
            .filled(|row, column| self.study.name(&self.rows[row].1[column].1.after));
        Worked::new(
            text,
            "Every cell is filled: a dropped event is a loop, so the flat machine is complete.",
        )
    }
}
