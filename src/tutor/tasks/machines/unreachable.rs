//! Find the states that no word reaches.

use itertools::Itertools;

use super::path;
use crate::engine::budget::Budget;
use crate::engine::model::{Mealy, StateId};
use crate::engine::suite::StateCover;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Task, TaskKind, Turn,
    Witness, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "unreachable",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::DRIVE],
    deal: super::deal_machine,
    pose: |instance| {
        let machine = instance.mealy(0)?;
        let cover = StateCover::of(&machine);
        Ok(Box::new(Unreachable { machine, cover }))
    },
};

struct Unreachable {
    machine: Mealy,
    cover: StateCover,
}

impl Unreachable {
    fn options(&self) -> Vec<&str> {
        self.machine.states().iter().collect()
    }

    fn is_reached(&self, state: StateId) -> bool {
        self.cover.depth(state).is_some()
    }

    fn named(&self, states: impl Iterator<Item = StateId>) -> String {
        listed(states.map(|state| &self.machine.states()[state]))
    }

    fn wrongly_picked(&self, state: StateId) -> Mistake {
        let (machine, word) = (&self.machine, self.cover.word(state));
        let name = &machine.states()[state];
        if word.is_empty() {
            let reason = format!("{name} is the initial state: the empty word reaches it.");
            return Mistake::new(Code::InitialStatePicked, reason);
        }
        let reason = format!(
            "{name} can be reached: {}.",
            path(machine, machine.initial(), &word)
        );
        let witness = Witness::of(machine.inputs().spell(&word)).on("output", machine);
        Mistake::new(Code::ReachableStatePicked, reason).shown_by(witness)
    }

    fn missed(&self, state: StateId) -> Mistake {
        let all = self.machine.transitions();
        let entering = all.filter(|&(source, _, step)| step.target == state && source != state);
        let sources = entering.map(|(source, ..)| source).dedup().collect_vec();
        let name = &self.machine.states()[state];
        if sources.is_empty() {
            let reason = format!("No other state leads to {name}, so no word reaches it.");
            return Mistake::new(Code::UnreachableStateMissed, reason);
        }
        let sources = self.named(sources.into_iter());
        let reason = format!("{name} is entered only from {sources}, where no word ever gets.");
        Mistake::new(Code::IsolatedStateMissed, reason)
    }
}

impl Task for Unreachable {
    fn question(&self) -> Question {
        let initial = &self.machine.states()[self.machine.initial()];
        let text = format!("Pick every state that no word reaches from {initial}.");
        Question::single("states", text, Shape::any_of(self.options()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.machine.to_automaton())
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let picked = choice::read(turn.text(), &self.options())?;
        for state in self.machine.states().ids() {
            match (picked.contains(&state.index()), self.is_reached(state)) {
                (true, true) => return self.wrongly_picked(state).fail(),
                (false, false) => return self.missed(state).fail(),
                (true, false) | (false, true) => {}
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let within = |steps| {
            let near = self.cover.states().iter().copied();
            self.named(near.filter(|&state| self.cover.depth(state) <= Some(steps)))
        };
        [
            "Tick off the initial state, then every target of a ticked state, until nothing is \
             new. What is left is unreachable."
                .to_owned(),
            format!(
                "At most one input reaches {}. Go on from those rows.",
                within(1)
            ),
            format!("At most two inputs reach {}.", within(2)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let unreached = self
            .machine
            .states()
            .ids()
            .positions(|s| !self.is_reached(s));
        let reached = self.named(self.cover.states().iter().copied());
        Worked::new(
            choice::write(unreached, &self.options()),
            format!("Following the arrows finds {reached}, and none of them leads elsewhere."),
        )
    }
}
