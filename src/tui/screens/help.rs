//! The keys and the glossary, filtered as the user types.

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::draw::{Charset, Role};
use crate::tui::canvas::{Canvas, Line, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer, key_table};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::prose::{Pager, wrap};
use crate::tutor::course::Course;

/// A key or a term, and what it means.
type Entry = (String, String);

pub struct Help {
    offers: Vec<Offer>,
    was_typing: bool,
    glossary: Vec<Entry>,
    search: Field,
    pager: Pager,
}

impl Help {
    pub fn new(offers: Vec<Offer>, was_typing: bool, course: &Course) -> Self {
        let terms = course
            .chapters
            .iter()
            .flat_map(|chapter| chapter.glossary.clone());
        Self {
            offers,
            was_typing,
            glossary: terms
                .sorted_by_key(|(term, _)| term.to_lowercase())
                .collect(),
            search: Field::default(),
            pager: Pager::default(),
        }
    }

    fn lines(&self, width: usize, charset: Charset) -> Vec<Line> {
        let here = self.offers.iter().map(|offer| {
            let keys = offer.keys(self.was_typing, charset == Charset::Ascii);
            (keys, offer.label.to_string())
        });
        let everywhere = key_table().map(|(keys, meaning)| (keys, meaning.to_owned()));
        let sections = [
            (
                "Keys on this screen",
                here.filter(|entry| !entry.0.is_empty()).collect(),
            ),
            ("Terms", self.glossary.clone()),
            (
                "All keys (^ is Ctrl; in a text field a letter is text)",
                everywhere.collect_vec(),
            ),
        ];
        let wanted = self.search.text().trim().to_lowercase();
        let has = |text: &str| text.to_lowercase().contains(&wanted);
        let mut lines = Vec::new();
        for (heading, entries) in sections {
            let found = entries
                .iter()
                .filter(|(name, meaning)| has(name) || has(meaning));
            let found = found.sorted_by_key(|(name, _)| !has(name)).collect_vec();
            if !found.is_empty() {
                lines.push(vec![span(heading, Role::Title)]);
                lines.extend(
                    found
                        .into_iter()
                        .flat_map(|entry| hanging(entry, width, charset)),
                );
                lines.push(Line::new());
            }
        }
        if lines.pop().is_none() {
            lines.push(vec![span("No key or term matches.", Role::Text)]);
        }
        lines
    }
}

/// The name in a column of its own, or above its meaning if it is too long for that.
fn hanging((name, meaning): &Entry, width: usize, charset: Charset) -> Vec<Line> {
    const INDENT: usize = 18;
    let meaning = [span(meaning, Role::Text)];
    let mut lines = wrap(&meaning, width.saturating_sub(INDENT), charset);
    let name = format!("  {} ", charset.spell(name));
    if crate::draw::width(&name) > INDENT {
        lines.insert(0, Line::new());
    }
    let mut first = Some(name);
    for line in &mut lines {
        let start = first.take().unwrap_or_default();
        let gap = " ".repeat(INDENT.saturating_sub(crate::draw::width(&start)));
        line.insert(0, span(start + &gap, Role::Key));
    }
    lines
}

impl View for Help {
    fn title(&self) -> String {
        "Help".to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        vec![Offer::vertical("scroll"), Offer::new(Action::Help, "close")]
    }

    fn typing(&self) -> bool {
        true
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match action {
            Action::Help | Action::Confirm => context.request(Request::Close),
            _ if self.search.update(&action) => self.pager = Pager::default(),
            _ => self.pager.update(&action),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        const LABEL: &str = "Type to search: ";
        let (search, rest) = split_top(area, 1);
        let inside = padded(canvas.pane(rest, ""));
        let lines = self.lines(inside.width.into(), canvas.charset);
        self.pager.draw(inside, &lines, canvas);
        let (label, field) = split_left(padded(search), LABEL.len() as u16);
        canvas.put(label, (0, 0), LABEL, Role::Text);
        self.search.draw(field, Role::Code, canvas);
    }
}
