//! The views on test suites.

mod alternatives;
mod costs;
mod cover;
mod faults;
mod product;

use std::sync::Arc;

use ratatui::layout::Rect;

use super::tool::Tool;
use crate::engine::model::Machine;
use crate::engine::suite::Method;
use crate::engine::suite::best::Effort;
use crate::format::wording::counted;
use crate::tui::canvas::{Canvas, padded, span, split_bottom};
use crate::tui::theme::Role;
use crate::tui::widgets::prose;
use alternatives::alternatives;
use costs::Costs;
use cover::{Cover, Search};
use faults::{Faults, Trial};
use product::{Product, Sets};

/// From the least thorough to the cheapest that is complete.
const METHODS: [Method; 8] = [
    Method::States,
    Method::Transitions,
    Method::W,
    Method::Wp,
    Method::Hsi,
    Method::H,
    Method::Spy,
    Method::Best {
        effort: Effort::Quick,
        seed: 0,
    },
];

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    if machine
        .as_plain()
        .is_some_and(|plain| !plain.is_deterministic())
    {
        return Vec::new();
    }
    let products = (0..3).map(|extra| {
        Tool::prepared(
            "P · Z",
            machine,
            move |m, budget| Sets::of(&m, extra, budget),
            Product::new,
        )
    });
    let costs = (0..3).map(|extra| {
        Tool::prepared(
            "Costs",
            machine,
            move |m, budget| costs::measure(&m, extra, budget),
            Costs::new,
        )
    });
    // Taking every transition leaves some faults alive, so it is the one to start with.
    let methods = METHODS.into_iter().cycle().skip(1).take(METHODS.len());
    let grids = methods.map(|method| {
        Tool::prepared(
            "Faults",
            machine,
            move |m, budget| Trial::of(&m, method, budget),
            Faults::new,
        )
    });
    vec![
        Tool::prepared("Cover", machine, |m, _| Search::of(m), Cover::new),
        alternatives("P · Z", ('k', "hidden states"), products.collect()),
        alternatives("Costs", ('k', "hidden states"), costs.collect()),
        alternatives("Faults", ('m', "method"), grids.collect()),
    ]
}

fn hidden_states(count: usize) -> String {
    match count {
        0 => "no hidden states".into(),
        _ => format!("up to {}", counted(count, "hidden state")),
    }
}

/// Draws a pane of `rows` lines of text at the foot of `area`, and returns the room above it.
/// Its height is fixed, so that nothing moves as the text changes.
fn explain(area: Rect, rows: u16, title: &str, text: &str, canvas: &mut Canvas) -> Rect {
    let (above, foot) = split_bottom(area, (rows + 2).min(area.height / 2));
    prose::draw(
        padded(canvas.pane(foot, title)),
        &[span(text, Role::Text)],
        canvas,
    );
    above
}

#[cfg(test)]
mod tests;
