//! Saving a changed machine over the file that it came from.

use std::io;

use super::{Format, dot, read, to_text, toml};
use crate::engine::model::Machine;

/// The new text of a file that held `original`. Our TOML keeps its comments and its order; what
/// another format loses, [`losses`] tells beforehand.
pub fn rewrite(original: &str, format: Format, machine: &Machine) -> io::Result<String> {
    let fresh = to_text(machine, format)?;
    match machine.as_plain().filter(|_| format == Format::Toml) {
        Some(automaton) => Ok(toml::update(original, &fresh, automaton).unwrap_or(fresh)),
        None => Ok(fresh),
    }
}

/// What `original` holds beside its machine that [`rewrite`] would drop, as phrases that fit
/// "saving here loses ...".
pub fn losses(original: &str, format: Format) -> Vec<String> {
    let machine = read(original, Some(format))
        .ok()
        .map(|loaded| loaded.machine);
    let Some(machine) = machine else {
        return vec!["its text, which is no machine now".into()];
    };
    let same = |written: String| written.lines().eq(original.trim_end().lines());
    if to_text(&machine, format).is_ok_and(same) {
        return Vec::new();
    }
    let loss = match format {
        Format::Toml if machine.as_plain().is_some() => return Vec::new(),
        Format::Dot => return dot::losses(original),
        Format::Mermaid if original.contains("```") || original.contains("~~~") => {
            "the rest of the page"
        }
        Format::Jff => "the places of the states, and any labels and notes",
        Format::Csv | Format::Tsv => {
            "the table's layout, and any titles, comments and further columns"
        }
        _ if !Format::WRITTEN.contains(&format) => "its format, which is read but not written",
        _ => "its layout and any comments",
    };
    vec![loss.into()]
}
