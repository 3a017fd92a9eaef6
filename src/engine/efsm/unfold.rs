//! The Mealy machine whose states are the reachable configurations.

use fixedbitset::FixedBitSet;

use super::effect::{Answers, Effect};
use super::rows::Rows;
use super::space::{Space, word_to};
use super::store::Store;
use super::{Alphabet, Configuration, Defect, ModelError};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{Efsm, RuleId};
use crate::engine::model::{Automaton, InputId, Mealy, Names, StateId, Step, TooLarge};

/// Why a search through a machine's configurations has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stopped {
    Model(ModelError),
    TooLarge,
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
pub struct Move<'a> {
    pub source: StateId,
    pub input: InputId,
    pub rule: RuleId,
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
        for (rule, code) in machine.rules.iter().zip(&space.codes) {
            work[rule.source.index()] += code.work() * alphabet.of_event(rule.event).len();
        }
        Ok(Self {
            alphabet,
            rows: Rows::of(machine),
            work,
            space,
            bound: bound.unwrap_or(usize::MAX),
            cut: false,
            unfired: (0..machine.rules.len()).collect(),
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

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// How many configurations have been found.
    pub fn found(&self) -> usize {
        self.space.store.len()
    }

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
        mut visit: impl FnMut(Move<'_>),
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
        visit: impl FnMut(Move<'_>),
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
            |space, input, rule| {
                visit(input, Effect { rule, space });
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
        mut visit: impl FnMut(Move<'_>),
    ) -> Result<usize, (InputId, Defect)> {
        let state = fire_each(
            &mut self.space,
            (&self.rows, &self.alphabet),
            source,
            |space, input, rule| {
                let Some(target) = space.target_within(rule.index(), self.bound) else {
                    self.cut = true;
                    return;
                };
                self.unfired.remove(rule.index());
                let effect = Effect { rule, space };
                visit(Move {
                    source,
                    input,
                    rule,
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
        let word = (self.alphabet).stimuli(&word_to(Some((last, input)), &entries));
        ModelError { defect, word }
    }
}

/// Tries every input in a configuration, tells `fired` of each that is defined, and gives the state.
#[inline]
fn fire_each(
    space: &mut Space,
    (rows, alphabet): (&Rows, &Alphabet),
    source: StateId,
    mut fired: impl FnMut(&mut Space, InputId, RuleId),
) -> Result<StateId, (InputId, Defect)> {
    let state = space.enter(source);
    for (event, rules) in rows.row(state) {
        for input in alphabet.of_event(*event) {
            let enabled = space.fire(rules, alphabet.arguments(input));
            if let Some(rule) = enabled.map_err(|defect| (input, defect))? {
                fired(space, input, rule);
            }
        }
    }
    Ok(state)
}

/// The states of the Mealy machine are numbered breadth first, the initial one 0.
#[derive(Clone, Debug)]
pub struct Unfolding {
    pub mealy: Mealy,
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
    let mut unfolder = Unfolder::within(machine, bound, budget)?;
    let width = unfolder.alphabet.names().len();
    let (mut cells, mut answers) = (Vec::new(), Answers::default());
    unfolder.explore(budget, |step| {
        let (target, output) = (step.target, answers.of(machine, &step.effect));
        cells.resize(step.source.index() * width + step.input.index(), None);
        cells.push(Some(Step { target, output }));
    })?;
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
