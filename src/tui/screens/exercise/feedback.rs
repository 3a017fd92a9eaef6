//! What the tutor says: a verdict, hints, or the solution's reasons.

use ratatui::layout::Rect;

use crate::draw::{Charset, Role};
use crate::tui::canvas::{Canvas, Line, cells, padded, span};
use crate::tui::widgets::prose::{Pager, verbatim, wrap_text};
use crate::tutor::{Checked, Code, Fail, Mistake, Standing, Verdict, Witness};

pub struct Feedback {
    title: String,
    role: Role,
    text: String,
    pub witness: Option<Witness>,
    pub cells: Vec<(String, String)>,
    /// The working sheet that has the cells, if the answer does not.
    pub sheet: Option<usize>,
    /// How the game stands, under whatever is said.
    pub standing: Option<Standing>,
    pub pager: Pager,
    /// Such a reason has done its work at the next key, and its room is wanted for the machine.
    pub only_says_go_on: bool,
}

impl Feedback {
    pub fn new(title: impl Into<String>, role: Role, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            role,
            text: text.into(),
            witness: None,
            cells: Vec::new(),
            sheet: None,
            standing: None,
            pager: Pager::default(),
            only_says_go_on: false,
        }
    }

    /// `right` is the title for a pass.
    pub fn on(checked: &Checked, right: &str) -> Self {
        let text = Verdict::describe(checked);
        match checked {
            Ok(_) => Self::new(right, Role::Good, text),
            Err(Fail::Undecided(_)) => Self::new("Undecided", Role::Marked, text),
            Err(Fail::Wrong(mistake)) => Self {
                witness: mistake.witness.clone(),
                cells: mistake.cells.clone(),
                only_says_go_on: mistake.code == Code::StoppedTooSoon,
                ..Self::new("Not yet", Role::Bad, text)
            },
        }
    }

    /// Puts the first wrong step of the working before what is wrong with the answer.
    pub fn blaming(self, (sheet, name): (usize, &str), slip: Mistake) -> Self {
        Self {
            text: format!(
                "On the sheet {name}: {}\nIn the answer: {}",
                slip.reason, self.text
            ),
            cells: slip.cells,
            sheet: Some(sheet),
            ..self
        }
    }

    /// A reason stays in sight while the answer is mended, but is no verdict on it any more.
    pub fn outdate(&mut self) {
        if self.role == Role::Bad {
            (self.title, self.role) = ("At the last check".to_owned(), Role::Dim);
        }
    }

    pub fn followed_by(mut self, sentence: &str) -> Self {
        self.text = format!("{} {sentence}", self.text);
        self
    }

    /// The latest hint comes first, so that it is the one in sight.
    pub fn hints(hints: &[String]) -> Self {
        let numbered = hints.iter().enumerate().rev();
        let text = numbered.map(|(index, hint)| format!("{}. {hint}\n", index + 1));
        Self::new(
            format!("Hint {} of 3", hints.len()),
            Role::Marked,
            text.collect::<String>(),
        )
    }

    fn lines(&self, pane_width: u16, charset: Charset) -> Vec<Line> {
        let mut lines = wrap_text(&self.text, pane_width.saturating_sub(4), charset);
        lines.extend(
            self.witness
                .iter()
                .flat_map(|witness| verbatim(&witness.table())),
        );
        let rows = self
            .standing
            .as_ref()
            .map_or(&[][..], |standing| &standing.rows);
        let indent = rows
            .iter()
            .map(|(label, ..)| charset.width(label) + 2)
            .max()
            .unwrap_or(0);
        for (label, text, is_won) in rows {
            let wrapped = wrap_text(text, pane_width.saturating_sub(4 + cells(indent)), charset);
            for (label, mut line) in [label.as_str()]
                .into_iter()
                .chain(std::iter::repeat(""))
                .zip(wrapped)
            {
                let gap = " ".repeat(indent - charset.width(label));
                line.insert(
                    0,
                    span(
                        format!("{label}{gap}"),
                        if *is_won { Role::Good } else { Role::Dim },
                    ),
                );
                lines.push(line);
            }
        }
        lines
    }

    /// The rows that its pane needs.
    pub fn height(&self, pane_width: u16, charset: Charset) -> u16 {
        cells(self.lines(pane_width, charset).len()) + 2
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane_as(area, &self.title, self.role));
        self.pager
            .draw(inside, &self.lines(area.width, canvas.charset), canvas);
    }
}
