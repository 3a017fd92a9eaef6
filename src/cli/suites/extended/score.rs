//! `judge` on mutants: the score by class, the survivors, and the verdict within a mutation machine.

use itertools::Itertools;
use serde_json::{Value, json};

use super::methods::MUTANT_WORK;
use super::read_tests;
use crate::cli::choosing::Choice;
use crate::cli::limits::Limits;
use crate::cli::print_tests::describe_cost;
use crate::cli::suites::suite_file::MachineAndSuite;
use crate::cli::unfolding::failure;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{
    Escape, Mutants, Standing, Tally, Trial, mutant, transition_classes, unfolded_mutant,
};
use crate::engine::efsm::{Stopped, unfold};
use crate::engine::model::efsm::{Efsm, RuleId};
use crate::engine::model::{Automaton, Machine, Word};
use crate::format::efsm::report;
use crate::format::words::write_word;
use crate::format::{self, Format};

/// How many mutants of each kind the text lists.
const SHOWN: usize = 12;

pub struct Score<'a> {
    machine: &'a Efsm,
    mutants: Mutants<'a>,
    tests: Vec<Word>,
    trial: Trial,
    standings: Vec<Standing>,
}

impl<'a> Score<'a> {
    pub fn of(
        machine: &'a Efsm,
        files: &MachineAndSuite,
        choice: &Choice,
        limits: &Limits,
    ) -> Result<Self> {
        let ((alphabet, tests), faults) = (read_tests(machine, files)?, choice.faults(machine)?);
        let scored = limits.search(MUTANT_WORK, |budget| {
            let mut mutants = Mutants::new(machine, faults.list(machine, budget)?, alphabet);
            let trial = mutants.trial(&tests)?;
            Ok::<_, Stopped>(Self {
                standings: mutants.standings(&trial, budget)?,
                machine,
                mutants,
                tests,
                trial,
            })
        });
        scored.map_err(|why| failure(machine, why))
    }

    /// The unfolding and the tests over its inputs, unless it is too large to be judged.
    pub fn unfolded(&self, limits: &Limits) -> Result<Option<(Automaton, Vec<Word>)>> {
        let search = |budget: &mut Budget| unfold(self.machine, None, budget);
        let mut unfolding = match limits.search(MUTANT_WORK / 10, search) {
            Ok(unfolding) => unfolding,
            Err(Stopped::Model(error)) => return Err(failure(self.machine, error)),
            Err(Stopped::TooLarge | Stopped::GaveUp(_)) => return Ok(None),
        };
        let words = self
            .tests
            .iter()
            .map(|own| self.mutants.alphabet.stimuli(own));
        let tests = words.map(|own| {
            unfolding
                .alphabet
                .intern_word(&self.machine.vocabulary, &own)
        });
        let tests = tests.collect();
        Ok(Some((unfolding.to_automaton(self.machine), tests)))
    }

    /// The live mutant that the shortest word shows.
    fn live(&self) -> Option<Escape> {
        let live = self
            .standings
            .iter()
            .enumerate()
            .filter_map(|own| match own {
                (index, Standing::Live(word)) => Some((index, word)),
                _ => None,
            });
        let (index, word) = live.min_by_key(|own| own.1.len())?;
        let (mutations, word) = (vec![index], word.clone());
        Some(Escape { mutations, word })
    }

    /// Reports on the single mutants alone. If none is live, that leaves completeness open.
    pub fn report_singles(&self, output: &mut Output) -> Result {
        let bound = "single faults of the machine as written";
        self.report(self.live(), false, bound, output)
    }

    /// Reports on the mutation machine: any number of faults at once, or with `by_class` any
    /// number within one class of transitions.
    pub fn report_domain(mut self, by_class: bool, limits: &Limits, output: &mut Output) -> Result {
        let bound = match by_class {
            true => "the chosen faults, in any number of the transitions of one class",
            false => "the chosen faults, in any number of transitions at once (see `--by-class`)",
        };
        let found = match self.live() {
            Some(escape) => Ok(Some(escape)),
            None => limits.search(MUTANT_WORK, |budget| self.search(by_class, budget)),
        };
        if let Err(Stopped::Model(error)) = found {
            return Err(failure(self.machine, error));
        }
        let decided = found.is_ok() && self.mutants.alphabet.is_exhaustive() && self.is_full();
        self.report(found.ok().flatten(), decided, bound, output)
    }

    /// Whether every single mutant is killed or equivalent.
    pub fn is_full(&self) -> bool {
        let tally = Tally::of(&self.standings);
        tally.killed == tally.at_stake()
    }

    fn search(
        &mut self,
        by_class: bool,
        budget: &mut Budget,
    ) -> std::result::Result<Option<Escape>, Stopped> {
        let rules = self
            .mutants
            .mutations()
            .iter()
            .map(|own| own.rule())
            .collect_vec();
        let suspects = rules
            .iter()
            .flatten()
            .copied()
            .sorted()
            .dedup()
            .collect_vec();
        let classes = match by_class {
            true => budget.within(budget.remaining() / 4, |own| {
                transition_classes(self.machine, &suspects, own)
            })?,
            false => vec![suspects],
        };
        for class in classes.iter().filter(|own| own.len() > 1) {
            let inside =
                |rule: &Option<RuleId>| rule.is_some_and(|own| class.binary_search(&own).is_ok());
            let within = rules.iter().positions(inside).collect_vec();
            if let Some(escape) = self.mutants.survivor(&within, &self.trial, budget)? {
                return Ok(Some(escape));
            }
        }
        Ok(None)
    }

    fn report(
        &self,
        escape: Option<Escape>,
        decided: bool,
        bound: &str,
        output: &mut Output,
    ) -> Result {
        let complete = escape.as_ref().map(|_| false).or(decided.then_some(true));
        let (names, cost) = (self.mutants.alphabet.names(), self.trial.tests().cost());
        let faults = escape.iter().flat_map(|own| &own.mutations);
        let faults = faults.map(|&own| &self.mutants.mutations()[own]);
        let changes = faults
            .clone()
            .map(|own| report::mutation(self.machine, own));
        if output.wants_json() {
            let faulty = escape.as_ref().map(|_| mutant(self.machine, faults));
            let flat = faulty
                .as_ref()
                .and_then(|own| unfolded_mutant(own, &self.mutants.alphabet));
            let dot = flat.map(|own| format::to_text(&Machine::from(&own), Format::Dot));
            let toml = faulty.map(|own| format::to_text(&Machine::Efsm(own), Format::Toml));
            let mut object = json!({
                "complete": complete,
                "status": complete.map_or("gave_up", |own| if own { "absent" } else { "found" }),
                "survivor": dot.transpose()?,
                "word": escape.as_ref().map(|own| names.spell(&own.word)),
                "fault": escape.as_ref().map(|_| changes.format("; ").to_string()),
                "mutant": toml.transpose()?,
                "cost": cost.total(),
            });
            self.add_to(&mut object);
            output.json(&object)?;
            return Ok(Status::from(complete));
        }
        output.line(match complete {
            Some(true) => "complete: no faulty machine within the bound passes",
            Some(false) => "not complete: a mutant passes every test",
            None => {
                "undecided: no mutant was found that passes, but the search could not be finished"
            }
        })?;
        output.line(format_args!("bound: {bound}"))?;
        if let Some(escape) = &escape {
            let (changes, word) = (changes.format("\n  "), write_word(&escape.word, names));
            output.line(format_args!(
                "\nIn it\n  {changes}\nThe test {word} exposes it."
            ))?;
        }
        output.line(format_args!("\n{}", describe_cost(cost)))?;
        self.print(output)?;
        Ok(Status::from(complete))
    }

    fn tallies(&self) -> impl Iterator<Item = (&'static str, Tally)> {
        let classes = self.mutants.by_class(&self.standings).into_iter();
        let classes = classes.map(|(class, tally)| (class.keyword(), tally));
        classes.chain([("all", Tally::of(&self.standings))])
    }

    pub fn add_to(&self, object: &mut Value) {
        let scores = self.tallies().map(|(name, tally)| {
            let Tally { killed, live, equivalent, undecided } = tally;
            let score = tally.score();
            (name, json!({ "killed": killed, "live": live, "equivalent": equivalent, "undecided": undecided, "score": score }))
        });
        object["score"] = scores.collect();
        let mut lists = json!({ "live": [], "equivalent": [], "undecided": [] });
        for (mutation, standing) in self.mutants.mutations().iter().zip(&self.standings) {
            let word = standing
                .word()
                .map(|own| self.mutants.alphabet.names().spell(own));
            if let Some(Value::Array(list)) = lists.get_mut(standing.keyword()) {
                list.push(json!({
                    "class": mutation.class.keyword(),
                    "transition": mutation.rule().map(|own| self.machine.rule_name(own)),
                    "change": report::mutation(self.machine, mutation),
                    "word": word,
                }));
            }
        }
        object["mutants"] = lists;
    }

    pub fn print(&self, output: &mut Output) -> Result<()> {
        let headings = [
            "single mutants",
            "killed",
            "live",
            "equivalent",
            "undecided",
            "score",
        ];
        let rows = self.tallies().map(|(name, own)| {
            let counts =
                [own.killed, own.live, own.equivalent, own.undecided].map(|n| n.to_string());
            let score = own
                .score()
                .map(|score| format!("{}%", (score * 100.0 + 1e-9).floor()));
            itertools::chain!([name.to_owned()], counts, [score.unwrap_or("-".into())])
                .collect_vec()
        });
        let table = aligned(
            [headings.map(String::from).to_vec()]
                .into_iter()
                .chain(rows),
        );
        output.line(format_args!("\n{}", table.trim_end()))?;
        for (keyword, heading) in [
            ("live", "Live: they pass, and another test would kill them"),
            ("equivalent", "Equivalent: no test can kill them"),
            (
                "undecided",
                "Undecided: they pass, and no word was found that kills them",
            ),
        ] {
            let all = self.mutants.mutations().iter().zip(&self.standings);
            let all = all.filter(|own| own.1.keyword() == keyword).collect_vec();
            if !all.is_empty() {
                output.line(format_args!("\n{heading}"))?;
            }
            for (mutation, standing) in all.iter().take(SHOWN) {
                output.line(format_args!(
                    "  {}",
                    report::mutation(self.machine, mutation)
                ))?;
                if let Some(word) = standing.word() {
                    let word = write_word(word, self.mutants.alphabet.names());
                    output.line(format_args!("    killed by {word}"))?;
                }
            }
            if let Some(rest @ 1..) = all.len().checked_sub(SHOWN) {
                output.line(format_args!("  and {rest} more; `--json` lists all"))?;
            }
        }
        Ok(())
    }
}
