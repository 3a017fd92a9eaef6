//! `show` on a statechart.

use crate::draw::chart::outline;
use crate::draw::{Fit, aligned};
use crate::engine::model::chart::Chart;
use crate::engine::statechart::state_tree;
use crate::format::chart::{Detail, Words, picture};

pub fn show(chart: &Chart, as_table: bool, fit: Fit) -> String {
    match as_table {
        true => table(chart, fit),
        false => picture(chart, false, fit).to_string(),
    }
}

/// The states as a tree, then the transitions by their numbers.
fn table(chart: &Chart, fit: Fit) -> String {
    let (tree, words) = (&chart.tree, Words(chart));
    let spell = |text: &str| fit.charset.spell(text).into_owned();
    let rows: Vec<_> = state_tree(tree).collect();
    let states = outline(&rows, fit.charset)
        .into_iter()
        .zip(&rows)
        .map(|(branches, row)| {
            let histories = tree.histories(row.state).iter();
            let mut more = words.state_actions(row.state);
            more.extend(histories.map(|&own| format!("{} {}", tree.shape(own), tree.name(own))));
            [
                branches + &spell(tree.name(row.state)),
                tree.shape(row.state).to_string(),
                spell(&more.join(", ")),
            ]
        });
    let numbered = |id| {
        [
            format!("{id}"),
            spell(&words.transition(chart.arrow(id), Detail::Actions)),
        ]
    };
    format!(
        "{}\n{}",
        aligned(states),
        aligned(chart.arrow_ids().map(numbered))
    )
}
