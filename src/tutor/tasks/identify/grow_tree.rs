//! Grow a successor tree node by node, and say why each leaf ends.

use std::cell::Cell;
use std::sync::Arc;

use itertools::Itertools;

use super::{EXISTS, SEQUENCE, STATE, both, deal_sequence, exhibits, mealy, runs, sequence_of};
use crate::analysis::prose::sequences::{Legend, reasons};
use crate::engine::budget::Budget;
use crate::engine::identify::{
    End, Rule, Sequence, Successors, Vector, all_pairs, separated_after,
};
use crate::engine::model::{InputId, Mealy, StateId, ids};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::tree::{Edge, Sketch, Slip, SuccessorGrowth};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const NODES: Setting<[usize; 2]> = Setting::new(
    "nodes",
    "the least and the most nodes of a drawn machine's tree; [6, 12] unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "grow-tree",
    disclosure: Disclosure::Shown,
    settings: &[
        SEQUENCE.stated(),
        STATE.stated(),
        EXISTS.private(),
        NODES.private(),
    ],
    aids: &[Aid::Solution(Method::Tree)],
    deal,
    pose: |instance| Ok(Box::new(GrowTree::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    if !deal.instance.machines.is_empty() {
        return Ok(());
    }
    deal_sequence(deal)?;
    let [least, most] = deal.instance.optional(NODES)?.unwrap_or([6, 12]);
    let task = GrowTree::new(&deal.instance)?;
    let tree = task.growth.tree();
    let fails = |node| tree.end(node).is_some_and(|end| end != End::Goal);
    let suits = (least..=most).contains(&tree.node_count()) && ids(tree.node_count()).any(fails);
    Unfit::unless(suits, "no tree of that size has a branch that fails")
}

impl SuccessorGrowth {
    /// Hints on the first wrong node, or on the next empty one if none is wrong.
    pub fn hints_where_stuck(&self, text: &str, idea: &str) -> [String; 3] {
        let wrong = Cell::new(None);
        let _ = self.check(text, &mut Budget::default(), |mistake, slip| {
            wrong.set(Some(
                slip.word
                    .iter()
                    .map(|input| Edge::new(input.index()))
                    .collect_vec(),
            ));
            mistake
        });
        let mut right = Sketch::salvage(&self.solve().text, self);
        match wrong.take().and_then(|path| right.nodes.remove(&path)) {
            Some(_) => self.hints(&right.write(self), idea),
            None => self.hints(text, idea),
        }
    }
}

struct GrowTree {
    rule: Arc<Successors<Mealy>>,
    growth: Arc<SuccessorGrowth>,
}

impl GrowTree {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = mealy(instance)?;
        let sequence = sequence_of(instance, &machine)?;
        let rule = Arc::new(Successors::new(machine, sequence));
        let growth = Arc::new(SuccessorGrowth::new(rule.clone())?);
        Ok(Self { rule, growth })
    }

    fn idea(&self) -> &'static str {
        match self.rule.sequence() {
            Sequence::Synchronizing => "Write the target of each state, each target once.",
            Sequence::Uio(_) => {
                "Move the state itself, and see its output. Keep just the rivals that give that \
                 output too, and write their targets: (state) vs (rivals)."
            }
            Sequence::Distinguishing | Sequence::Homing => {
                "Take each block by itself. Split it by the outputs, and write each state's \
                 target. Blocks never join."
            }
        }
    }

    /// One concrete thing that is wrong with a typed vector.
    fn wrong_vector(
        &self,
        mistake: &mut Mistake,
        word: &[InputId],
        typed: &Vector,
    ) -> Option<String> {
        let (machine, (&input, above)) = (self.rule.machine(), word.split_last()?);
        let (parent, truth) = (
            self.rule.vector_after(above)?,
            self.rule.vector_after(word)?,
        );
        let (name, symbol) = (|state| &machine.states()[state], &machine.inputs()[input]);
        let sorted = |states: &[StateId]| states.iter().copied().sorted().dedup().collect_vec();
        let moves = |&&state: &&StateId| {
            machine
                .after(state, &[input])
                .is_some_and(|target| target != state)
        };
        if sorted(typed.states()) == sorted(parent.states())
            && typed.states().len() == parent.states().len()
            && typed
                .states()
                .iter()
                .sorted()
                .ne(truth.states().iter().sorted())
            && let Some(&state) = parent.states().iter().find(moves)
        {
            mistake
                .cells
                .push((name(state).to_owned(), symbol.to_owned()));
            return Some(format!(
                "You wrote the states of the node above. A node holds where they go: {symbol} takes {} to {}.",
                name(state),
                name(machine.after(state, &[input])?)
            ));
        }
        let count =
            |vector: &Vector, state| vector.states().iter().filter(|&&s| s == state).count();
        let counts_twice = self.rule.sequence() == Sequence::Distinguishing;
        let is_short = |&state: &StateId| match counts_twice {
            true => count(typed, state) < count(&truth, state),
            false => count(typed, state) == 0,
        };
        if let Some(lacking) = truth.states().iter().copied().find(is_short) {
            let goes_there = |&&s: &&StateId| machine.after(s, &[input]) == Some(lacking);
            let sources = parent
                .states()
                .iter()
                .filter(goes_there)
                .unique()
                .map(|&s| name(s));
            let sources = sources.collect_vec();
            (mistake.cells).extend(sources.iter().map(|&s| (s.to_owned(), symbol.to_owned())));
            let sources = crate::tutor::wording::listed(sources);
            return Some(match count(typed, lacking) {
                0 => format!(
                    "It lacks {}, where {symbol} takes {sources}.",
                    name(lacking)
                ),
                _ => format!(
                    "It needs {} once for each state that goes there: {symbol} takes {sources} to it.",
                    name(lacking)
                ),
            });
        }
        if let Some(&extra) = typed.states().iter().find(|&&s| count(&truth, s) == 0) {
            let who = match self.rule.sequence() {
                Sequence::Uio(_) => "no state with the same output",
                _ => "no state of the node above",
            };
            return Some(format!("On {symbol}, {who} goes to {}.", name(extra)));
        }
        let parent = self.rule.write(&parent, usize::MAX);
        Some(format!(
            "Take {parent} through {symbol} again. {}",
            self.idea()
        ))
    }

    /// The two states that keep a node from being a goal, or that make it a dead end.
    fn confused_pair(&self, word: &[InputId], code: Code) -> Option<(StateId, StateId)> {
        let (machine, sequence) = (self.rule.machine(), self.rule.sequence());
        let is_dead = match self.rule.end(&self.rule.vector_after(word)?) {
            // It must end as a repeat, which no pair explains.
            None if code == Code::LeafNotEnded => return None,
            end => end == Some(End::Dead),
        };
        all_pairs(machine).find(|&(one, other)| {
            let heard = sequence != Sequence::Synchronizing;
            let alike = !heard || separated_after(machine, word, one, other).is_none();
            let merged = machine.after(one, word) == machine.after(other, word);
            let counts =
                !matches!(sequence, Sequence::Uio(owner) if owner != one && owner != other);
            counts && alike && merged == is_dead
        })
    }

    fn explain(&self, mut mistake: Mistake, Slip { word, typed }: Slip) -> Mistake {
        let machine = self.rule.machine();
        let more = match typed {
            Some(typed) => self.wrong_vector(&mut mistake, word, typed),
            None => self.confused_pair(word, mistake.code).map(|(one, other)| {
                mistake.witness = Some(runs(machine, word, &[one, other]));
                let end = |state| machine.after(state, word).unwrap_or(state);
                let ends = both(machine, (end(one), end(other)));
                format!("It takes {} to {ends}.", both(machine, (one, other)))
            }),
        };
        mistake.reason.extend(more.map(|more| format!(" {more}")));
        mistake
    }
}

impl Task for GrowTree {
    fn question(&self) -> Question {
        let name = reasons::name(self.rule.sequence(), self.rule.machine());
        let text = format!("Look for a {name}. {}", self.growth.question());
        Question::single("tree", text, Shape::Tree(self.growth.clone()))
    }

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(self.rule.clone())
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(self.rule.machine())
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        (self.growth).check(turn.text(), budget, |mistake, slip| {
            self.explain(mistake, slip)
        })
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        self.growth.hints_where_stuck(turn.text(), self.idea())
    }

    fn solve(&self, _: Turn) -> Worked {
        self.growth.solve()
    }
}
