//! Write walks of any lengths that take every event, or every run of several events.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Map, moment};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, Word};
use crate::engine::paths::switch_cover;
use crate::format::words::{read_set, read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const SWITCHES: Setting<u8> = Setting::new(
    "switches",
    "cover each run of one event more than this; 0 unless given",
);
const AT_MOST: Setting<usize> =
    Setting::new("at-most", "the most steps in the cover of a drawn graph");

pub const KIND: TaskKind = TaskKind {
    name: "cheapest-cover",
    disclosure: Disclosure::Shown,
    settings: &[SWITCHES.stated(), AT_MOST.private()],
    aids: &[Aid::Par, Aid::Ticks, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(CheapestCover::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    let events = Map::deal(deal)?.machine.transitions().len();
    let steps = steps(&CheapestCover::new(&deal.instance)?.best);
    let at_most = deal.instance.optional(AT_MOST)?.unwrap_or(usize::MAX);
    Unfit::unless(
        !is_drawn || (events + 2..=at_most).contains(&steps),
        "the cover is too plain or too long",
    )
}

fn steps(walks: &[Word]) -> usize {
    walks.iter().map(Vec::len).sum()
}

struct CheapestCover {
    map: Map,
    /// The events in a run.
    length: usize,
    best: Vec<Word>,
}

impl CheapestCover {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let map = Map::new(instance)?;
        let switches = usize::from(instance.optional(SWITCHES)?.unwrap_or(0));
        let best = map.with_route(|route, _| {
            Unfit::unless(
                route.stranded().is_empty(),
                "some event lies on no walk to the goal",
            )?;
            let walks = switch_cover(route, switches, &mut moment())?.walks;
            Ok::<_, Unfit>(walks.iter().map(|walk| route.graph.word(walk)).collect())
        })?;
        let length = switches + 1;
        Ok(Self { map, length, best })
    }

    fn text(&self, word: &[InputId]) -> String {
        write_word(word, self.map.machine.inputs())
    }

    fn runs<'a>(&self, walks: &'a [Word]) -> BTreeSet<&'a [InputId]> {
        // The length is at least 1.
        walks
            .iter()
            .flat_map(|walk| walk.windows(self.length))
            .collect()
    }

    /// Fails unless the word is a walk from the start to the goal.
    fn follow(&self, word: &[InputId]) -> Result<(), Fail> {
        let (machine, mut state) = (&self.map.machine, self.map.machine.initial());
        for (done, &event) in word.iter().enumerate() {
            let Some(step) = machine.on(state, Some(event)).first() else {
                let (state, event) = (&machine.states()[state], &machine.inputs()[event]);
                let place = match done {
                    0 => format!("A walk starts in {state}"),
                    _ => format!("After {} you are in {state}", self.text(&word[..done])),
                };
                return Mistake::new(
                    Code::NotAWalk,
                    format!("{place}, and {event} does not leave it."),
                )
                .fail();
            };
            state = step.target;
        }
        let [end, goal] = [state, self.map.goal].map(|state| &machine.states()[state]);
        if end != goal {
            return Mistake::new(
                Code::WrongEnd,
                format!("{} ends in {end}, not in {goal}.", self.text(word)),
            )
            .fail();
        }
        Ok(())
    }

    /// The runs that the best walks take more than once.
    fn repeated(&self) -> String {
        let runs = self.best.iter().flat_map(|walk| walk.windows(self.length));
        listed(runs.duplicates().sorted().map(|run| self.text(run)))
    }
}

impl Task for CheapestCover {
    fn question(&self) -> Question {
        let what = match self.length {
            1 => "every event".to_owned(),
            length => format!("every run of {length} events that can follow each other"),
        };
        let text = format!(
            "Write walks {} that together take {what}. Fewer steps in all are better.",
            self.map.between()
        );
        Question::single("walks", text, Shape::words(self.map.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.map.exhibits()
    }

    /// Single events are ticked off with the tests.
    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        if self.length == 1 {
            return Vec::new();
        }
        let walks = turn
            .text()
            .lines()
            .filter_map(|line| read_word(line, self.map.machine.inputs()).ok())
            .collect_vec();
        let (all, taken) = (self.runs(&self.best), self.runs(&walks));
        let runs = all.iter().map(|run| (self.text(run), taken.contains(run)));
        vec![Exhibit::checklist("Taken", runs)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = read_set(turn.text(), self.map.machine.inputs())?;
        given.iter().try_for_each(|word| self.follow(word))?;
        // The best walks take every run there is, and every event.
        let (all, taken) = (self.runs(&self.best), self.runs(&given));
        let events = self
            .best
            .iter()
            .flatten()
            .filter(|event| !given.iter().any(|walk| walk.contains(event)));
        let mut lacking = events
            .map(std::slice::from_ref)
            .chain(all.difference(&taken).copied());
        if let Some(run) = lacking.next() {
            return Mistake::new(
                Code::EventLacking,
                format!("None of your walks takes {}.", self.text(run)),
            )
            .fail();
        }
        Ok(Pass::sized(
            "number of steps",
            steps(&given),
            steps(&self.best),
        ))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let idea = match self.length {
            1 => "A state with more arrows in than out must be left by some arrow twice. Repeat as few as you can.".to_owned(),
            length => format!("First list the runs: they are the walks in all cells of R^{length}. There are {}.", self.runs(&self.best).len()),
        };
        let first = self
            .best
            .first()
            .map_or(&[][..], |walk| &walk[..walk.len().div_ceil(2)]);
        [
            idea,
            format!(
                "The cheapest has {}. It repeats: {}.",
                counted(steps(&self.best), "step"),
                self.repeated()
            ),
            format!("It can start {}.", self.text(first)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "That is {}. What it must repeat: {}.",
            counted(steps(&self.best), "step"),
            self.repeated()
        );
        Worked::new(
            self.best.iter().map(|walk| self.text(walk)).join("\n"),
            explanation,
        )
    }
}
