//! Grow the successor tree that looks for a separating word.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::relations::deal_second;
use super::{machine, table, two_exhibits};
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::engine::identify::{Rule, Vector};
use crate::engine::model::{Automaton, StateId, Transition};
use crate::engine::nondet::{Pair, Separation, Side, direct_sum};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::tree::{Slip, SuccessorGrowth};
use crate::tutor::{
    Aid, Checked, Deal, Disclosure, Exhibit, Instance, Method, Question, Setting, Task, TaskKind,
    Turn, Unfit, Worked,
};

const NODES: Setting<[usize; 2]> = Setting::new(
    "nodes",
    "the least and the most nodes in a drawn tree, like [5, 7]",
);

pub const KIND: TaskKind = TaskKind {
    name: "separating-tree",
    disclosure: Disclosure::Shown,
    settings: &[NODES.private()],
    aids: &[Aid::Solution(Method::Tree)],
    deal,
    pose: |instance| Ok(Box::new(GrowTree::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let [least, most] = deal.instance.optional(NODES)?.unwrap_or([5, 7]);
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

    fn names(&self, pair: [StateId; 2]) -> [&str; 2] {
        Side::BOTH.map(|side| &self.rule.machine(side).states()[pair[side as usize]])
    }

    fn written(&self, pair: [StateId; 2]) -> String {
        format!("({})", self.names(pair).join(" "))
    }

    /// A pair too many in a typed node, or else one too few, with the output behind it.
    fn wrong_pair(&self, Slip { word, typed }: Slip) -> Option<String> {
        let pairs = |vector: &Vector| Separation::<Automaton>::pairs(vector).collect_vec();
        let (&input, above) = word.split_last()?;
        let (typed, parent) = (pairs(typed?), pairs(&self.rule.vector_after(above)?));
        let truth = pairs(&self.rule.vector_after(word)?);
        let [left, right] = Side::BOTH.map(|side| self.rule.machine(side));
        let moves = parent.iter().flat_map(|&[one, other]| {
            iproduct!(left.on(one, Some(input)), right.on(other, Some(input)))
        });
        let moves = moves.map(<[&Transition; 2]>::from).collect_vec();
        let is_common = |[one, other]: &&[&Transition; 2]| one.output == other.output;
        let symbol = &left.inputs()[input];
        let story = |both: &[&Transition; 2]| {
            let [one, other] = Side::BOTH.map(|side| {
                let (machine, transition) = (self.rule.machine(side), both[side as usize]);
                let [source, target] =
                    [transition.source, transition.target].map(|s| &machine.states()[s]);
                format!(
                    "{source} goes to {target} with output {}",
                    &machine.outputs()[transition.output]
                )
            });
            format!("On {symbol}, {one}, and {other}.")
        };
        let targets = |both: &[&Transition; 2]| both.map(|transition| transition.target);
        let Some(&extra) = typed.iter().find(|pair| !truth.contains(pair)) else {
            let mut common = moves.iter().filter(is_common);
            let missed = common.find(|both| !typed.contains(&targets(both)))?;
            return Some(format!(
                "It lacks {}. {}",
                self.written(targets(missed)),
                story(missed)
            ));
        };
        let is_near =
            |both: &&[&Transition; 2]| both[0].target == extra[0] || both[1].target == extra[1];
        let why = match moves.iter().find(|both| targets(both) == extra) {
            Some(both) => format!("{} The outputs differ.", story(both)),
            None => {
                let near = moves.iter().filter(is_common).find(is_near);
                let near = near.map(|both| format!(" {}", story(both)));
                format!(
                    "No pair of the node above goes there.{}",
                    near.unwrap_or_default()
                )
            }
        };
        Some(format!("{} does not belong. {why}", self.written(extra)))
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

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(self.rule.clone())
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
        self.growth.check(turn.text(), budget, |mut mistake, slip| {
            mistake
                .reason
                .extend(self.wrong_pair(slip).map(|more| format!(" {more}")));
            mistake
        })
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let idea = "For each pair, look up both states under the input. Wherever the two cells \
                    have the same output, their targets make a new pair.";
        self.growth.hints_where_stuck(turn.text(), idea)
    }

    fn solve(&self, _: Turn) -> Worked {
        self.growth.solve()
    }
}
