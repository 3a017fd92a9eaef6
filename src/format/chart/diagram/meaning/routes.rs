//! What an arrow does on its way: its actions, its guard, and the choices and forks that it passes.

use itertools::Itertools;

use super::{Label, Link, NodeKind, Reader};
use crate::engine::model::chart::Statement;
use crate::engine::model::efsm::{Action, Expr, Reference};
use crate::engine::model::{MAX_NESTING, StateId};
use crate::format::ReadError;
use crate::format::chart::outside_condition;

/// One arrow may lead through choices and forks in at most so many ways.
const MOST_ROUTES: usize = 10_000;

const ACTIONS: &str = "what follows a label's `/`, or `entry /` or `exit /`, is shown as an output; it changes no data";
const LAST_BRANCH: &str =
    "a <<choice>> takes its `else`, or its last branch, when no other is chosen";

/// One way from an arrow's head to the states that it enters.
#[derive(Clone, Default)]
pub(super) struct Route {
    pub conditions: Vec<Expr>,
    pub actions: Vec<Statement>,
    pub targets: Vec<StateId>,
}

impl Route {
    fn then(&self, next: &Route) -> Route {
        Route {
            conditions: [&self.conditions[..], &next.conditions].concat(),
            actions: [&self.actions[..], &next.actions].concat(),
            targets: [&self.targets[..], &next.targets].concat(),
        }
    }
}

impl Reader<'_> {
    pub(super) fn actions(&mut self, label: &Label) -> Vec<Statement> {
        if !label.actions.is_empty() {
            self.note(ACTIONS);
        }
        let vocabulary = &mut self.chart.vocabulary;
        let statement = |action: &String| match action.strip_prefix("raise ") {
            Some(event) => Statement::Raise(vocabulary.events.intern(event)),
            None => Statement::Do(Action::Output {
                signal: vocabulary.signals.intern(action),
                arguments: Vec::new(),
            }),
        };
        label.actions.iter().map(statement).collect()
    }

    pub(super) fn condition(&mut self, text: &str) -> Expr {
        let is_one_term = |rest: &&str| {
            !rest.contains(['&', '|', '=', '<', '>'])
                && !rest.contains(" and ")
                && !rest.contains(" or ")
        };
        let denied = text.strip_prefix('!').or_else(|| text.strip_prefix("not "));
        let denied = denied.filter(is_one_term).map(str::trim);
        let text = denied.unwrap_or(text);
        let inside = text
            .strip_prefix("In(")
            .and_then(|rest| rest.strip_suffix(')'));
        let condition =
            match inside.and_then(|name| self.chart.tree.find(name.trim_matches(['\'', '"']))) {
                Some(state) => Expr::Name(Reference::In(state)),
                None => outside_condition(&mut self.chart, text),
            };
        if denied.is_some() {
            condition.negated()
        } else {
            condition
        }
    }

    /// What an arrow with no words of its own is called.
    pub(super) fn towards(&self, target: usize) -> String {
        let join = self
            .joins
            .iter()
            .find(|(_, waiting)| waiting.contains(&target));
        let target = join.map_or(target, |(join, _)| *join);
        match self.of_node[target] {
            Some(state) => format!("to {}", self.chart.tree.name(state)),
            None => format!("to {}", self.drawing.nodes[target].id),
        }
    }

    /// The routes that start with `link`, in order of priority.
    pub(super) fn routes_by(
        &mut self,
        link: &Link,
        label: &Label,
        condition: Option<Expr>,
        depth: usize,
    ) -> Result<Vec<Route>, ReadError> {
        let first = Route {
            conditions: condition.into_iter().collect(),
            actions: self.actions(label),
            targets: self.of_node[link.target].into_iter().collect(),
        };
        if !first.targets.is_empty() {
            return Ok(vec![first]);
        }
        let (node, out) = (
            &self.drawing.nodes[link.target],
            self.out[link.target].clone(),
        );
        let refuse = |why: &str| {
            Err(ReadError::at(
                node.span.clone(),
                format!("`{}` {why}", node.id),
            ))
        };
        if out.is_empty() {
            return refuse("is a choice, fork or join from which no arrow leads");
        }
        if depth > MAX_NESTING {
            return refuse("is in a circle of choices and forks with no state in it");
        }
        let branches = out.iter().map(|&link| (link, Label::read(&link.label)));
        let branches = branches
            .sorted_by_key(|(_, label)| label.is_else())
            .collect_vec();
        let is_fork = node.kind == NodeKind::Fork;
        let mut routes = if is_fork {
            vec![first.clone()]
        } else {
            Vec::new()
        };
        for (at, (branch, label)) in branches.iter().enumerate() {
            let asks = !is_fork && at + 1 < branches.len();
            let condition = asks.then(|| self.question(&node.id, branch, label));
            let onward = self.routes_by(branch, label, condition, depth + 1)?;
            if is_fork {
                self.pass_over(label, "a branch of a fork");
                let pairs = routes
                    .iter()
                    .cartesian_product(&onward)
                    .take(MOST_ROUTES + 1);
                routes = pairs.map(|(so_far, next)| so_far.then(next)).collect();
            } else {
                match branches.len() {
                    1 => self.pass_over(label, "the only way on from a choice or a point"),
                    _ => self.note(LAST_BRANCH),
                }
                routes.extend(onward.iter().map(|next| first.then(next)));
            }
            if routes.len() > MOST_ROUTES {
                return refuse(&format!(
                    "leads on in more ways than the limit of {MOST_ROUTES}"
                ));
            }
        }
        Ok(routes)
    }

    fn question(&mut self, choice: &str, branch: &Link, label: &Label) -> Expr {
        let words = label.event.strip_prefix("if ").unwrap_or(&label.event);
        match (label.guard.as_str(), words) {
            ("", "") => self.condition(&format!("{choice}: {}", self.towards(branch.target))),
            ("", words) => self.condition(&format!("{choice}: {words}")),
            (guard, _) => self.condition(guard),
        }
    }
}
