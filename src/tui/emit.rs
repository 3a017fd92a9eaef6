//! A frame's changes in few bytes, for slow links.
//!
//! Ratatui's backend moves the cursor and sets the style afresh for each stretch, which is two
//! thirds of what it sends. It also writes the basic colours in a form that needs 256.

use std::fmt::Write;

use itertools::Itertools;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::canvas::uncovered;
use crate::draw::width;

type Look = (Color, Color, Modifier);

const PLAIN: Look = (Color::Reset, Color::Reset, Modifier::empty());

fn look(cell: &Cell) -> Look {
    let marks_a_space = Modifier::REVERSED | Modifier::UNDERLINED | Modifier::CROSSED_OUT;
    if cell.symbol() == " " && !cell.modifier.intersects(marks_a_space) {
        return (Color::Reset, cell.bg, Modifier::empty());
    }
    (cell.fg, cell.bg, cell.modifier)
}

/// `base` is 30 for the text and 40 for the background.
fn colour_code(colour: Color, base: usize) -> Option<String> {
    use Color::*;
    const NAMED: [Color; 16] = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    Some(match colour {
        Rgb(red, green, blue) => format!("{};2;{red};{green};{blue}", base + 8),
        Indexed(index) => format!("{};5;{index}", base + 8),
        _ => {
            let index = NAMED.iter().position(|&named| named == colour)?;
            (base + index % 8 + 60 * (index / 8)).to_string()
        }
    })
}

fn set_look((text, background, attributes): Look) -> String {
    // The attributes' bits are in the order of their codes, from 1.
    let attributes = attributes
        .iter()
        .map(|one| (one.bits().ilog2() + 1).to_string());
    let codes = attributes
        .chain(colour_code(text, 30))
        .chain(colour_code(background, 40));
    format!("\x1b[{}m", codes.map(|code| format!(";{code}")).join(""))
}

/// The shortest way to move the cursor. In raw mode a line feed keeps the column.
fn moved(from: Option<Position>, to: Position) -> String {
    let absolute = format!("\x1b[{};{}H", to.y + 1, to.x + 1);
    let Some(from) = from.filter(|from| (from.y..from.y + 4).contains(&to.y)) else {
        return absolute;
    };
    let across = match i32::from(to.x) - i32::from(from.x) {
        back @ -4..=0 => "\x08".repeat(back.unsigned_abs() as usize),
        back @ ..0 => format!("\x1b[{}D", -back),
        1 => "\x1b[C".to_owned(),
        forward => format!("\x1b[{forward}C"),
    };
    let relative = "\n".repeat((to.y - from.y).into()) + &across;
    std::cmp::min_by_key(relative, absolute, String::len)
}

/// What turns a screen that shows `before` into one that shows `after`, of the same size. The
/// cells go look by look, so that each look is set once.
pub fn changes<'a>(before: &'a Buffer, after: &'a Buffer) -> String {
    let (mut changed, mut is_narrow) = (Vec::new(), true);
    let rows = |buffer: &'a Buffer| buffer.content.chunks(buffer.area.width.max(1).into());
    for (y, (old, new)) in (0..)
        .zip(rows(before).zip(rows(after)))
        .filter(|(_, (old, new))| old != new)
    {
        // Writing over half of a wide character spoils the other half, so such a row goes whole.
        let is_wide = |cell: &Cell| width(cell.symbol()) > 1;
        let is_whole = old.iter().chain(new).any(is_wide);
        is_narrow &= !is_whole;
        let cells = uncovered(new).filter(|&(x, cell)| {
            let was = &old[usize::from(x)];
            is_whole || (was.symbol(), look(was)) != (cell.symbol(), look(cell))
        });
        changed.extend(cells.map(|(x, cell)| (x, y, cell)));
    }
    let looks = changed
        .iter()
        .map(|change| look(change.2))
        .unique()
        .collect_vec();
    changed.sort_by_key(|change| looks.iter().position(|&known| known == look(change.2)));

    let (mut out, mut cursor, mut current) = (String::new(), None::<Position>, PLAIN);
    let mut rest = &changed[..];
    while let Some(&(x, y, cell)) = rest.first() {
        let at = Position::new(x, y);
        // Writing a few unchanged letters again is shorter than jumping over them.
        let gap =
            cursor.filter(|from| is_narrow && from.y == y && (from.x..from.x + 4).contains(&x));
        let over = gap.map(|from| (from.x..x).map(|x| &after[(x, y)]));
        match over.filter(|over| {
            over.clone()
                .all(|cell| cell.symbol().len() == 1 && look(cell) == current)
        }) {
            Some(over) => out.extend(over.map(Cell::symbol)),
            None => out.push_str(&moved(cursor, at)),
        }
        if std::mem::replace(&mut current, look(cell)) != current {
            out.push_str(&set_look(current));
        }
        let is_blank = |cell: &Cell| cell.symbol() == " " && look(cell) == PLAIN;
        let blanks = (x..after.area.width)
            .take_while(|&x| is_narrow && is_blank(&after[(x, y)]))
            .count();
        let erased = rest
            .iter()
            .take_while(|change| change.1 == y && (x..x + blanks as u16).contains(&change.0));
        if let Some((count, last)) = erased
            .enumerate()
            .last()
            .filter(|(_, last)| last.0 >= x + 8)
        {
            // Writing to a string cannot fail.
            let _ = write!(out, "\x1b[{}X", last.0 - x + 1);
            (cursor, rest) = (Some(at), &rest[count + 1..]);
            continue;
        }
        let (parts, cells) = (cell.symbol().chars().count(), width(cell.symbol()));
        if parts > 1 && cells > 1 {
            // A terminal that draws it narrower would leave old text beside it.
            let _ = write!(out, "\x1b[{cells}X");
        }
        out.push_str(cell.symbol());
        // Terminals disagree on where the last column or an unusual character leaves the cursor.
        let is_simple = parts == 1 && cells == 1;
        cursor = (is_simple && x + 1 < after.area.width).then_some(Position::new(x + 1, y));
        rest = &rest[1..];
    }
    if current != PLAIN {
        out.push_str(&set_look(PLAIN));
    }
    out
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use ratatui::layout::Rect;
    use ratatui::style::Style;

    use super::*;
    use crate::engine::random::Random;

    #[test]
    fn a_terminal_that_gets_the_changes_shows_the_frame() {
        let area = Rect::new(0, 0, 30, 6);
        let [rows, columns] = [area.height, area.width].map(|side| NonZero::new(side).unwrap());
        let styles = [
            (Style::reset(), vt100::Color::Default),
            (
                Style::reset().fg(Color::LightRed).bold(),
                vt100::Color::Idx(9),
            ),
            (
                Style::reset().fg(Color::Indexed(200)).reversed(),
                vt100::Color::Idx(200),
            ),
        ];
        for seed in 0..40 {
            let texts = ["a", "x y", "───", "             ", "e\u{301}", "状態"];
            let texts = &texts[..texts.len() - (seed % 2) as usize];
            let (random, mut terminal) =
                (&mut Random::new(seed), vt100::Parser::new(rows, columns, 0));
            let mut shown = Buffer::empty(area);
            for _ in 0..20 {
                let mut frame = Buffer::empty(area);
                for y in 0..area.height {
                    let mut x = random.below(12) as u16;
                    while x < area.width {
                        let (text, style) =
                            (random.pick(texts).unwrap(), random.pick(&styles).unwrap().0);
                        x = frame.set_stringn(x, y, text, 30, style).0 + 1 + random.below(6) as u16;
                    }
                }
                terminal.process(changes(&shown, &frame).as_bytes());
                for Position { x, y } in area.positions() {
                    let (seen, wanted) = (terminal.screen().cell(y, x).unwrap(), &frame[(x, y)]);
                    assert_eq!(
                        seen.contents().trim(),
                        wanted.symbol().trim(),
                        "seed {seed}"
                    );
                    if !seen.is_wide_continuation() {
                        assert_eq!(seen.inverse(), wanted.modifier.contains(Modifier::REVERSED));
                    }
                    let colour = styles
                        .iter()
                        .find(|(style, _)| style.fg == Some(wanted.fg))
                        .unwrap()
                        .1;
                    assert!(
                        wanted.symbol() == " " || seen.fgcolor() == colour,
                        "seed {seed}"
                    );
                }
                assert_eq!(changes(&frame, &frame), "");
                shown = frame;
            }
        }
    }
}
