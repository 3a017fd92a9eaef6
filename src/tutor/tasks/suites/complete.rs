//! Write a suite that no faulty machine survives, from nothing or by repairing a given one.

use std::sync::OnceLock;

use super::faulty::Faulty;
use super::{
    EXTRA_STATES, SEARCHED, as_setting, cost, extra_states, lines, machine_and_list, mistake_at,
};
use super::{read_tests, spelled, words_setting};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::fault::{Coverage, Survivor, TestTree, judge};
use crate::engine::model::{Mealy, Word};
use crate::engine::suite::best::Effort;
use crate::engine::suite::{Guarantee, Method, Specification};
use crate::format::wording::{counted, listed};
use crate::tutor::saving::trimmed;
use crate::tutor::shapes::Shape;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const SOLUTION: Setting<Vec<String>> = Setting::new(
    "solution",
    "a right answer, as a list of tests; it sets the par",
);

const PAR: Setting<usize> =
    Setting::new("par", "the cost to meet; that of the solution unless given");

const SUITE: Setting<Vec<String>> =
    Setting::new("suite", "the incomplete suite, as a list of tests");

pub const KIND: TaskKind = TaskKind {
    name: "complete-suite",
    disclosure: Disclosure::Shown,
    settings: &[
        EXTRA_STATES.stated(),
        SOLUTION.private(),
        PAR.stated(),
        SEARCHED.stated(),
    ],
    aids: &[Aid::Par, Aid::Ticks, Aid::DRIVE, Aid::Rounds],
    deal: |deal| {
        deal.mealy()?;
        settle_solution(deal, Vec::new())
    },
    pose: |instance| Ok(Box::new(Complete::new(instance, Vec::new())?)),
};

pub const REPAIR: TaskKind = TaskKind {
    name: "repair-suite",
    disclosure: Disclosure::Shown,
    settings: &[
        EXTRA_STATES.stated(),
        SOLUTION.private(),
        PAR.stated(),
        SEARCHED.stated(),
        SUITE.stated(),
    ],
    aids: &[Aid::Par, Aid::TicksAfter(SUITE), Aid::DRIVE],
    deal: deal_repair,
    pose: |instance| {
        let given = words_setting(instance, SUITE, &instance.mealy(0)?)?;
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

/// In a lab this sets par, so that a student who follows a taught method loses no marks.
fn cheapest_classic(
    machine: &Mealy,
    extra: usize,
    budget: &mut Budget,
) -> Result<Vec<Word>, Unfit> {
    let suites = [Method::H, Method::Spy, Method::Hsi, Method::Wp]
        .map(|method| built(method, machine, extra, budget));
    let cheapest = suites.into_iter().flatten().min_by_key(|tests| cost(tests));
    let tests = cheapest.filter(|tests| !tests.is_empty());
    tests.ok_or_else(|| Unfit::because("no complete suite could be built"))
}

/// The tests to add to `given`: one for each survivor in turn.
fn repairs(
    machine: &Mealy,
    given: &[Word],
    extra: usize,
    budget: &mut Budget,
) -> Result<Vec<Word>, Unfit> {
    let (mut tree, mut added) = (TestTree::from_iter(given), Vec::new());
    while let Some(survivor) = survivor(machine, &tree, extra, budget)? {
        tree.insert(&survivor.word);
        added.push(survivor.word);
    }
    Unfit::unless(!added.is_empty(), "the suite is complete already")?;
    Ok(added)
}

fn solve(
    machine: &Mealy,
    given: &[Word],
    extra: usize,
    budget: &mut Budget,
) -> Result<Vec<Word>, Unfit> {
    match given {
        [] => cheapest_classic(machine, extra, budget),
        _ => repairs(machine, given, extra, budget),
    }
}

/// Par is a setting of its own, since a student's copy has no solution.
fn settle_solution(deal: &mut Deal, given: Vec<Word>) -> Result<(), Unfit> {
    let (machine, extra) = (deal.instance.mealy(0)?, extra_states(&deal.instance)?);
    if !(deal.is_for_marks || deal.instance.has(SOLUTION) || deal.instance.has(PAR)) {
        deal.choose(SEARCHED, |_| true);
    }
    let tests = solve(&machine, &given, extra, deal.budget)?;
    deal.choose(SOLUTION, |_| as_setting(&machine, &tests));
    let par = Complete::new(&deal.instance, given)?.par;
    deal.choose(PAR, |_| par);
    Ok(())
}

/// A complete suite loses a test and the end of another.
fn deal_repair(deal: &mut Deal) -> Result<(), Unfit> {
    let (machine, extra) = (deal.mealy()?, extra_states(&deal.instance)?);
    if !deal.instance.has(SUITE) {
        let mut tests = built(Method::Hsi, &machine, extra, deal.budget)?;
        Unfit::unless(tests.len() > 2, "the suite is too small to damage")?;
        tests.remove(deal.random.below(tests.len()));
        let cut = deal.random.below(tests.len());
        tests[cut].pop();
        tests.retain(|test| !test.is_empty());
        deal.choose(SUITE, |_| as_setting(&machine, &tests));
    }
    let given = words_setting(&deal.instance, SUITE, &machine)?;
    settle_solution(deal, given)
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
    par: usize,
    /// Worked out when it is first needed, unless the instance holds it.
    solution: OnceLock<Vec<Word>>,
    /// Whether [`Complete::best`] sets par.
    is_searched: bool,
    best: OnceLock<Vec<Word>>,
}

impl Complete {
    fn new(instance: &Instance, given: Vec<Word>) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?;
        let has_solution = instance.has(SOLUTION);
        let solution = has_solution.then(|| words_setting(instance, SOLUTION, &machine));
        let solution = solution.transpose()?;
        let cost_of = |solution: &Vec<Word>| cost(given.iter().chain(solution));
        let par = instance.optional(PAR)?.or(solution.as_ref().map(cost_of));
        Ok(Self {
            par: par.ok_or_else(|| Unfit::because("the setting `par` is missing"))?,
            solution: solution.map(OnceLock::from).unwrap_or_default(),
            is_searched: instance.optional(SEARCHED)? == Some(true),
            best: OnceLock::new(),
            extra_states: extra_states(instance)?,
            machine,
            given,
        })
    }

    fn solution(&self) -> &[Word] {
        self.solution.get_or_init(|| {
            let budget = &mut Budget::default();
            solve(&self.machine, &self.given, self.extra_states, budget).unwrap_or_default()
        })
    }

    fn cost_with(&self, tests: &[Word]) -> usize {
        cost(self.given.iter().chain(tests))
    }

    /// The cheapest tests that the engine finds. A large machine takes it a moment.
    fn best(&self) -> &[Word] {
        self.best.get_or_init(|| {
            let budget = &mut Budget::default();
            let method = Method::Best {
                effort: Effort::Brief,
                seed: 0,
            };
            let found = self
                .given
                .is_empty()
                .then(|| built(method, &self.machine, self.extra_states, budget).ok());
            let cheapest = found
                .flatten()
                .into_iter()
                .chain([self.solution().to_vec()])
                .min_by_key(|tests| self.cost_with(tests));
            let is_complete = |tests: &[Word]| {
                let suite = self.given.iter().chain(tests).collect();
                matches!(
                    survivor(&self.machine, &suite, self.extra_states, budget),
                    Ok(None)
                )
            };
            trimmed(
                cheapest.unwrap_or_default(),
                |tests| self.cost_with(tests),
                is_complete,
            )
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
        let changes = faulty.changes();
        let mistake = match cell {
            Some(cell)
                if Coverage::of(&self.machine, suite.tests())
                    .missed_transitions
                    .contains(&cell) =>
            {
                let reason = format!(
                    "A machine in which {changes} passes the whole suite. No test takes that transition."
                );
                mistake_at(&self.machine, cell, Code::TransitionMissed, reason)
            }
            Some(cell) => {
                let reason = format!(
                    "A machine in which {changes} passes the whole suite. You take that transition, but never check where it leads."
                );
                mistake_at(&self.machine, cell, Code::TargetNotChecked, reason)
            }
            None => {
                let states = counted(states, "state");
                Mistake::new(
                    Code::FaultsHideEachOther,
                    format!(
                        "No single fault survives, but a machine of {states} passes the whole suite. In it, {changes}."
                    ),
                )
            }
        };
        // The test that would catch it is for the student to find, so one of theirs is shown.
        match suite
            .tests()
            .find(|test| faulty.reached_after(test).is_some())
        {
            Some(test) => mistake.shown_by(Witness {
                shows_states: true,
                ..faulty.witness(&test)
            }),
            None => mistake,
        }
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
        let par = if self.is_searched {
            String::new()
        } else {
            format!(" Par is {}.", self.par)
        };
        let text = match self.given.is_empty() {
            true => format!(
                "Write a suite that no faulty machine of up to {bound}{also} survives. Any such suite is right, and cheaper is better: its cost is its inputs plus its tests.{par}"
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
        let tests = read_tests(turn.text(), &self.machine)?;
        let suite: TestTree = self.given.iter().chain(&tests).collect();
        if let Some(survivor) = survivor(&self.machine, &suite, self.extra_states, budget)? {
            return self.mistake(survivor, &suite).fail();
        }
        // A repair may add only an input or two, so one more test of the usual size is no excess.
        let longest = self.given.iter().map(|test| test.len() + 1).max();
        let given = cost(&self.given).saturating_sub(longest.unwrap_or(0));
        let par = if self.is_searched {
            self.cost_with(self.best())
        } else {
            self.par
        };
        Ok(Pass::sized("cost", suite.cost().total() as usize, par).of_which_given(given))
    }

    fn rival(&self, _: Turn) -> Option<String> {
        Some(lines(&self.machine, self.best()))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let solution = self.solution();
        let some = solution.iter().take(solution.len().div_ceil(3).min(4));
        [
            "Every state's word, and every transition after it, must be followed by words that tell the state reached from all others. Check early: each survivor shows what is lacking.".into(),
            match self.given.is_empty() {
                true => format!("Adding to the end of a test costs less than a new test. {} can be enough.", counted(solution.len(), "test")),
                false => format!("Look for a state or a transition that no test checks, the initial state too. {} more will do.", counted(solution.len(), "test")),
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
                "These tests expose the machines that survived the given ones. Now none is left."
            }
        };
        let tests = if self.is_searched {
            self.best()
        } else {
            self.solution()
        };
        Worked::new(lines(&self.machine, tests), explanation)
    }
}
