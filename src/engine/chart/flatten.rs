//! From a chart to an extended machine with a state for each configuration.
//!
//! From each configuration that has been found, each event is stepped on unknown values (see
//! `symbolic`). Each way that the step can go becomes a transition, whose guard is the conditions
//! met on that way. So the variables stay variables, and the flat machine fires one transition
//! where the chart takes one whole step. Its size is the number of configurations, which is a
//! product over parallel regions, times the ways of a step.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::conditions::domain_of;
use super::step::{Scratch, Stepper};
use super::symbolic::{LARGEST_DOMAIN, Stop, Symbolic};
use super::{Active, Failure, Plan, Situation, Trigger, configuration_name};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::dataflow::Trails;
use crate::engine::model::efsm::{
    ChoiceId, Domain, Efsm, EfsmTransition, EventId, Expr, Parameter, Reference, Stimulus, Variable,
};
use crate::engine::model::{Names, StateId, TooLarge, ids};

/// A flat machine, with the way back to the chart's own names.
#[derive(Clone, Debug, Default)]
pub struct Flat {
    /// It has every configuration that a step may lead to for some values of the variables.
    /// Those of the chart are followed by one for each memory of a history state.
    pub efsm: Efsm,
    /// Empty unless asked for.
    pub trails: Trails,
    /// Whether some step never settles for some values, which leaves it undefined for them.
    pub has_gaps: bool,
    /// For each flat input, the chart's event and the choices that follow its own parameters.
    inputs: Vec<(EventId, Vec<ChoiceId>)>,
    leaves: Vec<StateId>,
    ends: Vec<usize>,
}

/// Why a chart has no flat machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotFlattened {
    /// It fails before the first event.
    #[error("the chart fails as it starts")]
    Start(Failure),
    /// A step loops on a variable or parameter that has too many values to try each.
    #[error(
        "in {configuration}, the step on {event} has a loop that depends on `{name}`, which takes \
         {domain}; a loop is flattened value by value, so give `{name}` a range of at most \
         {LARGEST_DOMAIN} values"
    )]
    Loop {
        /// The states that are active.
        configuration: String,
        /// The event of the step.
        event: String,
        /// The variable or parameter.
        name: String,
        /// Its values.
        domain: Domain,
    },
    /// The budget ran out.
    #[error("flattening {0}")]
    GaveUp(#[from] GaveUp),
    /// The flat machine would pass the limit on transitions.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl Flat {
    /// The basic states of the configuration that a flat state stands for.
    pub fn configuration(&self, state: StateId) -> &[StateId] {
        let start = state
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        &self.leaves[start..self.ends[state.index()]]
    }

    /// What an input of the flat machine is to the chart.
    pub fn trigger(&self, stimulus: &Stimulus) -> Trigger {
        let (event, choices) = &self.inputs[stimulus.event.index()];
        let (given, answers) =
            (stimulus.arguments).split_at(stimulus.arguments.len() - choices.len());
        let chosen = choices
            .iter()
            .zip(answers)
            .filter(|&(_, &answer)| answer != 0);
        Trigger {
            event: Some(*event),
            arguments: given.to_vec(),
            chosen: chosen.map(|(&choice, _)| choice).collect(),
        }
    }
}

/// The extended machine that behaves as the chart does, with a state for each configuration.
pub fn flatten(plan: &Plan, budget: &mut Budget) -> Result<Flat, NotFlattened> {
    Flattener::run(plan, false, budget)
}

/// As [`flatten`], and notes what the chart does in each flat transition.
pub fn flatten_with_trails(plan: &Plan, budget: &mut Budget) -> Result<Flat, NotFlattened> {
    Flattener::run(plan, true, budget)
}

struct Flattener<'a> {
    plan: &'a Plan,
    flat: Flat,
    world: Symbolic<'a>,
    active: Active,
    scratch: Scratch,
    /// A configuration's key is the exclusive or of those of its states, taken against the first
    /// configuration, so a step updates it in time that follows what the step changes.
    keys: Vec<u64>,
    known: HashTable<(u64, StateId)>,
    bytes: usize,
}

fn key_of(state: StateId) -> u64 {
    let once = FxBuildHasher.hash_one(state);
    FxBuildHasher.hash_one(once ^ (once >> 29))
}

impl<'a> Flattener<'a> {
    fn run(plan: &'a Plan, keeps_trails: bool, budget: &mut Budget) -> Result<Flat, NotFlattened> {
        let start = Situation::start(plan, drop).map_err(NotFlattened::Start)?;
        let mut flattener = Self {
            plan,
            flat: blank(plan, &start),
            world: Symbolic::new(&plan.chart, keeps_trails),
            active: Active::none(&plan.chart.tree),
            scratch: Scratch::default(),
            keys: Vec::new(),
            known: HashTable::new(),
            bytes: 0,
        };
        flattener.replay_start();
        flattener.active = start.active;
        flattener.state_here(0);
        for state in (0..).map(StateId::new) {
            let (flat, tree) = (&flattener.flat, &plan.chart.tree);
            if state.index() == flat.ends.len() {
                break;
            }
            let before = StateId::new(state.index().saturating_sub(1));
            let (from, to) = (flat.configuration(before), flat.configuration(state));
            flattener.active.switch(tree, from, to);
            for input in ids(flat.inputs.len()) {
                flattener.add_transitions(state, input, budget)?;
            }
            TooLarge::check(flattener.flat.ends.len(), flattener.flat.inputs.len())?;
        }
        Ok(flattener.finish())
    }

    fn step(&mut self) -> Stepper<'_, Symbolic<'a>> {
        Stepper {
            plan: self.plan,
            active: &mut self.active,
            scratch: &mut self.scratch,
            world: &mut self.world,
        }
    }

    /// Runs the start again with every value pinned, for its trail.
    fn replay_start(&mut self) {
        let variables = self
            .flat
            .efsm
            .vocabulary
            .variable_names
            .ids()
            .map(Reference::Variable);
        let choices = self
            .plan
            .chart
            .choices
            .ids()
            .map(|choice| (Reference::Choice(choice), 0));
        self.world.way.pinned = (variables.zip(self.plan.blank_values()).chain(choices)).collect();
        if self.step().start().is_ok() {
            self.flat.trails.start = std::mem::take(&mut self.world.way.trail);
        }
    }

    /// The flat state of the active configuration, which is added if it is new.
    fn state_here(&mut self, key: u64) -> StateId {
        let (flat, active) = (&mut self.flat, &self.active);
        let is_here = |&(stored, state): &(u64, StateId)| {
            stored == key
                && flat
                    .configuration(state)
                    .iter()
                    .all(|&leaf| active.contains(leaf))
        };
        if let Some(&(_, state)) = self.known.find(key, is_here) {
            return state;
        }
        let (state, leaves) = (
            StateId::new(flat.ends.len()),
            active.leaves(&self.plan.chart.tree),
        );
        self.bytes += 64 + 16 * leaves.len();
        flat.leaves.extend(leaves);
        flat.ends.push(flat.leaves.len());
        self.keys.push(key);
        self.known
            .insert_unique(key, (key, state), |&(hash, _)| hash);
        state
    }

    fn add_transitions(
        &mut self,
        source: StateId,
        input: EventId,
        budget: &mut Budget,
    ) -> Result<(), NotFlattened> {
        let event = Some(self.flat.inputs[input.index()].0);
        let before = (self.flat.efsm.transitions.len(), self.flat.ends.len());
        (self.world.event, self.world.enumerates) = (event, false);
        loop {
            self.world.forget_way();
            let ended = self.step().take(event);
            if ended.is_ok() {
                self.add_transition(source, input);
            }
            for &(state, entered) in self.world.way.changes.iter().rev() {
                match entered {
                    true => self.active.leave(state),
                    false => self.active.enter(&self.plan.chart.tree, state),
                }
            }
            budget.spend(
                20 + self.world.way.work + std::mem::take(&mut self.world.conditions.work),
            )?;
            budget.hold(self.bytes)?;
            match ended {
                Ok(()) => {}
                Err(Stop::Unsettled) => self.flat.has_gaps = true,
                Err(Stop::TooMany(name)) => return Err(self.refusal(source, input, name)),
                Err(Stop::Loops) => {
                    self.go_back_to(before);
                    self.world.script.clear();
                    self.world.enumerates = true;
                    continue;
                }
            }
            if !self.world.next_way() {
                return Ok(());
            }
        }
    }

    fn go_back_to(&mut self, (transitions, states): (usize, usize)) {
        self.flat.efsm.transitions.truncate(transitions);
        self.flat.trails.of_transition.truncate(transitions);
        for (index, key) in (states..).zip(self.keys.drain(states..)) {
            if let Ok(entry) = self
                .known
                .find_entry(key, |&(_, stored)| stored.index() == index)
            {
                entry.remove();
            }
        }
        self.flat.ends.truncate(states);
        self.flat.leaves.truncate(self.flat.ends[states - 1]);
    }

    fn add_transition(&mut self, source: StateId, input: EventId) {
        let changes = self.world.way.changes.iter();
        let key = changes.fold(self.keys[source.index()], |key, (changed, _)| {
            key ^ key_of(*changed)
        });
        let target = match self.world.way.changes.is_empty() {
            true => source,
            false => self.state_here(key),
        };
        let (event, choices) = &mut self.flat.inputs[input.index()];
        let declared = self.plan.chart.vocabulary.parameters(*event).len();
        let way = &mut self.world.way;
        let guard = self.world.conditions.guard(&way.path, |guard| {
            for name in guard.references() {
                if let Reference::Choice(choice) = name
                    && !choices.contains(&choice)
                {
                    choices.push(choice);
                }
            }
            guard.substituted(&|name| {
                let at = choices
                    .iter()
                    .position(|&choice| Reference::Choice(choice) == name)?;
                Some(Expr::Name(Reference::Parameter(declared + at)))
            })
        });
        self.bytes += 2 * size_of::<EfsmTransition>() + 128 * (way.path.len() + way.actions.len());
        self.flat.efsm.transitions.push(EfsmTransition {
            source,
            target,
            event: input,
            guard,
            actions: way.actions.drain(..).collect(),
        });
        if self.world.keeps_trail {
            self.flat.trails.push(&way.trail);
        }
    }

    fn refusal(&self, state: StateId, input: EventId, name: Reference) -> NotFlattened {
        let (chart, event) = (&self.plan.chart, self.flat.inputs[input.index()].0);
        let vocabulary = &chart.vocabulary;
        NotFlattened::Loop {
            configuration: configuration_name(&chart.tree, self.flat.configuration(state)),
            event: vocabulary.events[event].to_owned(),
            name: match name {
                Reference::Variable(variable) => vocabulary.variable_names[variable].to_owned(),
                Reference::Parameter(at) => vocabulary.parameters(event)[at].name.clone(),
                Reference::In(state) => chart.tree.name(state).to_owned(),
                Reference::Choice(choice) => chart.choices[choice].to_owned(),
            },
            domain: domain_of(name, vocabulary, Some(event)),
        }
    }

    fn finish(self) -> Flat {
        let (mut flat, chart) = (self.flat, &self.plan.chart);
        let mut states = Names::new();
        for state in ids(flat.ends.len()) {
            states.add_fresh(&configuration_name(&chart.tree, flat.configuration(state)));
        }
        flat.efsm.states = states;
        if chart.shows_state {
            flat.efsm.show_state();
        }
        let vocabulary = &mut flat.efsm.vocabulary;
        for (input, (_, choices)) in ids(flat.inputs.len()).zip(&flat.inputs) {
            let mut taken = vocabulary.variable_names.clone();
            for parameter in vocabulary.parameters(input) {
                taken.intern(&parameter.name);
            }
            for &choice in choices {
                let fresh = taken.add_fresh(&chart.choices[choice]);
                let (name, domain) = (taken[fresh].to_owned(), Domain::Boolean);
                vocabulary.add_parameter(input, Parameter { name, domain });
            }
        }
        flat
    }
}

/// The flat machine before it has any state. Its variables start as the chart's start leaves them.
fn blank(plan: &Plan, start: &Situation) -> Flat {
    let (mut flat, tree) = (Flat::default(), &plan.chart.tree);
    let mut vocabulary = plan.chart.vocabulary_of(&plan.chart.inputs());
    for slot in plan.slots() {
        let name = format!("{}_{}", tree.name(slot.history), tree.name(slot.of));
        let (low, high) = (0, plan.memories(slot.of) as i64);
        let (domain, initial) = (Domain::Range { low, high }, 0);
        vocabulary.add_variable(&name, Variable { domain, initial });
    }
    for (variable, &value) in vocabulary.variables.iter_mut().zip(&start.values) {
        variable.initial = value;
    }
    flat.efsm.vocabulary = vocabulary;
    flat.inputs = (plan
        .chart
        .inputs()
        .into_iter()
        .map(|event| (event, Vec::new())))
    .collect();
    flat
}
