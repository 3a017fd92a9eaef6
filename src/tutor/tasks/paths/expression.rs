//! Write a path expression. Any that denotes the same walks is right.

use itertools::Itertools;

use super::{Map, moment};
use crate::analysis::prose::paths::{read_expression, write_expression};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::kinds::{NotCompared, difference};
use crate::engine::paths::{Eliminated, Expression, path_expression};
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const LOOPS: Setting<usize> = Setting::new(
    "loops",
    "how many states of a drawn graph have a loop when they are eliminated",
);
const AT_MOST: Setting<usize> = Setting::new(
    "at-most",
    "the most events in the expression of a drawn graph",
);

pub const KIND: TaskKind = TaskKind {
    name: "path-expression",
    disclosure: Disclosure::Shown,
    settings: &[LOOPS.private(), AT_MOST.private()],
    aids: &[Aid::Par, Aid::Elimination],
    deal,
    pose: |instance| Ok(Box::new(PathExpression::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    Map::deal(deal)?;
    let found = PathExpression::new(&deal.instance)?.found;
    let loops = found
        .order
        .iter()
        .filter(|(_, self_loop)| self_loop.is_some())
        .count();
    let suits = loops == deal.instance.optional(LOOPS)?.unwrap_or(loops)
        && found.expression.size() <= deal.instance.optional(AT_MOST)?.unwrap_or(usize::MAX);
    Unfit::unless(
        suits || !is_drawn,
        "the expression is too plain or too long",
    )
}

struct PathExpression {
    map: Map,
    found: Eliminated,
}

impl PathExpression {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let map = Map::new(instance)?;
        let found = map.with_route(|route, _| path_expression(route, &mut moment()))?;
        Ok(Self { map, found })
    }

    fn text(&self, expression: &Expression) -> String {
        write_expression(expression, self.map.machine.inputs())
    }

    fn order(&self) -> String {
        listed(
            self.found
                .order
                .iter()
                .map(|&(state, _)| &self.map.machine.states()[state]),
        )
    }

    /// The loops met on the way, each in a sentence.
    fn loops(&self) -> impl Iterator<Item = String> {
        self.found.order.iter().filter_map(|(state, self_loop)| {
            let state = &self.map.machine.states()[*state];
            Some(format!(
                "When {state} goes, its loop gives {}.",
                self.text(&self_loop.as_ref()?.star())
            ))
        })
    }
}

impl Task for PathExpression {
    fn question(&self) -> Question {
        let text = format!(
            "Write an expression for all the walks {}, of any length. Use + for a choice, * for any number of rounds, and brackets.",
            self.map.between()
        );
        Question::single(
            "expression",
            text,
            Shape::Line("an expression, like e1 (e2 + e3 e4)*".into()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.map.exhibits()
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let machine = &self.map.machine;
        let given = read_expression(turn.text(), machine.inputs())?;
        let differing = match difference(machine, &given.acceptor(machine.inputs()), budget) {
            Ok(None) => {
                return Ok(Pass::sized(
                    "number of events",
                    given.size(),
                    self.found.expression.size(),
                ));
            }
            Ok(Some(differing)) => differing.word,
            Err(NotCompared::GaveUp(why)) => return Err(why.into()),
            Err(NotCompared::NoTable(_)) => return Err(GaveUp::Memory.into()),
        };
        let step = |state, &event| Some(machine.on(state, Some(event)).first()?.target);
        let is_walk = differing.iter().try_fold(machine.initial(), step) == Some(self.map.goal);
        let word = match &differing[..] {
            [] => "the walk of no steps".to_owned(),
            _ => write_word(&differing, machine.inputs()),
        };
        let between = self.map.between();
        match is_walk {
            true => Mistake::new(
                Code::MissingWalk,
                format!("Your expression lacks {word}, which leads {between}."),
            ),
            false => Mistake::new(
                Code::NotAWalk,
                format!("Your expression holds {word}, which does not lead {between}."),
            ),
        }
        .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Take out one state at a time. Join each arrow x into it with each arrow z out of it: \
             x z, or x y* z if it has the loop y. Parallel arrows add."
                .to_owned(),
            format!("A good order is {}.", self.order()),
            self.loops()
                .next()
                .unwrap_or_else(|| "The graph has no cycle, so no star is needed.".to_owned()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!("Take out {}. {}", self.order(), self.loops().join(" "));
        Worked::new(self.text(&self.found.expression), explanation.trim_end())
    }
}
