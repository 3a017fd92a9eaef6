//! The conditions that a step meets: which can hold together, and the guard that they make.
//!
//! Small domains are tried value by value. Over larger ones a condition is taken to be possible,
//! which may leave a flat transition that never fires, but never a wrong one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::model::efsm::{Domain, EventId, Expr, Reference, Vocabulary};

const MOST_VALUATIONS: usize = 1 << 12;

/// A numbered condition, and whether it holds.
pub(super) type Literal = (usize, bool);

/// Many configurations meet the same conditions, so every answer is kept.
#[derive(Default)]
pub(super) struct Conditions {
    numbers: FxHashMap<(Option<EventId>, Expr), usize>,
    known: Vec<Condition>,
    possible: FxHashMap<Vec<Literal>, bool>,
    guards: FxHashMap<Vec<Literal>, Option<Expr>>,
    /// Valuations tried since the flattener last looked.
    pub work: usize,
}

struct Condition {
    expr: Expr,
    names: Vec<(Reference, Domain)>,
}

pub(super) fn domain_of(
    name: Reference,
    vocabulary: &Vocabulary,
    event: Option<EventId>,
) -> Domain {
    match (name, event) {
        // A history's slot is only ever compared with each of its values in turn.
        (Reference::Variable(variable), _) => {
            let declared = vocabulary.variables.get(variable.index());
            declared.map_or(Domain::Unbounded, |variable| variable.domain)
        }
        (Reference::Parameter(at), Some(event)) => vocabulary.parameters(event)[at].domain,
        _ => Domain::Boolean,
    }
}

impl Conditions {
    pub fn number(&mut self, expr: Expr, vocabulary: &Vocabulary, event: Option<EventId>) -> usize {
        let entry = self.numbers.entry((event, expr));
        *entry.or_insert_with_key(|(_, expr)| {
            let names = expr.references().unique();
            let names = names.map(|name| (name, domain_of(name, vocabulary, event)));
            let (expr, names) = (expr.clone(), names.collect());
            self.known.push(Condition { expr, names });
            self.known.len() - 1
        })
    }

    /// False only if the last of `path` cannot hold with the others, which can hold together.
    pub fn is_possible(&mut self, path: &[Literal]) -> bool {
        if let Some(&known) = self.possible.get(path) {
            return known;
        }
        let possible = self.try_values(path);
        self.possible.insert(path.to_vec(), possible);
        possible
    }

    fn try_values(&mut self, path: &[Literal]) -> bool {
        let Some((&(last, holds), before)) = path.split_last() else {
            return true;
        };
        if before.contains(&(last, !holds)) {
            return false;
        }
        let mut names = self.known[last].names.clone();
        let shares =
            |condition: &Condition, names: &[_]| condition.names.iter().any(|n| names.contains(n));
        let related = before
            .iter()
            .filter(|&&(other, _)| shares(&self.known[other], &names));
        let related = related.chain(path.last()).collect_vec();
        names.extend(
            related
                .iter()
                .flat_map(|&&(other, _)| &self.known[other].names),
        );
        let names = names.into_iter().unique().collect_vec();
        let count = (names.iter()).fold(1usize, |count, (_, domain)| {
            count.saturating_mul(domain.size())
        });
        if count > MOST_VALUATIONS {
            return true;
        }
        self.work += count * related.len();
        let valuations = names.iter().map(|(_, domain)| domain.values());
        valuations.multi_cartesian_product().any(|values| {
            let at = |name| names.iter().position(|&(known, _)| known == name);
            let mut value = |name| at(name).map_or(0, |at| values[at]);
            // A division by zero has to stay in the flat machine, so it counts either way.
            related.iter().all(|&&(number, holds)| {
                let result = self.known[number].expr.evaluate(&mut value);
                result.ok().is_none_or(|result| (result != 0) == holds)
            })
        })
    }

    /// All of `path`, less what the rest implies. `finish` is applied to a guard that is new.
    pub fn guard(&mut self, path: &[Literal], finish: impl FnOnce(Expr) -> Expr) -> Option<Expr> {
        if path.is_empty() {
            return None;
        }
        if let Some(known) = self.guards.get(path) {
            return known.clone();
        }
        let mut kept = path.to_vec();
        for &(number, holds) in path {
            let mut denied = kept
                .iter()
                .copied()
                .filter(|&(condition, _)| condition != number)
                .collect_vec();
            denied.push((number, !holds));
            if !self.try_values(&denied) {
                kept.retain(|&(condition, _)| condition != number);
            }
        }
        let terms = kept
            .iter()
            .map(|&(number, holds)| match &self.known[number].expr {
                expr if holds => expr.clone(),
                expr => expr.negated(),
            });
        let guard = (!kept.is_empty()).then(|| finish(Expr::all(terms)));
        self.guards.insert(path.to_vec(), guard.clone());
        guard
    }
}
