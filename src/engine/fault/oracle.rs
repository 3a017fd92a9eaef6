//! Completeness by brute force, for tests. It shares nothing with the judge.

use super::{Change, Fault, TestTree};
use crate::engine::model::{Mealy, StateId};

/// Whether every machine of at most `most_states` states that passes `suite` conforms.
pub fn is_complete(machine: &Mealy, suite: &TestTree, most_states: usize) -> bool {
    Enumeration::new(machine, None, suite, most_states).all_conform(0)
}

/// As [`is_complete`], for the table of a Moore machine and implementations of that kind.
pub fn is_complete_moore(
    table: &Mealy,
    own_outputs: &[usize],
    suite: &TestTree,
    most: usize,
) -> bool {
    Enumeration::new(table, Some(own_outputs), suite, most).all_conform(0)
}

/// Each other output and each other written state, for every written transition.
pub fn every_single_fault(machine: &Mealy) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (state, input, step) in machine.transitions() {
        let outputs = machine.outputs().ids().filter(|&o| o != step.output);
        let targets = machine.states().ids().filter(|&s| s != step.target);
        let changes = outputs
            .map(Change::Output)
            .chain(targets.map(Change::Target));
        faults.extend(changes.map(|change| Fault {
            state,
            input,
            change,
        }));
    }
    faults
}

/// Fills in a table as the tests first need each cell, in every possible way.
struct Enumeration<'a> {
    machine: &'a Mealy,
    own_outputs: Option<&'a [usize]>,
    most_states: usize,
    /// Breadth first: each step of the suite as the step before it, its input and its output.
    steps: Vec<(usize, usize, usize)>,
    /// The implementation's state before any step, and after each.
    reached: Vec<usize>,
    /// Rows of targets and outputs.
    table: Vec<Vec<Option<(usize, usize)>>>,
    /// The output on entering each state, which only a Moore machine must keep to.
    shown: Vec<usize>,
}

impl<'a> Enumeration<'a> {
    fn new(
        machine: &'a Mealy,
        own_outputs: Option<&'a [usize]>,
        suite: &TestTree,
        most: usize,
    ) -> Self {
        let (mut nodes, mut steps) = (vec![(TestTree::ROOT, machine.initial())], Vec::new());
        let mut head = 0;
        while let Some(&(node, state)) = nodes.get(head) {
            for (input, child) in suite.children(node) {
                if let Some(step) = machine.step(state, input) {
                    nodes.push((child, step.target));
                    steps.push((head, input.index(), step.output.index()));
                }
            }
            head += 1;
        }
        Self {
            machine,
            own_outputs,
            most_states: most,
            reached: vec![0; nodes.len()],
            steps,
            table: vec![vec![None; machine.inputs().len()]],
            shown: vec![own_outputs.map_or(0, |outputs| outputs[machine.initial().index()])],
        }
    }

    fn all_conform(&mut self, from: usize) -> bool {
        for at in from..self.steps.len() {
            let (before, input, output) = self.steps[at];
            let state = self.reached[before];
            match self.table[state][input] {
                Some((target, given)) if given == output => self.reached[at + 1] = target,
                Some(_) => return true,
                None => return self.all_targets_conform(at, state, input, output),
            }
        }
        self.conforms()
    }

    fn all_targets_conform(
        &mut self,
        at: usize,
        state: usize,
        input: usize,
        output: usize,
    ) -> bool {
        let known = self.table.len();
        let conform = (0..self.most_states.min(known + 1)).all(|target| {
            if target == known {
                self.table.push(vec![None; self.machine.inputs().len()]);
                self.shown.push(output);
            }
            self.table[state][input] = Some((target, output));
            (self.own_outputs.is_some() && self.shown[target] != output) || self.all_conform(at)
        });
        self.table.truncate(known);
        self.shown.truncate(known);
        self.table[state][input] = None;
        conform
    }

    /// An empty cell may hold a wrong output, one that the specification lacks too. A Moore
    /// machine that shows no other yet needs a spare state for that.
    fn conforms(&self) -> bool {
        let shows_one = |own_outputs: &[usize]| {
            let reachable = self.machine.reachable_from(self.machine.initial());
            reachable
                .ones()
                .all(|state| own_outputs[state] == self.shown[0])
        };
        if self.own_outputs.is_some_and(shows_one) && self.table.len() == self.most_states {
            return true;
        }
        let mut pairs: Vec<(StateId, usize)> = vec![(self.machine.initial(), 0)];
        let mut head = 0;
        while let Some(&(state, other)) = pairs.get(head) {
            for (input, step) in self.machine.moves(state) {
                match self.table[other][input.index()] {
                    Some((target, output)) if output == step.output.index() => {
                        if !pairs.contains(&(step.target, target)) {
                            pairs.push((step.target, target));
                        }
                    }
                    _ => return false,
                }
            }
            head += 1;
        }
        true
    }
}
