//! All the splits so far, as a tree and as a table of pairs.

use std::ops::Range;

use itertools::Itertools;

use super::progress::{Progress, Split, some_names};
use super::round::Subject;
use crate::analysis::prose::sequences::{Detailed, Details, Ending, Outline};
use crate::draw::{Cells, Place, Role, numeral, table_of};
use crate::engine::model::{StateId, Word};
use crate::format::words::write_word;

/// Each group, with the parts that it has split into below it.
pub struct SplitTree {
    nodes: Vec<Node>,
    /// The group that split last.
    pub latest: usize,
}

struct Node {
    parent: Option<usize>,
    children: Range<usize>,
    number: usize,
    text: String,
    remark: Option<String>,
}

impl SplitTree {
    /// `rounds` are all rounds so far, from the first.
    pub fn of(subject: &Subject, rounds: &[Progress]) -> Self {
        const MOST_NAMES: usize = 8;
        let (first, all) = (
            subject.first_round(),
            subject.table.states().ids().collect_vec(),
        );
        let node = |parent, number, members: &[StateId]| Node {
            parent,
            children: 0..0,
            remark: None,
            number,
            text: some_names(&first, members, MOST_NAMES),
        };
        let mut tree = Self {
            nodes: vec![node(None, 0, &all)],
            latest: 0,
        };
        // By node, its states and the first round that may split it.
        let mut groups = vec![(all, 0)];
        for at in 0.. {
            let Some((members, from)) = groups.get(at).cloned() else {
                break;
            };
            let splits = |&(_, progress): &(usize, &Progress)| {
                !members
                    .iter()
                    .map(|&state| progress.number(state))
                    .all_equal()
            };
            let start = tree.nodes.len();
            if let Some((place, progress)) = rounds.iter().enumerate().skip(from).find(splits) {
                let (round, split) = (&*progress.round, Split::of(&progress.round, &members));
                tree.nodes[at].remark =
                    Some(format!("round {}: {}", round.number, split.cause(round)));
                if progress
                    .first_pair()
                    .is_some_and(|(one, _)| members.contains(&one))
                {
                    tree.latest = at;
                }
                for part in split.parts {
                    tree.nodes
                        .push(node(Some(at), round.after.number(part[0]), &part));
                    groups.push((part, place + 1));
                }
            }
            tree.nodes[at].children = start..tree.nodes.len();
        }
        tree
    }
}

impl Outline for SplitTree {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.nodes[node].children.clone()
    }

    fn edge(&self, node: usize) -> String {
        numeral(self.nodes[node].number)
    }

    fn text(&self, node: usize) -> String {
        self.nodes[node].text.clone()
    }

    fn ending(&self, _: usize) -> Option<Ending> {
        None
    }

    fn remark(&self, node: usize) -> Option<String> {
        self.nodes[node].remark.clone()
    }

    fn group(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent.map(|_| self.nodes[node].number)
    }
}

impl Detailed for SplitTree {
    fn details(&self, _: usize) -> Details {
        Details::default()
    }
}

/// For each state and each one before it, a shortest word that tells them apart.
pub struct PairWords(Vec<Vec<Option<Word>>>);

impl PairWords {
    pub fn of(subject: &Subject) -> Self {
        let states = subject.table.states().ids();
        let row = |one: StateId| {
            states
                .clone()
                .take(one.index())
                .map(|other| subject.separating_word(other, one))
                .collect()
        };
        Self(states.clone().map(row).collect())
    }

    /// The triangle, with the pairs that `progress` has parted. With `is_final`, the others are
    /// known to be equivalent.
    pub fn table<'a>(
        &'a self,
        subject: &'a Subject,
        progress: Option<&'a Progress>,
        is_final: bool,
    ) -> impl Cells + 'a {
        let (machine, size) = (&*subject.table, self.0.len().saturating_sub(1));
        let pair = |(row, column): Place| {
            (1..=row)
                .contains(&column)
                .then(|| (StateId::new(row), StateId::new(column - 1)))
        };
        let is_apart = move |(one, other)| {
            progress.is_some_and(|progress| progress.number(one) != progress.number(other))
        };
        let table = table_of((size, size), move |row, column| match (row, column) {
            (None, None) => String::new(),
            (None, Some(column)) => machine.states()[StateId::new(column)].to_owned(),
            (Some(row), None) => machine.states()[StateId::new(row + 1)].to_owned(),
            (Some(row), Some(column)) => match pair((row + 1, column + 1)) {
                None => String::new(),
                Some(pair) if is_apart(pair) => write_word(
                    self.0[row + 1][column].as_deref().unwrap_or_default(),
                    machine.inputs(),
                ),
                Some(_) => if is_final { "=" } else { "·" }.to_owned(),
            },
        });
        let is_new = move |(one, other): (StateId, StateId)| {
            progress.is_some_and(|progress| {
                let before = &progress.round.before;
                before.together(one, other)
                    && progress
                        .splits
                        .iter()
                        .any(|split| before.together(split.parts[0][0], one))
            })
        };
        let table = table.with_roles(move |place| {
            Role::marked_if(pair(place).is_some_and(|pair| is_apart(pair) && is_new(pair)))
        });
        table.with_groups(move |place| {
            let state = match place {
                (0, 0) => None,
                (0, column) => Some(column - 1),
                (row, 0) => Some(row),
                _ => pair(place).filter(|&pair| !is_apart(pair)).map(|_| place.0),
            };
            Some(progress?.number(StateId::new(state?)))
        })
    }
}
