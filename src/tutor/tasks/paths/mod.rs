//! Tasks on the transition matrix, covers and path expressions.

mod cheapest;
mod expression;
mod matrix;
mod power;
mod smallest;

use itertools::Itertools;
use serde::Deserialize;

use crate::analysis::prose::paths::Speller;
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, Machine, StateId};
use crate::engine::paths::{Graph, Route};
use crate::engine::random::Random;
use crate::tutor::{Body, Deal, Exhibit, Instance, Row, Sheet, TaskKind, Unfit};

use super::nondet::moment;

pub(super) const TASKS: &[TaskKind] = &[
    matrix::KIND,
    power::KIND,
    smallest::KIND,
    cheapest::KIND,
    expression::KIND,
];

/// The `[profile]` of these tasks: a graph in which every event lies between start and goal.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    states: u8,
    events: u8,
    /// Whether the walks end where they start, and not in the last state.
    #[serde(default)]
    round: bool,
}

impl Profile {
    fn generate(&self, random: &mut Random) -> Result<Automaton, Unfit> {
        let states = usize::from(self.states);
        Unfit::unless(states > 1, "the graph needs two states")?;
        // Each state is entered from an earlier one; loops are kept rare.
        let mut arrows = (1..states).map(|to| (random.below(to), to)).collect_vec();
        let mut others = itertools::iproduct!(0..states, 0..states).collect_vec();
        others.retain(|arrow| !arrows.contains(arrow) && (arrow.0 != arrow.1 || random.one_in(3)));
        random.shuffle(&mut others);
        arrows.extend(
            others
                .into_iter()
                .take(usize::from(self.events).saturating_sub(states - 1)),
        );
        Unfit::unless(
            arrows.len() == usize::from(self.events),
            "the events do not fit the states",
        )?;
        let mut graph = Builder::new(Kind::Acceptor);
        graph.states = (1..=states).map(|state| format!("q{state}")).collect();
        for (event, (from, to)) in (1..).zip(arrows.into_iter().sorted()) {
            graph.add(
                &format!("q{}", from + 1),
                Some(&format!("e{event}")),
                "",
                &format!("q{}", to + 1),
            );
        }
        graph.set_state_output(
            StateId::new(if self.round { 0 } else { states - 1 }),
            ACCEPT,
        );
        let graph = Map::of(graph.build())?;
        let is_whole = graph.with_route(|route, _| route.stranded().is_empty());
        Unfit::unless(is_whole, "some event lies on no walk")?;
        Ok(graph.machine)
    }
}

/// A graph in which each transition has an event of its own. Walks go from the initial state to
/// the one accepting state.
struct Map {
    machine: Automaton,
    goal: StateId,
}

impl Map {
    fn of(machine: Automaton) -> Result<Self, Unfit> {
        let accepting = machine
            .states()
            .ids()
            .filter(|&state| machine.is_accepting(state));
        let goal = accepting.exactly_one().ok();
        let goal = goal
            .ok_or_else(|| Unfit::because("the task needs an acceptor with one accepting state"))?;
        let suits = machine.is_deterministic() && Graph::of(&machine).has_own_events();
        Unfit::unless(suits, "each transition needs an event of its own")?;
        Unfit::unless(!machine.transitions().is_empty(), "the graph has no event")?;
        Ok(Self { machine, goal })
    }

    fn new(instance: &Instance) -> Result<Self, Unfit> {
        Self::of(instance.automaton(0)?.clone())
    }

    fn deal(deal: &mut Deal) -> Result<Self, Unfit> {
        deal.machine_or(0, |deal| {
            Ok(Machine::Plain(
                deal.profile::<Profile>()?.generate(deal.random)?,
            ))
        })?;
        Self::new(&deal.instance)
    }

    fn with_route<T>(&self, job: impl FnOnce(&mut Route, Speller) -> T) -> T {
        let graph = Graph::of(&self.machine);
        job(
            &mut Route::new(&graph, self.machine.initial(), self.goal),
            Speller::of(&graph),
        )
    }

    /// `from q1 to q4`.
    fn between(&self) -> String {
        let states = self.machine.states();
        format!(
            "from {} to {}",
            &states[self.machine.initial()],
            &states[self.goal]
        )
    }

    fn graph(&self) -> Exhibit {
        Exhibit::graph("Graph", &self.machine)
    }

    fn matrix(&self) -> Exhibit {
        let rows = self.with_route(|_, speller| speller.matrix(1, usize::MAX, &mut moment()));
        let mut rows = rows
            .unwrap_or_default()
            .into_iter()
            .map(|mut cells| Row::new(cells.remove(0), cells));
        let columns = rows.next().unwrap_or_default().cells;
        Exhibit::new(
            "R",
            Body::Sheet(Sheet {
                corner: String::new(),
                columns,
                rows: rows.collect(),
            }),
        )
    }

    fn exhibits(&self) -> Vec<Exhibit> {
        vec![self.graph(), self.matrix()]
    }
}

#[cfg(test)]
mod tests;
