//! Tell for each state whether it is basic, OR or AND.

use super::study::Study;
use crate::engine::budget::Budget;
use crate::engine::model::StateId;
use crate::engine::model::chart::Shape as StateShape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::listed;
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Task, TaskKind, Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "basic-or-and",
    disclosure: Disclosure::QuestionOnly,
    settings: &[],
    aids: &[],
    deal: super::generate::chart,
    pose: |instance| {
        let study = Study::of(instance)?;
        let mut states: Vec<_> = study.tree().proper_states().collect();
        states.sort_by_key(|&state| study.tree().name(state));
        Ok(Box::new(Shapes { study, states }))
    },
};

const KINDS: [&str; 3] = ["basic", "OR", "AND"];
const COLUMN: &str = "kind";

struct Shapes {
    study: Study,
    states: Vec<StateId>,
}

impl Shapes {
    fn grid(&self) -> Grid {
        Grid::new(
            "state",
            self.study.tree().names().spell(&self.states),
            [COLUMN],
            "basic, OR or AND",
        )
    }

    fn kind(&self, state: StateId) -> &'static str {
        match self.study.tree().shape(state) {
            StateShape::Or => KINDS[1],
            StateShape::And => KINDS[2],
            _ => KINDS[0],
        }
    }

    fn describe(&self, state: StateId) -> String {
        let tree = self.study.tree();
        let (name, children) = (
            tree.name(state),
            listed(tree.names().spell(tree.children(state))),
        );
        match tree.shape(state) {
            StateShape::Or => format!("{name} holds {children}, and is in one of them at a time"),
            StateShape::And => {
                format!("dashed lines part {name} into {children}, which are active together")
            }
            _ => format!("there is no state inside {name}"),
        }
    }
}

impl Task for Shapes {
    fn question(&self) -> Question {
        let text = "Say of each state whether it is basic, an OR state or an AND state. A region is a state too.";
        Question::single("kinds", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        for (&state, row) in self.states.iter().zip(self.grid().read(turn.text())?) {
            let given = KINDS[row[0].parse(|text| choice::read_one(text, &KINDS))?];
            if given != self.kind(state) {
                let name = self.study.tree().name(state);
                let reason = format!("{name} is no {given} state: {}.", self.describe(state));
                return Mistake::new(Code::WrongKind, reason)
                    .at_cell(name, COLUMN)
                    .fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let composite = self
            .states
            .iter()
            .find(|&&state| self.kind(state) != KINDS[0]);
        let example = *composite.unwrap_or(&self.states[0]);
        [
            "A basic state holds no states. An OR state is in one child at a time, an AND state in all.".into(),
            "Look for dashed lines: the box that they divide is an AND state, and each named part is a state of its own.".into(),
            format!("{} is {}: {}.", self.study.tree().name(example), self.kind(example), self.describe(example)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let text = self
            .grid()
            .filled(|row, _| self.kind(self.states[row]).to_owned());
        Worked::new(
            text,
            "Empty boxes are basic, boxes with dashed lines are AND, and all other holders are OR.",
        )
    }
}
