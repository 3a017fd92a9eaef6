//! A game against a black box: the inputs that were applied, then `=` and a guess.

use itertools::Itertools;

use super::{pieces, quoted, unquoted};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{DecisionTree, Game, Position, best_strategy};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::sequences::listed;
use crate::format::words::{read_word, write_word};
use crate::format::{ReadError, known_state};
use crate::tutor::{Checked, Mistake, Pass, Witness};

/// A known machine in a hidden state.
#[derive(Clone, Debug)]
pub struct BlackBox {
    pub machine: Mealy,
    pub game: Game,
    pub hidden: StateId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Play {
    pub inputs: Word,
    pub guess: Option<StateId>,
}

const MOST_STATES: usize = 24;

impl BlackBox {
    fn name(&self, state: StateId) -> &str {
        &self.machine.states()[state]
    }

    pub fn goal(&self) -> String {
        let goal = match self.game {
            Game::NameStart => "name the state that it started in".to_owned(),
            Game::NameCurrent => "name the state that it is in now".to_owned(),
            Game::Reach(goal) => format!("bring it to {} for certain", self.name(goal)),
            Game::Blindfold => "name the state that it is in now, with its outputs covered".into(),
        };
        format!("The box holds this machine, in a hidden state. Apply inputs until you can {goal}.")
    }

    pub fn read(&self, text: &str) -> Result<Play, ReadError> {
        let (inputs, guess) = match pieces(text, &['='])[..] {
            [(_, inputs), (start, _), ..] => (inputs, Some(start..text.trim_end().len())),
            _ => (text, None),
        };
        let named = |span: std::ops::Range<usize>| {
            known_state(self.machine.states(), &unquoted(&text[span.clone()]), span)
        };
        Ok(Play {
            inputs: match inputs.trim() {
                "" => Word::new(),
                _ => read_word(inputs, self.machine.inputs())?,
            },
            guess: guess
                .filter(|span| !span.is_empty())
                .map(named)
                .transpose()?,
        })
    }

    pub fn write(&self, play: &Play) -> String {
        let inputs = self.machine.inputs().spell(&play.inputs);
        let inputs = inputs.into_iter().map(|input| match input.contains('=') {
            true => crate::format::notation::in_quotes(input),
            false => crate::format::words::quote(input).into_owned(),
        });
        let guess = play
            .guess
            .map(|guess| format!("= {}", quoted(self.name(guess))));
        inputs.chain(guess).join(" ")
    }

    /// What the box shows, one for each input.
    pub fn outputs(&self, inputs: &[InputId]) -> impl Iterator<Item = &str> {
        let heard = (self.machine.walk(self.hidden, inputs)).map(|s| self.game.heard(s.output));
        heard.map(|output| output.map_or("?", |output| &self.machine.outputs()[output]))
    }

    /// What is known once one more input is applied. One that may be undefined is refused.
    pub fn advance(&self, position: &Position, input: InputId) -> Result<Position, Mistake> {
        let branches = position
            .branches(&self.machine, self.game, input)
            .map_err(|state| {
                let (state, input) = (self.name(state), &self.machine.inputs()[input]);
                let reason = format!("The box may be in {state}, where {input} is undefined.");
                Mistake::new("undefined-input", reason)
            })?;
        let fits = |p: &Position| p.candidates().iter().any(|c| c.0 == self.hidden);
        let mut positions = branches.into_iter().map(|(_, position)| position);
        Ok(positions.find(fits).unwrap_or_else(|| position.clone()))
    }

    pub fn position(&self, inputs: &[InputId]) -> Result<Position, Mistake> {
        let start = Position::start(&self.machine);
        (inputs.iter()).try_fold(start, |position, &input| self.advance(&position, input))
    }

    /// Why the game is no longer sure to be won, if that is so and can be told at once.
    pub fn warning(&self, position: &Position) -> Option<String> {
        const GLANCE: u64 = 200_000;
        if let Some((one, other)) = position.merged().filter(|_| self.game == Game::NameStart) {
            let (one, other) = (self.name(one), self.name(other));
            return Some(format!(
                "Starts {one} and {other} have merged. Nothing can tell them apart now."
            ));
        }
        let best = best_strategy(&self.machine, self.game, position, &mut Budget::new(GLANCE));
        (best == Outcome::Absent(())).then(|| "No strategy is sure to win from here.".to_owned())
    }

    /// The block of the uncertainty vector that the outputs have left.
    pub fn uncertainty(&self, position: &Position) -> String {
        let now = listed(&position.current(), self.machine.states(), MOST_STATES);
        if self.game != Game::NameStart {
            return format!("It may now be in ({now}).");
        }
        let moves = position.candidates().iter();
        let moves = moves.map(|&(start, now)| format!("{}→{}", self.name(start), self.name(now)));
        let moves = crate::tutor::wording::listed(moves);
        format!("What still fits, as start→now: {moves}.")
    }

    /// The first move of a best strategy from `position`, in words.
    pub fn advice(&self, position: &Position) -> String {
        const MOMENT: u64 = 10_000_000;
        match best_strategy(&self.machine, self.game, position, &mut Budget::new(MOMENT)) {
            Outcome::Found(tree) => match tree.nodes()[0].input {
                Some(input) => format!(
                    "Apply {}: that wins within {}, whatever the outputs.",
                    &self.machine.inputs()[input],
                    crate::tutor::wording::counted(tree.height(), "input")
                ),
                None => "You know enough: name the state.".to_owned(),
            },
            Outcome::Absent(()) => "No input is sure to win from here. Take some back.".to_owned(),
            Outcome::GaveUp(_) => "Too many states are left to work out the best input.".to_owned(),
        }
    }

    /// What `strategy` does against this box.
    pub fn play_by(&self, strategy: &DecisionTree) -> Play {
        let (mut node, mut now, mut inputs) = (&strategy.nodes()[0], self.hidden, Word::new());
        while let Some(input) = node.input
            && let Some(step) = self.machine.step(now, input)
            && let Some(next) = (strategy.nodes()[node.children.clone()].iter()).find(|child| {
                child
                    .parent
                    .is_some_and(|p| p.1 == self.game.heard(step.output))
            })
        {
            inputs.push(input);
            (node, now) = (next, step.target);
        }
        let guess = Some(if self.game == Game::NameStart {
            self.hidden
        } else {
            now
        });
        Play { inputs, guess }
    }

    /// A guess counts only if the outputs prove it. The verdict never tells whether an unproved
    /// one was lucky.
    pub fn check(&self, text: &str, par: Option<usize>) -> Checked {
        let Play { inputs, guess } = self.read(text)?;
        let position = self.position(&inputs)?;
        let guess = match (self.game, guess) {
            (Game::Reach(goal), _) => goal,
            (_, Some(guess)) => guess,
            (_, None) => {
                let outputs = self.outputs(&inputs).join(" ");
                let reason = format!("The box answers {outputs}. No state is named yet.");
                return Mistake::new("blank", reason).fail();
            }
        };
        let Some((start, now)) = position.rival(self.game, guess) else {
            let size = |par| Pass::sized("length", inputs.len(), par);
            return Ok(par.map_or_else(Pass::plain, size));
        };
        let named = |c: &&(StateId, StateId)| {
            guess
                == if self.game == Game::NameStart {
                    c.0
                } else {
                    c.1
                }
        };
        let believed = position.candidates().iter().find(named).map(|c| c.0);
        let word = write_word(&inputs, self.machine.inputs());
        let (rival, now, claimed) = (self.name(start), self.name(now), self.name(guess));
        let (code, reason) = match (self.game, believed) {
            (Game::NameStart, Some(_)) => (
                "not-proved",
                format!("That is not proved: a start in {rival} fits as well."),
            ),
            (Game::NameStart, None) => (
                "ruled-out",
                format!("From {claimed} the answer to {word} would be another."),
            ),
            (_, Some(_)) => (
                "not-proved",
                format!("That is not proved: a start in {rival} fits as well, and ends in {now}."),
            ),
            (_, None) => (
                "ruled-out",
                format!("It is not in {claimed}. A start in {rival} fits, and ends in {now}."),
            ),
        };
        let other = believed.or((self.game == Game::NameStart).then_some(guess));
        let starts = [start].into_iter().chain(other).collect_vec();
        let witness = Witness::of(self.machine.inputs().spell(&inputs));
        let mut mistake = Mistake::new(code, reason);
        mistake.witness = (!inputs.is_empty()).then(|| witness.from_states(&self.machine, &starts));
        mistake.fail()
    }
}
