//! A game against a black box as text: the inputs, with `;` for a reset, then `=` and a guess.

mod hidden_state;

use std::fmt;

use itertools::Itertools;

pub use hidden_state::BlackBox;

use super::{pieces, quoted, unquoted};
use crate::engine::model::{InputId, Names, Word};
use crate::format::notation::in_quotes;
use crate::format::words::{quote, read_word};
use crate::format::{ReadError, did_you_mean};

/// What the editor must know of a game.
pub trait Opponent: Send + Sync {
    fn inputs(&self) -> &Names<InputId>;

    /// Whether the player may reset the box and start another run.
    fn resets(&self) -> bool {
        false
    }

    /// What the box shows in each run of a play, one for each input.
    fn outputs(&self, play: &Play) -> Vec<Vec<String>>;

    /// The place of the first input of a run that may not be applied, and why not.
    fn refusal(&self, run: &[InputId]) -> Option<(usize, String)>;

    /// What the player should hear at once about a run.
    fn warning(&self, _run: &[InputId]) -> Option<String> {
        None
    }

    /// The words before a guess, such as "It started in".
    fn claim(&self) -> &'static str;

    fn guesses(&self) -> Vec<String>;
}

impl fmt::Debug for dyn Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.how_to_write())
    }
}

impl dyn Opponent {
    pub fn how_to_write(&self) -> String {
        let resets = if self.resets() {
            " with ; for a reset,"
        } else {
            ""
        };
        let example = self.guesses().first().map(|guess| quoted(guess));
        format!(
            "The inputs,{resets} then = and your guess, such as {}. Without a guess, the check \
             tells the outputs.",
            example.unwrap_or_default()
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// The runs that a reset has ended.
    pub earlier: Vec<Word>,
    pub run: Word,
    /// One of [`Opponent::guesses`].
    pub guess: Option<String>,
}

impl Play {
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &Word> {
        self.earlier.iter().chain([&self.run])
    }

    pub fn read(text: &str, opponent: &dyn Opponent) -> Result<Self, ReadError> {
        let (inputs, guess) = match pieces(text, &['='])[..] {
            [(_, inputs), (start, _), ..] => (inputs, start..text.trim_end().len()),
            _ => (text, 0..0),
        };
        let runs = pieces(inputs, if opponent.resets() { &[';'] } else { &[] }).into_iter();
        let runs = runs.map(|(start, run)| match run.trim() {
            "" => Ok(Word::new()),
            _ => read_word(run, opponent.inputs()).map_err(|error| error.shifted(start)),
        });
        let mut earlier: Vec<_> = runs.try_collect()?;
        let run = earlier.pop().unwrap_or_default();
        let (given, guesses) = (unquoted(&text[guess.clone()]), opponent.guesses());
        if !guess.is_empty() && !guesses.contains(&given) {
            let suggestion = did_you_mean(&given, guesses.iter().map(String::as_str));
            return Err(ReadError::at(
                guess,
                format!("`{given}` is no guess here{suggestion}"),
            ));
        }
        let guess = (!guess.is_empty()).then_some(given);
        Ok(Self {
            earlier,
            run,
            guess,
        })
    }

    pub fn write(&self, opponent: &dyn Opponent) -> String {
        let symbol = |&input: &InputId| match &opponent.inputs()[input] {
            name if name.contains(['=', ';']) => in_quotes(name),
            name => quote(name).into_owned(),
        };
        let runs = self
            .runs()
            .map(|run| run.iter().map(symbol).join(" "))
            .join(" ; ");
        let guess = self
            .guess
            .as_ref()
            .map(|guess| format!(" = {}", quoted(guess)));
        runs + &guess.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Silent(Names<InputId>);

    impl Opponent for Silent {
        fn inputs(&self) -> &Names<InputId> {
            &self.0
        }

        fn resets(&self) -> bool {
            true
        }

        fn outputs(&self, play: &Play) -> Vec<Vec<String>> {
            play.runs()
                .map(|run| vec![String::new(); run.len()])
                .collect()
        }

        fn refusal(&self, _: &[InputId]) -> Option<(usize, String)> {
            None
        }

        fn claim(&self) -> &'static str {
            "It is"
        }

        fn guesses(&self) -> Vec<String> {
            vec!["A on x=1".to_owned()]
        }
    }

    #[test]
    fn runs_and_a_guess_come_back_whatever_their_names_hold() {
        let opponent = Silent(["x=1", "a;b"].into_iter().collect());
        let play = Play {
            earlier: vec![opponent.0.ids().collect()],
            run: Word::new(),
            guess: opponent.guesses().pop(),
        };
        assert_eq!(
            Play::read(&play.write(&opponent), &opponent).ok(),
            Some(play)
        );
        assert!(Play::read("= B", &opponent).is_err());
    }
}
