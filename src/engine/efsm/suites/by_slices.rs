//! Kolomeets's algorithm 4: reach a transition in a slice, fire it, and check its target in the
//! FSM-slice.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{Edit, FaultClass, Mutants, Mutation, Standing};
use crate::engine::efsm::rows::Rows;
use crate::engine::efsm::solve::is_impossible;
use crate::engine::efsm::table::table;
use crate::engine::efsm::{Alphabet, FsmSlice, Goal, Miss, Stopped, reach, witness};
use crate::engine::fault::TestTree;
use crate::engine::identify::{Separators, separated_after};
use crate::engine::model::efsm::{Efsm, EfsmTransition, EfsmTransitionId, Expr, Stimulus};
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// The tests catch a wrong output in each transition that they reach, and each wrong target but
/// for those listed here.
#[derive(Clone, Debug)]
pub struct SliceSuite {
    /// The inputs, with their arguments, that the tests are made of.
    pub alphabet: Alphabet,
    /// The suite.
    pub tests: TestTree,
    /// Each transition that is reached, with the word that ends by firing it.
    pub firings: Vec<(EfsmTransitionId, Word)>,
    /// By state, the words that follow a transition into it.
    pub checks: Vec<Vec<Word>>,
    /// The transitions that no test takes, each with the reason.
    pub unreached: Vec<(EfsmTransitionId, Miss)>,
    /// Pairs of states that had to be separated and that the FSM-slice does not, the lower first.
    pub inseparable: BTreeSet<(StateId, StateId)>,
    /// A transition and a wrong target that the slice separates from the right one, but whose
    /// mutant passes all the same.
    pub masked: Vec<(EfsmTransitionId, StateId)>,
}

/// Tests for the transitions `chosen`. Ways in the R-slice have at most `depth` steps before them.
pub fn by_slices(
    machine: &Efsm,
    chosen: &[EfsmTransitionId],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Result<SliceSuite, Stopped> {
    let slice = budget.within(budget.remaining() / 16, |budget| {
        FsmSlice::of(machine, budget)
    });
    let search = |budget: &mut Budget| firing_words(machine, &slice, chosen, depth, budget);
    let words = budget.within(budget.remaining() / 16, search)?;
    let (flat, stimuli) = slice_table(&slice.machine, budget)?;
    let separators = Separators::of(&flat, budget)?;
    let mut suite = SliceSuite {
        alphabet: Alphabet::for_search(machine),
        tests: TestTree::new(),
        firings: Vec::new(),
        checks: vec![Vec::new(); machine.states.len()],
        unreached: Vec::new(),
        inseparable: BTreeSet::new(),
        masked: Vec::new(),
    };
    let columns = suite.alphabet.intern_word(&machine.vocabulary, &stimuli);
    let (mut checks, mut claims) = (vec![None; machine.states.len()], Vec::new());
    let overlaps = may_overlap(machine);
    for (&id, word) in chosen.iter().zip(words) {
        let word = match word {
            Ok(word) => suite.alphabet.intern_word(&machine.vocabulary, &word),
            Err(why) => {
                suite.unreached.push((id, why));
                continue;
            }
        };
        let (node, target) = (suite.tests.insert(&word), machine.transition(id).target);
        suite.firings.push((id, word));
        let check = checks[target.index()].get_or_insert_with(|| {
            let check = Check::of(&flat, &separators, target);
            let spelled = |word: &Word| word.iter().map(|input| columns[input.index()]).collect();
            suite.checks[target.index()] = check.words.iter().map(spelled).collect();
            check
        });
        for word in &suite.checks[target.index()] {
            suite.tests.extend(node, word);
        }
        let pairs = check.alike.iter();
        (suite.inseparable).extend(pairs.map(|&other| (target.min(other), target.max(other))));
        let is_doubtful = |&&(wrong, word): &&(StateId, usize)| {
            let later = flat.walk(wrong, &check.words[word]).map(|step| step.target);
            overlaps
                || [wrong]
                    .into_iter()
                    .chain(later)
                    .contains(&machine.transition(id).source)
        };
        claims.extend(
            check
                .apart
                .iter()
                .filter(is_doubtful)
                .map(|&(state, _)| (id, state)),
        );
        budget.spend(machine.states.len() * (4 + check.words.len()))?;
        budget.hold(claims.len() * 1000)?;
    }
    suite.confirm(machine, claims, budget)?;
    Ok(suite)
}

impl SliceSuite {
    /// Runs the mutant of each doubtful claim. A check word may take the wrong transition again and hide the
    /// fault, so where one passes, a word against that very mutant is added.
    fn confirm(
        &mut self,
        machine: &Efsm,
        claims: Vec<(EfsmTransitionId, StateId)>,
        budget: &mut Budget,
    ) -> Result<(), Stopped> {
        let mutations = claims.iter().map(|&(id, target)| {
            let changed = EfsmTransition {
                target,
                ..machine.transition(id).clone()
            };
            Mutation {
                class: FaultClass::Transfer,
                edit: Edit::Transition(id, changed),
            }
        });
        let mut mutants = Mutants::new(machine, mutations.collect(), self.alphabet.clone());
        let mut trial = mutants.trial(self.tests.tests())?;
        let kill = |budget: &mut Budget| mutants.kill_each(0..claims.len(), &mut trial, budget);
        let standings = budget.within(budget.remaining() / 4, kill)?;
        let passing = claims.into_iter().zip(standings);
        let passing = passing.filter(|(_, standing)| *standing != Standing::Killed);
        self.masked = passing.map(|(claim, _)| claim).collect();
        self.tests = trial.into_tests();
        Ok(())
    }
}

/// The words that tell one state of the slice from the others.
#[derive(Clone, Default)]
struct Check {
    words: Vec<Word>,
    /// Each other state that a word separates, with the place of that word.
    apart: Vec<(StateId, usize)>,
    alike: Vec<StateId>,
}

impl Check {
    fn of(flat: &Mealy, separators: &Separators<'_>, state: StateId) -> Self {
        let mut check = Self::default();
        for other in flat.states().ids().filter(|&other| other != state) {
            let separates = |word: &Word| separated_after(flat, word, state, other).is_some();
            if let Some(known) = check.words.iter().position(separates) {
                check.apart.push((other, known));
            } else if let Some(word) = separators.word(state, other) {
                check.apart.push((other, check.words.len()));
                check.words.push(word);
            } else {
                check.alike.push(other);
            }
        }
        check
    }
}

/// Whether two guards of one state and input may hold together. A mutant can get to
/// configurations that the machine cannot, where it would then leave the slice's way.
fn may_overlap(machine: &Efsm) -> bool {
    let rows = Rows::of(machine);
    let mut cells = machine.states.ids().flat_map(|state| rows.row(state));
    cells.any(|(event, transitions)| {
        let guards = transitions
            .iter()
            .map(|&id| machine.transition(id).condition().clone());
        let mut pairs = guards.array_combinations::<2>();
        pairs.any(|both| !is_impossible(&Expr::all(both), &machine.vocabulary, *event))
    })
}

/// For each chosen transition a word that ends by firing it: in the FSM-slice, else in the R-slice.
fn firing_words(
    machine: &Efsm,
    slice: &FsmSlice,
    chosen: &[EfsmTransitionId],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Result<Vec<Result<Vec<Stimulus>, Miss>>, Stopped> {
    let mut words = vec![Err(Miss::NotFound); machine.transitions.len()];
    // A defect of the slice is one of the machine, and is told in the machine's terms below.
    let in_slice = reach(
        &slice.machine,
        &Goal::every_transition(&slice.machine),
        None,
        budget,
    );
    for (origin, word) in slice.origins.iter().zip(in_slice.unwrap_or_default()) {
        words[origin.index()] = word;
    }
    let others = chosen.iter().filter(|id| words[id.index()].is_err());
    let others = others.copied().collect_vec();
    let goals = others.iter().copied().map(Goal::Fire).collect_vec();
    let depth = depth.map(|before| before.saturating_add(1));
    for (id, word) in others.iter().zip(reach(machine, &goals, depth, budget)?) {
        words[id.index()] = word;
    }
    Ok(chosen.iter().map(|id| words[id.index()].clone()).collect())
}

/// The slice as a table over inputs that all act differently, and what those inputs are.
fn slice_table(slice: &Efsm, budget: &mut Budget) -> Result<(Mealy, Vec<Stimulus>), Stopped> {
    let (mut alphabet, vocabulary) = (Alphabet::for_search(slice), &slice.vocabulary);
    if !alphabet.is_exhaustive() {
        // As in the distinguishing machine: an input for each two guards that can hold together.
        let guards = slice
            .transitions
            .iter()
            .map(|transition| (transition.event, transition.condition()));
        let guards = guards.unique().collect_vec();
        for (at, &(event, one)) in guards.iter().enumerate() {
            for &(_, other) in guards[at..].iter().filter(|&&(on, _)| on == event) {
                let both = Expr::all([one.clone(), other.clone()]);
                let solve = |budget: &mut Budget| witness(&both, vocabulary, event, budget);
                if let Ok(Some(stimulus)) = budget.within(budget.remaining() / 1000, solve) {
                    alphabet.intern(vocabulary, &stimulus);
                }
            }
        }
    }
    let all: Vec<InputId> = alphabet.names().ids().collect();
    budget.spend(all.len().saturating_mul(50 * slice.states.len()))?;
    let whole = table(slice, &alphabet, &all)?;
    let column =
        |&input: &InputId| (whole.states().ids().map(|s| whole.step(s, input))).collect_vec();
    let columns = all.into_iter().unique_by(column).collect_vec();
    Ok((
        table(slice, &alphabet, &columns)?,
        alphabet.stimuli(&columns),
    ))
}
