//! Answers that take no look at the machine, and so should earn nothing.

use std::ops::Range;

use itertools::Itertools;

use super::shapes::{Shape, choice, groups, machine};
use super::{Answer, Posed, Row, Rubric};
use crate::engine::budget::Budget;
use crate::engine::model::{Kind, Partition};
use crate::engine::random::Random;
use crate::format::words::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlindAnswer {
    /// Also every input as a word of its own.
    AllAlone,
    /// Also every option picked, and a machine of one state.
    AllTogether,
    EmptyWord,
    None,
    /// What the editor holds before the student types.
    Opening,
    /// Words of about this many inputs, and as many words where several are asked for.
    RandomWords {
        length: usize,
        seed: u64,
    },
}

impl std::fmt::Display for BlindAnswer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::AllAlone => f.write_str("putting every state alone, or every input as a word,"),
            Self::AllTogether => f.write_str("taking everything together"),
            Self::EmptyWord => f.write_str("the empty word"),
            Self::None => f.write_str("`none`"),
            Self::Opening => f.write_str("the text that the editor opens with"),
            Self::RandomWords { length, .. } => write!(f, "typing {length} inputs at random"),
        }
    }
}

impl BlindAnswer {
    /// Those that are the same every time, so that a variant can be chosen to withstand them.
    pub const FIXED: [Self; 5] = [
        Self::AllAlone,
        Self::AllTogether,
        Self::EmptyWord,
        Self::None,
        Self::Opening,
    ];

    /// The first fixed one that earns anything.
    pub fn first_that_pays(posed: &Posed) -> Option<Self> {
        (Self::FIXED.into_iter()).find(|blind| blind.share_earned(posed) > 0.0)
    }

    /// The mean share of the points that random words of this length earn.
    pub fn luck(posed: &Posed, length: usize, seeds: Range<u64>) -> f64 {
        if symbols_of(posed).is_empty() {
            return 0.0;
        }
        let tries = seeds.clone().count() as f64;
        let each = seeds.map(|seed| Self::RandomWords { length, seed }.share_earned(posed));
        each.sum::<f64>() / tries
    }

    /// The share of the exercise's points that it gets by the default rubric.
    pub fn share_earned(self, posed: &Posed) -> f64 {
        // A check that needs longer ends undecided, which earns nothing in marking either.
        const WORK: u64 = 5_000_000;
        let answer = self.answer(posed);
        let parts = posed.parts().iter().enumerate().map(|(index, part)| {
            let checked = posed.check_part(index, &answer, &mut Budget::new(WORK));
            checked.map_or(0.0, |pass| {
                Rubric::default().score(&part.shape, pass.size).total()
            })
        });
        parts.sum::<f64>() / posed.parts().len() as f64
    }

    pub fn answer(self, posed: &Posed) -> Answer {
        let (mut answer, symbols) = (Answer::default(), symbols_of(posed));
        for (index, part) in posed.parts().iter().enumerate() {
            let opening = posed.starting_text(index, &answer);
            let text = self.text(&part.shape, opening, &symbols);
            answer.set(part, text.unwrap_or_default());
        }
        answer
    }

    /// `symbols` are those for a shape that names none itself.
    fn text(self, shape: &Shape, opening: String, symbols: &[String]) -> Option<String> {
        Some(match (self, shape) {
            (Self::Opening, _) => opening,
            (Self::AllAlone, Shape::Groups(states)) => {
                groups::write(&Partition::by_key(states.ids()), states)
            }
            (Self::AllTogether, Shape::Groups(states)) => {
                groups::write(&Partition::single(states.len()), states)
            }
            (Self::AllTogether, Shape::Choice { options, .. }) => {
                choice::write(0..options.len(), options)
            }
            (Self::AllAlone, Shape::Words { symbols }) => {
                symbols.iter().map(|symbol| quote(symbol)).join("\n")
            }
            (Self::AllTogether, Shape::Machine { kind, inputs }) => {
                let step = if *kind == Kind::Mealy { "q/0" } else { "q" };
                let own_output = (*kind != Kind::Mealy).then_some("0");
                let cells = inputs.ids().map(|_| step).chain(own_output);
                machine::grid(*kind, inputs).write(&[Row::new("q", cells.map(str::to_owned))])
            }
            (Self::RandomWords { length, seed }, Shape::Words { symbols }) => {
                let random = &mut Random::new(seed);
                let words = (0..length).map(|_| random_word(symbols, length, random));
                words.chain(["eps".to_owned()]).join("\n")
            }
            (_, Shape::Table(grid)) => {
                let (cell, mut rows) = (self.word(symbols)?, grid.salvage(&opening));
                let cells = rows.iter_mut().flat_map(|row| &mut row.cells);
                (cells.filter(|text| text.is_empty())).for_each(|text| text.clone_from(&cell));
                grid.write(&rows)
            }
            (_, Shape::Word { symbols, .. }) => self.word(symbols)?,
            _ => self.word(symbols)?,
        })
    }

    fn word(self, symbols: &[String]) -> Option<String> {
        match self {
            Self::EmptyWord => Some("eps".to_owned()),
            Self::None => Some("none".to_owned()),
            Self::RandomWords { length, seed } => {
                Some(random_word(symbols, length, &mut Random::new(seed)))
            }
            Self::AllAlone | Self::AllTogether | Self::Opening => None,
        }
    }
}

fn random_word(symbols: &[String], length: usize, random: &mut Random) -> String {
    let drawn = (0..length).filter_map(|_| random.pick(symbols));
    drawn.map(|symbol| quote(symbol)).join(" ")
}

/// The symbols of the first part that asks for words.
fn symbols_of(posed: &Posed) -> Vec<String> {
    let symbols = posed.parts().iter().find_map(|part| match &part.shape {
        Shape::Word { symbols, .. } | Shape::Words { symbols } => Some(symbols.clone()),
        _ => None,
    });
    symbols.unwrap_or_default()
}
