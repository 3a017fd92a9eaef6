//! Inputs with values for their parameters, numbered as the inputs of a Mealy machine.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::model::efsm::{
    Domain, Efsm, EventId, Expr, Reference, Stimulus, Value, Vocabulary,
};
use crate::engine::model::{InputId, Names, TooLarge, Word};

/// The inputs of an unfolded machine: each is an event with a value for each parameter.
#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    names: Names<InputId>,
    /// Each input's event, and where its arguments end.
    entries: Vec<(EventId, usize)>,
    arguments: Vec<Value>,
    /// By event. Inputs that are added later lie outside them.
    ranges: Vec<Range<usize>>,
    exhaustive: bool,
}

impl Alphabet {
    /// An input with more combinations of values than this is sampled.
    const MOST_TRIED: usize = 4096;

    /// How many inputs the whole alphabet has, or `usize::MAX` if that is more.
    pub fn whole_size(vocabulary: &Vocabulary) -> usize {
        let of_event = |event| combinations(vocabulary.parameters(event).iter().map(|p| p.domain));
        let sizes = vocabulary.events.ids().map(of_event);
        sizes.fold(0, usize::saturating_add)
    }

    /// Every input with every combination of values, the last parameter counting fastest.
    pub fn whole(vocabulary: &Vocabulary) -> Result<Self, TooLarge> {
        TooLarge::check(1, Self::whole_size(vocabulary))?;
        let lists = |event| {
            let parameters = vocabulary.parameters(event).iter();
            (parameters.map(|parameter| parameter.domain.values())).multi_cartesian_product()
        };
        Ok(Self::of(vocabulary, true, lists))
    }

    /// Each input once, with the lowest values.
    pub fn one_of_each(vocabulary: &Vocabulary) -> Self {
        Self::of(vocabulary, false, |event| {
            let parameters = vocabulary.parameters(event).iter();
            std::iter::once(
                parameters
                    .map(|parameter| *parameter.domain.values().start())
                    .collect(),
            )
        })
    }

    /// The inputs that a search should try. A parameter that nothing reads gets one value, and
    /// where there are still too many, only the values at the ends of the ranges and round the
    /// machine's constants are kept.
    pub fn for_search(machine: &Efsm) -> Self {
        let vocabulary = &machine.vocabulary;
        let (mut read, mut constants) = (FxHashSet::default(), vec![0]);
        let alternatives = machine
            .alternatives
            .iter()
            .map(|(_, transition)| transition);
        for transition in machine.transitions.iter().chain(alternatives) {
            for node in transition.expressions().flat_map(Expr::nodes) {
                match *node {
                    Expr::Name(Reference::Parameter(at)) => _ = read.insert((transition.event, at)),
                    Expr::Integer(value) => constants.push(value),
                    _ => {}
                }
            }
        }
        let domains = |event| {
            let parameters = vocabulary.parameters(event).iter().enumerate();
            let narrowed = parameters.map(|(at, parameter)| match read.contains(&(event, at)) {
                true => parameter.domain,
                false => one_of(parameter.domain),
            });
            narrowed.collect_vec()
        };
        let is_small = |event| combinations(domains(event)) <= Self::MOST_TRIED;
        let lists = |event| {
            let domains = domains(event);
            let each = (256_f64.powf(1.0 / domains.len() as f64) + 0.01).max(2.0) as usize;
            let values = |domain: Domain| match is_small(event) {
                true => domain.values().collect_vec(),
                false => landmarks(domain, &constants).take(each).sorted().collect(),
            };
            let lists = domains.into_iter().map(values).multi_cartesian_product();
            lists.take(Self::MOST_TRIED)
        };
        Self::of(vocabulary, vocabulary.events.ids().all(is_small), lists)
    }

    fn of<Lists: Iterator<Item = Vec<Value>>>(
        vocabulary: &Vocabulary,
        exhaustive: bool,
        lists: impl Fn(EventId) -> Lists,
    ) -> Self {
        let mut alphabet = Self {
            exhaustive,
            ..Self::default()
        };
        for event in vocabulary.events.ids() {
            let start = alphabet.entries.len();
            for arguments in lists(event) {
                alphabet.push(vocabulary, &Stimulus { event, arguments });
            }
            alphabet.ranges.push(start..alphabet.entries.len());
        }
        alphabet
    }

    fn push(&mut self, vocabulary: &Vocabulary, stimulus: &Stimulus) -> InputId {
        self.arguments.extend(&stimulus.arguments);
        self.entries.push((stimulus.event, self.arguments.len()));
        self.names.add_fresh(&vocabulary.stimulus_name(stimulus))
    }

    /// The id of `stimulus`, which is added if it is new.
    pub fn intern(&mut self, vocabulary: &Vocabulary, stimulus: &Stimulus) -> InputId {
        let known = self.names.find(&vocabulary.stimulus_name(stimulus));
        let known = known.filter(|&input| self.event(input) == stimulus.event);
        known.unwrap_or_else(|| self.push(vocabulary, stimulus))
    }

    /// The word as ids. Inputs that the alphabet lacks are added to it.
    pub fn intern_word(&mut self, vocabulary: &Vocabulary, word: &[Stimulus]) -> Word {
        let each = word.iter().map(|input| self.intern(vocabulary, input));
        each.collect()
    }

    /// The inputs as they are written, such as `coin(5)`.
    pub fn names(&self) -> &Names<InputId> {
        &self.names
    }

    /// Whether these inputs show all that the machine can do.
    pub fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    /// The inputs that are made of one event.
    pub fn of_event(&self, event: EventId) -> impl ExactSizeIterator<Item = InputId> + use<> {
        let range = self.ranges.get(event.index()).cloned();
        range.unwrap_or_default().map(InputId::new)
    }

    /// The event that an input is made of.
    pub fn event(&self, input: InputId) -> EventId {
        self.entries[input.index()].0
    }

    /// The values that an input gives to its event's parameters.
    #[inline]
    pub fn arguments(&self, input: InputId) -> &[Value] {
        let start = (input.index().checked_sub(1)).map_or(0, |before| self.entries[before].1);
        &self.arguments[start..self.entries[input.index()].1]
    }

    /// An input as its event and arguments.
    pub fn stimulus(&self, input: InputId) -> Stimulus {
        Stimulus {
            event: self.event(input),
            arguments: self.arguments(input).to_vec(),
        }
    }

    /// A word as events and arguments.
    pub fn stimuli(&self, word: &[InputId]) -> Vec<Stimulus> {
        word.iter().map(|&input| self.stimulus(input)).collect()
    }
}

fn combinations(domains: impl IntoIterator<Item = Domain>) -> usize {
    (domains.into_iter().map(Domain::size)).fold(1, usize::saturating_mul)
}

/// A range of one value. Near 3, because with 0, 1 or 2 different operators give the same result.
fn one_of(domain: Domain) -> Domain {
    let (low, high) = domain.values().into_inner();
    let value = 3.clamp(low, high);
    Domain::Range {
        low: value,
        high: value,
    }
}

/// The values at which a guard is most likely to change its mind.
fn landmarks(domain: Domain, constants: &[Value]) -> impl Iterator<Item = Value> {
    let (low, high) = domain.values().into_inner();
    let round = |&value: &Value| [value, value.saturating_add(1), value.saturating_sub(1)];
    let all = [low, high].into_iter();
    (all.chain(constants.iter().flat_map(round)))
        .filter(move |value| (low..=high).contains(value))
        .unique()
}
