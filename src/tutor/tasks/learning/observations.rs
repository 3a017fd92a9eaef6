//! An observation tree with its basis. The instance's machine is the tree, as a partial machine.

use itertools::Itertools;

use crate::draw::{Look, Role};
use crate::engine::budget::Budget;
use crate::engine::cover::{StateCover, transition_cover};
use crate::engine::fault::TestTree;
use crate::engine::identify::Separators;
use crate::engine::model::{InputId, Mealy, Names, StateId, Step, Word};
use crate::format::words::write_word;
use crate::tutor::wording::listed;
use crate::tutor::{Body, Deal, Exhibit, Instance, Row, Setting, Sheet, Unfit, Witness};

pub const BASIS: Setting<Vec<String>> = Setting::new(
    "basis",
    "for an exercise's own tree, the nodes of the basis, the root first",
);
pub const AS_TABLE: Setting<bool> = Setting::new(
    "as-table",
    "true asks every node the same words, and shows them as the table of L*",
);

pub const AT_MOST: Setting<[usize; 2]> = Setting::new(
    "at-most",
    "the greatest depth and number of leaves of a drawn tree, so that it fits the screen",
);

/// More than fit a screen.
const MOST_NODES: usize = 100;

/// What a drawn tree knows of its machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Knowledge {
    /// Some frontier nodes are new states, or have several candidates.
    Partial,
    /// Each has one candidate.
    Closed,
}

/// The tree of `words` as `machine` answers them, with its nodes numbered level by level.
fn tree_of(machine: &Mealy, words: &[Word]) -> Mealy {
    let prefixes = words
        .iter()
        .flat_map(|word| (0..=word.len()).map(|end| &word[..end]));
    let tree = TestTree::from_iter(prefixes.sorted_by_key(|&word| (word.len(), word)));
    let states = tree.states(machine);
    let step = |(node, input)| {
        Some(Step {
            target: StateId::new(tree.child(node, input)?.index()),
            output: machine.step(states[node.index()]?, input)?.output,
        })
    };
    Mealy::from_cells(
        Names::numbered("t", tree.node_count()),
        machine.inputs().clone(),
        machine.outputs().clone(),
        tree.nodes()
            .cartesian_product(machine.inputs().ids())
            .map(step)
            .collect(),
    )
}

/// Draws a machine to the profile and observes it, unless the exercise has a tree.
pub fn deal(deal: &mut Deal, knowledge: Knowledge) -> Result<(), Unfit> {
    if !deal.instance.machines.is_empty() {
        return Ok(());
    }
    let machine = deal.generate(&deal.profile()?)?;
    let (cover, is_table) = (
        StateCover::of(&machine),
        deal.instance.optional(AS_TABLE)? == Some(true),
    );
    let checks = Separators::of(&machine, deal.budget)?.characterization_set(deal.budget)?;
    let missing = usize::from(knowledge == Knowledge::Partial && cover.states().len() > 2);
    let basis = cover
        .words()
        .take(cover.states().len() - missing)
        .collect_vec();
    let is_near = |word: &Word| {
        basis
            .iter()
            .any(|known| word.split_last().is_none_or(|(_, start)| start == known))
    };
    let mut words = transition_cover(&machine, &cover)
        .filter(is_near)
        .collect_vec();
    let inputs = machine
        .inputs()
        .ids()
        .map(|input| vec![input])
        .filter(|_| is_table);
    for (word, check) in words
        .clone()
        .iter()
        .cartesian_product(inputs.chain(checks).collect_vec())
    {
        if is_table || basis.contains(word) || !deal.random.one_in(3) {
            words.push([&word[..], &check].concat());
        }
    }
    if let Some([depth, leaves]) = deal.instance.optional(AT_MOST)? {
        let fits = words.iter().all(|word| word.len() <= depth)
            && TestTree::from_iter(&words).tests().count() <= leaves;
        Unfit::unless(fits, "the tree is too large")?;
    }
    let tree = tree_of(&machine, &words);
    let nodes = basis
        .iter()
        .filter_map(|word| tree.after(tree.initial(), word));
    deal.choose(BASIS, |_| {
        nodes
            .map(|node| tree.states()[node].to_owned())
            .collect_vec()
    });
    deal.machine_or(0, |_| Ok((&tree).into()))?;
    let observations = Observations::of(&deal.instance)?;
    let is_closed = observations
        .frontier()
        .all(|node| observations.candidates(node).len() == 1);
    Unfit::unless(
        is_closed == (knowledge == Knowledge::Closed),
        "the tree does not show what the task needs",
    )
}

pub struct Observations {
    pub tree: Mealy,
    pub basis: Vec<StateId>,
    cover: StateCover,
    /// By two nodes, a shortest word that shows them apart.
    witnesses: Vec<Vec<Option<Word>>>,
    is_table: bool,
}

impl Observations {
    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let tree = instance.mealy(0)?;
        let (cover, nodes) = (StateCover::of(&tree), tree.states().ids());
        let is_tree =
            cover.states().len() == nodes.len() && tree.transitions().count() + 1 == nodes.len();
        Unfit::unless(
            is_tree && nodes.len() <= MOST_NODES,
            format_args!("the machine must be a tree of at most {MOST_NODES} nodes"),
        )?;
        let node = |name: &String| {
            tree.states()
                .find(name)
                .ok_or_else(|| Unfit(format!("`{BASIS}`: the tree has no `{name}`")))
        };
        let basis: Vec<_> = instance.setting(BASIS)?.iter().map(node).try_collect()?;
        let separators = Separators::of(&tree, &mut Budget::default())?;
        let row = |one| {
            nodes
                .clone()
                .map(|other| separators.word(one, other))
                .collect()
        };
        let witnesses: Vec<Vec<_>> = nodes.clone().map(row).collect();
        let is_apart =
            |[one, other]: [&StateId; 2]| witnesses[one.index()][other.index()].is_some();
        let is_in_place = |&node: &StateId| {
            tree.moves(node).count() == tree.inputs().len()
                && cover
                    .entry(node)
                    .is_none_or(|(parent, _)| basis.contains(&parent))
        };
        Unfit::unless(
            basis.first() == Some(&tree.initial())
                && basis.iter().all(is_in_place)
                && basis.iter().array_combinations().all(is_apart),
            "a basis starts with the root, holds the parent of each node, is pairwise apart, and has every input tried",
        )?;
        Ok(Self {
            is_table: instance.optional(AS_TABLE)? == Some(true),
            tree,
            basis,
            cover,
            witnesses,
        })
    }

    pub fn name(&self, node: StateId) -> &str {
        &self.tree.states()[node]
    }

    pub fn names(&self, nodes: &[StateId]) -> String {
        listed(nodes.iter().map(|&node| self.name(node)))
    }

    pub fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.tree.inputs())
    }

    pub fn frontier(&self) -> impl Iterator<Item = StateId> {
        let children = self.basis.iter().flat_map(|&node| self.tree.moves(node));
        children
            .map(|(_, step)| step.target)
            .filter(|node| !self.basis.contains(node))
    }

    pub fn witness(&self, one: StateId, other: StateId) -> Option<&Word> {
        self.witnesses[one.index()][other.index()].as_ref()
    }

    /// The nodes of the basis that it is not apart from.
    pub fn candidates(&self, node: StateId) -> Vec<StateId> {
        self.basis
            .iter()
            .copied()
            .filter(|&known| self.witness(node, known).is_none())
            .collect()
    }

    /// Why two nodes are apart, as a clause and as runs.
    pub fn why_apart(&self, one: StateId, other: StateId) -> Option<(String, Witness)> {
        let word = self.witness(one, other)?;
        let clause = format!(
            "{} answer {} differently",
            self.names(&[one, other]),
            self.spell(word)
        );
        Some((
            clause,
            Witness::of(self.tree.inputs().spell(word)).from_states(&self.tree, &[one, other]),
        ))
    }

    /// A row for each node of the basis and the frontier, and a column for each word that all have answered.
    fn table(&self) -> Sheet {
        let nodes = self
            .basis
            .iter()
            .copied()
            .chain(self.frontier())
            .collect_vec();
        let is_column = |word: &Word| {
            nodes
                .iter()
                .all(|&node| self.tree.after(node, word).is_some())
        };
        let columns = self.cover.words().skip(1).filter(is_column).collect_vec();
        let row = |&node: &StateId| {
            let last = |word: &Word| {
                self.tree
                    .walk(node, word)
                    .last()
                    .map_or("", |step| &self.tree.outputs()[step.output])
                    .to_owned()
            };
            let group = self.basis.iter().position(|&known| known == node);
            Row {
                marker: if group.is_some() { "basis " } else { "      " }.to_owned(),
                styles: vec![(Role::Text, group)],
                ..Row::new(
                    self.name(node),
                    [self.spell(&self.cover.word(node))]
                        .into_iter()
                        .chain(columns.iter().map(last)),
                )
            }
        };
        let headings = columns.iter().map(|word| self.spell(word));
        Sheet::new(
            ["reached by".to_owned()]
                .into_iter()
                .chain(headings)
                .collect(),
            nodes.iter().map(row).collect(),
        )
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        if self.is_table {
            return vec![Exhibit::new("Last outputs", Body::Sheet(self.table()))];
        }
        let look = |node| Look {
            group: self.basis.iter().position(|&known| known == node),
            ..Look::default()
        };
        vec![Exhibit {
            looks: self.tree.states().ids().map(look).collect(),
            ..Exhibit::graph("Observation tree", &self.tree.to_automaton())
        }]
    }
}
