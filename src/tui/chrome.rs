//! What stands round every screen: the header, the key bar and notices.

use ratatui::layout::Rect;

use super::canvas::{Canvas, cells, padded, span, split_bottom};
use super::keys::{Action, Offer};
use super::widgets::prose::wrap;
use crate::draw::{Charset, Role};

pub fn header(area: Rect, title: &str, status: &str, canvas: &mut Canvas) {
    let area = padded(area);
    // The title counts for more, so the status gives up parts to make room.
    let room = usize::from(area.width).saturating_sub(canvas.width(title) + 2);
    let status = shortened(status, |text| canvas.width(text) <= room);
    canvas.put(area, (0, 0), title, Role::Title);
    canvas.put_right(area, 0, &status, Role::Text);
}

/// Drops the first parts until the rest fits. The step in hand, which is in brackets, outlasts the
/// other steps: one of them alone would read as the step in hand.
fn shortened(status: &str, fits: impl Fn(&str) -> bool) -> String {
    const DOT: &str = " · ";
    let mut parts: Vec<_> = status.split(DOT).collect();
    while !fits(&parts.join(DOT)) {
        let Some((_, before_last)) = parts.split_last() else {
            break;
        };
        let spare = before_last.iter().position(|part| !part.ends_with(']'));
        parts.remove(spare.unwrap_or(0));
    }
    parts.join(DOT)
}

/// Draws as many offers as fit, back and help always, and returns where a click gives which action.
pub fn key_bar(
    area: Rect,
    offers: &[Offer],
    typing: bool,
    canvas: &mut Canvas,
) -> Vec<(Rect, Action)> {
    const GAP: usize = 2;
    let area = padded(area);
    let ascii = canvas.charset == Charset::Ascii;
    let keyed = offers
        .iter()
        .map(|offer| (offer.keys(typing, ascii), offer));
    let keyed: Vec<_> = keyed
        .filter(|(keys, offer)| offer.in_bar && !keys.is_empty())
        .collect();
    let width =
        |(keys, offer): &(String, &Offer)| canvas.width(keys) + 1 + canvas.width(&offer.label);
    let is_vital = |offer: &Offer| matches!(offer.actions[..], [Action::Help | Action::Back]);
    let vital = keyed.iter().filter(|entry| is_vital(entry.1));
    let reserved: usize = vital.map(|entry| width(entry) + GAP).sum();
    let mut room = (usize::from(area.width) + GAP).saturating_sub(reserved);
    let fitting = keyed.iter().filter(|entry| {
        let left = room.checked_sub(width(entry) + GAP);
        is_vital(entry.1) || left.map(|left| room = left).is_some()
    });

    let (mut column, mut buttons) = (0, Vec::new());
    for (keys, offer) in fitting.collect::<Vec<_>>() {
        let after_keys = canvas.put(area, (column, 0), keys, Role::Key);
        let end = canvas.put(area, (after_keys + 1, 0), &offer.label, Role::Text);
        let button = Rect::new(area.x + cells(column), area.y, cells(end - column), 1);
        buttons.extend(offer.actions.last().map(|action| (button, action.clone())));
        column = end + GAP;
    }
    buttons
}

/// Draws a message at the foot of `area`, over what is there, and returns the area above it.
pub fn banner(area: Rect, text: &str, role: Role, canvas: &mut Canvas) -> Rect {
    let width = padded(area).width.saturating_sub(2);
    let lines = wrap(&[span(text, role)], width.into(), canvas.charset);
    let (above, foot) = split_bottom(area, cells(lines.len()).min(area.height / 2));
    canvas.clear(foot);
    canvas.put(padded(foot), (0, 0), "!", role);
    let (_, text_area) = super::canvas::split_left(foot, 3);
    for (row, line) in lines.iter().enumerate() {
        canvas.line(text_area, row, line);
    }
    above
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn a_crowded_header_names_no_step_without_the_one_in_hand() {
        let status = "drop · complete · rounds 1 [2] · merge · 19 groups";
        let within = |room| shortened(status, |text| text.chars().count() <= room);
        assert_eq!(within(50), status);
        assert_eq!(within(35), "rounds 1 [2] · merge · 19 groups");
        assert_eq!(within(30), "rounds 1 [2] · 19 groups");
        assert_eq!(within(20), "19 groups");
        assert_eq!(within(5), "");
    }
}
