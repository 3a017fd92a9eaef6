//! Text that is wrapped to its pane.

use ratatui::layout::Rect;

use super::scroll::Scroll;
use crate::draw::{self, Charset, Role, clusters};
use crate::tui::canvas::{Canvas, Line, Span, padded, span, split_bottom};
use crate::tui::keys::Action;

/// The stretches between spaces and line breaks, each with what follows it.
fn words(spans: &[Span], charset: Charset) -> Vec<(Line, &str)> {
    let mut words = vec![(Line::new(), "")];
    for (text, role) in spans {
        // A short word or block of states would be misread if a line ended in it.
        let holds_together = *role == Role::Code && text.len() <= 16 && !text.ends_with(' ');
        let breaks: &[char] = if holds_together {
            &['\n']
        } else {
            &[' ', '\n']
        };
        for piece in text.split_inclusive(breaks) {
            let word = piece.trim_end_matches(breaks);
            if let Some((pieces, ending)) = words.last_mut() {
                pieces.push(span(charset.spell(word), *role));
                *ending = &piece[word.len()..];
            }
            if word.len() < piece.len() {
                words.push((Line::new(), ""));
            }
        }
    }
    words
}

/// Breaks at spaces and line breaks, and inside a word only if it is wider than a line.
pub fn wrap(spans: &[Span], width: usize, charset: Charset) -> Vec<Line> {
    let width = width.max(2);
    let (mut lines, mut line, mut used) = (Vec::new(), Line::new(), 0);
    let mut end_line = |line: &mut Line, used: &mut usize| {
        lines.push(std::mem::take(line));
        *used = 0;
    };
    for (pieces, ending) in words(spans, charset) {
        let word_width: usize = pieces.iter().map(|(text, _)| draw::width(text)).sum();
        if used > 0 && word_width > 0 && used + word_width > width {
            end_line(&mut line, &mut used);
        }
        for (text, role) in pieces {
            for (cluster, cells) in clusters(&text) {
                if used + cells > width {
                    end_line(&mut line, &mut used);
                }
                push(&mut line, cluster, role);
                used += cells;
            }
        }
        if ending == "\n" {
            end_line(&mut line, &mut used);
        } else if ending == " " {
            let role = line.last().map_or(Role::Text, |last| last.1);
            push(&mut line, " ", role);
            used += 1;
        }
    }
    if !line.is_empty() {
        end_line(&mut line, &mut used);
    }
    lines
}

fn push(line: &mut Line, text: &str, role: Role) {
    match line.last_mut() {
        Some((last, last_role)) if *last_role == role => last.push_str(text),
        _ => line.push(span(text, role)),
    }
}

pub fn wrap_text(text: &str, width: u16, charset: Charset) -> Vec<Line> {
    wrap(&[span(text, Role::Text)], width.into(), charset)
}

/// Lines that are laid out already.
pub fn verbatim(text: &str) -> Vec<Line> {
    text.lines()
        .map(|line| vec![span(line, Role::Text)])
        .collect()
}

/// Draws wrapped text from the top of `area`, and returns how many rows it needs.
pub fn draw(area: Rect, spans: &[Span], canvas: &mut Canvas) -> usize {
    let lines = wrap(spans, area.width.into(), canvas.charset);
    for (row, line) in lines.iter().enumerate() {
        canvas.line(area, row, line);
    }
    lines.len()
}

/// Lines in a pane that may be too short for them.
#[derive(Debug, Default)]
pub struct Pager(Scroll);

impl Pager {
    /// Scrolls by the vertical arrows, pan and page keys.
    pub fn update(&self, action: &Action) {
        self.0.by(match action {
            Action::Up | Action::PanUp => -1,
            Action::Down | Action::PanDown => 1,
            Action::PageUp => -self.0.page(),
            Action::PageDown | Action::Toggle => self.0.page(),
            Action::Home => isize::MIN,
            Action::End => isize::MAX,
            _ => 0,
        });
    }

    /// The text has just grown. Scrolls so that only so many of the earlier lines stay in sight.
    pub fn bring_up_what_follows(&self, kept: usize) {
        self.0.start_before_the_end(kept);
    }

    pub fn overflows(&self) -> bool {
        self.0.more() != (false, false)
    }

    pub fn has_more_below(&self) -> bool {
        self.0.more().1
    }

    /// `area` is the inside of a pane, on whose border it is marked if there is more.
    pub fn draw(&self, area: Rect, lines: &[Line], canvas: &mut Canvas) {
        let shown = self.0.settle(area.height.into(), lines.len(), None);
        for (row, line) in lines[shown].iter().enumerate() {
            canvas.line(area, row, line);
        }
        let (up, down) = self.0.more();
        canvas.more(area, [false, up, down, false]);
    }
}

/// Draws a pane of `rows` lines of text at the foot of `area`, and returns the room above it. Its
/// height is fixed, so that nothing moves as the text changes.
pub fn explain(area: Rect, rows: u16, title: &str, text: &str, canvas: &mut Canvas) -> Rect {
    let (above, foot) = split_bottom(area, (rows + 2).min(area.height / 2));
    draw(
        padded(canvas.pane(foot, title)),
        &[span(text, Role::Text)],
        canvas,
    );
    above
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_fit_and_words_stay_whole_across_looks() {
        let text = [
            span("see ", Role::Text),
            span("s24", Role::Code),
            span(", 日本語の状態\n\nend", Role::Text),
        ];
        let lines = wrap(&text, 7, Charset::Unicode).into_iter();
        let lines = lines.map(|line| line.into_iter().map(|(text, _)| text).collect::<String>());
        assert_eq!(
            lines.collect::<Vec<_>>(),
            ["see ", "s24, ", "日本語", "の状態", "", "end"]
        );
    }
}
