//! Grow the successor tree that looks for a separating word.

use std::sync::Arc;

use super::relations::deal_second;
use super::{machine, table, two_exhibits};
use crate::engine::budget::Budget;
use crate::engine::model::Automaton;
use crate::engine::nondet::{Pair, Separation, Side, direct_sum};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::tree::SuccessorGrowth;
use crate::tutor::{Checked, Deal, Exhibit, Instance, Question};
use crate::tutor::{Task, TaskKind, Turn, Unfit, Worked};

pub const KIND: TaskKind = TaskKind {
    name: "separating-tree",
    settings: &[(
        "nodes",
        "the least and the most nodes in a drawn tree, like [5, 7]",
    )],
    deal,
    pose: |instance| Ok(Box::new(GrowTree::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let (least, most) = deal.instance.optional("nodes")?.unwrap_or((5, 7));
    deal_second(deal, |pair| {
        GrowTree::of(pair).is_ok_and(|task| {
            let tree = task.growth.tree();
            tree.goal().is_some() && (least..=most).contains(&tree.node_count())
        })
    })?;
    GrowTree::new(&deal.instance).map(drop)
}

struct GrowTree {
    rule: Arc<Separation<Automaton>>,
    growth: Arc<SuccessorGrowth>,
}

impl GrowTree {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        Self::of(Pair::of(&machine(instance, 0)?, &machine(instance, 1)?)?)
    }

    fn of(pair: Pair) -> Result<Self, Unfit> {
        let rule = Arc::new(Separation::of(pair));
        let growth = Arc::new(SuccessorGrowth::new(rule.clone())?);
        Ok(Self { rule, growth })
    }
}

impl Task for GrowTree {
    fn question(&self) -> Question {
        let text = format!(
            "{} Write a node without pairs as: none",
            self.growth.question()
        );
        Question::single("tree", text, Shape::Tree(self.growth.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        // The tree leaves room for one table only.
        let [left, right] = Side::BOTH.map(|side| self.rule.machine(side));
        let both = table("Both machines", &direct_sum(left, right));
        [both]
            .into_iter()
            .chain(two_exhibits([left, right]))
            .collect()
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        self.growth.check(turn.text(), budget, |mistake, _| mistake)
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let idea = "For each pair, look up both states under the input. Wherever the two cells \
                    have the same output, their targets make a new pair.";
        self.growth.hints(turn.text(), idea)
    }

    fn solve(&self, _: Turn) -> Worked {
        self.growth.solve()
    }
}
