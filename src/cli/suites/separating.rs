//! `suite`, `judge` and `run` for a specification that may be nondeterministic.

use anyhow::{bail, ensure};
use serde_json::{Map, Value, json};

use super::suite_file::MachineAndSuite;
use crate::cli::limits::Limits;
use crate::cli::machines::two::with_answers;
use crate::cli::output::note;
use crate::cli::print_tests::{TestPrinter, describe_cost};
use crate::cli::{Output, Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::fault::TestTree;
use crate::engine::kinds::as_mealy;
use crate::engine::model::{Automaton, Kind, Machine, NoTable, Transition, Word};
use crate::engine::nondet::{Experiment, Fate, Mutant, Strategy, Survivor, survivor, undefined_at};
use crate::format::nondet::{write_answers, write_change, write_mutant, write_transition};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;
use crate::format::{self, Format};

/// There is a search for each mutant, and a million mutants are common.
const DEFAULT_WORK: u64 = 10 * Budget::DEFAULT_WORK;

#[derive(clap::Args)]
#[command(next_help_heading = "With --method separating")]
pub struct Separating {
    /// Find each word by exact search, without first trying a preamble and a postamble
    #[arg(long)]
    exact: bool,
    /// In place of the tests, list each mutant with the word that separates it
    #[arg(long)]
    mutants: bool,
}

/// Why the machine may have several answers to a word. An acceptor never has.
pub fn choice(machine: &Automaton) -> Option<NoTable> {
    machine
        .nondeterminism()
        .filter(|_| machine.kind() != Kind::Acceptor)
}

/// The Mealy machine whose mutants count.
fn specification(automaton: &Automaton) -> Result<Automaton> {
    with_answers(automaton)?;
    if automaton.kind() != Kind::Mealy {
        note("read as a Mealy machine: each step gives the output of the state that it enters");
    }
    Ok(as_mealy(automaton))
}

fn no_extra_states(extra_states: u32) -> Result<()> {
    ensure!(
        extra_states == 0,
        "--extra-states does not apply: separating words are for the single output and transfer \
         faults of the machine as written"
    );
    Ok(())
}

impl Separating {
    pub fn are_given(&self) -> bool {
        self.exact || self.mutants
    }

    pub fn suite(
        &self,
        automaton: &Automaton,
        extra_states: u32,
        limits: &Limits,
        output: &mut Output,
    ) -> Result {
        no_extra_states(extra_states)?;
        let machine = &specification(automaton)?;
        let strategy = if self.exact {
            Strategy::Exact
        } else {
            Strategy::Preamble
        };
        let experiment = limits.search(DEFAULT_WORK, |budget| {
            Experiment::of(machine, strategy, budget)
        });
        let tally = experiment.tally();
        let mut summary = format!(
            "the tests separate {} of {} with a single output or transfer fault; no word separates {}",
            tally.separated,
            counted(tally.total(), "mutant"),
            tally.inseparable
        );
        if let Some(why) = experiment.gave_up {
            summary += &format!("; NOT COMPLETE: for {} the search {why}", tally.undecided);
        }
        let status = experiment.gave_up.map_or(Status::Yes, |_| Status::GaveUp);
        if self.mutants && !output.wants_json() {
            for (mutant, fate) in experiment.fates() {
                output.line(format_args!(
                    "{}: {}",
                    write_mutant(machine, mutant),
                    match fate {
                        Fate::Separated(node) =>
                            write_word(&experiment.word(node), machine.inputs()),
                        Fate::Inseparable => "nothing separates it".into(),
                        Fate::Undecided => "undecided".into(),
                    }
                ))?;
            }
            note(summary);
            return Ok(status);
        }
        let more = match output.wants_json() {
            true => self.to_json(machine, &experiment),
            false => Map::new(),
        };
        let mut printer = TestPrinter::start(machine.inputs(), output)?;
        experiment
            .tests()
            .try_for_each(|test| printer.test(&test))?;
        printer.finish(&summary, more)?;
        if !output.wants_json() {
            name_inseparable(machine, &experiment);
        }
        Ok(status)
    }

    fn to_json(&self, machine: &Automaton, experiment: &Experiment) -> Map<String, Value> {
        let tally = experiment.tally();
        let group = |(transition, mutants): Group| {
            let mut group = json!({ "transition": write_transition(machine, transition), "all": mutants.is_none() });
            if let Some(mutants) = mutants {
                let (outputs, targets): (Vec<&Mutant>, _) =
                    mutants.iter().partition(|m| m.is_output_fault());
                group["outputs"] = outputs
                    .iter()
                    .map(|m| &machine.outputs()[m.changed.output])
                    .collect();
                group["targets"] = targets
                    .iter()
                    .map(|m| &machine.states()[m.changed.target])
                    .collect();
            }
            group
        };
        let mut keys = Map::from_iter([
            (
                "status".into(),
                experiment.gave_up.map_or("found", |_| "gave_up").into(),
            ),
            ("mutants".into(), tally.total().into()),
            ("separated".into(), tally.separated.into()),
            (
                "inseparable".into(),
                with_fate(experiment, Fate::Inseparable)
                    .map(group)
                    .collect(),
            ),
            (
                "undecided".into(),
                with_fate(experiment, Fate::Undecided).map(group).collect(),
            ),
        ]);
        if self.mutants {
            let words = experiment.fates().filter_map(|(mutant, fate)| match fate {
                Fate::Separated(node) => Some(json!({
                    "mutant": write_mutant(machine, mutant),
                    "word": machine.inputs().spell(&experiment.word(node)),
                })),
                Fate::Inseparable | Fate::Undecided => None,
            });
            keys.insert("words".into(), words.collect());
        }
        keys
    }
}

/// Some mutants of a transition; `None` for all, so that a tree's list grows only with its size.
type Group = (Transition, Option<Vec<Mutant>>);

fn with_fate(experiment: &Experiment, wanted: Fate) -> impl Iterator<Item = Group> {
    experiment.places().filter_map(move |place| {
        let tally = experiment.tally_at(place);
        let count = if wanted == Fate::Undecided {
            tally.undecided
        } else {
            tally.inseparable
        };
        let mutants = experiment
            .fates_at(place)
            .filter(|&(_, fate)| fate == wanted);
        let some = (1..tally.total())
            .contains(&count)
            .then(|| mutants.map(|(mutant, _)| mutant).collect());
        (count > 0).then_some((experiment.machine().transitions()[place], some))
    })
}

fn name_inseparable(machine: &Automaton, experiment: &Experiment) {
    const MOST_TRANSITIONS: usize = 8;
    let mut groups = with_fate(experiment, Fate::Inseparable);
    for (transition, mutants) in groups.by_ref().take(MOST_TRANSITIONS) {
        let transition = write_transition(machine, transition);
        let changes = mutants.map(|some| listed(some.iter().map(|&m| write_change(machine, m))));
        note(match changes {
            Some(changes) => format!("inseparable: {transition} {changes}"),
            None => format!("inseparable: every fault of {transition}"),
        });
    }
    if groups.next().is_some() {
        note("there are more: `--mutants` lists every mutant");
    }
}

/// The tests, each of which must be defined whatever the machine answers.
fn defined_tests(files: &MachineAndSuite, machine: &Automaton) -> Result<Vec<Word>> {
    let tests = files.tests(machine.inputs())?;
    for (number, test) in (1..).zip(&tests) {
        if let Some((after, state)) = undefined_at(machine, test) {
            bail!(
                "test {number} applies {} after {}, when the machine may be in {}, where it is \
                 undefined; shorten the test, or fill the gaps with `--complete loop` or `--complete sink`",
                &machine.inputs()[test[after]],
                write_word(&test[..after], machine.inputs()),
                &machine.states()[state],
            );
        }
    }
    Ok(tests)
}

/// The specification and its tests.
pub fn load(automaton: &Automaton, files: &MachineAndSuite) -> Result<(Automaton, Vec<Word>)> {
    let machine = specification(automaton)?;
    let tests = defined_tests(files, &machine)?;
    Ok((machine, tests))
}

pub fn judge(
    automaton: &Automaton,
    files: &MachineAndSuite,
    extra_states: u32,
    limits: &Limits,
    output: &mut Output,
) -> Result {
    const MOST_ANSWERS: usize = 8;
    no_extra_states(extra_states)?;
    let (machine, tests) = &load(automaton, files)?;
    let suite: TestTree = tests.iter().collect();
    let found = limits.search(DEFAULT_WORK, |budget| survivor(machine, &suite, budget));
    let complete = found.as_ref().ok().map(Option::is_none);
    if output.wants_json() {
        let status = Outcome::from(found.clone()).status();
        let found = found.ok().flatten();
        let dot =
            |s: &Survivor| format::to_text(&Machine::Plain(s.mutant.apply(machine)), Format::Dot);
        output.json(&json!({
            "complete": complete,
            "status": status,
            "bound": machine.states().len(),
            "survivor": found.as_ref().map(dot).transpose()?,
            "word": found.as_ref().map(|s| machine.inputs().spell(&s.word)),
            "fault": found.as_ref().map(|s| write_mutant(machine, s.mutant)),
            "cost": suite.cost().total(),
        }))?;
        return Ok(complete.into());
    }
    output.line(match &found {
        Ok(Some(_)) => {
            "not complete: a mutant may pass every test, though some word separates it".into()
        }
        Ok(None) => "complete: the tests separate every mutant that any word separates".into(),
        Err(why) => format!("undecided: the search {why}, so the suite may or may not be complete"),
    })?;
    output
        .line("bound: one output or transfer fault in the nondeterministic machine as written")?;
    if let Ok(Some(Survivor { mutant, word })) = &found {
        let [right, wrong] =
            [machine, &mutant.apply(machine)].map(|m| write_answers(m, word, MOST_ANSWERS));
        output.line(format_args!(
            "\nOne transition differs:\n  {}\n\nThe test {} exposes it:\n  specification   {right}\n  implementation  {wrong}",
            write_mutant(machine, *mutant),
            write_word(word, machine.inputs()),
        ))?;
    }
    output.line(format_args!("\n{}", describe_cost(suite.cost())))?;
    Ok(complete.into())
}
