//! Write a checking experiment: words that separate every mutant that any word does.

use itertools::Itertools;

use super::{deal_machine, exhibits, machine, moment};
use crate::analysis::prose::nondet::{write_mutant, write_transition};
use crate::engine::budget::Budget;
use crate::engine::fault::TestTree;
use crate::engine::model::{Automaton, InputId, Word};
use crate::engine::nondet::{Experiment, Fate, Strategy, Tally, survivor, undefined_at};
use crate::format::words::{read_set, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const TESTS: Setting<usize> = Setting::new("tests", "how many tests a drawn machine needs");

pub const KIND: TaskKind = TaskKind {
    name: "checking-experiment",
    disclosure: Disclosure::Shown,
    settings: &[TESTS.private()],
    aids: &[Aid::Par, Aid::Ticks, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Checking::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal_machine(deal)?;
    let tests = Checking::new(&deal.instance)?.tests.len();
    let wanted = deal.instance.optional(TESTS)?.unwrap_or(tests);
    Unfit::unless(tests == wanted, "the machine needs another number of tests")
}

struct Checking {
    machine: Automaton,
    tests: Vec<Word>,
    tally: Tally,
    /// The transitions that have a separable mutant, as text.
    testable: Vec<String>,
}

fn cost(tests: &[Word]) -> usize {
    TestTree::from_iter(tests).cost().total() as usize
}

impl Checking {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = machine(instance, 0)?;
        let experiment = Experiment::of(&machine, Strategy::Exact, &mut moment());
        experiment.gave_up.map_or(Ok(()), Err)?;
        let tests = TestTree::from_iter(experiment.tests())
            .tests()
            .collect_vec();
        Unfit::unless(!tests.is_empty(), "no mutant can be separated")?;
        let separated = experiment
            .fates()
            .filter(|(_, fate)| matches!(fate, Fate::Separated(_)));
        let testable = separated.map(|(mutant, _)| mutant.original).dedup();
        Ok(Self {
            testable: testable.map(|t| write_transition(&machine, t)).collect(),
            tally: experiment.tally(),
            tests,
            machine,
        })
    }

    fn text(&self, test: &[InputId]) -> String {
        write_word(test, self.machine.inputs())
    }
}

impl Task for Checking {
    fn question(&self) -> Question {
        let text = "Write a checking experiment: tests that separate every mutant with one output \
                    or transfer fault that any word separates. Leave out what cannot help.";
        Question::single("tests", text, Shape::words(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let machine = &self.machine;
        let given = read_set(turn.text(), machine.inputs())?;
        for test in &given {
            if let Some((after, state)) = undefined_at(machine, test) {
                let (state, input) = (&machine.states()[state], &machine.inputs()[test[after]]);
                return Mistake::undefined_input(
                    &format!("The test {}", self.text(test)),
                    "may get",
                    state,
                    input,
                )
                .fail();
            }
        }
        let Some(missed) = survivor(machine, &given.iter().collect(), budget)? else {
            return Ok(Pass::sized("cost", cost(&given), cost(&self.tests)));
        };
        let original = missed.mutant.original;
        let reason = format!(
            "No test separates the mutant in which {}, but a word of {} does.",
            write_mutant(machine, missed.mutant),
            counted(missed.word.len(), "input")
        );
        let input = original.input.map_or("", |input| &machine.inputs()[input]);
        Mistake::new(Code::MutantSurvives, reason)
            .at_cell(&machine.states()[original.source], input)
            .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "A fault shows for sure only in a transition that some word forces. Test those, each \
             with the inputs that tell its target from the other states."
                .to_owned(),
            format!("The transitions worth testing: {}.", listed(&self.testable)),
            format!(
                "{} will do. One is {}.",
                counted(self.tests.len(), "test"),
                self.text(&self.tests[0])
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "These separate {} of the {} mutants, all with a fault in {}. No word separates any other.",
            self.tally.separated,
            self.tally.total(),
            listed(&self.testable)
        );
        Worked::new(
            self.tests.iter().map(|test| self.text(test)).join("\n"),
            explanation,
        )
    }
}
