//! Machines that may choose: the observable form, and the checking experiment.

use std::sync::Arc;

use itertools::Itertools;

use super::{Ledger, Stage, run_on};
use crate::analysis::prose::nondet::{write_change, write_transition};
use crate::analysis::{Model, Result, checking_experiment};
use crate::draw::{Row, Sheet, TransitionTable, transition_label};
use crate::engine::budget::Budget;
use crate::engine::nondet::{Experiment, Fate, Strategy, observable_form};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;

impl Ledger {
    /// The observable form, a set of states at a time.
    pub fn of_observable_form(model: &Arc<Model>, budget: &mut Budget) -> Result<Self> {
        let written = model.answering(budget)?;
        let form = budget.search(|budget| observable_form(&written, budget))?;
        let rule =
            "A new state is the set of states that the inputs and outputs so far leave possible.";
        let (whole, given) = (
            TransitionTable::of(&form).sheet(),
            Arc::new(TransitionTable::of(&written).sheet()),
        );
        let mut stage = Stage::new("Observable form", rule, &[""]);
        stage.table.columns = whole.columns;
        for (state, row) in stage.first_of(form.states().ids().zip(whole.rows)) {
            stage.table.rows.push(row);
            let steps = form.leaving(state).iter().map(|step| {
                format!(
                    "{} leaves {}",
                    transition_label(&form, step),
                    &form.states()[step.target]
                )
            });
            let why = match steps.len() {
                0 => format!("Nothing leads on from {}.", &form.states()[state]),
                _ => format!("From {}, {}.", &form.states()[state], listed(steps)),
            };
            stage.tell(why).aside = Some(("As written".to_owned(), given.clone()));
        }
        let both = [
            ("observable", Arc::new(form.into())),
            ("as written", model.clone()),
        ];
        Ok(Self {
            before_and_after: Some(both),
            ..Self::new("Observable form", [stage])
        })
    }

    /// A checking experiment: the preamble of each transition, and the postamble of each of its faults.
    pub fn of_checking_experiment(model: &Model, budget: &mut Budget) -> Result<Self> {
        let experiment = checking_experiment(model, Strategy::Preamble, budget)?;
        let machine = experiment.machine();
        let rule = "The preamble forces the transition. A postamble then tells the right target from the wrong one.";
        let mut stage = Stage::new("Preambles", rule, &["transition", "preamble", "separated"]);
        for place in stage.first_of(experiment.places()) {
            let (tally, preamble) = (experiment.tally_at(place), experiment.preamble(place));
            let name = write_transition(machine, machine.transitions()[place]);
            let written = preamble.map(|word| write_word(word, machine.inputs()));
            let why = match &written {
                Some(word) => format!(
                    "Every run on {word} takes {name}. Tests that begin so, or failing that the exact search, separate {} of its {}.",
                    tally.separated,
                    counted(tally.total(), "mutant")
                ),
                None if experiment.is_avoidable(place) => format!(
                    "No word forces {name}. A run that avoids it is a run of its mutants too, so none is separated."
                ),
                None => format!("The search for a word that forces {name} gave up."),
            };
            stage.add(
                &name,
                [
                    written.unwrap_or("-".into()),
                    format!("{} of {}", tally.separated, tally.total()),
                ],
            );
            let entry = stage.tell(why);
            entry.aside = preamble.map(|_| {
                (
                    format!("Postambles after {name}"),
                    Arc::new(postambles(&experiment, place)),
                )
            });
            entry.run = preamble.map(|word| run_on(model, machine.inputs().spell_owned(word)));
        }
        let tally = experiment.tally();
        stage.sum_up(format!(
            "In all, {} separate {} of {}. No word separates {} of them, and {} are undecided.",
            counted(experiment.tests().count(), "test"),
            tally.separated,
            counted(tally.total(), "mutant"),
            tally.inseparable,
            tally.undecided
        ));
        Ok(Self::new("Preambles and postambles", [stage]))
    }
}

/// A row for each postamble, with the faults that it shows.
fn postambles(experiment: &Experiment, place: usize) -> Sheet {
    let (machine, preamble) = (
        experiment.machine(),
        experiment.preamble(place).cloned().unwrap_or_default(),
    );
    let postamble = |fate| match fate {
        Fate::Separated(node) => match (experiment.word(node), machine.inputs()) {
            (word, inputs) if word.starts_with(&preamble) => {
                (0, write_word(&word[preamble.len()..], inputs))
            }
            (word, inputs) => (1, format!("none; but {}", write_word(&word, inputs))),
        },
        Fate::Inseparable => (2, "none".to_owned()),
        Fate::Undecided => (3, "undecided".to_owned()),
    };
    let faults = experiment
        .fates_at(place)
        .map(|(mutant, fate)| (postamble(fate), mutant))
        .into_group_map();
    let rows = faults
        .into_iter()
        .sorted_by_key(|((rank, word), _)| (*rank, word.len(), word.clone()))
        .map(|((_, word), mutants)| {
            let more = Some(mutants.len().saturating_sub(3))
                .filter(|&more| more > 0)
                .map(|more| format!("{more} more"));
            Row::new(
                word,
                [listed(
                    mutants
                        .iter()
                        .take(3)
                        .map(|&mutant| write_change(machine, mutant))
                        .chain(more),
                )],
            )
        });
    Sheet {
        corner: "postamble".into(),
        ..Sheet::new(vec!["the mutant that".into()], rows.collect())
    }
}
