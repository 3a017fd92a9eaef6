//! Shortest words that really fire given transitions or enter given states.
//!
//! It is a breadth-first search of the configurations of the R-slice, which has only the variables
//! that guards depend on and takes the same transitions on every word. A goal is called unreachable
//! only if no guard on the way to it can hold, or if the search has seen every configuration. The
//! time grows with the configurations that lie nearer than the furthest goal.

use fixedbitset::FixedBitSet;

use super::rows::Rows;
use super::solve::is_impossible;
use super::space::Space;
use super::{Alphabet, Defect, Interpreter, ModelError, ReachabilitySlice, witness};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Expr, Reference, Stimulus};
use crate::engine::model::{InputId, StateId, traced_word};

/// Something that a word should make an extended machine do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Take this transition.
    Fire(EfsmTransitionId),
    /// Enter this state.
    Enter(StateId),
}

impl Goal {
    /// A goal for each transition.
    pub fn every_transition(machine: &Efsm) -> Vec<Goal> {
        let transitions = machine.numbered_transitions();
        transitions.map(|(id, _)| Goal::Fire(id)).collect()
    }

    /// A goal for each state.
    pub fn every_state(machine: &Efsm) -> Vec<Goal> {
        machine.states.ids().map(Goal::Enter).collect()
    }

    fn place(self, machine: &Efsm) -> usize {
        match self {
            Goal::Fire(transition) => transition.index(),
            Goal::Enter(state) => machine.transitions.len() + state.index(),
        }
    }
}

/// Why a goal has no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// No word at all reaches it.
    Impossible,
    /// The search ended first: at its depth, or having tried only some parameter values.
    NotFound,
    /// The budget ran out.
    GaveUp,
}

/// For each of `goals`, a shortest word of at most `depth` inputs, found in the R-slice. The
/// search stops as soon as every goal is met.
pub fn reach(
    machine: &Efsm,
    goals: &[Goal],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Result<Vec<Result<Vec<Stimulus>, Miss>>, ModelError> {
    meet(machine, goals, depth, budget, |search, last| {
        search.word(last)
    })
}

/// As [`reach`], without the words, which along a chain take the square of its length.
pub(super) fn reachable(
    machine: &Efsm,
    goals: &[Goal],
    budget: &mut Budget,
) -> Result<Vec<Result<(), Miss>>, ModelError> {
    meet(machine, goals, None, budget, |_, _| ())
}

fn meet<T>(
    machine: &Efsm,
    goals: &[Goal],
    depth: Option<usize>,
    budget: &mut Budget,
    report: impl Fn(&Search, Option<Entry>) -> T,
) -> Result<Vec<Result<T, Miss>>, ModelError> {
    let slice = ReachabilitySlice::of(machine).machine;
    let (rows, places) = (
        Rows::of(&slice),
        goals.iter().map(|goal| goal.place(machine)),
    );
    let possible = conceivable(&slice, &rows);
    let mut search = Search::of(&slice, places.clone().filter(|&at| possible[at]).collect());
    let why_missed = match search.run(&rows, depth.unwrap_or(usize::MAX), budget) {
        Ok(true) if search.alphabet.is_exhaustive() => Miss::Impossible,
        Ok(_) => Miss::NotFound,
        Err(Halt::GaveUp) => Miss::GaveUp,
        Err(Halt::Defect(defect, last)) => {
            // The slice numbers its variables afresh, so the original tells the cause.
            let word = search.word(Some(last));
            Interpreter::of(machine).run(&word)?;
            return Err(ModelError { defect, word });
        }
    };
    let result = |place: usize| match search.met[place] {
        Some(last) => Ok(report(&search, last)),
        None if !possible[place] => Err(Miss::Impossible),
        None => Err(why_missed),
    };
    Ok(places.map(result).collect())
}

/// The goals that the graph leads to along guards that some values make true.
fn conceivable(machine: &Efsm, rows: &Rows) -> FixedBitSet {
    let mut seen = FixedBitSet::with_capacity(machine.transitions.len() + machine.states.len());
    let mut waiting = vec![machine.initial];
    while let Some(state) = waiting.pop() {
        if seen.put(Goal::Enter(state).place(machine)) {
            continue;
        }
        for &id in rows.row(state).iter().flat_map(|cell| &cell.1) {
            let transition = machine.transition(id);
            if !is_impossible(
                transition.condition(),
                &machine.vocabulary,
                transition.event,
            ) {
                seen.insert(id.index());
                waiting.push(transition.target);
            }
        }
    }
    seen
}

/// The last step of a word: a configuration and an input.
type Entry = (StateId, InputId);

enum Halt {
    GaveUp,
    Defect(Defect, Entry),
}

impl From<GaveUp> for Halt {
    fn from(_: GaveUp) -> Self {
        Halt::GaveUp
    }
}

struct Search<'a> {
    machine: &'a Efsm,
    space: Space,
    alphabet: Alphabet,
    /// By configuration. The initial one has none.
    entries: Vec<Option<Entry>>,
    /// By goal: how the first word that meets it ends.
    met: Vec<Option<Option<Entry>>>,
    /// The goals that are wanted, and maybe not yet met.
    open: Vec<usize>,
}

impl<'a> Search<'a> {
    /// What a solver may spend on one guard in one configuration.
    const SOLVING: u64 = 20_000;

    fn of(machine: &'a Efsm, open: Vec<usize>) -> Self {
        let mut met = vec![None; machine.transitions.len() + machine.states.len()];
        met[Goal::Enter(machine.initial).place(machine)] = Some(None);
        Self {
            machine,
            space: Space::of(machine),
            alphabet: Alphabet::for_search(machine),
            entries: vec![None],
            met,
            open,
        }
    }

    /// Tells whether it saw every configuration.
    fn run(&mut self, rows: &Rows, depth: usize, budget: &mut Budget) -> Result<bool, Halt> {
        let mut level = 0..1;
        for _ in 0..depth {
            for source in level.clone().map(StateId::new) {
                while self.open.pop_if(|goal| self.met[*goal].is_some()).is_some() {}
                if self.open.is_empty() {
                    return Ok(false);
                }
                budget.hold(2 * self.space.store.bytes())?;
                for (event, transitions) in rows.row(self.space.enter(source)) {
                    let solved = self.solved(transitions, budget);
                    for input in self.alphabet.of_event(*event).chain(solved) {
                        budget.spend(self.space.work(transitions))?;
                        self.step(transitions, (source, input))?;
                    }
                }
            }
            level = level.end..self.entries.len();
            if level.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Inputs that make the guards of unfired transitions true here, where a sample may miss them.
    fn solved(&mut self, transitions: &[EfsmTransitionId], budget: &mut Budget) -> Vec<InputId> {
        if self.alphabet.is_exhaustive() {
            return Vec::new();
        }
        let (vocabulary, values) = (&self.machine.vocabulary, self.space.processor.values());
        let unfired = transitions
            .iter()
            .filter(|id| self.met[id.index()].is_none());
        let solve = |&id: &EfsmTransitionId| {
            let transition = self.machine.transition(id);
            let here = transition.condition().substituted(&|name| match name {
                Reference::Variable(variable) => Some(Expr::Integer(values[variable.index()])),
                _ => None,
            });
            let search = |budget: &mut Budget| witness(&here, vocabulary, transition.event, budget);
            let stimulus = budget.within(Self::SOLVING, search).ok()??;
            Some(self.alphabet.intern(vocabulary, &stimulus))
        };
        unfired.filter_map(solve).collect()
    }

    fn step(&mut self, transitions: &[EfsmTransitionId], entry: Entry) -> Result<(), Halt> {
        let fired = self
            .space
            .fire(transitions, self.alphabet.arguments(entry.1));
        let Some(transition) = fired.map_err(|defect| Halt::Defect(defect, entry))? else {
            return Ok(());
        };
        if self.space.target(transition.index()).index() == self.entries.len() {
            self.entries.push(Some(entry));
        }
        for goal in [
            Goal::Fire(transition),
            Goal::Enter(self.machine.transition(transition).target),
        ] {
            self.met[goal.place(self.machine)].get_or_insert(Some(entry));
        }
        Ok(())
    }

    fn word(&self, last: Option<Entry>) -> Vec<Stimulus> {
        self.alphabet
            .stimuli(&traced_word(last, |at| self.entries[at.index()]))
    }
}
