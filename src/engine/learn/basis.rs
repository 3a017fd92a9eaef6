//! L# (Vaandrager, Garhewal, Rot and Wißmann, 2022): a basis of nodes that are pairwise apart, and
//! for each of their children the basis nodes that it may still be.

use itertools::Itertools;

use super::probe::Probe;
use super::{Event, Halt, Observed, Watcher};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::{InputId, Mealy, Names, StateId, Step, Word};

/// What a candidate is worth that is ruled out one input later.
const WORTH_LATER: f64 = 0.5;

/// What is known of one transition's target.
#[derive(Clone, Debug, Default)]
struct Target {
    /// Those of the first `compared` states from which its node is not known to be apart.
    candidates: Vec<StateId>,
    compared: usize,
    /// Whether its node is in the basis itself.
    is_basis: bool,
    /// Whether the tree may have grown below it since it was compared.
    is_stale: bool,
}

/// The states that are found so far.
#[derive(Clone, Debug)]
pub struct Basis {
    nodes: Vec<NodeId>,
    inputs: Names<InputId>,
    /// By state, and then by input.
    targets: Vec<Target>,
}

/// How many candidates the best next input is expected to rule out, with those that follow it; and that input.
fn best_input(
    observed: &Observed,
    nodes: &[NodeId],
    depth: usize,
    work: &mut usize,
) -> (f64, Option<InputId>) {
    let children = nodes
        .iter()
        .flat_map(|&node| observed.tree().children(node));
    let mut children = children
        .map(|(input, child)| (input, observed.answer(child), child))
        .collect_vec();
    *work += 8 * children.len();
    children.sort_unstable();
    let mut best = (0.0, None);
    for on_input in children.chunk_by(|one, next| one.0 == next.0) {
        let worth = |alike: &[(_, _, NodeId)]| {
            let below = (depth > 1 && alike.len() > 1).then(|| {
                best_input(
                    observed,
                    &alike.iter().map(|child| child.2).collect_vec(),
                    depth - 1,
                    work,
                )
                .0
            });
            alike.len() as f64
                * ((on_input.len() - alike.len()) as f64 + WORTH_LATER * below.unwrap_or(0.0))
        };
        let expected = on_input
            .chunk_by(|one, next| one.1 == next.1)
            .map(worth)
            .sum::<f64>()
            / nodes.len() as f64;
        if expected > best.0 {
            best = (expected, Some(on_input[0].0));
        }
    }
    best
}

impl Basis {
    pub(super) fn new(inputs: Names<InputId>) -> Self {
        Self {
            nodes: vec![TestTree::ROOT],
            targets: vec![Target::default(); inputs.len()],
            inputs,
        }
    }

    /// By state, its node in the tree.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The states that a transition may lead to, as far as they have been compared with it.
    pub fn candidates(&self, state: StateId, input: InputId) -> &[StateId] {
        &self.targets[state.index() * self.inputs.len() + input.index()].candidates
    }

    fn place(&self, cell: usize) -> (NodeId, InputId) {
        (
            self.nodes[cell / self.inputs.len()],
            InputId::new(cell % self.inputs.len()),
        )
    }

    /// Brings a target's candidates up to date, and takes its node into the basis if none is left.
    fn compare(
        &mut self,
        cell: usize,
        node: NodeId,
        probe: &mut Probe,
        watcher: Watcher,
    ) -> Result<(), Halt> {
        let (target, mut work) = (&mut self.targets[cell], 0);
        let mut may_be = |state: &StateId| {
            probe
                .observed
                .parting(node, self.nodes[state.index()], &mut work)
                .is_none()
        };
        if std::mem::take(&mut target.is_stale) {
            target.candidates.retain(&mut may_be);
        }
        target.candidates.extend(
            (target.compared..self.nodes.len())
                .map(StateId::new)
                .filter(may_be),
        );
        target.compared = self.nodes.len();
        if target.candidates.is_empty() {
            (target.candidates, target.is_basis) = (vec![StateId::new(self.nodes.len())], true);
            self.nodes.push(node);
            self.targets
                .resize(self.nodes.len() * self.inputs.len(), Target::default());
            watcher(Event::NewState, self, &probe.observed, probe.cost);
        }
        Ok(probe.budget.spend(work)?)
    }

    /// Applies inputs below a node, each chosen by the answers so far to rule out most of its candidates.
    fn narrow(
        &mut self,
        cell: usize,
        node: NodeId,
        probe: &mut Probe,
        watcher: Watcher,
    ) -> Result<(), Halt> {
        const MOST_LOOKED_AT: usize = 20_000;
        let before = self.targets[cell].candidates.len();
        let (mut at, mut rivals) = (
            node,
            self.targets[cell]
                .candidates
                .iter()
                .map(|state| self.nodes[state.index()])
                .collect_vec(),
        );
        while rivals.len() > 1 {
            let (depth, mut work) = (
                (MOST_LOOKED_AT / rivals.len())
                    .max(1)
                    .ilog(self.inputs.len().max(2))
                    .clamp(1, 4),
                0,
            );
            let (_, best) = best_input(&probe.observed, &rivals, depth as usize, &mut work);
            probe.budget.spend(work)?;
            let Some(input) = best else { break };
            at = probe.step(at, input)?;
            let observed = &probe.observed;
            rivals = rivals
                .iter()
                .filter_map(|&rival| observed.tree().child(rival, input))
                .filter(|&child| observed.answer(child) == observed.answer(at))
                .collect();
        }
        self.targets[cell].is_stale = true;
        self.compare(cell, node, probe, watcher)?;
        // The word that parts two states may be longer than the search above looks.
        if let [one, other, ..] = self.targets[cell].candidates[..]
            && self.targets[cell].candidates.len() == before
        {
            let witness = probe
                .observed
                .witness(self.nodes[one.index()], self.nodes[other.index()]);
            probe.run(node, &witness.unwrap_or_default())?;
            self.targets[cell].is_stale = true;
            self.compare(cell, node, probe, watcher)?;
        }
        Ok(())
    }

    /// Asks until every transition has one candidate. New ground comes first, since each new state
    /// can make the work on old transitions vain.
    pub(super) fn close(&mut self, probe: &mut Probe, watcher: Watcher) -> Result<(), Halt> {
        self.targets
            .iter_mut()
            .for_each(|target| target.is_stale = true);
        let mut asks = false;
        loop {
            let (states, mut is_open) = (self.nodes.len(), false);
            let mut cell = 0;
            while cell < self.targets.len() && (!asks || self.nodes.len() == states) {
                let ((parent, input), is_new) =
                    (self.place(cell), self.targets[cell].compared == 0);
                if !self.targets[cell].is_basis {
                    let node = probe.step(parent, input)?;
                    self.compare(cell, node, probe, watcher)?;
                    if is_new && self.targets[cell].candidates.len() > 1 {
                        self.narrow(cell, node, probe, watcher)?;
                    }
                    while asks && self.targets[cell].candidates.len() > 1 {
                        self.narrow(cell, node, probe, watcher)?;
                    }
                    is_open |= self.targets[cell].candidates.len() > 1;
                }
                cell += 1;
            }
            asks = self.nodes.len() == states;
            if asks && !is_open {
                return Ok(());
            }
        }
    }

    /// Each transition goes to its first candidate. One that has not been tried is missing.
    pub fn hypothesis(&self, observed: &Observed) -> Mealy {
        let step = |(cell, target): (usize, &Target)| {
            let (parent, input) = self.place(cell);
            Some(Step {
                target: *target.candidates.first()?,
                output: observed.answer(observed.tree().child(parent, input)?),
            })
        };
        Mealy::from_cells(
            Names::numbered("q", self.nodes.len()),
            self.inputs.clone(),
            observed.outputs.clone(),
            self.targets.iter().enumerate().map(step).collect(),
        )
    }

    /// Cuts a counterexample down by binary search, until some transition's node is apart from its candidate.
    pub(super) fn refute(
        &self,
        hypothesis: &Mealy,
        mut word: Word,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        // Throughout, `witness` parts the node of `word` from the state that the hypothesis gives it.
        let mut witness = word.split_off(word.len().saturating_sub(1));
        loop {
            let states = [hypothesis.initial()]
                .into_iter()
                .chain(
                    hypothesis
                        .walk(hypothesis.initial(), &word)
                        .map(|step| step.target),
                )
                .collect_vec();
            let frontier = 1 + states
                .iter()
                .zip(&word)
                .take_while(|&(state, input)| {
                    self.targets[state.index() * self.inputs.len() + input.index()].is_basis
                })
                .count();
            if word.len() <= frontier {
                return Ok(());
            }
            let cut = (frontier + word.len()) / 2;
            let (stand_in, rest) = (
                self.nodes[states[cut].index()],
                [&word[cut..], &witness].concat(),
            );
            let (mut own, mut other, mut parted) =
                (probe.run(TestTree::ROOT, &word[..cut])?, stand_in, None);
            for (done, &input) in rest.iter().enumerate() {
                (own, other) = (probe.step(own, input)?, probe.step(other, input)?);
                if probe.observed.answer(own) != probe.observed.answer(other) {
                    parted = Some(done);
                    break;
                }
            }
            match parted {
                Some(last) => {
                    word.truncate(cut);
                    witness = rest[..=last].to_vec();
                }
                None => word = [&probe.observed.tree().word_to(stand_in), &word[cut..]].concat(),
            }
        }
    }
}
