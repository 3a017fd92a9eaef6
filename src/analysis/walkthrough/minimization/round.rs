//! One round of splitting: its table, and why it parts two states.

use std::sync::Arc;

use itertools::Itertools;

use super::groups::{Groups, numeral_width};
use crate::analysis::Witness;
use crate::draw::{Role, Row, Sheet, numeral};
use crate::engine::compare::difference_between;
use crate::engine::minimize::{first_round, next_round};
use crate::engine::model::{Automaton, InputId, Kind, Mealy, NoTable, Partition, StateId, Word};

/// A deterministic machine in both its forms. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Subject {
    pub automaton: Arc<Automaton>,
    pub table: Arc<Mealy>,
}

impl Subject {
    pub fn of(automaton: Automaton) -> Result<Self, NoTable> {
        Ok(Self {
            table: Arc::new(automaton.to_mealy()?),
            automaton: Arc::new(automaton),
        })
    }

    /// Where states give outputs, the empty word already parts them: that is round 0.
    pub fn first_number(&self) -> usize {
        usize::from(self.automaton.kind() == Kind::Mealy)
    }

    pub fn first_round(&self) -> Round {
        self.round(
            self.first_number(),
            Groups::single(self.table.states().len()),
        )
    }

    /// A shortest word that tells two states apart. Its length is the round that parts them.
    pub fn separating_word(&self, one: StateId, other: StateId) -> Option<Word> {
        if self.automaton.state_output(one) != self.automaton.state_output(other) {
            return Some(Word::new());
        }
        Some(difference_between((&self.table, one), (&self.table, other))?.word)
    }

    /// A shortest word that the two states answer differently, run from both.
    pub fn separating_run(&self, one: StateId, other: StateId) -> Option<Witness> {
        let word = difference_between((&self.table, one), (&self.table, other))?.word;
        Some(Witness::of(self.table.inputs().spell(&word)).from_states(&self.table, &[one, other]))
    }

    /// The round of that number, as it goes from `before`.
    pub fn round(&self, number: usize, before: Groups) -> Round {
        let basis = match (number, self.automaton.kind()) {
            (0, _) => Basis::OwnOutput,
            (1, Kind::Mealy) => Basis::Outputs,
            _ => Basis::Targets,
        };
        let after = match basis {
            Basis::OwnOutput => {
                let states = self.table.states().ids();
                Partition::by_key(
                    states
                        .map(|state| (before.class_of(state), self.automaton.state_output(state))),
                )
            }
            Basis::Outputs => first_round(&self.table, &before),
            Basis::Targets => {
                next_round(&self.table, &before).unwrap_or_else(|| Partition::clone(&before))
            }
        };
        Round {
            subject: self.clone(),
            number,
            basis,
            after: before.split_into(after),
            before,
        }
    }
}

/// What a round compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    OwnOutput,
    Outputs,
    Targets,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub subject: Subject,
    pub number: usize,
    pub basis: Basis,
    pub before: Groups,
    pub after: Groups,
}

impl Round {
    pub fn splits_something(&self) -> bool {
        self.after.class_count() > self.before.class_count()
    }

    /// False once a round has split nothing, or every state is alone.
    pub fn has_next(&self) -> bool {
        self.splits_something() && !self.after.is_discrete()
    }

    pub fn next(&self) -> Option<Round> {
        self.has_next()
            .then(|| self.subject.round(self.number + 1, self.after.clone()))
    }

    /// The rule of this round, in a sentence.
    pub fn rule(&self) -> &'static str {
        match self.basis {
            Basis::OwnOutput => "Put two states in one group if their own outputs are the same.",
            Basis::Outputs => {
                "Put two states in one group if they give the same output on every input."
            }
            Basis::Targets => {
                "Two states of a group stay together if every input takes both into one group."
            }
        }
    }

    /// What the cells of its table are.
    pub fn caption(&self) -> &'static str {
        match self.basis {
            Basis::OwnOutput => "each state's own output",
            Basis::Outputs => "the output of each transition",
            Basis::Targets => "the group of each target",
        }
    }

    pub fn column_count(&self) -> usize {
        match self.basis {
            Basis::OwnOutput => 1,
            Basis::Outputs | Basis::Targets => self.subject.table.inputs().len(),
        }
    }

    pub fn heading(&self, column: usize) -> &str {
        match self.basis {
            Basis::OwnOutput => "output",
            Basis::Outputs | Basis::Targets => &self.subject.table.inputs()[InputId::new(column)],
        }
    }

    /// What the round compares in one cell, as a number; `None` where there is no transition.
    pub fn key(&self, state: StateId, column: usize) -> Option<usize> {
        let step = || self.subject.table.step(state, InputId::new(column));
        Some(match self.basis {
            Basis::OwnOutput => self.subject.automaton.state_output(state)?.index(),
            Basis::Outputs => step()?.output.index(),
            Basis::Targets => self.before.number(step()?.target),
        })
    }

    pub fn cell(&self, state: StateId, column: usize) -> String {
        let outputs = self.subject.table.outputs();
        match self.key(state, column) {
            None => "-".to_owned(),
            Some(group) if self.basis == Basis::Targets => numeral(group),
            Some(output) => outputs[crate::engine::model::OutputId::new(output)].to_owned(),
        }
    }

    /// The first column in which the two rows differ.
    pub fn differing_column(&self, one: StateId, other: StateId) -> Option<usize> {
        (0..self.column_count()).find(|&column| self.key(one, column) != self.key(other, column))
    }

    /// Why two states of one group part in this round, or else why they stay together.
    pub fn why(&self, one: StateId, other: StateId) -> String {
        let states = self.subject.table.states();
        let pair = format!("{} and {}", &states[one], &states[other]);
        let Some(column) = self.differing_column(one, other) else {
            let cause = match self.basis {
                Basis::OwnOutput => "their own outputs are the same",
                Basis::Outputs => "every input gives the same output in both",
                Basis::Targets => "every input takes both into the same group",
            };
            return format!("{pair} stay together in this round: {cause}.");
        };
        let input = self.heading(column);
        let cells = format!(
            "{} and {}",
            self.cell(one, column),
            self.cell(other, column)
        );
        let lacking = [one, other]
            .into_iter()
            .find(|&s| self.key(s, column).is_none());
        let cause = match (lacking, self.basis) {
            (Some(state), _) => format!("{} has no transition on {input}", &states[state]),
            (None, Basis::OwnOutput) => format!("their own outputs are {cells}"),
            (None, Basis::Outputs) => format!("on {input} they give {cells}"),
            (None, Basis::Targets) => format!("{input} takes them to groups {cells}"),
        };
        format!("{pair} cannot stay together: {cause}.")
    }

    /// The states group by group, as they stand before the round.
    pub fn order(&self) -> Vec<StateId> {
        let states = self.subject.table.states().ids();
        states.sorted_by_key(|&s| self.before.number(s)).collect()
    }

    /// What stands before a state's name: its group's numeral, on the group's first row.
    pub fn marker(&self, state: StateId) -> String {
        if self.before.class_count() == 1 {
            return String::new();
        }
        let width = numeral_width(self.before.class_count());
        match self.before.first_with(state) == state {
            true => format!("{:width$} ", self.before.numeral(state)),
            false => " ".repeat(width + 1),
        }
    }

    /// The round's table, without its result.
    pub fn sheet(&self) -> Sheet {
        let columns = 0..self.column_count();
        let row = |state| {
            let cells = columns.clone().map(|column| self.cell(state, column));
            let mut row = Row::new(&self.subject.table.states()[state], cells);
            row.marker = self.marker(state);
            let groups = columns.clone().map(|column| {
                self.key(state, column)
                    .filter(|_| self.basis == Basis::Targets)
            });
            let groups = [Some(self.before.number(state))].into_iter().chain(groups);
            row.styles = groups.map(|group| (Role::Text, group)).collect();
            row
        };
        Sheet {
            corner: String::new(),
            rows: self.order().into_iter().map(row).collect(),
            columns: columns.map(|c| self.heading(c).to_owned()).collect(),
        }
    }
}
