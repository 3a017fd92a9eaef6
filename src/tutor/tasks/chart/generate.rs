//! Small charts for variants, each on one of the skeletons that an exercise lists.

use itertools::Itertools;
use serde::Deserialize;

use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, ChartTransition, Shape, Statement, Tree};
use crate::engine::model::efsm::{Action, Domain, Expr, Operator, Variable};
use crate::engine::random::Random;
use crate::tutor::{Deal, Unfit};

const NAMES: [&str; 16] = [
    "A", "B", "C", "D", "E", "F", "G", "K", "L", "M", "N", "P", "Q", "R", "S", "T",
];
const EVENTS: [&str; 5] = ["a", "b", "c", "d", "e"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    /// `.` is a basic state, `(…)` an OR state, `[…]` an AND state, and `H` a history state.
    trees: Vec<String>,
    events: usize,
    /// Whether a transition into a composite state may aim at a state inside it.
    #[serde(default)]
    crossing: bool,
    /// Whether one region raises an event that another takes.
    #[serde(default)]
    raising: bool,
    /// Whether transitions set and read a variable.
    #[serde(default)]
    data: bool,
}

/// Gives the deal a chart, unless the exercise has its own.
pub(super) fn chart(deal: &mut Deal) -> Result<(), Unfit> {
    deal.machine_or(0, |deal| {
        Ok(deal.profile::<Profile>()?.chart(deal.random)?.into())
    })
}

fn tree(skeleton: &str, random: &mut Random) -> Result<Tree, Unfit> {
    let mut names = NAMES;
    random.shuffle(&mut names);
    let (mut tree, mut open, mut names) = (Tree::default(), vec![Tree::ROOT], names.into_iter());
    for mark in skeleton.chars().filter(|mark| !mark.is_whitespace()) {
        let shape = match mark {
            '.' => Shape::Basic,
            '(' => Shape::Or,
            '[' => Shape::And,
            'H' => Shape::History { deep: false },
            ')' | ']' if open.len() > 1 => {
                open.pop();
                continue;
            }
            _ => {
                return Err(Unfit(format!(
                    "profile: `{mark}` does not belong there in `{skeleton}`"
                )));
            }
        };
        let name = if shape.is_history() {
            Some("back")
        } else {
            names.next()
        };
        let name = name.ok_or_else(|| Unfit::because("profile: a tree has at most 16 states"))?;
        let state = tree.add(name, shape, open[open.len() - 1])?;
        open.extend(matches!(shape, Shape::Or | Shape::And).then_some(state));
    }
    tree.check().map_err(|(_, why)| why)?;
    Ok(tree)
}

impl Profile {
    fn chart(&self, random: &mut Random) -> Result<Chart, Unfit> {
        let skeleton = random.pick(&self.trees).map_or("", String::as_str);
        let mut chart = Chart::of(tree(skeleton, random)?);
        let events = EVENTS.get(..self.events).filter(|events| events.len() >= 2);
        chart.vocabulary.events = events
            .ok_or_else(|| Unfit::because("profile: `events` is 2 to 5"))?
            .iter()
            .collect();
        chart.declared_inputs = chart.vocabulary.events.ids().collect();
        let tree = chart.tree.clone();
        for holder in tree
            .names()
            .ids()
            .filter(|&state| tree.shape(state) == Shape::Or)
        {
            for (&one, &next) in tree.children(holder).iter().tuple_windows() {
                self.join(&mut chart, one, next, random)?;
                self.join(&mut chart, next, one, random)?;
            }
        }
        if self.raising {
            add_raised_event(&mut chart, random)?;
        }
        if self.data {
            add_data(&mut chart, random);
        }
        let is_used = |event| {
            chart
                .transitions
                .iter()
                .any(|transition| transition.events == [event])
        };
        Unfit::unless(
            chart.vocabulary.events.ids().all(is_used),
            "an event is not used",
        )?;
        Ok(chart)
    }

    fn join(
        &self,
        chart: &mut Chart,
        source: StateId,
        goal: StateId,
        random: &mut Random,
    ) -> Result<(), Unfit> {
        let tree = &chart.tree;
        // Data flow is hard enough without transitions that fire together or hide each other.
        let competes = |other| {
            let is_nested = tree.holds(source, other) || tree.holds(other, source);
            other == source || self.data && (is_nested || tree.are_concurrent(source, other))
        };
        let is_free = |event: &_| {
            !chart
                .transitions
                .iter()
                .any(|transition| transition.events == [*event] && competes(transition.source))
        };
        let free = chart.vocabulary.events.ids().filter(is_free).collect_vec();
        let inner = tree
            .subtree(goal)
            .skip(1)
            .filter(|&state| tree.shape(state).is_leaf())
            .collect_vec();
        let inner = random
            .pick(&inner)
            .filter(|_| self.crossing && random.one_in(2));
        chart.transitions.push(ChartTransition {
            source,
            targets: vec![*tree.histories(goal).first().or(inner).unwrap_or(&goal)],
            events: vec![
                *random
                    .pick(&free)
                    .ok_or_else(|| Unfit::because("no event is free"))?,
            ],
            ..ChartTransition::default()
        });
        Ok(())
    }
}

fn add_raised_event(chart: &mut Chart, random: &mut Random) -> Result<(), Unfit> {
    let (places, source) = (0..chart.transitions.len(), |at: usize| {
        chart.transitions[at].source
    });
    let pairs = places.clone().cartesian_product(places);
    let pairs = pairs
        .filter(|&(one, other)| chart.tree.are_concurrent(source(one), source(other)))
        .collect_vec();
    let &(raiser, taker) = random
        .pick(&pairs)
        .ok_or_else(|| Unfit::because("raising needs two regions"))?;
    let event = chart.vocabulary.events.intern("r");
    chart.transitions[raiser]
        .actions
        .push(Statement::Raise(event));
    chart.transitions[taker].events = vec![event];
    Ok(())
}

/// Two transitions set `x`, two test it, and one gives it out.
fn add_data(chart: &mut Chart, random: &mut Random) {
    let (domain, initial) = (Domain::Range { low: 0, high: 2 }, 0);
    let variable = chart
        .vocabulary
        .add_variable("x", Variable { domain, initial });
    let signal = chart.vocabulary.signals.intern("say");
    let mut transitions = chart.transitions.iter_mut().collect_vec();
    random.shuffle(&mut transitions);
    for (role, transition) in transitions.into_iter().enumerate().take(5) {
        let (x, number) = (
            Expr::variable(variable),
            Expr::Integer(random.below(3) as i64),
        );
        match role {
            0 | 2 => transition.actions.push(Statement::Do(Action::Assign {
                variable,
                value: number,
            })),
            1 | 3 => {
                let operator = if random.one_in(2) {
                    Operator::Equal
                } else {
                    Operator::Unequal
                };
                transition.guard = Some(Expr::binary(operator, x, number));
            }
            _ => transition.actions.push(Statement::Do(Action::Output {
                signal,
                arguments: vec![x],
            })),
        }
    }
}
