//! What driving needs of a machine, whatever its kind: where it is, its moves, and its picture.

use ratatui::layout::{Rect, Size};

use crate::draw::Fit;
use crate::engine::model::{InputId, Names};
use crate::format::{ReadError, words};
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};

pub enum Fired {
    /// The step is made, and gave this output.
    Done(String),
    /// Nothing changed, for this reason.
    Refused(String),
    /// Nothing changed yet. The same input comes again, with one more reply.
    Ask {
        question: String,
        options: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    /// The graph, or the chart.
    Picture,
    /// The table, or the variables and guards.
    Details,
}

impl Pane {
    pub fn other(self) -> Self {
        match self {
            Pane::Picture => Pane::Details,
            Pane::Details => Pane::Picture,
        }
    }
}

pub trait Driver {
    /// What the user picks from.
    fn inputs(&self) -> Vec<String>;

    /// A typed word, as inputs for [`Driver::fire`].
    fn read(&self, text: &str) -> Result<Vec<String>, ReadError> {
        let alphabet: Names<InputId> = self.inputs().into_iter().collect();
        let word = words::read_word(text, &alphabet)?;
        Ok(word
            .iter()
            .map(|&input| alphabet[input].to_owned())
            .collect())
    }

    /// `replies` are the options that the user picked for the questions of this step so far.
    fn fire(&mut self, input: &str, replies: &[String]) -> Fired;

    /// The last input in full, where replies may have completed it: `req(1)` for `req`.
    fn last_input(&self) -> Option<String> {
        None
    }

    /// Goes back to where it was after this many steps.
    fn truncate(&mut self, steps: usize);

    /// What it gives before any input, where states have outputs.
    fn first_output(&self) -> Option<String> {
        None
    }

    /// Where it is, in a few words.
    fn place(&self) -> String;

    fn title(&self, pane: Pane) -> &'static str;

    /// The room that a pane's content needs if it is laid out for `fit`. Driving must not change it.
    fn size(&self, pane: Pane, fit: Fit) -> Size;

    /// Draws inside a pane. `selected` is the input that Enter would fire.
    fn draw(&self, pane: Pane, area: Rect, fit: Fit, selected: &str, canvas: &mut Canvas);

    fn offers(&self, pane: Pane) -> Vec<Offer>;

    /// Pans or scrolls a pane, or does what its offers say.
    fn update(&mut self, pane: Pane, action: &Action);
}
