//! Shortest UIOs for many states at once.
//!
//! A node of a state's UIO tree is a set of states with one member marked. The trees of different
//! states meet the same sets, so each set is followed only once and all searches share the result.

use crate::engine::arena::Arena;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{Obstacle, settle};
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{InputId, Mealy, StateId, Word, id_type, traced_word};

id_type!(
    /// A member of a set: its place among the items of [`SetGraph::sets`].
    Member
);

/// For each state, another that is equivalent to it.
pub(super) fn equivalent_rivals(machine: &Mealy) -> Vec<Option<StateId>> {
    let classes = equivalent_states(machine);
    let mut rivals = vec![None; machine.states().len()];
    for state in machine.states().ids() {
        let first = classes.first_with(state);
        if first != state {
            rivals[state.index()] = Some(first);
            rivals[first.index()].get_or_insert(state);
        }
    }
    rivals
}

/// By state, what the state's own successor tree would find.
pub fn shortest_uios(machine: &Mealy, budget: &mut Budget) -> Vec<Outcome<Word, Obstacle>> {
    let first_look = |(owner, rival): (_, Option<_>)| match rival {
        Some(rival) => Outcome::Absent(Obstacle::Inseparable(owner, rival)),
        None => Outcome::GaveUp(GaveUp::Work),
    };
    let states = machine.states().ids();
    let rivals = equivalent_rivals(machine);
    let mut outcomes: Vec<_> = states.clone().zip(rivals).map(first_look).collect();
    let mut graph = SetGraph::new(machine);
    // The allowance of each state grows by turns, so that a hard one cannot starve the easy ones.
    let mut allowance = 1u64 << 16;
    loop {
        let mut waiting = false;
        for owner in states.clone() {
            if outcomes[owner.index()] != Outcome::GaveUp(GaveUp::Work) {
                continue;
            }
            if let Err(why) = budget.spend(1) {
                let unfinished = outcomes
                    .iter_mut()
                    .filter(|o| matches!(o, Outcome::GaveUp(_)));
                unfinished.for_each(|outcome| *outcome = Outcome::GaveUp(why));
                return outcomes;
            }
            let found = budget.within(allowance, |budget| graph.search(owner, budget));
            match found {
                Err(GaveUp::Memory) => graph = SetGraph::new(machine),
                Err(_) => waiting = true,
                Ok(_) => {}
            }
            outcomes[owner.index()] = settle(found.map(|word| word.ok_or(Obstacle::Closed)));
        }
        if !waiting {
            return outcomes;
        }
        allowance = allowance.saturating_mul(4);
    }
}

#[derive(Clone, Copy)]
struct Mark {
    set: u32,
    /// The last search that came here, or [`HOPELESS`].
    search: u32,
}

const HOPELESS: u32 = u32::MAX;

struct SetGraph<'a> {
    machine: &'a Mealy,
    sets: Arena,
    /// By set, where its part of `moves` starts once it has been followed.
    followed: Vec<Option<u32>>,
    /// By set, member and input: what the member becomes, unless that branch is a dead end.
    moves: Vec<Option<Member>>,
    /// By member.
    marks: Vec<Mark>,
    searches: u32,
}

impl<'a> SetGraph<'a> {
    fn new(machine: &'a Mealy) -> Self {
        let mut graph = Self {
            machine,
            sets: Arena::default(),
            followed: Vec::new(),
            moves: Vec::new(),
            marks: Vec::new(),
            searches: 0,
        };
        graph.intern(&Vec::from_iter(0..machine.states().len() as u32));
        graph
    }

    /// The place of the set's first member.
    fn intern(&mut self, states: &[u32]) -> usize {
        let (set, is_new) = self.sets.intern(states);
        if is_new {
            self.followed.push(None);
            let (set, search) = (set as u32, 0);
            (self.marks).resize(self.sets.item_count(), Mark { set, search });
        }
        self.sets.places(set).start
    }

    /// Where the set's moves start.
    fn follow(&mut self, set: usize, budget: &mut Budget) -> Result<usize, GaveUp> {
        if let Some(start) = self.followed[set] {
            return Ok(start as usize);
        }
        let (inputs, size) = (self.machine.inputs(), self.sets.get(set).len());
        let start = self.moves.len();
        let end = start + size * inputs.len();
        budget.hold(self.sets.bytes() + size_of_val(&self.marks[..]) + 4 * end)?;
        self.moves.resize(end, None);
        let (mut moved, mut targets) = (Vec::with_capacity(size), Vec::with_capacity(size));
        for input in inputs.ids() {
            moved.clear();
            let members = self.sets.get(set).iter().enumerate();
            moved.extend(members.map_while(|(member, &state)| {
                let step = self.machine.step(StateId::new(state as usize), input)?;
                let key = (step.output.index() as u64) << 32 | step.target.index() as u64;
                Some((key, member))
            }));
            if moved.len() < size {
                continue;
            }
            moved.sort_unstable_by_key(|&(key, _)| key);
            for alike in moved.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
                let by_target = || alike.chunk_by(|a, b| a.0 == b.0);
                if by_target().all(|merged| merged.len() > 1) {
                    continue;
                }
                targets.clear();
                targets.extend(by_target().map(|merged| merged[0].0 as u32));
                for (place, merged) in (self.intern(&targets)..).zip(by_target()) {
                    if let [(_, member)] = merged {
                        let cell = start + member * inputs.len() + input.index();
                        self.moves[cell] = Some(Member::new(place));
                    }
                }
            }
        }
        self.followed[set] = Some(start as u32);
        // Paid afterwards, so that a search with a small allowance still leaves the set followed.
        budget.spend(12 * (end - start))?;
        Ok(start)
    }

    fn search(&mut self, owner: StateId, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let inputs = self.machine.inputs().len();
        if self.machine.states().len() == 1 {
            return Ok(Some(Word::new()));
        }
        self.searches += 1;
        self.marks[owner.index()].search = self.searches;
        let mut visits = vec![(Member::new(owner.index()), None::<(u32, InputId)>)];
        let mut head = 0;
        while let Some(&(member, _)) = visits.get(head) {
            budget.spend(4 * inputs)?;
            let set = self.marks[member.index()].set as usize;
            let within_set = member.index() - self.sets.places(set).start;
            let row = self.follow(set, budget)? + within_set * inputs;
            for (input, next) in self.machine.inputs().ids().zip(&self.moves[row..]) {
                let Some(next) = *next else { continue };
                let mark = &mut self.marks[next.index()];
                if mark.search >= self.searches {
                    continue;
                }
                let origin = Some((head as u32, input));
                if self.sets.places(mark.set as usize).len() == 1 {
                    let word = traced_word(origin, |at| visits[at as usize].1);

                    return Ok(Some(word));
                }
                mark.search = self.searches;
                visits.push((next, origin));
            }
            head += 1;
        }
        (visits.iter()).for_each(|(member, _)| self.marks[member.index()].search = HOPELESS);
        Ok(None)
    }
}
