//! Give the states that a step leaves and enters, in order.

use itertools::Itertools;

use super::next::{Moment, SETTINGS, deal};
use crate::engine::budget::Budget;
use crate::engine::chart::Move;
use crate::engine::model::StateId;
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::wording::counted;
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Mistake, Part, Pass, Question, Task, TaskKind, Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "exits-and-entries",
    disclosure: Disclosure::Shown,
    settings: SETTINGS,
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Order(Moment::of(instance)?))),
};

/// The words for one of the two parts.
struct Wording {
    part: &'static str,
    done: &'static str,
    rule: &'static str,
}

const PARTS: [Wording; 2] = [
    Wording {
        part: "exits",
        done: "left",
        rule: "States are left from the inside out, and the last region first.",
    },
    Wording {
        part: "entries",
        done: "entered",
        rule: "States are entered from the outside in, and the first region first.",
    },
];

struct Order(Moment);

impl Order {
    fn states(&self, part: usize) -> Vec<StateId> {
        let states = self.0.step.moves().filter_map(|made| match (part, made) {
            (0, Move::Exit(state)) | (1, Move::Enter(state)) => Some(state),
            _ => None,
        });
        states.collect()
    }
}

impl Task for Order {
    fn question(&self) -> Question {
        let tree = self.0.study.tree();
        let symbols = tree
            .proper_states()
            .map(|state| tree.name(state).to_owned())
            .sorted()
            .collect_vec();
        let part = |wording: &Wording| {
            let (symbols, may_be_none) = (symbols.clone(), false);
            let prompt = format!(
                "Which states are {}, in order? OR states and AND states count too.",
                wording.done
            );
            Part::new(
                wording.part,
                prompt,
                Shape::Word {
                    symbols,
                    may_be_none,
                },
            )
        };
        Question::new(self.0.setting(), PARTS.iter().map(part))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.0.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (
            Moment {
                study, step, word, ..
            },
            Wording { done, rule, .. },
        ) = (&self.0, &PARTS[turn.part]);
        let (given, right, name) = (
            study.read_states(turn.text())?,
            self.states(turn.part),
            |s| study.tree().name(s),
        );
        let (given_counts, right_counts) = (given.iter().counts(), right.iter().counts());
        let more = |state: &&StateId| given_counts.get(state).cmp(&right_counts.get(state));
        let mistake = if let Some(&extra) = given.iter().find(|state| more(state).is_gt()) {
            let how = if right.contains(&extra) {
                " that often"
            } else {
                ""
            };
            Mistake::new(
                Code::StateTooMany,
                format!(
                    "{} is not {done}{how}: {}.",
                    name(extra),
                    study.firing(step)
                ),
            )
        } else if let Some(&missed) = right.iter().find(|state| more(state).is_lt()) {
            Mistake::new(
                Code::StateMissing,
                format!("{} is {done} too: {}.", name(missed), study.firing(step)),
            )
        } else if let Some((&yours, &first)) = given.iter().zip(&right).find(|(a, b)| a != b) {
            Mistake::new(
                Code::WrongOrder,
                format!("{} is {done} before {}. {rule}", name(first), name(yours)),
            )
        } else {
            return Ok(Pass::plain());
        };
        mistake
            .shown_by(study.witness(word).up_to_the_question())
            .fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let (Moment { study, step, .. }, wording, states) =
            (&self.0, &PARTS[turn.part], self.states(turn.part));
        let first = states
            .first()
            .map_or("none", |&state| study.tree().name(state));
        [
            wording.rule.into(),
            format!(
                "Here {}. Which borders does that cross?",
                study.firing(step)
            ),
            format!(
                "It takes {}, and the first is {first}.",
                counted(states.len(), "name")
            ),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        Worked::new(
            write_word(&self.states(turn.part), self.0.study.tree().names()),
            PARTS[turn.part].rule,
        )
    }
}
