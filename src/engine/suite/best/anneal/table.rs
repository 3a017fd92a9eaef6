//! A small machine in the forms that the search looks things up in.

use itertools::iproduct;

use crate::engine::cover::StateCover;
use crate::engine::model::{InputId, OutputId, StateId, Word};
use crate::engine::suite::best::plan::{Plan, Test};

/// The start of a word, in one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stretch(u128);

impl Stretch {
    pub const LONGEST: usize = 16;
    /// Each input takes a byte, and zero ends the word.
    pub const MOST_INPUTS: usize = 255;

    #[inline]
    pub fn of(word: &[InputId]) -> Self {
        let start = word[..word.len().min(Self::LONGEST)].iter();
        start.rfold(Self(0), |rest, &input| rest.after(input))
    }

    /// `input`, then as much of this as fits.
    #[inline]
    pub fn after(self, input: InputId) -> Self {
        Self(self.0 << 8 | (input.index() as u128 + 1))
    }

    /// This, and then `input`. There must be room for it.
    #[inline]
    pub fn before(self, input: InputId) -> Self {
        Self(self.0 | (input.index() as u128 + 1) << (8 * self.len()))
    }

    #[inline]
    pub fn len(self) -> usize {
        Self::LONGEST - self.0.leading_zeros() as usize / 8
    }

    #[inline]
    pub fn skip(self, count: usize) -> Self {
        Self(self.0.checked_shr(8 * count as u32).unwrap_or(0))
    }

    #[inline]
    pub fn inputs(self) -> impl Iterator<Item = InputId> {
        let bytes = self.0.to_le_bytes().into_iter();
        bytes.map_while(|byte| byte.checked_sub(1).map(|index| InputId::new(index.into())))
    }

    /// How many inputs the two start with alike; [`Stretch::LONGEST`] if they are the same.
    #[inline]
    pub fn shared(self, other: Self) -> usize {
        (self.0 ^ other.0).trailing_zeros() as usize / 8
    }
}

/// A word with the answers and the states that it should give.
pub(super) struct Expected {
    pub word: Stretch,
    /// Each input, its output, and the state after it.
    steps: [(InputId, OutputId, StateId); Stretch::LONGEST],
    length: usize,
}

impl Expected {
    #[inline]
    pub fn steps(&self) -> &[(InputId, OutputId, StateId)] {
        &self.steps[..self.length]
    }
}

/// The length of a way or a word that does not exist, or is too long to be of use.
pub(super) const FAR: u8 = u8::MAX;

pub(super) struct Table<'a> {
    pub plan: &'a Plan<'a>,
    pub states: usize,
    /// By pair of states, the length of a shortest way from the first to the second.
    distances: Vec<u8>,
    /// By pair, the length of a shortest separating word.
    separations: Vec<u8>,
    /// By pair, which identifier of the first separates them soonest, and after how many inputs.
    identified: Vec<(u16, u8)>,
    /// By state.
    pub identifiers: Vec<Vec<Stretch>>,
    /// By state, those from which it is nearer than by a reset, the nearest first.
    pub approaches: Vec<Vec<StateId>>,
    /// By state, its word in the cover.
    pub accesses: Vec<Word>,
    /// Longer tests would be slow to change, and save next to nothing.
    pub longest_test: usize,
}

impl<'a> Table<'a> {
    /// There is none if an identifier is too long or the inputs are too many for a [`Stretch`].
    pub fn new(plan: &'a Plan<'a>, tests: &[Test]) -> Option<Self> {
        let (machine, states) = (plan.machine, plan.machine.states().ids());
        let mut words = states.clone().flat_map(|state| plan.identifiers.of(state));
        if machine.inputs().len() > Stretch::MOST_INPUTS
            || words.any(|w| w.len() > Stretch::LONGEST)
        {
            return None;
        }
        let stretches = |state| plan.identifiers.of(state).map(Stretch::of).collect();
        let mut table = Self {
            plan,
            states: states.len(),
            distances: Vec::new(),
            separations: Vec::new(),
            identified: Vec::new(),
            identifiers: states.clone().map(stretches).collect(),
            approaches: Vec::new(),
            accesses: states.clone().map(|state| plan.cover.word(state)).collect(),
            longest_test: tests
                .iter()
                .map(|test| test.inputs.len())
                .fold(64, usize::max),
        };
        for one in states.clone() {
            let ways = StateCover::from_state(machine, one);
            let distance = |other| ways.depth(other).and_then(|d| d.try_into().ok());
            (table.distances).extend(states.clone().map(|other| distance(other).unwrap_or(FAR)));
        }
        for goal in states.clone() {
            let near = |&state: &StateId| table.distance(state, goal) <= plan.depth(goal);
            let mut near: Vec<_> = states.clone().filter(near).collect();
            near.sort_by_key(|&state| table.distance(state, goal));
            table.approaches.push(near);
        }
        for (one, other) in iproduct!(states.clone(), states.clone()) {
            let shared = |(place, &word): (u16, &Stretch)| {
                let length = table.parts_after(&table.expect(one, word), 0, other)?;
                table
                    .is_identifier(other, word, length)
                    .then_some((place, length as u8))
            };
            let words = (0..)
                .zip(&table.identifiers[one.index()])
                .filter_map(shared);
            let soonest = words.min_by_key(|&(_, length)| length);
            table.identified.push(soonest.unwrap_or((0, FAR)));
        }
        table.separations = table.identified.iter().map(|&(_, length)| length).collect();
        while table.shorten_separations() {}
        Some(table)
    }

    fn shorten_separations(&mut self) -> bool {
        let (machine, mut shortened) = (self.plan.machine, false);
        for (one, other) in iproduct!(machine.states().ids(), machine.states().ids()) {
            let lengths = machine
                .inputs()
                .ids()
                .map(|i| self.separation_by(one, other, i));
            if let Some(length) = lengths.min().filter(|&l| l < self.separation(one, other)) {
                self.separations[one.index() * self.states + other.index()] = length as u8;
                shortened = true;
            }
        }
        shortened
    }

    #[inline]
    pub fn distance(&self, from: StateId, to: StateId) -> usize {
        self.distances[from.index() * self.states + to.index()].into()
    }

    #[inline]
    pub fn separation(&self, one: StateId, other: StateId) -> usize {
        self.separations[one.index() * self.states + other.index()].into()
    }

    /// The length of a shortest separating word that starts with `input`.
    #[inline]
    pub fn separation_by(&self, one: StateId, other: StateId, input: InputId) -> usize {
        match [one, other].map(|state| self.plan.machine.step(state, input)) {
            [Some(a), Some(b)] if a.output != b.output => 1,
            [Some(a), Some(b)] => 1 + self.separation(a.target, b.target),
            _ => FAR.into(),
        }
    }

    /// Which identifier of `state` separates it from `rival`, and after how many inputs.
    #[inline]
    pub fn identified(&self, state: StateId, rival: StateId) -> (usize, usize) {
        let (place, length) = self.identified[state.index() * self.states + rival.index()];
        (place.into(), length.into())
    }

    /// The start that identifiers of both states share, and that separates them.
    pub fn shared_identifier(&self, state: StateId, rival: StateId) -> Word {
        let (place, length) = self.identified(state, rival);
        self.identifiers[state.index()][place]
            .inputs()
            .take(length)
            .collect()
    }

    /// Whether an identifier of `state` starts with `length` inputs of `word`.
    #[inline]
    pub fn is_identifier(&self, state: StateId, word: Stretch, length: usize) -> bool {
        (self.identifiers[state.index()].iter()).any(|identifier| identifier.shared(word) >= length)
    }

    #[inline]
    pub fn expect(&self, mut state: StateId, word: Stretch) -> Expected {
        let mut expected = Expected {
            word,
            steps: Default::default(),
            length: 0,
        };
        for input in word.inputs() {
            let Some(step) = self.plan.machine.step(state, input) else {
                break;
            };
            expected.steps[expected.length] = (input, step.output, step.target);
            (state, expected.length) = (step.target, expected.length + 1);
        }
        expected
    }

    /// How many inputs of the word, from `from` on, it takes for `rival` to answer otherwise.
    #[inline]
    pub fn parts_after(
        &self,
        expected: &Expected,
        from: usize,
        mut rival: StateId,
    ) -> Option<usize> {
        for (at, &(input, output, state)) in expected.steps()[from..].iter().enumerate() {
            let step = self.plan.machine.step(rival, input)?;
            if step.output != output {
                return Some(at + 1);
            }
            rival = Some(step.target).filter(|&target| target != state)?;
        }
        None
    }
}
