//! The views on nondeterminism and paths.

mod findings;
mod mutants;
mod paths;

use std::sync::Arc;

use super::identify::{Shown, TreeView};
use super::preparing::Preparing;
use super::tool::Tool;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::Tree;
use crate::engine::kinds::as_mealy;
use crate::engine::model::{Automaton, Kind, Machine};
use crate::engine::nondet::{
    EmptyMove, Experiment, Pair, Separation, Strategy, hidden_choices, observable_form,
};
use crate::format::sequences::Legend;
use crate::format::words::write_word;
use crate::tui::screens::drive::Drive;
use crate::tui::screens::drive::driver::Driver;
use crate::tui::screens::drive::plain::PlainDriver;
use crate::tui::view::View;

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    let mut tools = Vec::new();
    let with_choices = machine
        .as_plain()
        .filter(|m| m.kind() != Kind::Acceptor && !m.is_deterministic());
    if let Some(plain) = with_choices {
        if hidden_choices(plain).next().is_some() || plain.initial_states().len() > 1 {
            tools.push(observable(machine));
        }
        let prepare = |machine: Automaton, budget: &mut Budget| {
            EmptyMove::check(&machine)?;
            Ok(Experiment::of(
                &as_mealy(&machine),
                Strategy::Preamble,
                budget,
            ))
        };
        tools.push(Tool::prepared(
            "Checking experiment",
            machine,
            prepare,
            mutants::Mutants::new,
        ));
    }
    let prepare = |machine, _: &mut _| Ok(Arc::new(machine));
    tools.push(Tool::prepared("Paths", machine, prepare, paths::Paths::new));
    tools
}

/// The machine and its observable form, driven side by side.
fn observable(machine: &Arc<Machine>) -> Tool {
    const NAME: &str = "Observable form";
    let prepare = |machine: Automaton, budget: &mut Budget| {
        Ok([
            ("observable", observable_form(&machine, budget)?),
            ("as written", machine),
        ])
    };
    Tool::prepared(NAME, machine, prepare, |machines| {
        side_by_side(NAME, machines)
    })
}

/// The search for a word that separates two machines, to be stepped through.
pub fn separating_tree(pair: Pair) -> impl View {
    const NAME: &str = "Separating word";
    let search = |budget: &mut Budget| {
        let rule = Arc::new(Separation::of(pair));
        let tree = Tree::to_show(&*rule, budget);
        let result = match rule.shortest(budget) {
            Outcome::Found(word) => format!(
                "A shortest separating word: {}.",
                write_word(&word, rule.inputs())
            ),
            Outcome::Absent(()) => "No word separates the two machines.".to_owned(),
            Outcome::GaveUp(why) => format!("The search {why}; there may still be a word."),
        };
        Ok(Shown::of_search(rule, tree, result))
    };
    Preparing::new(NAME, Budget::default(), search, |shown| {
        TreeView::new(NAME, shown)
    })
}

fn side_by_side(title: &str, machines: [(&str, Automaton); 2]) -> Drive {
    let seat = |(label, machine): (&str, Automaton)| {
        let driver: Box<dyn Driver> = Box::new(PlainDriver::new(Arc::new(machine), None));
        (label.to_owned(), driver)
    };
    Drive::new(title, machines.map(seat))
}

#[cfg(test)]
mod tests;
