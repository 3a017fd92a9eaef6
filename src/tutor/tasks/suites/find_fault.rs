//! A game: test a black box until its outputs show which transition is wrong.

use std::sync::Arc;

use itertools::Itertools;

use super::faulty::{FAULT, FaultKind, Faulty};
use super::faulty_box::FaultyBox;
use super::{cost, mistake_at, named, spelled};
use crate::analysis::prose::faults::describe_fault;
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::fault::{Fault, single_faults};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::engine::suite::{Method, Specification};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::game::Play;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task,
    TaskKind, Turn, Unfit, Witness, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "find-the-fault",
    disclosure: Disclosure::Game,
    settings: &[FAULT.stated()],
    aids: &[Aid::Par, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(FindFault::new(instance)?)),
};

/// Every single fault is weighed against every test, which a game on a larger machine is not worth.
const MOST_TRANSITIONS: usize = 48;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    Faulty::deal(deal)?;
    let length = FindFault::new(&deal.instance)?.solution.len();
    Unfit::unless(length > 1, "one test wins the game")
}

struct FindFault {
    black_box: Arc<FaultyBox>,
    /// The single faults that change behaviour.
    faults: Vec<Fault>,
    /// The tests that hints and the solution choose from, where one of them helps.
    usual_tests: Vec<Word>,
    solution: Vec<Word>,
}

fn transition(fault: &Fault) -> (StateId, InputId) {
    (fault.state, fault.input)
}

/// The faults that behave like none of another transition, so that tests can prove which it is.
fn provable(machine: &Mealy, faults: &[Fault], tests: &[Word]) -> Vec<Fault> {
    let mutants = faults.iter().map(|fault| (*fault, fault.apply(machine)));
    // Only mutants that answer some tests alike need comparing.
    let alike = mutants.into_group_map_by(|(_, mutant)| {
        let answers = tests
            .iter()
            .map(|test| mutant.answer(mutant.initial(), test));
        answers.collect_vec()
    });
    let provable = alike.values().flat_map(|mutants| {
        mutants.iter().filter(move |(fault, mutant)| {
            let mut rivals = mutants
                .iter()
                .filter(|(other, _)| transition(other) != transition(fault));
            rivals.all(|(_, rival)| shortest_difference(mutant, rival).is_some())
        })
    });
    provable.map(|&(fault, _)| fault).sorted().collect()
}

impl FindFault {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?;
        let suits = machine.is_complete() && machine.transitions().count() <= MOST_TRANSITIONS;
        Unfit::unless(
            suits,
            format_args!(
                "the game needs a complete machine of at most {MOST_TRANSITIONS} transitions"
            ),
        )?;
        let differs = |fault: &Fault, other: &Mealy| {
            shortest_difference(&fault.apply(&machine), other).is_some()
        };
        let faults = single_faults(&machine)
            .filter(|fault| differs(fault, &machine))
            .collect_vec();
        let budget = &mut Budget::default();
        let usual_tests = Method::W
            .build(&Specification::of(&machine), 0, budget)?
            .to_words(budget)?;
        let mut possible = provable(&machine, &faults, &usual_tests);
        if instance.machines.len() > 1 {
            let implementation = Faulty::of(instance)?.implementation;
            possible.retain(|fault| !differs(fault, &implementation));
            possible.truncate(1);
        } else {
            let kind = FaultKind::of(instance)?;
            possible.retain(|fault| kind.includes(fault));
        }
        Unfit::unless(!possible.is_empty(), "no one transition explains the box")?;
        let black_box = Arc::new(FaultyBox { machine, possible });
        let mut game = Self {
            black_box,
            faults,
            usual_tests,
            solution: Vec::new(),
        };
        while let Some(test) = game.next_test(&game.suspects(&game.solution)) {
            game.solution.push(test);
        }
        Ok(game)
    }

    fn machine(&self) -> &Mealy {
        &self.black_box.machine
    }

    /// The faults that would give all the answers that the box has given.
    fn suspects(&self, tests: &[Word]) -> Vec<Fault> {
        let real = self.black_box.fault_behind(tests);
        let mut suspects = self.faults.clone();
        for test in tests {
            let seen = self.black_box.answer(real, test);
            suspects.retain(|&fault| self.black_box.answer(fault, test) == seen);
        }
        suspects
    }

    /// The test that splits the suspects most evenly, chosen without a look into the box. There is
    /// none once they all lie on one transition.
    fn next_test(&self, suspects: &[Fault]) -> Option<Word> {
        let machine = self.machine();
        let rivals = suspects
            .iter()
            .array_combinations()
            .filter(|[a, b]| transition(a) != transition(b));
        let mut differences =
            rivals.filter_map(|[a, b]| shortest_difference(&a.apply(machine), &b.apply(machine)));
        let surely_helps = differences.next()?.word;
        let unevenness = |test: &&Word| {
            let sizes = suspects
                .iter()
                .counts_by(|&fault| self.black_box.answer(fault, test));
            (
                sizes.values().map(|size| size * size).sum::<usize>(),
                test.len(),
            )
        };
        self.usual_tests
            .iter()
            .chain([&surely_helps])
            .min_by_key(unevenness)
            .cloned()
    }

    /// `a b gives 0 1`, for each test.
    fn seen(&self, tests: &[Word]) -> Vec<String> {
        let (machine, real) = (self.machine(), self.black_box.fault_behind(tests));
        let tell = |test: &Word| {
            let outputs = write_word(&self.black_box.answer(real, test), machine.outputs());
            format!("{} gives {outputs}", spelled(machine, test))
        };
        tests
            .iter()
            .filter(|test| !test.is_empty())
            .map(tell)
            .collect()
    }
}

impl Task for FindFault {
    fn question(&self) -> Question {
        let unsettled = match self.black_box.possible.len() {
            1 => "",
            _ => " If you take a test back, the fault may change.",
        };
        let text = format!(
            "The box should be this machine, but one transition has a wrong output or target. Test it until its \
             outputs prove which. Par is a cost of {}.{unsettled}",
            cost(&self.solution)
        );
        Question::single("game", text, Shape::Game(self.black_box.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.machine().to_automaton())
    }

    /// The verdict never tells whether an unproved guess was lucky.
    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (machine, play) = (self.machine(), Play::read(turn.text(), &*self.black_box)?);
        let tests = play.runs().cloned().collect_vec();
        let is_named = |&cell: &_| Some(named(machine, cell)) == play.guess;
        let Some(accused) = self.black_box.transitions().find(is_named) else {
            let seen = self
                .seen(&tests)
                .into_iter()
                .map(|seen| seen + ". ")
                .join("");
            return Mistake::new(Code::Blank, seen + "No transition is named yet.").fail();
        };
        let suspects = self.suspects(&tests);
        let Some(&rival) = suspects.iter().find(|fault| transition(fault) != accused) else {
            let remark = format!(
                "In the box, {}.",
                describe_fault(machine, self.black_box.fault_behind(&tests))
            );
            return Ok(Pass::sized("cost", cost(&tests), cost(&self.solution)).remarking(remark));
        };
        if !suspects.iter().any(|fault| transition(fault) == accused) {
            let reason = format!(
                "No fault of {} would give the outputs that you have seen.",
                named(machine, accused)
            );
            return mistake_at(machine, accused, Code::RuledOut, reason).fail();
        }
        let reason = format!(
            "That is not proved. Your outputs would be the same if {}.",
            describe_fault(machine, rival)
        );
        let mut mistake = mistake_at(machine, transition(&rival), Code::NotProved, reason);
        let fails = |test: &&Word| {
            machine.answer(machine.initial(), test) != Some(self.black_box.answer(rival, test))
        };
        if let Some(test) = tests.iter().find(fails) {
            let witness = Witness::of(machine.inputs().spell(test)).on("specification", machine);
            mistake = mistake.shown_by(witness.on("with that fault", &rival.apply(machine)));
        }
        mistake.fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let play = Play::read(turn.text(), &*self.black_box).unwrap_or_default();
        let suspects = self.suspects(&play.runs().cloned().collect_vec());
        let transitions = suspects
            .iter()
            .map(transition)
            .unique()
            .map(|cell| named(self.machine(), cell));
        [
            "First make a test fail. The wrong transition is one that it took. Then try those, a few at a time.".into(),
            format!("Your outputs leave {}, on {}.", counted(suspects.len(), "possible fault"), listed(transitions)),
            match self.next_test(&suspects) {
                Some(test) => format!("Reset, and try {}: it splits them most evenly.", spelled(self.machine(), &test)),
                None => "You know enough: name the transition.".into(),
            },
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let real = self.black_box.fault_behind(&self.solution);
        let accused = named(self.machine(), transition(&real));
        let mut earlier = self.solution.clone();
        let (run, guess) = (earlier.pop().unwrap_or_default(), Some(accused.clone()));
        let seen = self.seen(&self.solution).join("; ");
        Worked::new(
            Play {
                earlier,
                run,
                guess,
            }
            .write(&*self.black_box),
            format!("{seen}. Only a fault of {accused} explains all that."),
        )
    }
}
