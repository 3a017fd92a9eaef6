//! Find a word that leads to a state, or that ends with given outputs.

use itertools::Itertools;

use super::{graph_then_table, path};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, Mealy, OutputId, StateId, Word};
use crate::engine::suite::StateCover;
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const STATE: Setting<String> = Setting::new("state", "the state to reach");
const OUTPUTS: Setting<String> = Setting::new("outputs", "the outputs to end with");
const OUTPUT_COUNT: Setting<u8> =
    Setting::new("output-count", "draw this many outputs, not a state");
const AT_LEAST: Setting<usize> = Setting::new("at-least", "the least length of a shortest answer");

pub const KIND: TaskKind = TaskKind {
    name: "steer",
    disclosure: Disclosure::Shown,
    settings: &[
        STATE.stated(),
        OUTPUTS.stated(),
        OUTPUT_COUNT.private(),
        AT_LEAST.private(),
    ],
    aids: &[Aid::Par, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Steer::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal.mealy()?;
    match deal.instance.optional(OUTPUT_COUNT)? {
        Some(count) => deal.choose(OUTPUTS, |random| {
            let outputs = machine.outputs().ids().collect_vec();
            let drawn = (0..count).filter_map(|_| random.pick(&outputs).copied());
            write_word(&drawn.collect_vec(), machine.outputs())
        }),
        None => deal.choose(STATE, |random| {
            machine.states()[StateId::new(random.below(machine.states().len()))].to_owned()
        }),
    }
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    let length = Steer::new(&deal.instance)?.shortest.len();
    Unfit::unless(length >= at_least, "the goal is too near")
}

enum Goal {
    State(StateId),
    Outputs(Vec<OutputId>),
}

struct Steer {
    machine: Mealy,
    goal: Goal,
    shortest: Word,
}

/// For each state, a word that gives `outputs` from it. Built from the last output backwards.
fn words_giving(machine: &Mealy, outputs: &[OutputId]) -> Vec<Option<Word>> {
    let empty = vec![Some(Word::new()); machine.states().len()];
    outputs.iter().rfold(empty, |rests, &output| {
        let word_from = |state| {
            let mut fitting = machine.moves(state).filter(|(_, s)| s.output == output);
            fitting.find_map(|(input, step)| {
                Some([&[input][..], rests[step.target.index()].as_ref()?].concat())
            })
        };
        machine.states().ids().map(word_from).collect()
    })
}

impl Steer {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?;
        let goal = match instance.has(OUTPUTS) {
            true => Goal::Outputs(instance.word(OUTPUTS, machine.outputs())?),
            false => Goal::State(instance.name(STATE, machine.states())?),
        };
        let cover = StateCover::of(&machine);
        let shortest = match &goal {
            Goal::State(state) => cover.depth(*state).map(|_| cover.word(*state)),
            Goal::Outputs(outputs) => {
                let endings = words_giving(&machine, outputs);
                let through = |&s: &StateId| Some([cover.word(s), endings[s.index()].clone()?]);
                cover.states().iter().find_map(through).map(|w| w.concat())
            }
        };
        let shortest = shortest.filter(|word| !word.is_empty());
        let unfit = || Unfit::because("the goal needs no input, or no word reaches it");
        Ok(Self {
            shortest: shortest.ok_or_else(unfit)?,
            machine,
            goal,
        })
    }

    fn path(&self, word: &[InputId]) -> String {
        path(&self.machine, self.machine.initial(), word)
    }
}

/// Where a student's word leads, or the mistake of using an input where it is undefined.
pub fn follow(machine: &Mealy, word: &[InputId]) -> Result<StateId, Fail> {
    let run = machine.run(machine.initial(), word);
    let state = run.states[run.outputs.len()];
    let Some(&undefined) = word.get(run.outputs.len()) else {
        return Ok(state);
    };
    let (state, input) = (&machine.states()[state], &machine.inputs()[undefined]);
    Mistake::undefined_input("Your word", "gets", state, input).fail()
}

impl Task for Steer {
    fn question(&self) -> Question {
        let (states, outputs) = (self.machine.states(), self.machine.outputs());
        let goal = match &self.goal {
            Goal::State(state) => format!("leave it in {}", &states[*state]),
            Goal::Outputs(wanted) => {
                format!("make its outputs end with {}", write_word(wanted, outputs))
            }
        };
        let text = format!(
            "The machine starts in {}. Give inputs that {goal}. Fewer is better.",
            &states[self.machine.initial()]
        );
        Question::single("inputs", text, Shape::word(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_then_table(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (machine, states) = (&self.machine, self.machine.states());
        let word = read_word(turn.text(), machine.inputs())?;
        let end = follow(machine, &word)?;
        let outputs = machine.run(machine.initial(), &word).outputs;
        let mistake = match &self.goal {
            Goal::State(goal) if end != *goal => {
                let (end, goal) = (&states[end], &states[*goal]);
                let reason = format!("That ends in {end}, not in {goal}: {}.", self.path(&word));
                Mistake::new(Code::WrongState, reason)
            }
            Goal::Outputs(goal) if !outputs.ends_with(goal) => {
                let [given, goal] = [&outputs, goal].map(|w| write_word(w, machine.outputs()));
                let reason = format!("That gives {given}, which does not end with {goal}.");
                Mistake::new(Code::WrongOutput, reason)
            }
            _ => return Ok(Pass::sized("length", word.len(), self.shortest.len())),
        };
        let witness = Witness::of(machine.inputs().spell(&word)).on("output", machine);
        mistake.shown_by(witness).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (idea, last_steps) = match &self.goal {
            Goal::State(_) => ("Work backwards: which arrows enter the goal?", 1),
            Goal::Outputs(outputs) => (
                "First find arrows in a row that give those outputs, then a way to the first.",
                outputs.len(),
            ),
        };
        let approach = &self.shortest[..self.shortest.len() - last_steps];
        let from = self.machine.after(self.machine.initial(), approach);
        let first_half = &self.shortest[..self.shortest.len().div_ceil(2)];
        [
            idea.to_owned(),
            format!(
                "A shortest answer has {}, and gets to the goal from {}.",
                counted(self.shortest.len(), "input"),
                &self.machine.states()[from.unwrap_or_default()]
            ),
            format!("It begins {}.", self.path(first_half)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            write_word(&self.shortest, self.machine.inputs()),
            format!("A shortest way is {}.", self.path(&self.shortest)),
        )
    }
}
