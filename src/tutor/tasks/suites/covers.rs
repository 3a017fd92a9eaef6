//! Write a state cover, or a transition cover.

use std::collections::HashSet;

use itertools::Itertools;

use super::{lines, mistake_at, named, read_tests, spelled};
use crate::engine::budget::Budget;
use crate::engine::cover::{StateCover, transition_cover};
use crate::engine::model::{Mealy, StateId, Word};
use crate::format::wording::{counted, listed};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::machines::{deal_machine, graph_then_table};
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Fail, Instance, Method, Mistake, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

pub const STATE_COVER: TaskKind = TaskKind {
    name: "state-cover",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[
        Aid::Par,
        Aid::TicksOfWords,
        Aid::DRIVE,
        Aid::Solution(Method::Cover),
    ],
    deal: deal_machine,
    pose: |instance| Ok(Box::new(States::of(instance.mealy(0)?))),
};

pub const TRANSITION_COVER: TaskKind = TaskKind {
    name: "transition-cover",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[
        Aid::Par,
        Aid::TicksOfWords,
        Aid::DRIVE,
        Aid::Solution(Method::Cover),
    ],
    deal: deal_machine,
    pose: pose_transitions,
};

fn pose_transitions(instance: &Instance) -> Result<Box<dyn Task>, Unfit> {
    Ok(Box::new(Transitions(States::of(instance.mealy(0)?))))
}

/// The task of writing a state cover, which is also the first part of others.
pub struct States {
    pub machine: Mealy,
    pub cover: StateCover,
}

impl States {
    pub fn of(machine: Mealy) -> Self {
        let cover = StateCover::of(&machine);
        Self { machine, cover }
    }

    /// Words that the machine defines, by the state that they lead to, shortest first.
    pub fn by_state(&self, words: Vec<Word>) -> Vec<Vec<Word>> {
        let mut by_state = vec![Vec::new(); self.machine.states().len()];
        for word in words.into_iter().unique().sorted_by_key(Vec::len) {
            let state = self.machine.after(self.machine.initial(), &word);
            by_state[state.unwrap_or_default().index()].push(word);
        }
        by_state
    }

    /// The words in `text` by the state that they lead to, shortest first, if they hold a state cover.
    pub fn read(&self, text: &str) -> Result<Vec<Vec<Word>>, Fail> {
        let (machine, states) = (&self.machine, self.machine.states());
        let words = read_tests(text, machine)?;
        if !words.iter().any(Word::is_empty) {
            let reason = format!(
                "The empty word is missing; write it as eps. It is the word of the initial state {}: \
                 without it, no test checks the state that a reset gives.",
                &states[machine.initial()]
            );
            return Mistake::new(Code::NoEmptyWord, reason).fail();
        }
        let by_state = self.by_state(words);
        let is_missed = |state: &&StateId| by_state[state.index()].is_empty();
        let Some(&missed) = self.cover.states().iter().find(is_missed) else {
            return Ok(by_state);
        };
        let twice = states.ids().zip(&by_state).find_map(|(state, words)| {
            let (one, other) = words
                .iter()
                .map(|word| spelled(machine, word))
                .next_tuple()?;
            Some(format!(
                " Both {one} and {other} end in {}.",
                &states[state]
            ))
        });
        let reason = format!(
            "No word ends in {}.{}",
            &states[missed],
            twice.unwrap_or_default()
        );
        Mistake::new(Code::StateMissed, reason).fail()
    }
}

impl Task for States {
    fn question(&self) -> Question {
        let text = format!(
            "Write a state cover: for each state that can be reached, a word that leads there from {}. Fewer inputs are better.",
            &self.machine.states()[self.machine.initial()]
        );
        Question::single("cover", text, Shape::words(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_then_table(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let length = self.read(turn.text())?.iter().flatten().map(Vec::len).sum();
        let par = self.cover.words().map(|word| word.len()).sum();
        Ok(Pass::sized("total length", length, par))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (machine, states) = (&self.machine, self.machine.states());
        let near = self
            .cover
            .states()
            .iter()
            .filter(|&&state| self.cover.depth(state) == Some(1));
        let last = self.cover.states().last().copied().unwrap_or_default();
        [
            "Search breadth first. The initial state gets the empty word; a new state gets the word of the state before it, and one more input.".into(),
            format!("One input is enough for {}. Go on from there.", listed(near.map(|&state| &states[state]))),
            format!("The last state found is {}, by {}.", &states[last], spelled(machine, &self.cover.word(last))),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let order = self.machine.states().spell(self.cover.states()).join(", ");
        Worked::new(
            lines(&self.machine, self.cover.words()),
            format!("Breadth-first search finds the states in this order: {order}."),
        )
    }
}

struct Transitions(States);

impl Transitions {
    fn words(&self) -> Vec<Word> {
        transition_cover(&self.0.machine, &self.0.cover).collect()
    }
}

impl Task for Transitions {
    fn question(&self) -> Question {
        let text = "Write a transition cover P: a state cover, and each of its words followed by each input.";
        Question::single("cover", text, Shape::words(self.0.machine.inputs()))
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        self.0.exhibits(turn)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (machine, by_state) = (&self.0.machine, self.0.read(turn.text())?);
        let all: HashSet<_> = by_state.iter().flatten().collect();
        for &state in self.0.cover.states() {
            let lacking = |word: &Word| {
                let inputs = machine.moves(state).map(|(input, _)| input);
                let longer = inputs.map(|input| (input, [&word[..], &[input]].concat()));
                longer
                    .filter(|(_, longer)| !all.contains(longer))
                    .collect_vec()
            };
            // Any word of the state may be the one that the student took for the state cover.
            let fewest = by_state[state.index()]
                .iter()
                .map(lacking)
                .min_by_key(Vec::len);
            if let Some((input, word)) = fewest.into_iter().flatten().next() {
                let reason = format!(
                    "The word {} is missing. It would take the transition {}.",
                    spelled(machine, &word),
                    named(machine, (state, input))
                );
                return mistake_at(machine, (state, input), Code::TransitionMissed, reason).fail();
            }
        }
        Ok(Pass::sized(
            "number of words",
            all.len(),
            self.words().len(),
        ))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (machine, cover) = (&self.0.machine, &self.0.cover);
        let last = cover.states().last().copied().unwrap_or_default();
        let longer = machine
            .moves(last)
            .map(|(input, _)| spelled(machine, &[cover.word(last), vec![input]].concat()));
        [
            "Write a state cover first, with the empty word. Then put each input after each of its words.".into(),
            format!("With a breadth-first cover that makes {}: the empty one, and one for each transition.", counted(self.words().len(), "word")),
            format!("The word of {} is {}, which gives {}.", &machine.states()[last], spelled(machine, &cover.word(last)), listed(longer)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let machine = &self.0.machine;
        let cover = listed(self.0.cover.words().map(|word| spelled(machine, &word)));
        Worked::new(
            lines(machine, self.words()),
            format!("A state cover is {cover}. Each of those is followed by each input."),
        )
    }
}
