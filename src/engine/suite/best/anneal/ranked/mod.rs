//! The argument for no extra states. The states of the cover are told apart pair by pair. Then
//! each other transition is shown to be right, supposing that those of lower rank are.

mod proofs;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use self::proofs::Case;
use super::argument::{Argument, Obligation, ObligationId, Occurrence, Occurrences, Rank, TestId};
use super::table::{Expected, Stretch, Table};
use crate::engine::model::{InputId, StateId, Step};
use crate::engine::random::Random;
use crate::engine::suite::best::plan::Test;

/// A proof may rely on a transition's target, or on an occurrence of it with 0, 1, 2 or more further
/// inputs. Each of those five is a *ground*.
const GROUNDS: usize = 5;
const TARGET: usize = GROUNDS - 1;
/// The gap between neighbouring ranks after a restart.
const SPACING: Rank = 1 << 12;
/// The rank of the pairs: they rely on nothing but the cover.
const PAIRS: Rank = 1;

#[derive(Clone, Copy)]
struct Cell {
    step: Option<Step>,
    rank: Rank,
    /// Only if the rank is not 0.
    obligation: u32,
}

pub(super) struct Ranked<'a> {
    table: &'a Table<'a>,
    /// Transitions, then pairs.
    obligations: Vec<Obligation>,
    transitions: usize,
    /// By input, then state.
    cells: Vec<Cell>,
    /// By obligation.
    ranks: Vec<Rank>,
    /// By ground, the obligations that rest on it; and the other way round.
    users: Vec<FixedBitSet>,
    grounds: Vec<Vec<u32>>,
    /// Those of the proof in hand.
    used: Vec<u32>,
    work: usize,
}

impl<'a> Ranked<'a> {
    /// `verified` lists the transitions outside the cover by rank.
    pub fn new(table: &'a Table<'a>, verified: &[(StateId, InputId)]) -> Self {
        let machine = table.plan.machine;
        let cells = itertools::iproduct!(machine.inputs().ids(), machine.states().ids());
        let cells = cells.map(|(input, state)| Cell {
            step: machine.step(state, input),
            rank: 0,
            obligation: 0,
        });
        let (mut cells, mut obligations) = (cells.collect_vec(), Vec::new());
        let mut ranks = (PAIRS + 1..).take(verified.len()).collect_vec();
        for (&(source, input), &rank) in verified.iter().zip(&ranks) {
            let cell = &mut cells[input.index() * table.states + source.index()];
            (cell.rank, cell.obligation) = (rank, obligations.len() as u32);
            obligations.push(Obligation {
                source,
                inputs: Stretch::of(&[input]),
                target: cell.step.map_or(source, |step| step.target),
            });
        }
        let pairs = machine.states().ids().array_combinations();
        obligations.extend(pairs.map(|[source, target]| Obligation {
            source,
            inputs: Stretch::default(),
            target,
        }));
        ranks.resize(obligations.len(), PAIRS);
        Self {
            users: vec![FixedBitSet::with_capacity(obligations.len()); verified.len() * GROUNDS],
            grounds: vec![Vec::new(); obligations.len()],
            transitions: verified.len(),
            used: Vec::new(),
            work: 0,
            table,
            obligations,
            cells,
            ranks,
        }
    }

    /// The memory that it takes to know what rests on what.
    pub fn bytes(states: usize, transitions: usize) -> usize {
        let obligations = transitions + states.saturating_mul(states) / 2;
        (GROUNDS * transitions).saturating_mul(obligations / 8)
    }

    #[inline]
    fn cell(&self, state: StateId, input: InputId) -> Cell {
        self.cells[input.index() * self.table.states + state.index()]
    }

    /// Returns the rank before.
    fn replace_rank(&mut self, obligation: ObligationId, rank: Rank) -> Rank {
        let (state, input) = self.obligations[obligation].first_step();
        self.cells[input.index() * self.table.states + state.index()].rank = rank;
        std::mem::replace(&mut self.ranks[obligation], rank)
    }

    fn name_users(
        &self,
        ground: usize,
        above: Rank,
        up_to: Rank,
        mut name: impl FnMut(ObligationId),
    ) {
        let within = |&user: &ObligationId| self.ranks[user] > above && self.ranks[user] <= up_to;
        self.users[ground].ones().filter(within).for_each(&mut name);
    }

    /// Whether the cover's word to `state` starts with that to `ancestor`.
    fn lies_below(&self, state: StateId, ancestor: StateId) -> bool {
        let cover = self.table.plan.cover;
        std::iter::successors(Some(state), |&state| Some(cover.entry(state)?.0)).contains(&ancestor)
    }
}

impl Argument for Ranked<'_> {
    fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    fn checked_obligations(&self) -> usize {
        self.transitions
    }

    fn scan(
        &self,
        test: &Test,
        id: TestId,
        _: (usize, &[Occurrence]),
        found: &mut Vec<Occurrence>,
    ) {
        let (mut anchor, start) = (0, found.len());
        for (at, (&state, &input)) in test.states.iter().zip(&test.inputs).enumerate() {
            let Cell {
                rank, obligation, ..
            } = self.cell(state, input);
            if rank > anchor {
                found.push(Occurrence {
                    word: Stretch::default(),
                    obligation,
                    test: id as u32,
                    at: at as u32,
                    anchor,
                });
                anchor = rank;
            }
        }
        let (mut word, mut end) = (Stretch::default(), test.inputs.len());
        for occurrence in found[start..].iter_mut().rev() {
            let next = occurrence.at as usize + 1;
            word = test.inputs[next..end]
                .iter()
                .rfold(word, |rest, &input| rest.after(input));
            (occurrence.word, end) = (word, next);
        }
    }

    fn rule_out(
        &mut self,
        obligation: ObligationId,
        expected: &Expected,
        rivals: &mut Vec<StateId>,
        occurrences: &Occurrences,
    ) -> usize {
        let (rank, mut reach) = (self.ranks[obligation], 0);
        let (source, input) = self.obligations[obligation].first_step();
        let mut pairs = expected.steps().windows(2);
        let again = pairs.rposition(|pair| (pair[0].2, pair[1].0) == (source, input));
        let again = again.map_or(0, |before| before + 1);
        rivals.retain(|&rival| {
            let case = Case {
                obligation,
                rank,
                rival,
                again,
                occurrences,
            };
            let before = self.used.len();
            let length = self.refutes(case, expected, (0, rival), true);
            match length {
                Some(length) => reach = reach.max(length),
                None => self.used.truncate(before),
            }
            length.is_none()
        });
        reach
    }

    fn separates(&mut self, pair: ObligationId, occurrences: &Occurrences) -> bool {
        self.are_apart(
            self.obligations[pair].source,
            self.obligations[pair].target,
            occurrences,
        )
    }

    fn take_grounds(&mut self, grounds: &mut Vec<u32>) {
        grounds.append(&mut self.used);
    }

    fn rest_on(&mut self, obligation: ObligationId, grounds: &[u32]) {
        let held = &mut self.grounds[obligation];
        held.drain(..)
            .for_each(|ground| self.users[ground as usize].remove(obligation));
        held.extend(
            grounds
                .iter()
                .filter(|&&ground| !self.users[ground as usize].put(obligation)),
        );
        self.work += 2 * grounds.len();
    }

    fn dependents(
        &self,
        lost: &Occurrence,
        occurrences: &Occurrences,
        mut name: impl FnMut(ObligationId),
    ) {
        let obligation = lost.obligation as ObligationId;
        // By the inputs needed, the rank above which another occurrence does as well.
        let mut replaced = [Rank::MAX; TARGET];
        for other in occurrences.of(obligation) {
            let shared = other.word.shared(lost.word);
            let levels = if shared >= lost.word.len() {
                TARGET
            } else {
                (shared + 1).min(TARGET - 1)
            };
            replaced[..levels]
                .iter_mut()
                .for_each(|rank| *rank = other.anchor.min(*rank));
        }
        for (level, up_to) in replaced.into_iter().enumerate().take(lost.word.len() + 1) {
            if up_to > lost.anchor {
                self.name_users(obligation * GROUNDS + level, lost.anchor, up_to, &mut name);
            }
        }
    }

    fn may_help(&self, new: &Occurrence, obligation: ObligationId) -> bool {
        let (state, pair) = (
            self.obligations[new.obligation as ObligationId].source,
            &self.obligations[obligation],
        );
        new.anchor == 0
            && (self.lies_below(state, pair.source) || self.lies_below(state, pair.target))
    }

    #[inline]
    fn rank(&self, state: StateId, input: InputId) -> Rank {
        self.cell(state, input).rank
    }

    fn set_rank(
        &mut self,
        obligation: ObligationId,
        rank: Rank,
        mut name: impl FnMut(ObligationId),
    ) {
        let rank = rank.max(PAIRS + 1);
        let old = self.replace_rank(obligation, rank);
        if rank > old {
            self.name_users(obligation * GROUNDS + TARGET, old, rank, name);
        } else {
            name(obligation);
        }
    }

    fn nearby_rank(&self, rank: Rank, random: &mut Random) -> Rank {
        let halvings = random.below(self.transitions.max(2).ilog2() as usize);
        let step = random.below((self.transitions >> halvings) * SPACING as usize) as Rank;
        let top = (self.transitions as Rank + 2) * 2 * SPACING;
        if random.one_in(2) {
            rank.saturating_sub(step)
        } else {
            (rank + step).min(top - step / 64)
        }
    }

    fn restart(&mut self) {
        let order = (0..self.transitions).sorted_by_key(|&obligation| self.ranks[obligation]);
        for (place, obligation) in (self.transitions as Rank / 2 + 1..).zip(order) {
            self.replace_rank(obligation, place * SPACING);
        }
    }

    fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }
}
