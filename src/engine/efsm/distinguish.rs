//! The distinguishing machine of two machines without variables.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::solve::witness;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::StateId;
use crate::engine::model::efsm::{Action, Efsm, EfsmTransition, Expr, Operator, Stimulus};

/// The product of two machines, with a state and an output `fail` where their guards can hold
/// together and their outputs differ.
#[derive(Clone, Debug)]
pub struct Distinguishing {
    /// The product, whose states are pairs of states.
    pub machine: Efsm,
    /// The state `fail`, if some word leads there.
    pub fail: Option<StateId>,
    /// A shortest word that leads to `fail`.
    pub word: Option<Vec<Stimulus>>,
}

/// Why two extended machines have no distinguishing machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoProduct {
    /// One of them has variables.
    #[error("the distinguishing machine needs machines without variables")]
    HasContext,
    /// This input has other parameters in one than in the other.
    #[error("the input {0} has different parameters in the two machines")]
    OtherParameters(String),
    /// The budget ran out.
    #[error(transparent)]
    GaveUp(#[from] GaveUp),
}

/// Each side is a machine and the state that it starts in. Symbols are matched by name.
pub fn distinguishing(
    (left, left_start): (&Efsm, StateId),
    (right, right_start): (&Efsm, StateId),
    budget: &mut Budget,
) -> Result<Distinguishing, NoProduct> {
    check(left, right)?;
    let (left_rows, right_rows) = (Rows::of(left), Rows::of(right));
    let mut product = Product::over(left, right);
    product.state(Some((left_start, right_start)), None);
    let mut next = 0;
    while let Some(&(pair, _)) = product.pairs.get(next) {
        let source = StateId::new(next);
        next += 1;
        let Some((one, other)) = pair else { continue };
        for (event, transitions) in left_rows.row(one) {
            let theirs = right
                .vocabulary
                .events
                .find(&left.vocabulary.events[*event]);
            let theirs = theirs.map_or(&[][..], |event| right_rows.on(other, event));
            for (&ours, &theirs) in iproduct!(transitions, theirs) {
                product.join(
                    source,
                    left.transition(ours),
                    right.transition(theirs),
                    budget,
                )?;
            }
        }
        budget.hold(product.machine.transitions.len() * 4 * size_of::<EfsmTransition>())?;
    }
    Ok(product.finish())
}

fn check(left: &Efsm, right: &Efsm) -> Result<(), NoProduct> {
    let (ours, theirs) = (&left.vocabulary, &right.vocabulary);
    if !(ours.variables.is_empty() && theirs.variables.is_empty()) {
        return Err(NoProduct::HasContext);
    }
    for (event, name) in ours.events.ids().zip(ours.events.iter()) {
        let domains = ours
            .parameters(event)
            .iter()
            .map(|parameter| parameter.domain);
        if let Some(same) = theirs.events.find(name)
            && !domains.eq(theirs
                .parameters(same)
                .iter()
                .map(|parameter| parameter.domain))
        {
            return Err(NoProduct::OtherParameters(name.to_owned()));
        }
    }
    Ok(())
}

/// A state of each machine; `None` is `fail`.
type Pair = Option<(StateId, StateId)>;

struct Product<'a> {
    left: &'a Efsm,
    right: &'a Efsm,
    machine: Efsm,
    fail: Action,
    /// By state of the product, with the way in that was found first.
    pairs: Vec<(Pair, Option<(StateId, Stimulus)>)>,
    numbers: FxHashMap<Pair, StateId>,
}

impl<'a> Product<'a> {
    fn over(left: &'a Efsm, right: &'a Efsm) -> Self {
        let mut machine = Efsm {
            vocabulary: left.vocabulary.clone(),
            ..Efsm::default()
        };
        Self {
            left,
            right,
            fail: Action::bare(machine.vocabulary.signals.add_fresh("fail")),
            machine,
            pairs: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    fn state(&mut self, pair: Pair, entry: Option<(StateId, Stimulus)>) -> StateId {
        *self.numbers.entry(pair).or_insert_with(|| {
            self.pairs.push((pair, entry));
            let name = pair.map(|(one, other)| [&self.left.states[one], &self.right.states[other]]);
            (self.machine.states).add_fresh(&name.map_or("fail".into(), |both| both.join(".")))
        })
    }

    fn join(
        &mut self,
        source: StateId,
        ours: &EfsmTransition,
        theirs: &EfsmTransition,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let (agree, event) = (self.agreement(ours, theirs), ours.event);
        let ways = [
            (agree.clone(), Some((ours.target, theirs.target))),
            (agree.negated(), None),
        ];
        for (outputs, pair) in ways {
            let terms = [ours.condition(), theirs.condition(), &outputs];
            let guard = Expr::all(terms.into_iter().unique().cloned()).simplified();
            if let Some(stimulus) = witness(&guard, &self.left.vocabulary, event, budget)? {
                let target = self.state(pair, Some((source, stimulus)));
                self.machine.transitions.push(EfsmTransition {
                    source,
                    target,
                    event,
                    guard: Some(guard).filter(|guard| *guard != Expr::Boolean(true)),
                    actions: pair.map_or(vec![self.fail.clone()], |_| ours.actions.clone()),
                });
            }
        }
        Ok(())
    }

    /// The condition under which two transitions give the same outputs.
    fn agreement(&self, ours: &EfsmTransition, theirs: &EfsmTransition) -> Expr {
        fn outline<'a>(machine: &'a Efsm, transition: &EfsmTransition) -> impl PartialEq + use<'a> {
            let vocabulary = &machine.vocabulary;
            let type_of = |name| vocabulary.type_of(name, Some(transition.event));
            let types = |action: &Action| {
                let arguments = action.expressions().iter();
                arguments
                    .map(|argument| argument.of_type(&type_of))
                    .collect_vec()
            };
            let names = transition
                .signals()
                .map(|signal| &vocabulary.signals[signal]);
            names
                .zip(transition.actions.iter().map(types))
                .collect_vec()
        }
        if outline(self.left, ours) != outline(self.right, theirs) {
            return Expr::Boolean(false);
        }
        let [ours, theirs] = [ours, theirs]
            .map(|transition| transition.actions.iter().flat_map(Action::expressions));
        let unlike = ours.zip(theirs).filter(|(one, other)| one != other);
        Expr::all(
            unlike.map(|(one, other)| Expr::binary(Operator::Equal, one.clone(), other.clone())),
        )
    }

    fn finish(self) -> Distinguishing {
        let entry = |state: StateId| self.pairs[state.index()].1.as_ref();
        let word = self.numbers.get(&None).map(|&fail| {
            let back = std::iter::successors(entry(fail), |(before, _)| entry(*before));
            let back = back.map(|(_, stimulus)| stimulus.clone()).collect_vec();
            back.into_iter().rev().collect()
        });
        Distinguishing {
            fail: self.numbers.get(&None).copied(),
            machine: self.machine,
            word,
        }
    }
}
