//! List the definition-use pairs of a variable, and tell which are infeasible.

use itertools::Itertools;

use super::study::Study;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Goal, Site};
use crate::engine::model::Word;
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "definition-use-pairs",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Pairs::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_generated = deal.instance.machines.is_empty();
    super::generate::chart(deal)?;
    let task = Pairs::new(&deal.instance)?;
    let (pairs, infeasible) = (task.right(0).len(), task.right(1).len());
    let is_telling = pairs < task.offers.len() && infeasible > 0 && pairs >= infeasible + 3;
    Unfit::unless(
        is_telling || !is_generated,
        "the chart lacks some kind of pair",
    )
}

/// A definition with a use, which may or may not be a pair.
struct Offer {
    definition: String,
    usage: String,
    is_pair: bool,
    covered_by: Option<Word>,
}

struct Pairs {
    study: Study,
    variable: String,
    offers: Vec<Offer>,
}

fn offer(study: &Study, coverage: &Coverage, (definition, usage): (Site, Site)) -> Offer {
    let is_it = |goal: &&Goal| matches!(goal, Goal::Pair(pair) if (pair.definition.site, pair.site) == (definition, usage));
    let goals = coverage.candidates.iter().filter(is_it).collect_vec();
    let name = |site: Site| site.name(Some(study.tree().names()));
    Offer {
        definition: name(definition),
        usage: name(usage),
        is_pair: !goals.is_empty(),
        covered_by: goals.into_iter().find_map(|&goal| coverage.witness(goal)),
    }
}

impl Pairs {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let study = Study::of(instance)?;
        let variable = study
            .chart()
            .vocabulary
            .variable_names
            .iter()
            .exactly_one()
            .ok();
        let variable = variable
            .ok_or_else(|| Unfit::because("the task needs a chart with one variable"))?
            .to_owned();
        let flat = study.flat()?;
        let coverage = Study::coverage(&flat, Criterion::AllUses)?;
        let definitions = flat
            .trails
            .definitions()
            .into_iter()
            .map(|definition| definition.site)
            .chain([Site::Start]);
        let uses = coverage.candidates.iter().filter_map(|goal| match goal {
            Goal::Pair(pair) => Some(pair.site),
            _ => None,
        });
        let offers = definitions
            .sorted()
            .cartesian_product(uses.sorted().dedup().collect_vec());
        let offers = offers
            .map(|sites| offer(&study, &coverage, sites))
            .collect_vec();
        Unfit::unless(!offers.is_empty(), "the variable is never used")?;
        Ok(Self {
            study,
            variable,
            offers,
        })
    }

    fn options(&self) -> Vec<String> {
        self.offers
            .iter()
            .map(|offer| format!("{}-{}", offer.definition, offer.usage))
            .collect()
    }

    /// The pairs, or for the second part the infeasible ones.
    fn right(&self, part: usize) -> Vec<usize> {
        self.offers
            .iter()
            .positions(|offer| offer.is_pair && (part == 0 || offer.covered_by.is_none()))
            .collect()
    }

    /// What is true of an offer, with the code for getting it wrong.
    fn truth(&self, at: usize) -> (Code, String) {
        let (
            Offer {
                definition,
                usage,
                is_pair,
                covered_by,
            },
            variable,
        ) = (&self.offers[at], &self.variable);
        match (is_pair, covered_by) {
            (false, _) => (
                Code::NoPair,
                format!(
                    "{definition}-{usage} is no pair: every path from {definition} to {usage} sets {variable} again."
                ),
            ),
            (true, Some(word)) => {
                let word = write_word(word, &self.study.inputs);
                (
                    Code::FeasiblePair,
                    format!(
                        "{definition}-{usage} is a feasible pair: on {word}, {usage} reads the {variable} from {definition}."
                    ),
                )
            }
            (true, None) => (
                Code::InfeasiblePair,
                format!(
                    "{definition}-{usage} is a pair, since a path joins them without setting {variable}; but guards stop every run along such a path."
                ),
            ),
        }
    }
}

impl Task for Pairs {
    fn question(&self) -> Question {
        let (variable, initial) = (&self.variable, self.study.chart().vocabulary.variables[0]);
        let initial = initial.domain.of_type().show(initial.initial);
        let parts = [
            (
                "pairs",
                "Mark the definition-use pairs. Ignore whether guards hold.",
            ),
            (
                "infeasible",
                "Now mind the guards: mark the pairs that no run covers.",
            ),
        ];
        let parts =
            parts.map(|(name, prompt)| Part::new(name, prompt, Shape::any_of(self.options())));
        Question::new(
            format!(
                "Each line names a definition of {variable}, then a use. The start sets it to {initial}."
            ),
            parts,
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(true)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (given, right) = (
            choice::read(turn.text(), &self.options())?,
            self.right(turn.part),
        );
        let Some(at) = (0..self.offers.len()).find(|at| given.contains(at) != right.contains(at))
        else {
            return Ok(Pass::plain());
        };
        let (code, reason) = self.truth(at);
        let mut mistake = Mistake::new(code, reason);
        mistake.witness = self.offers[at]
            .covered_by
            .as_ref()
            .map(|word| self.study.witness(word));
        mistake.fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let right = self.right(turn.part);
        let idea = [
            "From each definition, follow the arrows until the variable is set again. Each use on the way makes a pair.",
            "A definition fixes the value. Try that value in each guard on the way, and in the use's own.",
        ];
        [
            idea[turn.part].into(),
            format!("You should mark {}.", counted(right.len(), "line")),
            self.truth(right.first().copied().unwrap_or(0)).1,
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let why = [
            "For each of these, some path leads from the definition to the use and sets the variable nowhere between.",
            "For each of these, the value that is set makes a guard false on every such path.",
        ];
        Worked::new(
            choice::write(self.right(turn.part), &self.options()),
            why[turn.part],
        )
    }
}
