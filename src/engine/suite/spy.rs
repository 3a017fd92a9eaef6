//! The SPY method (Simão, Petrenko and Yevtushenko, 2012).
//!
//! Transitions are verified one at a time. Once one is, the words that end in it are known to
//! converge with its target's word, so a later check may follow whichever of them costs least,
//! and above all one that ends a test already.

use std::mem::take;

use super::StateCover;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::Identifiers;
use crate::engine::model::{InputId, Mealy, StateId, Word, id_type};

/// A suite complete for `extra_states`, for a minimal machine whose states `identifiers` tell apart.
pub fn spy(
    machine: &Mealy,
    identifiers: &Identifiers,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    let cover = StateCover::of(machine);
    let mut tests = Converging::of_cover(machine, &cover);
    for &state in cover.states() {
        (identifiers.of(state)).try_for_each(|word| tests.apply(state, word, budget))?;
    }
    let mut check = Word::new();
    for &source in cover.states() {
        for (input, step) in machine.moves(source) {
            if cover.takes(source, input, step.target) {
                continue;
            }
            for_each_extension(
                machine,
                step.target,
                extra_states,
                budget,
                |middle, state, budget| {
                    for identifier in identifiers.of(state) {
                        check.clear();
                        check.extend([input].iter().chain(middle).chain(identifier));
                        tests.apply(source, &check, budget)?;
                        tests.apply(step.target, &check[1..], budget)?;
                    }
                    Ok(())
                },
            )?;
            tests.converge(source, input, step.target);
        }
    }
    Ok(tests.tree)
}

/// Visits each word of at most `length` inputs that is defined in `start`, with the state that it
/// leads to, after the words that extend it.
fn for_each_extension(
    machine: &Mealy,
    start: StateId,
    length: usize,
    budget: &mut Budget,
    mut visit: impl FnMut(&[InputId], StateId, &mut Budget) -> Result<(), GaveUp>,
) -> Result<(), GaveUp> {
    let (mut word, mut path) = (Word::new(), vec![(start, machine.moves(start))]);
    while let Some((state, moves)) = path.last_mut() {
        if let Some((input, step)) = (word.len() < length).then(|| moves.next()).flatten() {
            word.push(input);
            path.push((step.target, machine.moves(step.target)));
            budget.hold(size_of_val(&path[..]))?;
        } else {
            visit(&word, *state, budget)?;
            path.pop();
            word.pop();
        }
    }
    Ok(())
}

id_type!(
    /// A [`Class`]. Those of the states' words have the states' own numbers.
    ClassId
);

/// Words of the suite that converge in every implementation which passes it.
#[derive(Default)]
struct Class {
    /// Sorted.
    next: Vec<(InputId, ClassId)>,
    /// The shortest of the words: its length and its node.
    nearest: (u32, NodeId),
    /// Those that end a test, likewise.
    ends: Vec<(u32, NodeId)>,
}

impl Class {
    fn place_of(&self, input: InputId) -> Result<usize, usize> {
        self.next.binary_search_by_key(&input, |&(input, _)| input)
    }
}

/// A test tree, and beside it the same tree with converging words folded together.
struct Converging {
    tree: TestTree,
    classes: Vec<Class>,
    /// Classes that were folded away, to be used again.
    spare: Vec<ClassId>,
}

impl Converging {
    fn of_cover(machine: &Mealy, cover: &StateCover) -> Self {
        let mut tree = TestTree::new();
        let mut classes: Vec<_> = machine.states().ids().map(|_| Class::default()).collect();
        for &state in cover.states() {
            if let Some((source, input)) = cover.entry(state) {
                let source = &mut classes[source.index()];
                source.next.push((input, ClassId::new(state.index())));
                let (length, node) = source.nearest;
                classes[state.index()].nearest = (length + 1, tree.grow(node, input));
            }
        }
        for class in classes.iter_mut().filter(|class| class.next.is_empty()) {
            class.ends.push(class.nearest);
        }
        Self {
            tree,
            classes,
            spare: Vec::new(),
        }
    }

    /// Makes the suite apply `word` in `state`, at the least further cost.
    fn apply(
        &mut self,
        state: StateId,
        word: &[InputId],
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        budget.spend(word.len())?;
        let (mut last, mut known) = (ClassId::new(state.index()), 0);
        let mut cheapest = (usize::MAX, last, 0);
        loop {
            let Some(&input) = word.get(known) else {
                return Ok(());
            };
            let class = &self.classes[last.index()];
            let new_test = if class.ends.is_empty() {
                class.nearest.0 as usize + 1
            } else {
                0
            };
            let cost = new_test + word.len() - known;
            if cost <= cheapest.0 {
                cheapest = (cost, last, known);
            }
            let Ok(place) = class.place_of(input) else {
                break;
            };
            (last, known) = (class.next[place].1, known + 1);
        }
        let (_, from, skipped) = cheapest;
        let from = &mut self.classes[from.index()];
        let (length, node) = from.ends.pop().unwrap_or(from.nearest);
        let node = self.tree.extend(node, &word[skipped..known]);
        let mut end = (length + (known - skipped) as u32, node);
        for &input in &word[known..] {
            end = (end.0 + 1, self.tree.grow(end.1, input));
            last = self.add_class(last, input, end);
        }
        self.classes[last.index()].ends.push(end);
        // A class's two lists take about as much again as the class.
        budget.hold(self.tree.bytes() + 2 * size_of_val(&self.classes[..]))
    }

    fn add_class(&mut self, parent: ClassId, input: InputId, nearest: (u32, NodeId)) -> ClassId {
        let class = self.spare.pop().unwrap_or_else(|| {
            self.classes.push(Class::default());
            ClassId::new(self.classes.len() - 1)
        });
        self.classes[class.index()].nearest = nearest;
        let parent = &mut self.classes[parent.index()];
        let (Ok(place) | Err(place)) = parent.place_of(input);
        parent.next.insert(place, (input, class));
        class
    }

    /// Records that `input` takes `source` to `target`, and folds what follows it into the target.
    fn converge(&mut self, source: StateId, input: InputId, target: StateId) {
        let (source, target) = (
            &mut self.classes[source.index()],
            ClassId::new(target.index()),
        );
        let Ok(place) = source.place_of(input) else {
            return;
        };
        let mut folds = vec![(std::mem::replace(&mut source.next[place].1, target), target)];
        while let Some((from, into)) = folds.pop() {
            let folded = take(&mut self.classes[from.index()]);
            self.spare.push(from);
            let into = &mut self.classes[into.index()];
            into.nearest = into.nearest.min(folded.nearest);
            into.ends.extend(folded.ends);
            for (input, next) in folded.next {
                match into.place_of(input) {
                    Ok(place) => folds.push((next, into.next[place].1)),
                    Err(place) => into.next.insert(place, (input, next)),
                }
            }
        }
    }
}
