//! What `judge` says beside its verdict: coverage, the single faults killed, and spare tests.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::analysis::prose::faults::describe_fault;
use crate::analysis::report::Lines;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{Coverage, Kills};
use crate::engine::model::{Mealy, Word};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// The work that the grid of kills gets when nobody asked for it.
const UNASKED_WORK: u64 = 50_000_000;
/// How many items of a list the text shows, unless the whole grid was asked for.
const SHOWN: usize = 8;

pub(super) struct Strength<'a> {
    /// Whether every test's kills were asked for.
    pub lists_kills: bool,
    machine: Mealy,
    tests: Cow<'a, [Word]>,
    coverage: Coverage,
    kills: Result<Kills, GaveUp>,
}

impl<'a> Strength<'a> {
    pub fn of(
        machine: Mealy,
        tests: Cow<'a, [Word]>,
        lists_kills: bool,
        budget: &mut Budget,
    ) -> Self {
        let work = if lists_kills { u64::MAX } else { UNASKED_WORK };
        let kills = budget
            .search(|budget| budget.within(work, |budget| Kills::of(&machine, &tests, budget)));
        Self {
            coverage: Coverage::of(&machine, tests.iter()),
            lists_kills,
            machine,
            tests,
            kills,
        }
    }

    pub fn json(&self) -> Value {
        let mut object = json!({});
        let (states, inputs) = (self.machine.states(), self.machine.inputs());
        let missed = self.coverage.missed_transitions.iter();
        object["coverage"] = json!({
            "states": self.coverage.states,
            "transitions": self.coverage.transitions,
            "missed_states": states.spell(&self.coverage.missed_states),
            "missed_transitions": missed.map(|&(state, input)| [&states[state], &inputs[input]]).collect_vec(),
        });
        let kills = self.kills.as_ref().ok();
        let describe = |fault| describe_fault(&self.machine, fault);
        object["single_faults"] = json!(kills.map(|kills| json!({
            "count": kills.faults().len(),
            "harmless": kills.harmless(),
            "surviving": kills.survivors().map(describe).collect_vec(),
        })));
        object["redundant"] = json!(kills.map(|kills| redundant_numbers(kills).collect_vec()));
        if self.lists_kills {
            let of_test = |kills: &Kills, test| kills.killed_by(test).collect_vec();
            object["kills"] = json!(kills.map(|kills| json!({
                "faults": kills.faults().iter().copied().map(describe).collect_vec(),
                "by_test": (0..self.tests.len()).map(|test| of_test(kills, test)).collect_vec(),
            })));
        }
        object
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Coverage {
            states,
            transitions,
            missed_states,
            missed_transitions,
        } = &self.coverage;
        let (names, inputs) = (self.machine.states(), self.machine.inputs());
        let share = |all: usize, missed: usize| format!("{} of {all}", all - missed);
        out.line(format_args!(
            "states visited: {}",
            share(*states, missed_states.len())
        ))?;
        self.list(
            "missed: ",
            missed_states.iter().map(|&state| names[state].to_owned()),
            out,
        )?;
        out.line(format_args!(
            "transitions taken: {}",
            share(*transitions, missed_transitions.len())
        ))?;
        let missed = missed_transitions
            .iter()
            .map(|&(state, input)| format!("{} on {}", &names[state], &inputs[input]));
        self.list("missed: ", missed, out)?;
        let kills = match &self.kills {
            Ok(kills) => kills,
            Err(why) if self.lists_kills => {
                return out.line(format_args!("single faults: {why}"));
            }
            Err(_) => {
                return out.line("single faults: too many to list unasked; `--kills` tries");
            }
        };
        let alive = kills.survivors().collect_vec();
        let harmless = match kills.harmless() {
            0 => String::new(),
            count => format!(" ({count} more change no behaviour)"),
        };
        out.line(format_args!(
            "single faults killed: {}{harmless}",
            share(kills.faults().len(), alive.len())
        ))?;
        self.list(
            "alive: ",
            alive
                .iter()
                .map(|&fault| describe_fault(&self.machine, fault)),
            out,
        )?;
        let redundant = redundant_numbers(kills).collect_vec();
        out.line(match redundant.len() {
            0 => "redundant tests: none".into(),
            count => format!("redundant tests: {count} (the rest kill the same single faults; other faults may need them)"),
        })?;
        self.list("", redundant.iter().map(|&number| self.title(number)), out)?;
        if !self.lists_kills {
            return out.line("`--kills` lists the faults that each test kills");
        }
        for test in 0..self.tests.len() {
            let killed = kills.killed_by(test);
            out.line(format_args!(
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
                    describe_fault(&self.machine, kills.faults()[fault])
                )
            });
            self.list("", lines, out)?;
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
        out: &mut impl Write,
    ) -> io::Result<()> {
        let shown = if self.lists_kills { items.len() } else { SHOWN };
        let left_out = items.len().saturating_sub(shown);
        for item in items.take(shown) {
            out.line(format_args!("  {label}{item}"))?;
        }
        if left_out > 0 {
            out.line(format_args!("  and {left_out} more"))?;
        }
        Ok(())
    }
}

/// Tests are numbered from 1.
fn redundant_numbers(kills: &Kills) -> impl Iterator<Item = usize> {
    kills.redundant_tests().into_iter().map(|test| test + 1)
}
