//! Write every round in one table, with the group of each target, and decide when to stop.

use std::sync::Arc;

use super::subject;
use crate::analysis::walkthrough::minimization::{Round, Subject};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, StateId};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::rounds::{MOST_STATES, RoundTable};
use crate::tutor::shapes::table::Bookkeeping;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const ONE_ROUND: Setting<bool> = Setting::new(
    "one-round",
    "true gives the first round, and asks only for the next",
);

pub const KIND: TaskKind = TaskKind {
    name: "round-table",
    disclosure: Disclosure::Shown,
    settings: &[ONE_ROUND.stated()],
    aids: &[Aid::DRIVE, Aid::Solution(Method::Minimizing)],
    deal: crate::tutor::tasks::machines::deal_machine,
    pose: |instance| Ok(Box::new(AllRounds::new(instance)?)),
};

struct AllRounds {
    subject: Subject,
    table: Arc<RoundTable>,
    /// Those that are asked for, as they go when every answer is right.
    rounds: Vec<Round>,
    is_one_round: bool,
}

impl AllRounds {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (subject, is_one_round) = (
            subject(instance)?,
            instance.optional(ONE_ROUND)?.unwrap_or(false),
        );
        Unfit::unless(
            subject.table.states().len() <= MOST_STATES,
            "the machine has too many states for a table by hand",
        )?;
        let all = std::iter::successors(Some(subject.first_round()), Round::next);
        let rounds: Vec<_> = all
            .take(if is_one_round { 2 } else { usize::MAX })
            .collect();
        Unfit::unless(rounds.len() > 1, "the first round settles everything")?;
        Ok(Self {
            table: Arc::new(RoundTable::for_answer(subject.clone(), is_one_round)),
            subject,
            rounds,
            is_one_round,
        })
    }
}

impl Task for AllRounds {
    fn question(&self) -> Question {
        let (first, how) = (
            self.subject.first_number(),
            "write the group of each target, and then each state's new group.",
        );
        let text = match self.is_one_round {
            true => format!("Round {first} is done. For round {}, {how}", first + 1),
            false => format!(
                "In round {first}, group the states by their outputs. In each further round, {how} Stop when you know the equivalent states."
            ),
        };
        Question::single("rounds", text, Shape::Rounds(self.table.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.subject.automaton)
    }

    fn opening(&self, _: Turn) -> String {
        self.table.opening()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let rows = self.table.check_form(turn.text())?;
        let last = self.table.last_round(&rows).or_else(|slip| slip.fail())?;
        let last = last.ok_or_else(|| Mistake::new(Code::Blank, "There is no round yet."))?;
        if self.is_one_round && last.number > self.subject.first_number() {
            return Ok(Pass::plain());
        } else if last.has_next() {
            let reason = match self.is_one_round {
                true => format!("Round {} is still to do.", last.number + 1),
                false => format!(
                    "Right so far. But round {} split a group, so the next may split another. Go on until a round splits nothing.",
                    last.number
                ),
            };
            return Mistake::new(Code::StoppedTooSoon, reason).fail();
        }
        Ok(Pass::plain().remarking(match last.after.is_discrete() {
            true => "Every state is alone: no two are equivalent.",
            false => "The last round split nothing, so every later one would repeat it: states that share a group are equivalent.",
        }))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let rows = self
            .table
            .check_form(turn.text())
            .unwrap_or_else(|_| self.table.grid(turn.text()).salvage(turn.text()));
        let done = self.table.last_round(&rows).ok().flatten();
        let round = done.map_or(self.rounds[0].clone(), |done| {
            self.subject.round(done.number + 1, done.after)
        });
        let (machine, (state, input)) = (&self.subject.table, (StateId::new(0), InputId::new(0)));
        let look = match machine
            .moves(state)
            .find(|&(first, _)| first == input)
            .filter(|_| round.number > self.subject.first_number())
        {
            Some((_, step)) => format!(
                "In round {}, {} takes {} to {}, which is in group {}. That goes in the first cell.",
                round.number,
                &machine.inputs()[input],
                &machine.states()[state],
                &machine.states()[step.target],
                round.before.numeral(step.target)
            ),
            None => format!(
                "Round {} makes {}.",
                round.number,
                counted(round.after.class_count(), "group")
            ),
        };
        let step = match round.before.pair_split_by(&round.after) {
            Some((one, other)) => round.why(one, other),
            None => "Within each group all rows are equal, so nothing splits, and you can stop."
                .to_owned(),
        };
        [
            format!(
                "{} A part that breaks away gets a new numeral.",
                round.rule()
            ),
            look,
            step,
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let told = self
            .rounds
            .iter()
            .map(|round| match round.before.pair_split_by(&round.after) {
                Some((one, other)) => {
                    format!("In round {}, {}", round.number, round.why(one, other))
                }
                None => format!("Round {} splits nothing, so it is the last.", round.number),
            });
        Worked::new(self.table.write(&self.rounds), itertools::join(told, " "))
    }
}
