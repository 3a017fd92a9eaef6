//! Whether a suite is complete, and what each of its tests does.

mod score;
mod strength;

use std::borrow::Cow;
use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::error::require;
use super::model::no_table;
use super::report::{Lines, merge};
use super::suite::{describe_cost, separating};
use super::{FaultChoice, Model, Report, Result, Status, Tests, Witness};
use crate::analysis::prose::faults::describe_fault;
use crate::analysis::prose::nondet::{write_answers, write_mutant};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::efsm::Alphabet;
use crate::engine::efsm::mutation::unfolded_mutant;
use crate::engine::fault::{self, Bound, Cost, Proof, TestTree};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Automaton, Machine, Mealy, Word};
use crate::engine::nondet;
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::format::{self, Format};
pub(super) use score::Score;
use strength::Strength;

/// The options of [`judge`].
#[derive(Clone, Debug, Default)]
pub struct JudgeOptions {
    /// How many more states than the minimal machine an implementation may have.
    pub extra_states: usize,
    /// List the single faults that each test kills.
    pub kills: bool,
    /// With any choice here, only the mutants with these faults count.
    pub faults: FaultChoice,
    /// Count only the mutants whose faults lie in one class of transitions.
    pub by_class: bool,
}

/// The verdict on a suite.
#[derive(Default)]
pub struct JudgeReport<'a> {
    /// Whether no faulty machine within the bound passes. `None` is undecided.
    pub complete: Option<bool>,
    /// A faulty machine that passes every test.
    pub survivor: Option<Survivor>,
    /// The most states that a faulty machine may have, where the bound is one of states.
    pub bound: Option<usize>,
    /// What the suite costs.
    pub cost: Cost,
    verdict: String,
    bound_in_words: String,
    proof: Option<Proof>,
    strength: Option<Strength<'a>>,
    score: Option<Score<'a>>,
}

/// A faulty machine that passes every test of a suite.
pub struct Survivor {
    /// A test that would expose it.
    pub word: Vec<String>,
    /// What is wrong with it, where a few words can say that.
    pub fault: Option<String>,
    machine: Faulty,
    story: String,
}

enum Faulty {
    Plain(Machine),
    /// With the inputs on which it is unfolded.
    Extended(Box<(Efsm, Alphabet)>),
}

impl Survivor {
    /// It as a machine without variables. `None` for a mutant that is too large to unfold.
    pub fn machine(&self) -> Option<Cow<'_, Machine>> {
        match &self.machine {
            Faulty::Plain(machine) => Some(Cow::Borrowed(machine)),
            Faulty::Extended(mutant) => {
                unfolded_mutant(&mutant.0, &mutant.1).map(|table| Cow::Owned(Machine::from(&table)))
            }
        }
    }
}

/// Decides whether some faulty machine within a bound passes all the tests.
///
/// ```
/// use fsmtutor::analysis::{JudgeOptions, Model, Tests, judge};
/// use fsmtutor::engine::budget::Budget;
///
/// let model = Model::read("transitions = ['off -> on : press / click', 'on -> off : press / clack']")?;
/// let (options, budget) = (JudgeOptions::default(), &mut Budget::default());
///
/// // This takes every transition, but does not check where the last one leads.
/// let tests = Tests::read("press press", &model, budget)?;
/// let report = judge(&model, &tests, &options, budget)?;
/// assert_eq!(report.complete, Some(false));
/// assert_eq!(report.survivor.unwrap().fault.unwrap(), "on on press goes to on, not off");
///
/// let tests = Tests::read("press press press", &model, budget)?;
/// assert_eq!(judge(&model, &tests, &options, budget)?.complete, Some(true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn judge<'a>(
    model: &'a Model,
    tests: &'a Tests,
    options: &JudgeOptions,
    budget: &mut Budget,
) -> Result<JudgeReport<'a>> {
    let is_confined = options.faults.is_made() || options.by_class;
    if let Some(automaton) = model.machine().as_plain().filter(|_| !is_confined) {
        if !automaton.is_deterministic() {
            require!(!options.kills, "`--kills` needs a deterministic machine");
            require!(
                options.extra_states == 0,
                "`--extra-states` needs a deterministic machine: here the faults are single ones of the machine as written"
            );
            return by_separating_words(&model.answering(budget)?, tests, budget);
        }
        let table = model.table(budget)?;
        let tests = tests.for_table(&table)?;
        let mut report = by_table(automaton, &table, &tests, options.extra_states, budget)?;
        report.strength = Some(Strength::of(table, tests, options.kills, budget));
        return Ok(report);
    }
    let machine = model.extended(budget)?;
    let is_mutation_machine =
        is_confined || !machine.alternatives.is_empty() && options.extra_states == 0;
    require!(
        !is_mutation_machine || options.extra_states == 0,
        "a mutation machine has no extra states"
    );
    require!(
        !is_mutation_machine || !options.kills,
        "`--kills` lists the faults of a table, and not those of a mutation machine"
    );
    let score = Score::of(machine, tests, &options.faults, budget)?;
    if is_mutation_machine {
        return score.on_mutation_machine(options.by_class, budget);
    }
    let Some((unfolding, tests)) = score.unfolded(budget)? else {
        return Ok(score.on_single_faults());
    };
    let table = unfolding
        .to_mealy()
        .map_err(|why| no_table(&unfolding, why))?;
    let report = by_table(&unfolding, &table, &tests, options.extra_states, budget)?;
    if report.survivor.is_none() && !score.is_full() {
        return Ok(score.on_single_faults());
    }
    let strength = Strength::of(table, tests.into(), options.kills, budget);
    Ok(JudgeReport {
        strength: Some(strength),
        score: Some(score),
        ..report
    })
}

const COMPLETE: &str = "complete: no faulty machine within the bound passes";

fn undecided(why: GaveUp) -> String {
    format!("undecided: the search {why}, so the suite may or may not be complete")
}

/// Judges by every machine with few enough states. `table` has the steps of `automaton`.
fn by_table<'a>(
    automaton: &Automaton,
    table: &Mealy,
    tests: &[Word],
    extra_states: usize,
    budget: &mut Budget,
) -> Result<JudgeReport<'a>> {
    let tree: TestTree = tests.iter().collect();
    let own_outputs: Option<Vec<_>> = table
        .states()
        .ids()
        .map(|state| automaton.state_output(state))
        .collect();
    let judgement = budget.search(|budget| match &own_outputs {
        Some(outputs) => fault::judge_moore(table, outputs, &tree, extra_states, budget),
        None => fault::judge(table, &tree, extra_states, budget),
    });
    let report = JudgeReport {
        bound: Some(judgement.bound.states()),
        bound_in_words: describe_bound(judgement.bound),
        cost: tree.cost(),
        ..JudgeReport::default()
    };
    Ok(match judgement.outcome {
        Outcome::Found(found) => JudgeReport {
            complete: Some(false),
            verdict: "not complete: a faulty machine passes every test".into(),
            survivor: Some(table_survivor(found, automaton, table)?),
            ..report
        },
        Outcome::Absent(proof) => JudgeReport {
            complete: Some(true),
            verdict: COMPLETE.into(),
            proof: Some(proof),
            ..report
        },
        Outcome::GaveUp(why) => JudgeReport {
            verdict: undecided(why),
            ..report
        },
    })
}

fn table_survivor(
    mut found: fault::Survivor,
    automaton: &Automaton,
    table: &Mealy,
) -> Result<Survivor> {
    found.fill_gaps(table)?;
    let mut builder = found.machine.to_automaton().into_builder();
    builder.kind = automaton.kind();
    for (state, &output) in builder.states.ids().zip(found.own_outputs.iter().flatten()) {
        builder.set_state_output(state, output);
    }
    let machine = Machine::Plain(builder.build());
    let fault = found.fault.map(|fault| describe_fault(table, fault));
    let mut story = match &fault {
        Some(fault) => format!("One transition differs:\n  {fault}\n"),
        None => {
            let size = counted(found.machine.states().len(), "state");
            format!(
                "The simplest one found has {size}:\n{}",
                format::to_text(&machine, Format::Dot)?
            )
        }
    };
    let mutant = found.fault.map(|fault| fault.apply(table));
    if mutant.is_some_and(|mutant| mutant.after(mutant.initial(), &found.word).is_none()) {
        story += "It then meets a gap in the specification, where any answer may come.\n";
    }
    let runs = Witness::of(table.inputs().spell(&found.word))
        .on("specification", table)
        .on("implementation", &found.machine);
    let word = write_word(&found.word, table.inputs());
    story += &format!(
        "\nThe test {word} exposes it:\n  {}",
        runs.table().lines().join("\n  ")
    );
    Ok(Survivor {
        word: runs.word,
        fault,
        machine: Faulty::Plain(machine),
        story,
    })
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

/// Judges by the single faults of a nondeterministic machine.
fn by_separating_words<'a>(
    machine: &Automaton,
    tests: &Tests,
    budget: &mut Budget,
) -> Result<JudgeReport<'a>> {
    const MOST_ANSWERS: usize = 8;
    let tree: TestTree = tests.for_automaton(machine)?.iter().collect();
    let found = budget.stage(separating::WORK, |budget| {
        nondet::survivor(machine, &tree, budget)
    });
    let survivor = |nondet::Survivor { mutant, word }| {
        let (faulty, fault) = (mutant.apply(machine), write_mutant(machine, mutant));
        let [right, wrong] =
            [machine, &faulty].map(|side| write_answers(side, &word, MOST_ANSWERS));
        Survivor {
            story: format!(
                "One transition differs:\n  {fault}\n\nThe test {} exposes it:\n  specification   {right}\n  implementation  {wrong}",
                write_word(&word, machine.inputs())
            ),
            word: machine.inputs().spell_owned(&word),
            fault: Some(fault),
            machine: Faulty::Plain(Machine::Plain(faulty)),
        }
    };
    Ok(JudgeReport {
        complete: found.as_ref().ok().map(Option::is_none),
        verdict: match &found {
            Ok(Some(_)) => {
                "not complete: a mutant may pass every test, though some word separates it".into()
            }
            Ok(None) => "complete: the tests separate every mutant that any word separates".into(),
            Err(why) => undecided(*why),
        },
        survivor: found.ok().flatten().map(survivor),
        bound: Some(machine.states().len()),
        bound_in_words: "one output or transfer fault in the nondeterministic machine as written"
            .into(),
        cost: tree.cost(),
        ..JudgeReport::default()
    })
}

impl Report for JudgeReport<'_> {
    const KEYS: &'static [&'static str] = &["complete", "survivor", "word"];

    fn status(&self) -> Status {
        self.complete.into()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        out.line(format_args!(
            "{}\nbound: {}",
            self.verdict, self.bound_in_words
        ))?;
        if let Some(survivor) = &self.survivor {
            out.line(format_args!("\n{}", survivor.story))?;
        }
        out.line(format_args!("\n{}", describe_cost(self.cost)))?;
        // The faults of an unfolding are of little use beside those of the machine as written.
        if let Some(strength) = self
            .strength
            .as_ref()
            .filter(|strength| self.score.is_none() || strength.lists_kills)
        {
            strength.write(out)?;
        }
        Ok(self.score.iter().try_for_each(|score| score.write(out))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let survivor = self.survivor.as_ref();
        let dot = survivor
            .and_then(Survivor::machine)
            .map(|machine| format::to_text(&machine, Format::Dot));
        let mut object = json!({
            "complete": self.complete,
            "status": self.status().keyword_of_witness(),
            "bound": self.bound,
            "proof": self.proof.map(|proof| if proof == Proof::Search { "search" } else { "certificate" }),
            "survivor": dot.transpose()?,
            "word": survivor.map(|survivor| &survivor.word),
            "fault": survivor.and_then(|survivor| survivor.fault.as_ref()),
            "cost": self.cost.total(),
        });
        if let Some(strength) = &self.strength {
            merge(&mut object, strength.json());
        }
        if let Some(score) = &self.score {
            let toml = survivor.and_then(|survivor| match &survivor.machine {
                Faulty::Extended(mutant) => Some(format::to_text(
                    &Machine::Efsm(mutant.0.clone()),
                    Format::Toml,
                )),
                Faulty::Plain(_) => None,
            });
            object["mutant"] = toml.transpose()?.into();
            merge(&mut object, score.json());
        }
        Ok(object)
    }
}
