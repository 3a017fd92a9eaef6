//! The Mealy machine whose states are the reachable configurations.
//!
//! A breadth-first search tries every input, with every choice of arguments, in each configuration.
//! Configurations are numbered as they are met, so those below the one in hand are finished. The
//! time is configurations times inputs, and both grow exponentially with the number of variables
//! and parameters.

use fixedbitset::FixedBitSet;

use super::effect::{Answers, Effect};
use super::rows::Rows;
use super::space::Space;
use super::store::Store;
use super::{Alphabet, Configuration, Defect, ModelError};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::model::{
    Automaton, InputId, Mealy, Names, OutputId, StateId, Step, TooLarge, traced_word,
};

/// Why a search through a machine's configurations has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// The model has an error.
    Model(ModelError),
    /// The unfolding would pass the limit on transitions.
    TooLarge,
    /// The budget ran out.
    GaveUp(GaveUp),
}

impl From<ModelError> for Stopped {
    fn from(error: ModelError) -> Self {
        Stopped::Model(error)
    }
}

impl From<TooLarge> for Stopped {
    fn from(_: TooLarge) -> Self {
        Stopped::TooLarge
    }
}

impl From<GaveUp> for Stopped {
    fn from(why: GaveUp) -> Self {
        Stopped::GaveUp(why)
    }
}

/// A transition of the unfolding.
#[derive(Clone, Copy, Debug)]
pub struct UnfoldedTransition<'a> {
    /// The configuration that it leaves.
    pub source: StateId,
    /// The event and its arguments.
    pub input: InputId,
    /// The transition of the extended machine that fires.
    pub transition: EfsmTransitionId,
    /// The configuration that it enters.
    pub target: StateId,
    effect: Effect<'a>,
}

/// Finds the configurations breadth first. It keeps only them, so its memory does not grow with
/// the transitions; those are worked out again whenever they are asked for.
#[derive(Debug)]
pub struct Unfolder {
    alphabet: Alphabet,
    rows: Rows,
    /// By state: the work of trying every input there.
    work: Vec<usize>,
    space: Space,
    bound: usize,
    cut: bool,
    /// The transitions of the extended machine that no move has come from so far.
    pub unfired: FixedBitSet,
}

impl Unfolder {
    /// With a `bound`, transitions that lead past that many configurations are left undefined.
    pub fn new(machine: &Efsm, bound: Option<usize>) -> Result<Self, TooLarge> {
        let (alphabet, space) = (Alphabet::whole(&machine.vocabulary)?, Space::of(machine));
        let mut work = vec![machine.vocabulary.variables.len(); machine.states.len()];
        for (transition, code) in machine.transitions.iter().zip(&space.codes) {
            work[transition.source.index()] +=
                code.work() * alphabet.of_event(transition.event).len();
        }
        Ok(Self {
            alphabet,
            rows: Rows::of(machine),
            work,
            space,
            bound: bound.unwrap_or(usize::MAX),
            cut: false,
            unfired: (0..machine.transitions.len()).collect(),
        })
    }

    /// As [`Unfolder::new`], if the budget has room for spelling out the alphabet.
    pub fn within(
        machine: &Efsm,
        bound: Option<usize>,
        budget: &mut Budget,
    ) -> Result<Self, Stopped> {
        const WORK_EACH: usize = 200;
        budget.spend(WORK_EACH * TooLarge::check(1, Alphabet::whole_size(&machine.vocabulary))?)?;
        Ok(Self::new(machine, bound)?)
    }

    /// The inputs that are tried in each configuration.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// How many configurations have been found.
    pub fn found(&self) -> usize {
        self.space.store.len()
    }

    /// The state and values that a number stands for.
    pub fn configuration(&self, id: StateId) -> Configuration {
        self.space.store.configuration(id)
    }

    /// Whether the bound has left any transition out.
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    /// Shows `visit` every transition, by source and then by input.
    pub fn explore(
        &mut self,
        budget: &mut Budget,
        mut visit: impl FnMut(UnfoldedTransition<'_>),
    ) -> Result<(), Stopped> {
        let (mut next, inputs) = (0, self.alphabet.names().len());
        while next < self.found() {
            TooLarge::check(self.found(), inputs)?;
            budget.hold(self.space.store.bytes())?;
            budget.spend(self.expand(StateId::new(next), &mut visit)?)?;
            next += 1;
        }
        Ok(())
    }

    /// Shows `visit` the transitions of one configuration, and tells how much work that was.
    #[inline]
    pub fn expand(
        &mut self,
        source: StateId,
        visit: impl FnMut(UnfoldedTransition<'_>),
    ) -> Result<usize, ModelError> {
        let tried = self.try_inputs(source, visit);
        tried.map_err(|(input, defect)| self.explain(source, input, defect))
    }

    /// As [`Unfolder::expand`] once all is explored, for a caller that needs no configuration's
    /// number. Looking those up takes most of the time.
    #[inline]
    pub fn replay(
        &mut self,
        source: StateId,
        mut visit: impl FnMut(InputId, Effect<'_>),
    ) -> Result<(), ModelError> {
        if self.cut {
            return self
                .expand(source, |step| visit(step.input, step.effect))
                .map(drop);
        }
        let tried = fire_each(
            &mut self.space,
            (&self.rows, &self.alphabet),
            source,
            |space, input, transition| {
                visit(input, Effect { transition, space });
            },
        );
        tried
            .map(drop)
            .map_err(|(input, defect)| self.explain(source, input, defect))
    }

    #[inline]
    fn try_inputs(
        &mut self,
        source: StateId,
        mut visit: impl FnMut(UnfoldedTransition<'_>),
    ) -> Result<usize, (InputId, Defect)> {
        let state = fire_each(
            &mut self.space,
            (&self.rows, &self.alphabet),
            source,
            |space, input, transition| {
                let Some(target) = space.target_within(transition.index(), self.bound) else {
                    self.cut = true;
                    return;
                };
                self.unfired.remove(transition.index());
                let effect = Effect { transition, space };
                visit(UnfoldedTransition {
                    source,
                    input,
                    transition,
                    target,
                    effect,
                });
            },
        )?;
        Ok(self.work[state.index()])
    }

    /// Searches again, this time keeping the way to each configuration.
    #[cold]
    fn explain(&mut self, last: StateId, input: InputId, defect: Defect) -> ModelError {
        let mut entries = vec![None];
        for source in (0..last.index()).map(StateId::new) {
            // These were expanded without a defect the first time.
            let _ = self.try_inputs(source, |step| {
                if step.target.index() == entries.len() {
                    entries.push(Some((source, step.input)));
                }
            });
        }
        let word =
            (self.alphabet).stimuli(&traced_word(Some((last, input)), |at| entries[at.index()]));
        ModelError { defect, word }
    }
}

/// Tries every input in a configuration, tells `fired` of each that is defined, and gives the state.
#[inline]
fn fire_each(
    space: &mut Space,
    (rows, alphabet): (&Rows, &Alphabet),
    source: StateId,
    mut fired: impl FnMut(&mut Space, InputId, EfsmTransitionId),
) -> Result<StateId, (InputId, Defect)> {
    let state = space.enter(source);
    for (event, transitions) in rows.row(state) {
        for input in alphabet.of_event(*event) {
            let enabled = space.fire(transitions, alphabet.arguments(input));
            if let Some(transition) = enabled.map_err(|defect| (input, defect))? {
                fired(space, input, transition);
            }
        }
    }
    Ok(state)
}

/// The states of the Mealy machine are numbered breadth first, the initial one 0.
#[derive(Clone, Debug)]
pub struct Unfolding {
    /// A state for each configuration, and an input for each event with its arguments.
    pub mealy: Mealy,
    /// The event and arguments behind each input.
    pub alphabet: Alphabet,
    /// Whether a bound has left any transition out.
    pub is_cut: bool,
    /// The transitions of the extended machine that none of the unfolding's comes from.
    pub unfired: FixedBitSet,
    store: Store,
}

impl Unfolding {
    /// With the default output of the `machine` that was unfolded, and its states' names as
    /// outputs if it shows them.
    pub fn to_automaton(&self, machine: &Efsm) -> Automaton {
        let mut builder = self.mealy.to_automaton().into_builder();
        builder.default_output = machine.default_output.clone();
        if machine.shows_state {
            let states = self.mealy.states().ids();
            builder.show(states.map(|id| &machine.states[self.configuration(id).state]));
        }
        builder.build()
    }

    /// The state and values that a state of the Mealy machine stands for.
    pub fn configuration(&self, state: StateId) -> Configuration {
        self.store.configuration(state)
    }
}

/// The whole unfolding, or with a `bound` its first so many configurations.
pub fn unfold(
    machine: &Efsm,
    bound: Option<usize>,
    budget: &mut Budget,
) -> Result<Unfolding, Stopped> {
    /// Naming an output costs more than finding its transition. So past this many, the rest wait
    /// until the unfolding is known to end.
    const EARLY_OUTPUTS: usize = 100_000;
    let mut unfolder = Unfolder::within(machine, bound, budget)?;
    let width = unfolder.alphabet.names().len();
    let (mut cells, mut answers, mut first_unnamed) = (Vec::new(), Answers::default(), None);
    unfolder.explore(budget, |step| {
        let output = if answers.names.len() < EARLY_OUTPUTS {
            answers.of(machine, &step.effect)
        } else {
            first_unnamed.get_or_insert(step.source.index());
            OutputId::default()
        };
        let target = step.target;
        cells.resize(step.source.index() * width + step.input.index(), None);
        cells.push(Some(Step { target, output }));
    })?;
    let mut clock = budget.clock();
    for source in first_unnamed.map_or(0..0, |first| first..unfolder.found()) {
        clock.spend(width)?;
        unfolder.replay(StateId::new(source), |input, effect| {
            if let Some(step) = &mut cells[source * width + input.index()] {
                step.output = answers.of(machine, &effect);
            }
        })?;
    }
    let (alphabet, store) = (unfolder.alphabet, unfolder.space.store);
    cells.resize(TooLarge::check(store.len(), width)?, None);
    let names = (0..store.len()).map(|id| store.configuration(StateId::new(id)).name(machine));
    let inputs = alphabet.names().clone();
    Ok(Unfolding {
        mealy: Mealy::from_cells(Names::distinct(names), inputs, answers.names, cells),
        alphabet,
        is_cut: unfolder.cut,
        unfired: unfolder.unfired,
        store,
    })
}
