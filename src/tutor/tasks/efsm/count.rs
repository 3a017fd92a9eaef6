//! Count the inputs and the configurations of an unfolding.

use itertools::Itertools;

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::model::StateId;
use crate::engine::suite::StateCover;
use crate::format::ReadError;
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Part, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const AT_MOST: Setting<usize> = Setting::new("at-most", "the most reachable configurations");

pub const KIND: TaskKind = TaskKind {
    name: "count-configurations",
    disclosure: Disclosure::Shown,
    settings: &[AT_MOST.private()],
    aids: &[Aid::Configurations, Aid::Solution(Method::Unfolding)],
    deal,
    pose: |instance| Ok(Box::new(Count::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let at_most = deal.instance.optional(AT_MOST)?.unwrap_or(usize::MAX);
    let [_, possible, reachable] = Count(Subject::deal(deal)?).numbers();
    Unfit::unless(
        (5..=at_most).contains(&reachable) && reachable < possible,
        "it is too easy or too long",
    )
}

struct Count(Subject);

impl Count {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        Subject::of(instance).map(Self)
    }

    /// The states, then the size of each variable's range.
    fn factors(&self) -> Vec<usize> {
        let sizes = self.0.range_sizes();
        [self.0.machine.states.len()]
            .into_iter()
            .chain(sizes)
            .collect()
    }

    /// By part.
    fn numbers(&self) -> [usize; 3] {
        let possible = self.factors().into_iter().fold(1, usize::saturating_mul);
        [
            self.0.inputs().len(),
            possible,
            self.0.unfolding.mealy.states().len(),
        ]
    }

    fn first(&self, count: usize) -> String {
        self.0.unfolding.mealy.states().iter().take(count).join(" ")
    }

    /// The configuration that is found last, and how.
    fn furthest(&self) -> String {
        let mealy = &self.0.unfolding.mealy;
        let last = StateId::new(mealy.states().len() - 1);
        let word = write_word(&StateCover::of(mealy).word(last), mealy.inputs());
        format!("{word} leads to {}", &mealy.states()[last])
    }
}

impl Task for Count {
    fn question(&self) -> Question {
        let parts = [
            ("inputs", "How many inputs has its unfolding?"),
            ("possible", "How many configurations do the ranges allow?"),
            ("reachable", "How many of them does some word reach?"),
        ];
        let parts =
            parts.map(|(name, prompt)| Part::new(name, prompt, Shape::Line("a number".into())));
        Question::new(self.0.setting(), parts)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.0.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let unreadable = |_| ReadError::at(0..turn.text().len(), "write a whole number");
        let given: usize = turn.text().trim().parse().map_err(unreadable)?;
        let (code, reason) = match (turn.part, given.cmp(&self.numbers()[turn.part])) {
            (_, std::cmp::Ordering::Equal) => return Ok(Pass::plain()),
            (0, _) => (Code::WrongInputCount, "Count an input once for each value of its parameter, and once if it has none.".into()),
            (1, _) => (Code::WrongProduct, "Multiply the number of states by the number of values of each variable. A range includes both ends.".into()),
            (_, std::cmp::Ordering::Less) => (Code::TooFew, format!("There are more. Go on until no input finds a new one: {}.", self.furthest())),
            (_, std::cmp::Ordering::Greater) => (Code::TooMany, "There are fewer. Count each configuration once, and only if a true guard leads to it.".into()),
        };
        Mistake::new(code, reason).fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let (inputs, machine) = (self.0.inputs(), &self.0.machine);
        match turn.part {
            0 => [
                "The unfolding has no parameters: each value makes an input of its own.".into(),
                format!("The machine has {}; see which have parameters.", counted(machine.vocabulary.events.len(), "input")),
                format!("The list begins {}.", inputs.iter().take(2).join(" ")),
            ],
            1 => [
                "A configuration is a state with one value for each variable.".into(),
                "The choices are independent, so their numbers multiply. Parameters play no part.".into(),
                format!("Work out {}.", self.factors().iter().join(" * ")),
            ],
            _ => [
                "Start from the initial configuration, try every input, and list each new one. Repeat for those.".into(),
                format!("The list begins {}.", self.first(3)),
                format!("It goes on to {}.", self.first(self.numbers()[2].div_ceil(2) + 1)),
            ],
        }
    }

    fn solve(&self, turn: Turn) -> Worked {
        const MOST: usize = 30;
        let more = |count: usize| if count > MOST { " and so on" } else { "" };
        let number = self.numbers()[turn.part];
        let explanation = match turn.part {
            0 => format!(
                "They are {}{}.",
                self.0.inputs().iter().take(MOST).join(" "),
                more(number)
            ),
            1 => format!(
                "States times values: {}.",
                self.factors().iter().join(" * ")
            ),
            _ => format!("Breadth first: {}{}.", self.first(MOST), more(number)),
        };
        Worked::new(number.to_string(), explanation)
    }
}
