//! Black-box games: the machine is known, and the state that it is in is hidden.

use itertools::Itertools;

use crate::engine::model::{InputId, Mealy, OutputId, StateId};

/// What a player must achieve with a machine whose state is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Name the state that it started in.
    NameStart,
    /// Name the state that it is in now.
    NameCurrent,
    /// Bring it to this state for certain.
    Reach(StateId),
    /// Name the state that it is in now, without seeing any output.
    Blindfold,
}

impl Game {
    /// What the player sees of an output.
    pub fn heard(self, output: OutputId) -> Option<OutputId> {
        (self != Game::Blindfold).then_some(output)
    }

    /// Whether knowing that the machine is in one of these, all different, is a win.
    pub(super) fn is_won(self, states: &[StateId]) -> bool {
        match self {
            Game::Reach(goal) => states == [goal],
            _ => states.len() == 1,
        }
    }
}

/// The starting states that fit all that has been seen, each with where it would be now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    candidates: Vec<(StateId, StateId)>,
}

impl Position {
    /// Nothing is known yet: the machine may be in any state.
    pub fn start(machine: &Mealy) -> Self {
        Self::among(machine.states().ids())
    }

    /// Before any input, with only these states in question. They are in order.
    pub fn among(starts: impl IntoIterator<Item = StateId>) -> Self {
        let candidates = starts.into_iter().map(|s| (s, s)).collect();
        Self { candidates }
    }

    /// Pairs of a start and where it is now, in the order of the starts.
    pub fn candidates(&self) -> &[(StateId, StateId)] {
        &self.candidates
    }

    /// The states that the machine may be in now, in order.
    pub fn current(&self) -> Vec<StateId> {
        let current = self.candidates.iter().map(|&(_, now)| now);
        current.sorted_unstable().dedup().collect()
    }

    /// For each thing that may be seen after `input`, the position then. The error is a state that
    /// the machine may be in and that lacks the input.
    pub fn branches(
        &self,
        machine: &Mealy,
        game: Game,
        input: InputId,
    ) -> Result<Vec<(Option<OutputId>, Position)>, StateId> {
        let mut moved = Vec::with_capacity(self.candidates.len());
        for &(start, now) in &self.candidates {
            let step = machine.step(now, input).ok_or(now)?;
            moved.push((game.heard(step.output), (start, step.target)));
        }
        moved.sort_by_key(|&(heard, _)| heard);
        let branch = |alike: &[(_, _)]| {
            let candidates = alike.iter().map(|&(_, candidate)| candidate).collect();
            (alike[0].0, Position { candidates })
        };
        Ok(moved.chunk_by(|a, b| a.0 == b.0).map(branch).collect())
    }

    /// Two starts that have come to one state, so that nothing can tell them apart any more.
    pub fn merged(&self) -> Option<(StateId, StateId)> {
        let by_current = self.candidates.iter().sorted_by_key(|&&(_, now)| now);
        let mut neighbours = by_current.tuple_windows();
        neighbours.find_map(|(a, b)| (a.1 == b.1).then_some((a.0, b.0)))
    }

    /// A candidate for which `guess` would be wrong. Without one the guess is proved.
    pub fn rival(&self, game: Game, guess: StateId) -> Option<(StateId, StateId)> {
        let named = |(start, now)| if game == Game::NameStart { start } else { now };
        (self.candidates.iter().copied()).find(|&candidate| named(candidate) != guess)
    }

    /// Whether what has been seen settles the game.
    pub fn is_won(&self, game: Game) -> bool {
        game.is_won(&self.current()) && (game != Game::NameStart || self.candidates.len() == 1)
    }
}
