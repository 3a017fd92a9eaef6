//! Path expressions: sums, products and stars of events, simplified as they are put together.

use std::slice;
use std::sync::Arc;

use crate::engine::model::{
    ACCEPT, Automaton, Builder, InputId, Kind, Names, StateId, Transition, Word,
};

/// Cloning is cheap: expressions share their parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression(Arc<Node>);

#[derive(Debug, PartialEq, Eq)]
struct Node {
    size: usize,
    depth: usize,
    form: Form,
}

/// The outermost part of a path expression.
#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    /// One step on this input.
    Event(InputId),
    /// Any one of these. The sum of none is 0, which holds no walk.
    Sum(Vec<Expression>),
    /// These in turn. The product of none is ε, the walk of no steps.
    Product(Vec<Expression>),
    /// This any number of times, or not at all.
    Star(Expression),
}

impl Form {
    fn parts(&self) -> &[Expression] {
        match self {
            Form::Event(_) => &[],
            Form::Sum(parts) | Form::Product(parts) => parts,
            Form::Star(part) => slice::from_ref(part),
        }
    }
}

impl Expression {
    fn new(form: Form) -> Self {
        let parts = form.parts();
        if let (Form::Sum(_) | Form::Product(_), [only]) = (&form, parts) {
            return only.clone();
        }
        let size = parts.iter().map(Self::size).fold(0, usize::saturating_add);
        let depth = parts.iter().map(Self::depth).max().unwrap_or_default();
        Self(Arc::new(Node {
            size: size.max(1),
            depth: depth + 1,
            form,
        }))
    }

    /// 0, which holds no walk.
    pub fn nothing() -> Self {
        Self::new(Form::Sum(Vec::new()))
    }

    /// ε, the walk of no steps.
    pub fn empty() -> Self {
        Self::new(Form::Product(Vec::new()))
    }

    /// One step on an input.
    pub fn event(input: InputId) -> Self {
        Self::new(Form::Event(input))
    }

    /// Its outermost part.
    pub fn form(&self) -> &Form {
        &self.0.form
    }

    /// How many symbols it takes to write.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// How deep it nests.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    fn terms(&self) -> &[Expression] {
        match self.form() {
            Form::Sum(terms) => terms,
            _ => slice::from_ref(self),
        }
    }

    fn factors(&self) -> &[Expression] {
        match self.form() {
            Form::Product(factors) => factors,
            _ => slice::from_ref(self),
        }
    }

    /// The sum just as it is written, for an expression that someone typed.
    pub fn plain_sum(terms: Vec<Expression>) -> Self {
        Self::new(Form::Sum(terms))
    }

    /// These in turn, simplified.
    pub fn product<'a>(parts: impl IntoIterator<Item = &'a Expression>) -> Self {
        let mut factors: Vec<Expression> = Vec::new();
        for factor in parts.into_iter().flat_map(Self::factors) {
            match factor.form() {
                Form::Sum(terms) if terms.is_empty() => return Self::nothing(),
                Form::Star(_) if factors.last() == Some(factor) => {}
                _ => factors.push(factor.clone()),
            }
        }
        Self::new(Form::Product(factors))
    }

    /// This any number of times, or not at all.
    pub fn star(&self) -> Self {
        let terms = self
            .terms()
            .iter()
            .filter(|term| !term.factors().is_empty());
        let inner = terms.flat_map(|term| match term.form() {
            Form::Star(inner) => inner.terms(),
            _ => slice::from_ref(term),
        });
        let inner: Vec<_> = inner.cloned().collect();
        if inner.is_empty() {
            return Self::empty();
        }
        Self::new(Form::Star(Self::plain_sum(inner)))
    }

    /// The sum, with what two terms share at their start or end taken out.
    pub fn or(&self, other: &Self) -> Self {
        let mut terms = self.terms().to_vec();
        for term in other.terms() {
            let mut known = terms.iter().enumerate();
            match known.find_map(|(place, known)| Some((place, known.joined(term)?))) {
                Some((place, joined)) => terms[place] = joined,
                None => terms.push(term.clone()),
            }
        }
        Self::plain_sum(terms)
    }

    /// One term for the sum of two, if there is a shorter one.
    fn joined(&self, other: &Self) -> Option<Self> {
        let (one, two) = (self.factors(), other.factors());
        if one.is_empty() || two.is_empty() {
            return if one.is_empty() { other } else { self }.with_empty();
        }
        let same = |(a, b): &(&Self, &Self)| a == b;
        let head = one.iter().zip(two).take_while(same).count();
        let ends = one[head..].iter().rev().zip(two[head..].iter().rev());
        let tail = ends.take_while(same).count();
        if head + tail == 0 {
            return None;
        }
        let middle = |all: &[Self]| Self::product(&all[head..all.len() - tail]);
        let middle = middle(one).or(&middle(two));
        let factors = one[..head].iter().chain([&middle]);
        Some(Self::product(factors.chain(&one[one.len() - tail..])))
    }

    /// One term for `ε + self`: `x*` if this is `x*`, `x x*` or `x* x`.
    fn with_empty(&self) -> Option<Self> {
        let factors = self.factors();
        let Some(ends) = factors.split_first().zip(factors.split_last()) else {
            return Some(self.clone());
        };
        let star = [ends.0, ends.1].into_iter().find(|(end, rest)| {
            matches!(end.form(), Form::Star(inner) if rest.is_empty() || inner.factors() == *rest)
        });
        star.map(|(star, _)| star.clone())
    }

    /// The words of an expression without stars, unless it has more than `most`.
    pub fn words(&self, most: usize) -> Option<Vec<Word>> {
        let few = |words: Vec<Word>| (words.len() <= most).then_some(words);
        match self.form() {
            Form::Event(input) => Some(vec![vec![*input]]),
            Form::Sum(terms) => (terms.iter()).try_fold(Vec::new(), |words, term| {
                few([words, term.words(most)?].concat())
            }),
            Form::Product(factors) => {
                factors.iter().try_fold(vec![Word::new()], |heads, factor| {
                    let joined = itertools::iproduct!(heads, factor.words(most)?);
                    few(joined.map(|(head, tail)| [head, tail].concat()).collect())
                })
            }
            Form::Star(_) => None,
        }
    }

    /// An acceptor for the words of its walks (Thompson, 1968).
    pub fn acceptor(&self, inputs: &Names<InputId>) -> Automaton {
        let mut builder = Builder::new(Kind::Acceptor);
        let (start, end) = (StateId::new(0), StateId::new(1));
        let mut states = 2;
        let mut fresh = || {
            states += 1;
            StateId::new(states - 1)
        };
        let mut connect = |source, input, target| {
            builder.transitions.push(Transition {
                source,
                input,
                output: Default::default(),
                target,
            });
        };
        let mut pending = vec![(start, self, end)];
        while let Some((from, expression, to)) = pending.pop() {
            match expression.form() {
                Form::Event(input) => connect(from, Some(*input), to),
                Form::Sum(terms) => pending.extend(terms.iter().map(|term| (from, term, to))),
                Form::Product(factors) => {
                    let last = factors.iter().fold(from, |here, factor| {
                        let next = fresh();
                        pending.push((here, factor, next));
                        next
                    });
                    connect(last, None, to);
                }
                Form::Star(inner) => {
                    let hub = fresh();
                    connect(from, None, hub);
                    connect(hub, None, to);
                    pending.push((hub, inner, hub));
                }
            }
        }
        builder.states = Names::numbered("", states);
        builder.inputs = inputs.clone();
        builder.set_state_output(end, ACCEPT);
        builder.build()
    }
}
