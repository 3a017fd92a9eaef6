//! A machine that passes a suite and does not conform, in a form that a reader can follow.

use itertools::{Itertools, iproduct};

use super::graph::Graph;
use super::reference::Reference;
use super::single::first_failure;
use super::{Fault, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Step, Word};

/// A wrong implementation that passes every test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    /// It has the specification's inputs and outputs, and perhaps one more output. Its states are
    /// named after those that they stand for, with a prime for each further copy.
    pub machine: Mealy,
    /// By state, if the specification is a Moore machine.
    pub own_outputs: Option<Vec<OutputId>>,
    /// A shortest word that it answers wrongly.
    pub word: Word,
    /// Its only difference from the machine as written, if there is just one.
    pub fault: Option<Fault>,
}

impl Survivor {
    pub(super) fn if_it_fails(
        specification: &Mealy,
        machine: Mealy,
        own_outputs: Option<Vec<OutputId>>,
        budget: &mut Budget,
    ) -> Result<Option<Self>, GaveUp> {
        let start = (specification.initial(), machine.initial());
        let word = first_failure(specification, start, |s, i| machine.step(s, i), budget)?;
        Ok(word.map(|word| Self {
            machine,
            own_outputs,
            word,
            fault: None,
        }))
    }

    /// Makes the machine complete, as an implementation is; a single fault of a partial machine
    /// keeps its gaps. They become loops, but one that ends the word gets a wrong answer. A Moore
    /// machine gains a state for that, if none of its own shows one.
    pub fn fill_gaps(&mut self, specification: &Mealy) -> Result<(), GaveUp> {
        let expected = specification
            .walk(specification.initial(), &self.word)
            .last();
        if let Some(((&input, before), right)) = self.word.split_last().zip(expected)
            && let Some(state) = self.machine.after(self.machine.initial(), before)
            && self.machine.step(state, input).is_none()
        {
            let step = Step {
                target: state,
                ..right
            };
            let wrong = wrong_step(&mut self.machine, &mut self.own_outputs, step)?;
            self.machine.set(state, input, Some(wrong));
        }
        for (target, input) in iproduct!(self.machine.states().ids(), self.machine.inputs().ids()) {
            if self.machine.step(target, input).is_none() {
                let shown = self
                    .own_outputs
                    .as_ref()
                    .map(|outputs| outputs[target.index()]);
                let output = shown.unwrap_or_default();
                self.machine
                    .set(target, input, Some(Step { target, output }));
            }
        }
        Ok(())
    }
}

/// A step with another output than `right`. A Moore machine that shows no other gains a state.
fn wrong_step(
    machine: &mut Mealy,
    own_outputs: &mut Option<Vec<OutputId>>,
    right: Step,
) -> Result<Step, GaveUp> {
    let output = other_output(machine, right.output);
    let Some(shown_by_state) = own_outputs else {
        return Ok(Step { output, ..right });
    };
    if let Some(state) = shown_by_state
        .iter()
        .position(|&shown| shown != right.output)
    {
        return Ok(Step {
            target: StateId::new(state),
            output: shown_by_state[state],
        });
    }
    let wrong = Step {
        target: StateId::new(shown_by_state.len()),
        output,
    };
    shown_by_state.push(output);
    let mut states = machine.states().clone();
    states.add_fresh("wrong");
    let blank = Mealy::blank(states, machine.inputs().clone(), machine.outputs().clone());
    let mut larger = blank.map_err(|_| GaveUp::Memory)?;
    larger.set_initial(machine.initial());
    for (state, input, step) in machine.transitions() {
        larger.set(state, input, Some(step));
    }
    for input in machine.inputs().ids() {
        larger.set(wrong.target, input, Some(wrong));
    }
    *machine = larger;
    Ok(wrong)
}

/// An output other than `right`. A machine that has only that one gains another.
fn other_output(machine: &mut Mealy, right: OutputId) -> OutputId {
    if machine.outputs().len() < 2 {
        machine.outputs_mut().add_fresh("wrong");
    }
    OutputId::new(usize::from(right.index() == 0))
}

/// A complete machine whose states are copies of the reference's.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    reference: &'a Reference,
    pub machine: Mealy,
    own_outputs: Option<Vec<OutputId>>,
}

impl<'a> Draft<'a> {
    /// Each state does what its colour does, and leads to the first state of the right colour.
    pub fn new(reference: &'a Reference, colours: Vec<StateId>) -> Result<Self, GaveUp> {
        let original = &reference.machine;
        let mut names = Names::new();
        for &colour in &colours {
            let mut name = original.states()[colour].to_owned();
            let is_own = |name: &str| original.states().find(name).is_none_or(|s| s == colour);
            while names.find(&name).is_some() || !is_own(&name) {
                name.push('\'');
            }
            names.intern(&name);
        }
        let blank = Mealy::blank(names, original.inputs().clone(), original.outputs().clone());
        let mut draft = Self {
            machine: blank.map_err(|_| GaveUp::Memory)?,
            reference,
            own_outputs: colours.iter().map(|&c| reference.own_output(c)).collect(),
        };
        let mut firsts = vec![None; reference.state_count()];
        for state in draft.machine.states().ids().rev() {
            firsts[colours[state.index()].index()] = Some(state);
        }
        let initial = firsts[original.initial().index()];
        draft.machine.set_initial(initial.unwrap_or_default());
        for (state, input) in iproduct!(draft.machine.states().ids(), original.inputs().ids()) {
            let step = original.step(colours[state.index()], input);
            let target = step.and_then(|step| firsts[step.target.index()]);
            let output = step.map(|step| step.output).unwrap_or_default();
            draft.set(state, input, target.unwrap_or(state), output);
        }
        Ok(draft)
    }

    /// In a Moore machine the output is the target's own, whatever is asked for.
    pub fn set(&mut self, state: StateId, input: InputId, target: StateId, output: OutputId) {
        let shown = self
            .own_outputs
            .as_ref()
            .map(|outputs| outputs[target.index()]);
        let output = shown.unwrap_or(output);
        self.machine
            .set(state, input, Some(Step { target, output }));
    }

    /// Makes a transition give another output than it does, which may take one more state.
    pub fn spoil(&mut self, state: StateId, input: InputId) -> Result<(), GaveUp> {
        if let Some(right) = self.machine.step(state, input) {
            let wrong = wrong_step(&mut self.machine, &mut self.own_outputs, right)?;
            self.machine.set(state, input, Some(wrong));
        }
        Ok(())
    }

    /// The machine as a survivor, if it passes `suite` and does not conform.
    pub fn survivor(
        &self,
        suite: &TestTree,
        budget: &mut Budget,
    ) -> Result<Option<Survivor>, GaveUp> {
        let original = &self.reference.machine;
        let mut pending = vec![(TestTree::ROOT, original.initial(), self.machine.initial())];
        while let Some((node, colour, state)) = pending.pop() {
            budget.spend(4)?;
            for (input, child) in suite.children(node) {
                match (
                    original.step(colour, input),
                    self.machine.step(state, input),
                ) {
                    (Some(right), Some(step)) if right.output == step.output => {
                        pending.push((child, right.target, step.target));
                    }
                    (Some(_), _) => return Ok(None),
                    (None, _) => {}
                }
            }
        }
        let shown_by_state = self.own_outputs.clone();
        Survivor::if_it_fails(original, self.machine.clone(), shown_by_state, budget)
    }
}

/// A survivor made from a graph whose nodes all have names, with as few wrong transitions as
/// putting them right one at a time allows.
pub(super) fn of_graph(
    graph: &Graph,
    suite: &TestTree,
    budget: &mut Budget,
) -> Result<Option<Survivor>, GaveUp> {
    let original = &graph.reference.machine;
    let colours = graph.named().iter().map(|&node| graph.colour(node));
    let faithful = Draft::new(graph.reference, colours.collect())?;
    let cells = iproduct!(faithful.machine.states().ids(), original.inputs().ids()).collect_vec();
    let mut draft = faithful.clone();
    let initial = graph.name(graph.current(TestTree::ROOT));
    draft.machine.set_initial(initial.unwrap_or_default());
    for &(state, input) in &cells {
        (graph.named_step(state, input)).inspect(|&s| draft.machine.set(state, input, Some(s)));
    }
    let mut survivor = draft.survivor(suite, budget)?;
    if survivor.is_none() {
        let start = (original.initial(), draft.machine.initial());
        let untested = first_failure(original, start, |s, i| graph.named_step(s, i), budget)?;
        if let Some((&input, before)) = untested.as_deref().and_then(<[_]>::split_last)
            && let Some(state) = draft.machine.after(start.1, before)
        {
            draft.spoil(state, input)?;
            survivor = draft.survivor(suite, budget)?;
        }
    }
    for &(state, input) in cells.iter().filter(|_| survivor.is_some()).collect_vec() {
        let (wrong, right) = (
            draft.machine.step(state, input),
            faithful.machine.step(state, input),
        );
        if wrong != right {
            draft.machine.set(state, input, right);
            match draft.survivor(suite, budget) {
                Ok(Some(plainer)) => survivor = Some(plainer),
                Ok(None) => draft.machine.set(state, input, wrong),
                Err(_) => break,
            }
        }
    }
    Ok(survivor)
}
