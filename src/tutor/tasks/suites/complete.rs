//! Write a suite that no faulty machine survives, from nothing or by repairing a given one.

use super::faulty::Faulty;
use super::{EXTRA_STATES, as_setting, cost, extra_states, lines, machine_and_list, mistake_at};
use super::{read_tests, spelled, words_setting};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::fault::{Coverage, Survivor, TestTree, judge};
use crate::engine::model::{Mealy, Word};
use crate::engine::suite::{Guarantee, Method, Specification};
use crate::format::wording::{counted, listed};
use crate::tutor::shapes::Shape;
use crate::tutor::{Checked, Deal, Exhibit, Instance, Mistake, Pass, Question};
use crate::tutor::{Task, TaskKind, Turn, Unfit, Worked};

const SOLUTION: (&str, &str) = (
    "solution",
    "a right answer, as a list of tests; it sets the par",
);

pub const KIND: TaskKind = TaskKind {
    name: "complete-suite",
    settings: &[EXTRA_STATES, SOLUTION],
    deal: deal_from_nothing,
    pose: |instance| Ok(Box::new(Complete::new(instance, Vec::new())?)),
};

pub const REPAIR: TaskKind = TaskKind {
    name: "repair-suite",
    settings: &[
        EXTRA_STATES,
        SOLUTION,
        ("suite", "the incomplete suite, as a list of tests"),
    ],
    deal: deal_repair,
    pose: |instance| {
        let given = words_setting(instance, "suite", &instance.mealy(0)?)?;
        Ok(Box::new(Complete::new(instance, given)?))
    },
};

fn built(
    method: Method,
    machine: &Mealy,
    extra: usize,
    budget: &mut Budget,
) -> Result<Vec<Word>, Unfit> {
    let specification = Specification::of(machine);
    let suite = method.build(&specification, extra, budget)?;
    Unfit::unless(
        suite.guarantee == Guarantee::Complete,
        "a complete suite is too large",
    )?;
    Ok(suite.to_words(budget)?)
}

/// Par is what the best classic method costs, which a student can meet and, with thought, beat.
fn deal_from_nothing(deal: &mut Deal) -> Result<(), Unfit> {
    let (machine, extra) = (deal.mealy()?, extra_states(&deal.instance)?);
    let suites = [Method::H, Method::Spy, Method::Hsi, Method::Wp]
        .map(|method| built(method, &machine, extra, deal.budget));
    let cheapest = suites.into_iter().flatten().min_by_key(|tests| cost(tests));
    let tests = cheapest.filter(|tests| !tests.is_empty());
    let tests = tests.ok_or_else(|| Unfit::because("no complete suite could be built"))?;
    deal.choose(SOLUTION.0, |_| as_setting(&machine, &tests));
    Ok(())
}

/// A complete suite loses a test and the end of another. The solution adds a test for each survivor in turn.
fn deal_repair(deal: &mut Deal) -> Result<(), Unfit> {
    let (machine, extra) = (deal.mealy()?, extra_states(&deal.instance)?);
    if !deal.instance.settings.contains_key("suite") {
        let mut tests = built(Method::Hsi, &machine, extra, deal.budget)?;
        Unfit::unless(tests.len() > 2, "the suite is too small to damage")?;
        tests.remove(deal.random.below(tests.len()));
        let cut = deal.random.below(tests.len());
        tests[cut].pop();
        tests.retain(|test| !test.is_empty());
        deal.choose("suite", |_| as_setting(&machine, &tests));
    }
    let mut tree: TestTree = words_setting(&deal.instance, "suite", &machine)?
        .iter()
        .collect();
    let mut added = Vec::new();
    while let Some(survivor) = survivor(&machine, &tree, extra, deal.budget)? {
        tree.insert(&survivor.word);
        added.push(survivor.word);
    }
    Unfit::unless(!added.is_empty(), "the suite is complete already")?;
    deal.choose(SOLUTION.0, |_| as_setting(&machine, &added));
    Ok(())
}

fn survivor(
    machine: &Mealy,
    suite: &TestTree,
    extra: usize,
    budget: &mut Budget,
) -> Result<Option<Survivor>, GaveUp> {
    match judge(machine, suite, extra, budget).outcome {
        Outcome::Found(survivor) => Ok(Some(survivor)),
        Outcome::Absent(_) => Ok(None),
        Outcome::GaveUp(why) => Err(why),
    }
}

struct Complete {
    machine: Mealy,
    extra_states: usize,
    /// The tests that the student starts with.
    given: Vec<Word>,
    solution: Vec<Word>,
}

impl Complete {
    fn new(instance: &Instance, given: Vec<Word>) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?;
        let solution = words_setting(instance, SOLUTION.0, &machine)?;
        Ok(Self {
            extra_states: extra_states(instance)?,
            machine,
            given,
            solution,
        })
    }

    fn faulty(&self, survivor: Survivor) -> Faulty {
        Faulty {
            specification: self.machine.clone(),
            implementation: survivor.machine,
            shortest: survivor.word,
        }
    }

    fn mistake(&self, survivor: Survivor, suite: &TestTree) -> Mistake {
        let cell = survivor.fault.map(|fault| (fault.state, fault.input));
        let (states, faulty) = (survivor.machine.states().len(), self.faulty(survivor));
        let passes = format!(
            "passes {}",
            match suite.cost().tests {
                0 | 1 => "your suite".into(),
                tests => format!("all {tests} tests"),
            }
        );
        let changes = faulty.changes();
        let mistake = match cell {
            Some(cell)
                if Coverage::of(&self.machine, suite.tests())
                    .missed_transitions
                    .contains(&cell) =>
            {
                let reason = format!(
                    "A machine in which {changes} {passes}. No test takes that transition."
                );
                mistake_at(&self.machine, cell, "transition-missed", reason)
            }
            Some(cell) => {
                let reason = format!(
                    "A machine in which {changes} {passes}. You take that transition, but never check where it leads."
                );
                mistake_at(&self.machine, cell, "target-not-checked", reason)
            }
            None => {
                let states = counted(states, "state");
                Mistake::new(
                    "faults-hide-each-other",
                    format!(
                        "No single fault survives, but a machine of {states} {passes}. In it, {changes}."
                    ),
                )
            }
        };
        mistake.shown_by(faulty.witness(&faulty.shortest))
    }

    fn with_given(&self, tests: &[Word]) -> TestTree {
        self.given.iter().chain(tests).collect()
    }
}

impl Task for Complete {
    fn question(&self) -> Question {
        let specification = Specification::of(&self.machine);
        let bound = counted(
            specification.minimal().states().len() + self.extra_states,
            "state",
        );
        let also = if specification.is_minimal() {
            ""
        } else {
            ", and no single fault of this table,"
        };
        let text = match self.given.is_empty() {
            true => format!(
                "Write a suite that no faulty machine of up to {bound}{also} survives. Keep its cost, inputs plus tests, at or under par: {}.",
                cost(&self.solution)
            ),
            false => format!(
                "This suite is not complete. Write tests to add to it, so that no faulty machine of up to {bound}{also} survives."
            ),
        };
        Question::single("tests", text, Shape::words(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        match self.given.is_empty() {
            true => Exhibit::machine(&self.machine.to_automaton()),
            false => machine_and_list(
                &self.machine,
                "The suite",
                lines(&self.machine, &self.given),
            ),
        }
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let suite = self.with_given(&read_tests(turn.text(), &self.machine)?);
        if let Some(survivor) = survivor(&self.machine, &suite, self.extra_states, budget)? {
            return self.mistake(survivor, &suite).fail();
        }
        let [yours, par] =
            [suite, self.with_given(&self.solution)].map(|suite| suite.cost().total() as usize);
        Ok(Pass::sized("cost", yours, par))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let some = self
            .solution
            .iter()
            .take(self.solution.len().div_ceil(3).min(4));
        [
            "Every state's word, and every transition after it, must be followed by words that tell the state reached from all others. Check early: each survivor shows what is lacking.".into(),
            match self.given.is_empty() {
                true => format!("Adding to the end of a test costs less than a new test. {} can meet the par.", counted(self.solution.len(), "test")),
                false => format!("Look for a state or a transition that no test checks, the initial state too. {} more will do.", counted(self.solution.len(), "test")),
            },
            format!("One solution has {}.", listed(some.map(|test| spelled(&self.machine, test)))),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = match self.given.is_empty() {
            true => {
                "These tests check each state's word and each transition, sharing what they can. A cheaper suite may exist."
            }
            false => {
                "Each of these tests exposes a machine that survived all the tests before it. Now none is left."
            }
        };
        Worked::new(lines(&self.machine, &self.solution), explanation)
    }
}
