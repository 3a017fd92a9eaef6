//! The single faults that a suite leaves alive, and further tests for them.
//!
//! A mutant runs as the machine does until a test first takes the faulty transition, so only the
//! part of the tree below those places is run. A mutant that refuses an input is killed.

use itertools::Itertools;

use super::sieve::{Answers, Sieve};
use super::{Change, Fault, NodeId, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::StateCover;
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{InputId, Mealy, OutputId, Partition, StateId, Step, Word};

/// How many of the places where a transition is taken are considered, where any would do.
const SOME_PLACES: usize = 8;

/// The single faults that pass `suite` although they change behaviour.
pub fn surviving_faults(
    machine: &Mealy,
    suite: &TestTree,
    budget: &mut Budget,
) -> Result<Vec<Fault>, GaveUp> {
    let (mut search, mut faults) = (KillSearch::new(machine, suite, budget)?, Vec::new());
    for (state, input, step) in search.transitions() {
        let places = search.places(state, input);
        for fault in search.suspects(suite, (state, input, step), &places, budget)? {
            if search.survives(suite, fault, &places, budget)?.is_some() {
                faults.push(fault);
            }
        }
        budget.hold(size_of_val(&faults[..]))?;
    }
    faults.sort_unstable();
    faults.dedup();
    Ok(faults)
}

/// The surviving single fault that the shortest word shows, and that word. Only faults that pass
/// `counts` are considered.
pub(super) fn plainest_fault(
    machine: &Mealy,
    suite: &TestTree,
    counts: impl Fn(Fault) -> bool,
    budget: &mut Budget,
) -> Result<Option<(Fault, Word)>, GaveUp> {
    let mut search = KillSearch::new(machine, suite, budget)?;
    let mut best: Option<(Fault, Word)> = None;
    let mut search = || {
        for (state, input, step) in search.transitions() {
            let depth = search.cover.depth(state).unwrap_or_default();
            let places = search.places(state, input);
            let mut to_beat = best.as_ref().map_or(usize::MAX, |(_, word)| word.len());
            if depth + 1 + usize::from(!places.is_empty()) >= to_beat {
                continue;
            }
            for fault in search.suspects(suite, (state, input, step), &places, budget)? {
                let least = depth + 1 + usize::from(matches!(fault.change, Change::Target(_)));
                if least < to_beat
                    && counts(fault)
                    && let Some(rest) = search.survives(suite, fault, &places, budget)?
                    && depth + rest.len() < to_beat
                {
                    to_beat = depth + rest.len();
                    best = Some((fault, [search.cover.word(state), rest].concat()));
                }
            }
        }
        Ok(())
    };
    match search() {
        Err(why) if best.is_none() => Err(why),
        _ => Ok(best),
    }
}

/// Adds to `suite` until no single fault of `machine` survives it.
pub fn kill_single_faults(
    machine: &Mealy,
    suite: &mut TestTree,
    budget: &mut Budget,
) -> Result<(), GaveUp> {
    let mut search = KillSearch::new(machine, suite, budget)?;
    // The deepest first, since the way to a transition takes shallower ones.
    for (state, input, step) in search.transitions().into_iter().rev() {
        let mut places = search.places(state, input);
        let mut word = search.cover.word(state);
        word.push(input);
        let shortest = match places.is_empty() {
            true => Some(suite.insert(&word)),
            false => suite.find(TestTree::ROOT, &word),
        };
        if let Some(shortest) = shortest.filter(|node| !places.contains(node)) {
            places.insert(0, shortest);
        }
        'transition: loop {
            search.states.extend_to(machine, suite);
            for fault in search.suspects(suite, (state, input, step), &places, budget)? {
                let Some(shown) = search.survives(suite, fault, &places, budget)? else {
                    continue;
                };
                let mut some = places.iter().copied().take(SOME_PLACES);
                let end = some.find(|&place| extends_a_test(suite, place, &shown[1..]));
                let place = end.unwrap_or_else(|| suite.insert(&word));
                suite.extend(place, &shown[1..]);
                places.retain(|&other| other != place);
                places.insert(0, place);
                budget.hold(2 * suite.bytes())?;
                continue 'transition;
            }
            break;
        }
    }
    Ok(())
}

/// Whether `word`, applied at `node`, goes on from the end of a test and so needs no reset.
fn extends_a_test(suite: &TestTree, node: NodeId, word: &[InputId]) -> bool {
    let step = |node: &mut NodeId, &input| {
        *node = suite.child(*node, input)?;
        Some(*node)
    };
    suite.is_leaf(word.iter().scan(node, step).last().unwrap_or(node))
}

/// The state of each node of a suite that may grow.
struct States(Vec<Option<StateId>>);

impl States {
    fn extend_to(&mut self, machine: &Mealy, suite: &TestTree) {
        for node in (self.0.len()..suite.node_count()).map(NodeId::new) {
            let step = |(parent, input): (NodeId, _)| machine.step(self.0[parent.index()]?, input);
            let state = suite.parent(node).and_then(step).map(|step| step.target);
            self.0.push(state);
        }
    }
}

struct KillSearch<'a> {
    machine: &'a Mealy,
    cover: StateCover,
    classes: Partition,
    class_sizes: Vec<usize>,
    states: States,
    /// By node, of the suite as it was at first.
    sizes: Vec<u32>,
    /// The nodes where a test has just taken a transition for the first time. Sorted.
    firsts: Vec<(StateId, InputId, NodeId)>,
    sieve: Sieve<StateId>,
    queue: Vec<(NodeId, StateId)>,
}

impl<'a> KillSearch<'a> {
    fn new(machine: &'a Mealy, suite: &TestTree, budget: &mut Budget) -> Result<Self, GaveUp> {
        budget.spend(4 * suite.node_count())?;
        let (cover, classes) = (StateCover::of(machine), equivalent_states(machine));
        let mut class_sizes = vec![0; classes.class_count()];
        for state in machine.states().ids() {
            class_sizes[classes.class_of(state).index()] += 1;
        }
        let states = suite.states(machine);
        let width = machine.inputs().len();
        let mut on_path = vec![false; machine.states().len() * width];
        let (mut firsts, mut path) = (Vec::new(), Vec::<(NodeId, Option<usize>)>::new());
        for node in suite.preorder() {
            let Some((parent, input)) = suite.parent(node) else {
                continue;
            };
            while let Some((_, marked)) = path.pop_if(|(last, _)| *last != parent) {
                marked.inspect(|&cell| on_path[cell] = false);
            }
            let source = states[node.index()].and(states[parent.index()]);
            let cell = |state: StateId| state.index() * width + input.index();
            let first = source.filter(|&s| !std::mem::replace(&mut on_path[cell(s)], true));
            firsts.extend(first.map(|state| (state, input, node)));
            path.push((node, first.map(cell)));
        }
        firsts.sort_unstable();
        Ok(Self {
            sieve: Sieve::new(machine.states().ids().map(|state| (state, state))),
            states: States(states),
            sizes: suite.sizes(),
            queue: Vec::new(),
            machine,
            cover,
            classes,
            class_sizes,
            firsts,
        })
    }

    /// The reachable ones, nearest first.
    fn transitions(&self) -> Vec<(StateId, InputId, Step)> {
        let moves = |&state| (self.machine.moves(state)).map(move |(i, step)| (state, i, step));
        self.cover.states().iter().flat_map(moves).collect()
    }

    fn places(&self, state: StateId, input: InputId) -> Vec<NodeId> {
        let start = (self.firsts).partition_point(|&(s, i, _)| (s, i) < (state, input));
        let firsts = self.firsts[start..].iter();
        let of_cell = firsts.take_while(|&&(s, i, _)| (s, i) == (state, input));
        of_cell.map(|&(.., node)| node).collect()
    }

    /// Faults of one transition that include all its survivors.
    fn suspects(
        &mut self,
        suite: &TestTree,
        (state, input, step): (StateId, InputId, Step),
        places: &[NodeId],
        budget: &mut Budget,
    ) -> Result<Vec<Fault>, GaveUp> {
        let answers = Mutants {
            machine: self.machine,
            suite,
            states: &self.states.0,
            faulty: (state, input),
        };
        let equivalent = self.class_sizes[self.classes.class_of(step.target).index()];
        // Those with the most below them tell the most. One that was added is there for that.
        let size = |place: &NodeId| {
            self.sizes
                .get(place.index())
                .map_or(usize::MAX, |&size| size as usize)
        };
        let some = places
            .iter()
            .copied()
            .k_largest_by_key(SOME_PLACES, size)
            .collect_vec();
        let mut targets = self.sieve.suspects(&answers, &some, equivalent, budget)?;
        targets.retain(|&target| !self.classes.together(target, step.target));
        let outputs = places.is_empty().then(|| self.machine.outputs().ids());
        let outputs = outputs.into_iter().flatten().filter(|&o| o != step.output);
        let changes = (outputs.map(Change::Output)).chain(targets.into_iter().map(Change::Target));
        let fault = |change| Fault {
            state,
            input,
            change,
        };
        Ok(changes.map(fault).collect())
    }

    /// If the mutant passes and does not conform, the word of [`Fault::shown_by`].
    fn survives(
        &mut self,
        suite: &TestTree,
        fault: Fault,
        places: &[NodeId],
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        if let Change::Target(target) = fault.change {
            for &place in places {
                let killed = self.fails_below(suite, fault, (place, target));
                budget.spend(4 * self.queue.len())?;
                if killed {
                    return Ok(None);
                }
            }
        }
        fault.shown_by(self.machine, budget)
    }

    fn fails_below(&mut self, suite: &TestTree, fault: Fault, start: (NodeId, StateId)) -> bool {
        self.queue.clear();
        self.queue.push(start);
        let mut head = 0;
        while let Some(&(node, wrong)) = self.queue.get(head) {
            for (input, output, child) in expected(self.machine, suite, &self.states.0, node) {
                match fault.step(self.machine, wrong, input) {
                    Some(step) if step.output == output => self.queue.push((child, step.target)),
                    _ => return true,
                }
            }
            head += 1;
        }
        false
    }
}

/// The defined inputs that `suite` applies at `node`, with their outputs.
fn expected(
    machine: &Mealy,
    suite: &TestTree,
    states: &[Option<StateId>],
    node: NodeId,
) -> impl Iterator<Item = (InputId, OutputId, NodeId)> {
    let state = states[node.index()];
    (suite.children(node))
        .filter_map(move |(input, child)| Some((input, machine.step(state?, input)?.output, child)))
}

/// The mutants of one transition: they answer as the machine does until they take it again.
struct Mutants<'a> {
    machine: &'a Mealy,
    suite: &'a TestTree,
    states: &'a [Option<StateId>],
    faulty: (StateId, InputId),
}

impl Answers for Mutants<'_> {
    type Place = StateId;

    fn below(&self, node: NodeId) -> impl Iterator<Item = (InputId, OutputId, NodeId)> {
        expected(self.machine, self.suite, self.states, node)
    }

    fn answer(&self, state: StateId, input: InputId) -> Option<(OutputId, StateId)> {
        let step = self.machine.step(state, input)?;
        Some((step.output, step.target))
    }

    fn doubted(&self, input: InputId) -> Option<StateId> {
        (input == self.faulty.1).then_some(self.faulty.0)
    }
}
