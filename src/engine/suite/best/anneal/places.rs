//! Things to draw from at random.

use super::argument::TestId;
use crate::engine::model::StateId;
use crate::engine::random::Random;
use crate::engine::suite::best::plan::{Plan, Test};

/// A test, and a number of its inputs.
pub(super) type Place = (TestId, usize);

/// Places that no longer exist are dropped when they are drawn.
pub(super) struct Places {
    /// By state: any place past the test's way through the cover; the ends alone.
    lists: Vec<[Vec<(u32, u32)>; 2]>,
}

impl Places {
    pub fn new(states: usize) -> Self {
        Self {
            lists: vec![Default::default(); states],
        }
    }

    pub fn add(&mut self, plan: &Plan, id: TestId, test: &Test) {
        let length = test.inputs.len();
        let first = (0..length).find(|&at| !plan.is_covers(test, at));
        for at in first.unwrap_or(length).max(test.ground)..=length {
            self.lists[test.states[at].index()][0].push((id as u32, at as u32));
        }
        self.lists[test.end().index()][1].push((id as u32, length as u32));
    }

    /// A place in `state`, at the end of a test if `at_end`. `test` gives those that exist.
    pub fn draw<'a>(
        &mut self,
        state: StateId,
        at_end: bool,
        random: &mut Random,
        test: impl Fn(TestId) -> Option<&'a Test>,
    ) -> Option<Place> {
        let list = &mut self.lists[state.index()][usize::from(at_end)];
        while !list.is_empty() {
            let drawn = random.below(list.len());
            let (id, at) = (list[drawn].0 as TestId, list[drawn].1 as usize);
            let fits = |test: &Test| {
                let first = if at_end {
                    test.inputs.len()
                } else {
                    test.ground
                };
                at >= first && test.states.get(at) == Some(&state)
            };
            if test(id).is_some_and(fits) {
                return Some((id, at));
            }
            list.swap_remove(drawn);
        }
        None
    }
}

/// A set of numbers to draw from.
#[derive(Default)]
pub(super) struct Bag {
    pub items: Vec<usize>,
    places: Vec<Option<u32>>,
}

impl Bag {
    pub fn set(&mut self, item: usize, member: bool) {
        self.places.resize(self.places.len().max(item + 1), None);
        match (self.places[item], member) {
            (None, true) => {
                self.places[item] = Some(self.items.len() as u32);
                self.items.push(item);
            }
            (Some(place), false) => {
                self.places[self.items[self.items.len() - 1]] = Some(place);
                self.items.swap_remove(place as usize);
                self.places[item] = None;
            }
            _ => {}
        }
    }
}
