//! What `judge` says beside its verdict: coverage, the single faults killed, and spare tests.

use std::io;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::Output;
use crate::cli::limits::Limits;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{Coverage, Kills};
use crate::engine::model::{Mealy, Word};
use crate::format::faults::describe_fault;
use crate::format::wording::counted;
use crate::format::words::write_word;

/// The work that the grid of kills gets when nobody asked for it.
const UNASKED_WORK: u64 = 50_000_000;
/// How many items of a list the text shows, unless the whole grid was asked for.
const SHOWN: usize = 8;

pub struct Strength<'a> {
    machine: &'a Mealy,
    tests: &'a [Word],
    coverage: Coverage,
    kills: Result<Kills, GaveUp>,
    whole_grid: bool,
}

impl<'a> Strength<'a> {
    pub fn of(machine: &'a Mealy, tests: &'a [Word], whole_grid: bool, limits: &Limits) -> Self {
        let work = if whole_grid { u64::MAX } else { UNASKED_WORK };
        let kills = limits.search(Budget::DEFAULT_WORK, |budget| {
            budget.within(work, |budget| Kills::of(machine, tests, budget))
        });
        Self {
            machine,
            tests,
            coverage: Coverage::of(machine, tests),
            kills,
            whole_grid,
        }
    }

    pub fn add_to(&self, object: &mut Value) {
        let (states, inputs) = (self.machine.states(), self.machine.inputs());
        let missed = self.coverage.missed_transitions.iter();
        object["coverage"] = json!({
            "states": self.coverage.states,
            "transitions": self.coverage.transitions,
            "missed_states": states.spell(&self.coverage.missed_states),
            "missed_transitions": missed.map(|&(s, i)| [&states[s], &inputs[i]]).collect_vec(),
        });
        let kills = self.kills.as_ref().ok();
        let describe = |fault| describe_fault(self.machine, fault);
        object["single_faults"] = json!(kills.map(|kills| json!({
            "count": kills.faults().len(),
            "harmless": kills.harmless(),
            "surviving": kills.survivors().map(describe).collect_vec(),
        })));
        object["redundant"] = json!(kills.map(|kills| redundant_numbers(kills).collect_vec()));
        if self.whole_grid {
            let of_test = |kills: &Kills, test| kills.killed_by(test).collect_vec();
            object["kills"] = json!(kills.map(|kills| json!({
                "faults": kills.faults().iter().copied().map(describe).collect_vec(),
                "by_test": (0..self.tests.len()).map(|test| of_test(kills, test)).collect_vec(),
            })));
        }
    }

    pub fn print(&self, output: &mut Output) -> io::Result<()> {
        let Coverage {
            states,
            transitions,
            missed_states,
            missed_transitions,
        } = &self.coverage;
        let (names, inputs) = (self.machine.states(), self.machine.inputs());
        let share = |all: usize, missed: usize| format!("{} of {all}", all - missed);
        output.line(format_args!(
            "states visited: {}",
            share(*states, missed_states.len())
        ))?;
        self.list(
            "missed: ",
            missed_states.iter().map(|&s| names[s].to_owned()),
            output,
        )?;
        output.line(format_args!(
            "transitions taken: {}",
            share(*transitions, missed_transitions.len())
        ))?;
        let missed = missed_transitions
            .iter()
            .map(|&(s, i)| format!("{} on {}", &names[s], &inputs[i]));
        self.list("missed: ", missed, output)?;
        let kills = match &self.kills {
            Ok(kills) => kills,
            Err(why) if self.whole_grid => {
                return output.line(format_args!("single faults: {why}"));
            }
            Err(_) => {
                return output.line("single faults: too many to list unasked; `--kills` tries");
            }
        };
        let alive = kills.survivors().collect_vec();
        let harmless = match kills.harmless() {
            0 => String::new(),
            count => format!(" ({count} more change no behaviour)"),
        };
        output.line(format_args!(
            "single faults killed: {}{harmless}",
            share(kills.faults().len(), alive.len())
        ))?;
        self.list(
            "alive: ",
            alive
                .iter()
                .map(|&fault| describe_fault(self.machine, fault)),
            output,
        )?;
        let redundant = redundant_numbers(kills).collect_vec();
        output.line(match redundant.len() {
            0 => "redundant tests: none".into(),
            count => format!("redundant tests: {count} (the rest kill the same single faults; other faults may need them)"),
        })?;
        self.list(
            "",
            redundant.iter().map(|&number| self.title(number)),
            output,
        )?;
        if !self.whole_grid {
            return output.line("`--kills` lists the faults that each test kills");
        }
        for test in 0..self.tests.len() {
            let killed = kills.killed_by(test);
            output.line(format_args!(
                "\n{} kills {}",
                self.title(test + 1),
                counted(killed.len(), "fault")
            ))?;
            let lines = killed.map(|fault| {
                let alone = if kills.killers(fault) == 1 {
                    " (only this test)"
                } else {
                    ""
                };
                format!(
                    "{}{alone}",
                    describe_fault(self.machine, kills.faults()[fault])
                )
            });
            self.list("", lines, output)?;
        }
        Ok(())
    }

    fn title(&self, number: usize) -> String {
        format!(
            "test {number}: {}",
            write_word(&self.tests[number - 1], self.machine.inputs())
        )
    }

    fn list(
        &self,
        label: &str,
        items: impl ExactSizeIterator<Item = String>,
        output: &mut Output,
    ) -> io::Result<()> {
        let shown = if self.whole_grid { items.len() } else { SHOWN };
        let left_out = items.len().saturating_sub(shown);
        for item in items.take(shown) {
            output.line(format_args!("  {label}{item}"))?;
        }
        if left_out > 0 {
            output.line(format_args!("  and {left_out} more"))?;
        }
        Ok(())
    }
}

/// Tests are numbered from 1.
fn redundant_numbers(kills: &Kills) -> impl Iterator<Item = usize> {
    kills.redundant_tests().into_iter().map(|test| test + 1)
}
