//! Write a transition tour.

use super::{lines, mistake_at, named, read_tests};
use crate::engine::budget::Budget;
use crate::engine::fault::Coverage;
use crate::engine::model::{Mealy, Word};
use crate::engine::suite::shortest_tour;
use crate::format::wording::{counted, listed};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::machines::{graph_then_table, path};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const RESETS: Setting<usize> = Setting::new("resets", "how many resets the shortest tour needs");

pub const KIND: TaskKind = TaskKind {
    name: "tour",
    disclosure: Disclosure::Shown,
    settings: &[RESETS.private()],
    aids: &[Aid::Par, Aid::TicksOfWords, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Tour::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal.mealy()?;
    let resets = Tour::new(&deal.instance)?.shortest.len() - 1;
    let wanted = deal.instance.optional(RESETS)?.unwrap_or(resets);
    Unfit::unless(
        resets == wanted,
        format_args!("the tour needs {}", counted(resets, "reset")),
    )
}

struct Tour {
    machine: Mealy,
    /// At least one word.
    shortest: Vec<Word>,
}

fn length(words: &[Word]) -> usize {
    words.iter().map(Vec::len).sum()
}

impl Tour {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?.reachable_part();
        let shortest = shortest_tour(&machine, &mut Budget::default())?;
        Unfit::unless(!shortest.is_empty(), "the machine has no transitions")?;
        Ok(Self { machine, shortest })
    }
}

impl Task for Tour {
    fn question(&self) -> Question {
        let text = "Write a transition tour: take every transition, with as few inputs as you can. \
                    Start a new line, which is a reset, only if you must.";
        Question::single("tour", text, Shape::words(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_then_table(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let machine = &self.machine;
        let mut words = read_tests(turn.text(), machine)?;
        words.retain(|word| !word.is_empty());
        let missed = Coverage::of(machine, &words).missed_transitions;
        if let Some(&first) = missed.first() {
            let reason = format!(
                "Your tour never takes {}.",
                listed(missed.iter().map(|&cell| named(machine, cell)))
            );
            return mistake_at(machine, first, Code::TransitionMissed, reason).fail();
        }
        if words.len() > self.shortest.len() {
            let reason = format!(
                "That takes every transition, but in {}, and {} will do. Walk on instead of resetting.",
                counted(words.len(), "word"),
                self.shortest.len()
            );
            return Mistake::new(Code::NeedlessReset, reason).fail();
        }
        Ok(Pass::sized(
            "length",
            length(&words),
            length(&self.shortest),
        ))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (machine, first) = (&self.machine, &self.shortest[0]);
        let repeats = length(&self.shortest) - machine.transitions().count();
        [
            "Tick off each transition as you take it. Take a state's loops before you leave it, and leave for last what you cannot come back from.".into(),
            format!("A shortest tour has {} and repeats a transition {}.", counted(self.shortest.len(), "word"), counted(repeats, "time")),
            format!("It begins {}.", path(machine, machine.initial(), &first[..first.len().div_ceil(2).min(6)])),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "It has {} for {}. A state with more arrows in than out must be left twice by one of them, unless the tour ends there.",
            counted(length(&self.shortest), "input"),
            counted(self.machine.transitions().count(), "transition")
        );
        Worked::new(lines(&self.machine, &self.shortest), explanation)
    }
}
