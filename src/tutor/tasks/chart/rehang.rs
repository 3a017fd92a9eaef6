//! Rehang the state tree, by giving each state its new children.

use itertools::Itertools;

use super::study::Study;
use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::engine::chart::{rehung_children, state_tree};
use crate::engine::model::StateId;
use crate::engine::model::chart::Shape as StateShape;
use crate::format::chart::Words;
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Body, Checked, Code, Disclosure, Exhibit, Method, Mistake, Pass, Question, Task, TaskKind,
    Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "rehang-tree",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::Solution(Method::Flattening)],
    deal: super::generate::chart,
    pose: |instance| {
        let study = Study::of(instance)?;
        let states = study.tree().proper_states().collect();
        Ok(Box::new(Rehang { study, states }))
    },
};

const COLUMN: &str = "children";

struct Rehang {
    study: Study,
    states: Vec<StateId>,
}

impl Rehang {
    fn grid(&self) -> Grid {
        Grid::new(
            "state",
            self.study.tree().names().spell(&self.states),
            [COLUMN],
            "states, or - for none",
        )
    }

    /// The code of a mistake in a state's row, and the rule that holds there.
    fn rule(&self, state: StateId) -> (Code, String) {
        let tree = self.study.tree();
        let (name, new) = (
            tree.name(state),
            listed(tree.names().spell(rehung_children(tree, state))),
        );
        match (tree.shape(state), rehung_children(tree, state)) {
            (StateShape::Or, _) => (
                Code::OrChanged,
                format!("{name} is an OR state, and those keep their children as they are."),
            ),
            (StateShape::And, _) => (
                Code::AndKept,
                format!("{name} is an AND state: only its first region stays right under it."),
            ),
            (_, []) => (
                Code::LeafExtended,
                format!("No region comes after one that holds {name}, so {name} stays a leaf."),
            ),
            _ => (
                Code::RegionNotHung,
                format!("{name} is a leaf of the region before {new}, so {new} hangs under it."),
            ),
        }
    }
}

impl Task for Rehang {
    fn question(&self) -> Question {
        let text = "Rehang the tree so that each path from the root is a configuration. Give the children that each state then has, or - for none.";
        Question::single("children", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let rows = state_tree(self.study.tree()).collect_vec();
        let lines = Words(self.study.chart()).tree(&rows, true, Charset::Unicode);
        vec![
            Exhibit::new("State tree", Body::Text(lines.join("\n"))),
            self.study.exhibit(false),
        ]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let tree = self.study.tree();
        for (&state, row) in self.states.iter().zip(self.grid().read(turn.text())?) {
            let is_none = row[0].text.eq_ignore_ascii_case("none");
            let given = if is_none {
                Vec::new()
            } else {
                row[0].parse(|text| self.study.read_states(text))?
            };
            if !given
                .iter()
                .sorted()
                .dedup()
                .eq(rehung_children(tree, state))
            {
                let (code, reason) = self.rule(state);
                return Mistake::new(code, reason)
                    .at_cell(tree.name(state), COLUMN)
                    .fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let tree = self.study.tree();
        let gains = |&&state: &&StateId| {
            tree.shape(state).is_leaf() && !rehung_children(tree, state).is_empty()
        };
        [
            "Each region but the first moves: it hangs under every leaf of the region before it."
                .into(),
            "Only AND states lose children, and only basic states gain them.".into(),
            self.rule(*self.states.iter().find(gains).unwrap_or(&self.states[0]))
                .1,
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let tree = self.study.tree();
        let cell = |row: usize, _| match rehung_children(tree, self.states[row]) {
            [] => "-".to_owned(),
            children => write_word(children, tree.names()),
        };
        Worked::new(
            self.grid().filled(cell),
            "An AND state keeps its first region, and each leaf of a region gets the next region.",
        )
    }
}
