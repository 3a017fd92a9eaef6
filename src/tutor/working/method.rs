//! A solution as its method, stepped through on the student's own machine.

use std::sync::Arc;

use super::Aid;
use crate::analysis::walkthrough::{
    Conversion, CoverSearch, Flattening, Minimizing, PairSearch, Product, ReadBack, SearchTree,
    Unfolding, Walkthrough,
};
use crate::analysis::{Model, Replay, Witness};
use crate::engine::budget::Budget;
use crate::format::words::split_symbols;
use crate::tutor::shapes::Shape;
use crate::tutor::{Answer, Posed, tasks};

/// The walkthroughs that solve tasks.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    Minimizing,
    /// The pairs from the initial states of the task's two machines.
    Pairs,
    /// The tree of [`Task::legend`](crate::tutor::Task::legend).
    Tree,
    AdaptiveTree,
    ReadBack,
    Conversion,
    Cover,
    /// P · Z, for as many extra states as the task's setting `extra-states` has.
    Product,
    Unfolding,
    Flattening,
}

impl Posed {
    fn aids(&self, part: usize) -> &'static [Aid] {
        tasks::named(&self.instance_of(part).task).map_or(&[], |kind| kind.aids)
    }

    /// Whether [`method`](Self::method) or [`run_of`](Self::run_of) may have something to show.
    pub fn has_steps(&self, part: usize, solution: &Answer) -> bool {
        self.aids(part)
            .iter()
            .any(|aid| matches!(aid, Aid::Solution(_)))
            || self.run_of(part, solution).is_some()
    }

    /// The method that solves a part, if it is one that goes in steps.
    pub fn method(&self, part: usize, budget: &mut Budget) -> Option<Box<dyn Walkthrough>> {
        let method = self.aids(part).iter().find_map(|aid| match aid {
            Aid::Solution(method) => Some(method),
            _ => None,
        });
        let instance = self.instance_of(part);
        let model = Arc::new(Model::verbatim(instance.machines.first()?.clone()));
        Some(match method? {
            Method::Minimizing => Box::new(
                Minimizing::of(&model, None, None, budget)
                    .ok()?
                    .split_by_split(),
            ),
            Method::Pairs => Box::new(PairSearch::of_machines(
                [instance.mealy(0).ok()?, instance.mealy(1).ok()?].map(Arc::new),
            )),
            Method::Tree => Box::new(SearchTree::of_legend(self.legend(part)?, budget).ok()?),
            Method::AdaptiveTree => {
                Box::new(SearchTree::of_adaptive_sequence(&model, budget).ok()?)
            }
            Method::ReadBack => Box::new(ReadBack::of(&model, budget).ok()?),
            Method::Conversion => {
                Box::new(Conversion::of(instance.automaton(0).ok()?.clone(), budget).ok()?)
            }
            Method::Cover => Box::new(CoverSearch::of(&model, budget).ok()?),
            Method::Product => {
                Box::new(Product::of(&model, tasks::extra_states(instance).ok()?, budget).ok()?)
            }
            Method::Unfolding => Box::new(Unfolding::of(&model, budget).ok()?),
            Method::Flattening => Box::new(Flattening::of(&model, budget).ok()?),
        })
    }

    /// The word that answers a part, or else the task's own word, to be run on its machines.
    pub fn run_of(&self, part: usize, solution: &Answer) -> Option<Witness> {
        let (instance, asked) = (self.instance_of(part), &self.parts()[part]);
        let labels = self.aids(part).iter().find_map(|aid| match aid {
            Aid::Drive(labels) => Some(*labels),
            _ => None,
        });
        let given = instance.optional(tasks::WORD).ok()?;
        let text = match (&given, &asked.shape) {
            (Some(word), _) => word,
            (None, Shape::Word { .. } | Shape::Words { .. }) if labels.is_some() => {
                solution.text(asked).lines().max_by_key(|line| line.len())?
            }
            _ => return None,
        };
        let word = split_symbols(text)
            .ok()
            .filter(|_| !["none", "eps", "ε"].contains(&text.trim()))?;
        let replay = |(label, machine): (&&str, _)| Replay {
            label: label.to_string(),
            machine: Arc::clone(machine),
            start: None,
            outputs: Vec::new(),
        };
        let replays: Vec<_> = labels
            .unwrap_or(&[""])
            .iter()
            .zip(&instance.machines)
            .map(replay)
            .collect();
        (!replays.is_empty()).then(|| Witness {
            replays,
            ..Witness::of(word)
        })
    }
}
