//! Every way in which two deterministic machines differ.

use std::io::Write;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::error::require;
use super::report::{Lines, first_few};
use super::{Model, Report, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::compare::all_differences;
use crate::engine::model::{Automaton, InputId, Mealy, Names};
use crate::format::wording::counted;
use crate::format::words::{quote, write_word};

/// What is to be overlooked in comparing two machines.
#[derive(Clone, Debug, Default)]
pub struct Overlooking {
    /// Drop the inputs that only one of them has.
    pub uncommon_inputs: bool,
    /// In both, each first output becomes the second.
    pub renamed: Vec<(String, String)>,
}

impl Overlooking {
    /// Both machines without it, and without variables or nesting. `None` if there is nothing to overlook.
    pub fn applied_to(
        &self,
        models: [&Model; 2],
        budget: &mut Budget,
    ) -> Result<Option<[Model; 2]>> {
        if !self.uncommon_inputs && self.renamed.is_empty() {
            return Ok(None);
        }
        let machines = [models[0].automaton(budget)?, models[1].automaton(budget)?];
        for (old, _) in &self.renamed {
            require!(
                machines
                    .iter()
                    .any(|machine| machine.outputs().find(old).is_some()),
                "neither machine has the output {}",
                quote(old)
            );
        }
        let is_kept = |name: &&str| {
            !self.uncommon_inputs
                || machines
                    .iter()
                    .all(|machine| machine.inputs().find(name).is_some())
        };
        require!(
            machines[0].inputs().iter().any(|name| is_kept(&name)),
            "the machines have no input in common"
        );
        let changed = |machine: &Automaton| {
            let mut builder = machine.clone().into_builder();
            (builder.inputs, builder.outputs) = (
                machine.inputs().iter().filter(is_kept).collect(),
                Names::new(),
            );
            let renamed = machine.outputs().iter().map(|old| {
                self.renamed
                    .iter()
                    .find(|(from, _)| from == old)
                    .map_or(old, |(_, new)| new)
            });
            let outputs = renamed
                .map(|name| builder.outputs.intern(name))
                .collect_vec();
            builder.transitions.retain_mut(|transition| {
                let input = transition
                    .input
                    .map(|input| builder.inputs.find(&machine.inputs()[input]));
                (transition.input, transition.output) = (
                    input.flatten(),
                    outputs
                        .get(transition.output.index())
                        .copied()
                        .unwrap_or_default(),
                );
                input != Some(None)
            });
            for state in machine.states().ids() {
                machine
                    .state_output(state)
                    .into_iter()
                    .for_each(|output| builder.set_state_output(state, outputs[output.index()]));
            }
            Model::from(builder.build())
        };
        Ok(Some([0, 1].map(|side| {
            changed(machines[side]).named(models[side].name())
        })))
    }
}

/// One transition on which two machines differ.
#[derive(Clone, Debug, Serialize)]
pub struct Mismatch {
    /// A shortest word that ends with it.
    pub word: Vec<String>,
    /// The state of each machine before the last input.
    pub states: [String; 2],
    /// The answer of each to the last input, if it has one.
    pub outputs: [Option<String>; 2],
    /// The word as it is typed.
    #[serde(skip)]
    pub text: String,
}

impl Mismatch {
    /// The two answers, to be shown.
    pub fn answers(&self) -> [String; 2] {
        self.outputs.clone().map(|output| {
            output.map_or("(no transition)".to_owned(), |output| {
                if output.is_empty() {
                    "(silence)".to_owned()
                } else {
                    output
                }
            })
        })
    }
}

/// The differences between two machines.
#[derive(Clone, Debug)]
pub struct DifferencesReport {
    /// Those with the shortest words first.
    pub differences: Vec<Mismatch>,
    names: [String; 2],
}

fn over(machine: &Mealy, inputs: &Names<InputId>) -> Mealy {
    let cells = itertools::iproduct!(machine.states().ids(), inputs.iter())
        .map(|(state, input)| machine.step(state, machine.inputs().find(input)?));
    let mut table = Mealy::from_cells(
        machine.states().clone(),
        inputs.clone(),
        machine.outputs().clone(),
        cells.collect(),
    );
    table.set_initial(machine.initial());
    table
}

/// Lists each transition that the other machine answers differently, once.
pub fn differences(models: [&Model; 2], budget: &mut Budget) -> Result<DifferencesReport> {
    let (tables, mut found) = (
        [models[0].table(budget)?, models[1].table(budget)?],
        Vec::new(),
    );
    let own_output = |model: &Model, budget: &mut Budget| {
        model.automaton(budget).map(|machine| {
            machine
                .state_output(machine.initial())
                .map(|output| machine.outputs()[output].to_owned())
        })
    };
    let at_start = [
        own_output(models[0], budget)?,
        own_output(models[1], budget)?,
    ];
    if at_start.iter().all(Option::is_some) && at_start[0] != at_start[1] {
        found.push(Mismatch {
            word: Vec::new(),
            states: tables
                .each_ref()
                .map(|table| table.states()[table.initial()].to_owned()),
            outputs: at_start,
            text: "ε".into(),
        });
    }
    let inputs: Names<InputId> = tables
        .iter()
        .flat_map(|table| table.inputs().iter())
        .unique()
        .collect();
    let tables = tables.each_ref().map(|table| over(table, &inputs));
    for word in budget.search(|budget| all_differences(&tables[0], &tables[1], budget))? {
        let Some((&input, before)) = word.split_last() else {
            continue;
        };
        let states = tables.each_ref().map(|table| {
            table
                .after(table.initial(), before)
                .unwrap_or(table.initial())
        });
        found.push(Mismatch {
            states: [0, 1].map(|side| tables[side].states()[states[side]].to_owned()),
            outputs: [0, 1].map(|side| {
                tables[side]
                    .step(states[side], input)
                    .map(|step| tables[side].outputs()[step.output].to_owned())
            }),
            text: write_word(&word, &inputs),
            word: inputs.spell_owned(&word),
        });
    }
    Ok(DifferencesReport {
        differences: found,
        names: models.map(|model| model.name().to_owned()),
    })
}

impl DifferencesReport {
    /// The differences that have the same two answers, the largest set first. A spelling is one such set.
    pub fn by_answers(&self) -> Vec<Vec<&Mismatch>> {
        let groups = self
            .differences
            .iter()
            .into_group_map_by(|found| &found.outputs)
            .into_values();
        groups
            .sorted_by_key(|group| {
                (
                    usize::MAX - group.len(),
                    group[0].word.len(),
                    &group[0].word,
                )
            })
            .collect()
    }
}

impl Report for DifferencesReport {
    const KEYS: &'static [&'static str] = &["equivalent", "word", "differences"];

    fn status(&self) -> Status {
        self.differences.is_empty().into()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        const WORDS_SHOWN: usize = 5;
        if self.differences.is_empty() {
            return Ok(out.line("equivalent")?);
        }
        let groups = self.by_answers();
        out.line(format_args!(
            "not equivalent: {}, with {} of answers",
            counted(self.differences.len(), "difference"),
            counted(groups.len(), "pair")
        ))?;
        for group in groups {
            out.line("")?;
            out.table(
                self.names
                    .iter()
                    .zip(&group[0].answers())
                    .map(|(name, answer)| [name, answer]),
            )?;
            first_few(
                group.iter().map(|found| format!("on {}", found.text)),
                WORDS_SHOWN,
            )
            .try_for_each(|line| out.line(format_args!("  {line}")))?;
        }
        Ok(())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(
            json!({ "equivalent": self.differences.is_empty(), "word": self.differences.first().map(|first| &first.word), "differences": self.differences }),
        )
    }
}
