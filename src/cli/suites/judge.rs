//! `judge`: is a suite complete, and what does each of its tests do?

use anyhow::ensure;
use itertools::Itertools;
use serde_json::{Value, json};

use super::extended::Score;
use super::strength::Strength;
use super::suite_file::MachineAndSuite;
use crate::cli::choosing::Choice;
use crate::cli::input::table;
use crate::cli::limits::Limits;
use crate::cli::print_tests::describe_cost;
use crate::cli::unfolding::efsm_of;
use crate::cli::{Output, Result};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::fault::{Bound, Judgement, Proof, Survivor, TestTree, judge, judge_moore};
use crate::engine::model::{Automaton, Machine, Mealy, Word};
use crate::format::faults::describe_fault;
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::format::{self, Format};
use crate::tutor::Witness;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many more states than the minimal machine an implementation may have
    #[arg(long, short = 'k', value_name = "K", default_value_t = 0)]
    extra_states: u32,
    /// List the single faults that each test kills
    #[arg(long)]
    kills: bool,
    /// Within a mutation machine, count only mutants whose faults lie in one class of
    /// transitions, as `suite --method mutation` does
    #[arg(long)]
    by_class: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    files: MachineAndSuite,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = self.files.machine()?;
        let confined = self.choice.is_made() || self.by_class;
        if let Some(automaton) = machine.as_plain().filter(|_| !confined) {
            if !automaton.is_deterministic() {
                ensure!(!self.kills, "--kills needs a deterministic machine");
                let Self { files, limits, .. } = &self;
                return super::separating::judge(
                    automaton,
                    files,
                    self.extra_states,
                    limits,
                    output,
                );
            }
            return self.for_table(automaton, None, output);
        }
        let machine = efsm_of(machine)?;
        let score = Score::of(&machine, &self.files, &self.choice, &self.limits)?;
        if confined || (!machine.alternatives.is_empty() && self.extra_states == 0) {
            ensure!(
                self.extra_states == 0,
                "a mutation machine has no extra states"
            );
            return score.report_domain(self.by_class, &self.limits, output);
        }
        match score.unfolded(&self.limits)? {
            Some((automaton, tests)) => self.for_table(&automaton, Some((&score, tests)), output),
            None => score.report_singles(output),
        }
    }

    /// Judges the suite of a deterministic machine. An unfolding comes with its tests, and with
    /// their score on the machine as written.
    fn for_table(
        &self,
        automaton: &Automaton,
        scored: Option<(&Score, Vec<Word>)>,
        output: &mut Output,
    ) -> Result {
        let machine = table(automaton)?;
        let (score, tests) = scored.unzip();
        let tests = tests.map_or_else(|| self.files.defined_tests(&machine), Ok)?;
        let tree: TestTree = tests.iter().collect();
        let own_outputs: Option<Vec<_>> = machine
            .states()
            .ids()
            .map(|s| automaton.state_output(s))
            .collect();
        let extra_states = self.extra_states as usize;
        let mut judgement = self
            .limits
            .search(Budget::DEFAULT_WORK, |budget| match &own_outputs {
                Some(own) => judge_moore(&machine, own, &tree, extra_states, budget),
                None => judge(&machine, &tree, extra_states, budget),
            });
        if let Outcome::Found(survivor) = &mut judgement.outcome {
            survivor.fill_gaps(&machine)?;
        }
        let has_survivor = matches!(judgement.outcome, Outcome::Found(_));
        if let Some(score) = score.filter(|own| !has_survivor && !own.is_full()) {
            return score.report_singles(output);
        }
        let strength = Strength::of(&machine, &tests, self.kills, &self.limits);
        let verdict = Verdict {
            automaton,
            machine: &machine,
            judgement,
        };
        if output.wants_json() {
            let mut object = verdict.to_json()?;
            object["cost"] = tree.cost().total().into();
            strength.add_to(&mut object);
            score.inspect(|own| own.add_to(&mut object));
            output.json(&object)?;
        } else {
            verdict.print(output)?;
            output.line(format_args!("\n{}", describe_cost(tree.cost())))?;
            if score.is_none() || self.kills {
                strength.print(output)?;
            }
            score.map(|own| own.print(output)).transpose()?;
        }
        Ok(verdict.is_complete().into())
    }
}

struct Verdict<'a> {
    automaton: &'a Automaton,
    machine: &'a Mealy,
    judgement: Judgement,
}

impl Verdict<'_> {
    fn is_complete(&self) -> Option<bool> {
        match self.judgement.outcome {
            Outcome::Found(_) => Some(false),
            Outcome::Absent(_) => Some(true),
            Outcome::GaveUp(_) => None,
        }
    }

    /// The survivor as a machine of the specification's kind.
    fn dot(&self, survivor: &Survivor) -> Result<String> {
        let mut builder = survivor.machine.to_automaton().into_builder();
        builder.kind = self.automaton.kind();
        for (state, &own) in builder
            .states
            .ids()
            .zip(survivor.own_outputs.iter().flatten())
        {
            builder.set_state_output(state, own);
        }
        Ok(format::to_text(
            &Machine::Plain(builder.build()),
            Format::Dot,
        )?)
    }

    fn to_json(&self) -> Result<Value> {
        let Judgement { bound, outcome } = &self.judgement;
        let (survivor, proof) = match outcome {
            Outcome::Found(survivor) => (Some(survivor), None),
            Outcome::Absent(Proof::Certificate) => (None, Some("certificate")),
            Outcome::Absent(Proof::Search) => (None, Some("search")),
            Outcome::GaveUp(_) => (None, None),
        };
        Ok(json!({
            "complete": self.is_complete(),
            "status": outcome.status(),
            "bound": bound.states(),
            "proof": proof,
            "survivor": survivor.map(|survivor| self.dot(survivor)).transpose()?,
            "word": survivor.map(|survivor| self.machine.inputs().spell(&survivor.word)),
            "fault": survivor.and_then(|s| s.fault).map(|fault| describe_fault(self.machine, fault)),
        }))
    }

    fn print(&self, output: &mut Output) -> Result<()> {
        let Judgement { bound, outcome } = &self.judgement;
        output.line(match outcome {
            Outcome::Found(_) => "not complete: a faulty machine passes every test".into(),
            Outcome::Absent(_) => "complete: no faulty machine within the bound passes".into(),
            Outcome::GaveUp(why) => {
                format!("undecided: the search {why}, so the suite may or may not be complete")
            }
        })?;
        output.line(format_args!("bound: {}", describe_bound(*bound)))?;
        let Outcome::Found(survivor) = outcome else {
            return Ok(());
        };
        output.line(match survivor.fault {
            Some(fault) => format!(
                "\nOne transition differs:\n  {}",
                describe_fault(self.machine, fault)
            ),
            None => format!(
                "\nThe simplest one found has {}:\n{}",
                counted(survivor.machine.states().len(), "state"),
                self.dot(survivor)?.trim_end()
            ),
        })?;
        let mutant = survivor.fault.map(|fault| fault.apply(self.machine));
        if mutant.is_some_and(|mutant| mutant.after(mutant.initial(), &survivor.word).is_none()) {
            output.line("It then meets a gap in the specification, where any answer may come.")?;
        }
        let word = write_word(&survivor.word, self.machine.inputs());
        let witness = Witness::of(self.machine.inputs().spell(&survivor.word));
        let rows = witness
            .on("specification", self.machine)
            .on("implementation", &survivor.machine)
            .table();
        let rows = rows.lines().map(|row| format!("  {row}")).join("\n");
        Ok(output.line(format_args!("\nThe test {word} exposes it:\n{rows}"))?)
    }
}

fn describe_bound(bound: Bound) -> String {
    let Bound {
        minimal_states,
        extra_states,
        written_states,
    } = bound;
    let mut text = format!(
        "at most {} ({minimal_states} minimal + {extra_states} extra)",
        counted(bound.states(), "state")
    );
    if written_states > minimal_states {
        text += &format!(", or a single fault in the {written_states} states as written");
    }
    text
}
