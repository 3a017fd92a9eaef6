//! A suite against the mutants of an extended machine: the score by class, and the survivors.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{COMPLETE, Faulty, JudgeReport, Survivor};
use crate::analysis::expansion::stopped;
use crate::analysis::report::{Lines, first_few};
use crate::analysis::{FaultChoice, Result, Tests, prose};
use crate::draw::{Cells, Charset, Row, Sheet};
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{
    Escape, Mutants, Mutation, Standing, Tally, Trial, mutant, transition_classes,
};
use crate::engine::efsm::suites::MUTANT_WORK;
use crate::engine::efsm::{Stopped, unfold};
use crate::engine::fault::Cost;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::model::{Automaton, Word};
use crate::format::words::write_word;

/// Each standing's keyword, and the heading of the mutants that have it.
const LISTS: [(&str, &str); 3] = [
    ("live", "Live: they pass, and another test would kill them"),
    ("equivalent", "Equivalent: no test can kill them"),
    (
        "undecided",
        "Undecided: they pass, and no word was found that kills them",
    ),
];

pub struct Score<'a> {
    pub machine: &'a Efsm,
    pub mutants: Mutants<'a>,
    pub tests: Vec<Word>,
    trial: Trial,
    pub standings: Vec<Standing>,
}

impl<'a> Score<'a> {
    pub fn of(
        machine: &'a Efsm,
        tests: &Tests,
        choice: &FaultChoice,
        budget: &mut Budget,
    ) -> Result<Self> {
        let ((alphabet, tests), faults) =
            (tests.for_extended(machine)?, choice.in_machine(machine)?);
        let scored = budget.stage(MUTANT_WORK, |budget| {
            let mut mutants = Mutants::new(machine, faults.list(machine, budget)?, alphabet);
            let trial = mutants.trial(&tests)?;
            let standings = mutants.standings(&trial, budget)?;
            Ok::<_, Stopped>(Self {
                machine,
                mutants,
                tests,
                trial,
                standings,
            })
        });
        scored.map_err(|why| stopped(machine, why))
    }

    /// The unfolding and the tests over its inputs, unless it is too large to be judged.
    pub fn unfolded(&self, budget: &mut Budget) -> Result<Option<(Automaton, Vec<Word>)>> {
        let mut unfolding = match budget.stage(MUTANT_WORK / 10, |budget| {
            unfold(self.machine, None, budget)
        }) {
            Ok(unfolding) => unfolding,
            Err(Stopped::Model(error)) => return Err(stopped(self.machine, error)),
            Err(Stopped::TooLarge | Stopped::GaveUp(_)) => return Ok(None),
        };
        let words = self
            .tests
            .iter()
            .map(|test| self.mutants.alphabet.stimuli(test));
        let tests = words
            .map(|word| {
                unfolding
                    .alphabet
                    .intern_word(&self.machine.vocabulary, &word)
            })
            .collect();
        Ok(Some((unfolding.to_automaton(self.machine), tests)))
    }

    pub fn cost(&self) -> Cost {
        self.trial.tests().cost()
    }

    /// Whether every single mutant is killed or equivalent.
    pub fn is_full(&self) -> bool {
        let tally = Tally::of(&self.standings);
        tally.killed == tally.at_stake()
    }

    /// The live mutant that the shortest word shows.
    fn live(&self) -> Option<Escape> {
        let live =
            self.standings
                .iter()
                .enumerate()
                .filter_map(|(index, standing)| match standing {
                    Standing::Live(word) => Some((index, word)),
                    _ => None,
                });
        let (index, word) = live.min_by_key(|(_, word)| word.len())?;
        Some(Escape {
            mutations: vec![index],
            word: word.clone(),
        })
    }

    /// The verdict by single mutants alone. If none is live, that leaves completeness open.
    pub fn on_single_faults(self) -> JudgeReport<'a> {
        let escape = self.live();
        self.verdict(escape, false, "single faults of the machine as written")
    }

    /// The verdict by any number of faults at once, or with `by_class` by any number within one
    /// class of transitions.
    pub fn on_mutation_machine(
        mut self,
        by_class: bool,
        budget: &mut Budget,
    ) -> Result<JudgeReport<'a>> {
        let found = match self.live() {
            Some(escape) => Ok(Some(escape)),
            None => budget.stage(MUTANT_WORK, |budget| self.search(by_class, budget)),
        };
        if let Err(Stopped::Model(error)) = found {
            return Err(stopped(self.machine, error));
        }
        let is_decided = found.is_ok() && self.mutants.alphabet.is_exhaustive() && self.is_full();
        let bound = match by_class {
            true => "the chosen faults, in any number of the transitions of one class",
            false => "the chosen faults, in any number of transitions at once (see `--by-class`)",
        };
        Ok(self.verdict(found.ok().flatten(), is_decided, bound))
    }

    fn search(
        &mut self,
        by_class: bool,
        budget: &mut Budget,
    ) -> std::result::Result<Option<Escape>, Stopped> {
        let transitions = self
            .mutants
            .mutations()
            .iter()
            .map(Mutation::transition)
            .collect_vec();
        let suspects = transitions
            .iter()
            .flatten()
            .copied()
            .sorted()
            .dedup()
            .collect_vec();
        let classes = match by_class {
            true => budget.within(budget.remaining() / 4, |budget| {
                transition_classes(self.machine, &suspects, budget)
            })?,
            false => vec![suspects],
        };
        for class in classes.iter().filter(|class| class.len() > 1) {
            let is_inside = |transition: &Option<EfsmTransitionId>| {
                transition.is_some_and(|transition| class.binary_search(&transition).is_ok())
            };
            let inside = transitions.iter().positions(is_inside).collect_vec();
            if let Some(escape) = self.mutants.survivor(&inside, &self.trial, budget)? {
                return Ok(Some(escape));
            }
        }
        Ok(None)
    }

    fn verdict(self, escape: Option<Escape>, is_decided: bool, bound: &str) -> JudgeReport<'a> {
        let complete = escape
            .as_ref()
            .map(|_| false)
            .or(is_decided.then_some(true));
        let verdict = match complete {
            Some(true) => COMPLETE,
            Some(false) => "not complete: a mutant passes every test",
            None => {
                "undecided: no mutant was found that passes, but the search could not be finished"
            }
        };
        let survivor = escape.map(|Escape { mutations, word }| {
            let faults = mutations
                .iter()
                .map(|&index| &self.mutants.mutations()[index]);
            let changes = faults
                .clone()
                .map(|fault| prose::mutation(self.machine, fault))
                .collect_vec();
            let alphabet = &self.mutants.alphabet;
            Survivor {
                story: format!(
                    "In it\n  {}\nThe test {} exposes it.",
                    changes.join("\n  "),
                    write_word(&word, alphabet.names())
                ),
                word: alphabet.names().spell_owned(&word),
                fault: Some(changes.join("; ")),
                machine: Faulty::Extended(Box::new((
                    mutant(self.machine, faults),
                    alphabet.clone(),
                ))),
            }
        });
        JudgeReport {
            complete,
            survivor,
            verdict: verdict.into(),
            bound_in_words: bound.into(),
            cost: self.cost(),
            score: Some(self),
            ..JudgeReport::default()
        }
    }

    fn tallies(&self) -> impl Iterator<Item = (&'static str, Tally)> {
        let classes = self.mutants.by_class(&self.standings).into_iter();
        classes
            .map(|(class, tally)| (class.keyword(), tally))
            .chain([("all", Tally::of(&self.standings))])
    }

    /// The mutants of one standing, each with a word that kills it if one is known.
    fn listed(&self, keyword: &str) -> Vec<(&Mutation, Option<&Word>)> {
        let all = self.mutants.mutations().iter().zip(&self.standings);
        all.filter(|(_, standing)| standing.keyword() == keyword)
            .map(|(mutation, standing)| (mutation, standing.word()))
            .collect()
    }

    pub fn json(&self) -> Value {
        let scores = self.tallies().map(|(name, tally @ Tally { killed, live, equivalent, undecided })| {
            (name, json!({ "killed": killed, "live": live, "equivalent": equivalent, "undecided": undecided, "score": tally.score() }))
        });
        let entry = |(mutation, word): (&Mutation, Option<&Word>)| {
            json!({
                "class": mutation.class.keyword(),
                "transition": mutation.transition().map(|id| self.machine.transition_name(id)),
                "change": prose::mutation(self.machine, mutation),
                "word": word.map(|word| self.mutants.alphabet.names().spell(word)),
            })
        };
        let lists = LISTS.map(|(keyword, _)| {
            (
                keyword,
                self.listed(keyword)
                    .into_iter()
                    .map(entry)
                    .collect::<Value>(),
            )
        });
        Value::from_iter([
            ("score", scores.collect()),
            ("mutants", Value::from_iter(lists)),
        ])
    }

    /// The score by class.
    pub fn sheet(&self) -> Sheet {
        let rows = self.tallies().map(|(name, tally)| {
            let counts = [tally.killed, tally.live, tally.equivalent, tally.undecided]
                .map(|count| count.to_string());
            Row::new(name, counts.into_iter().chain([prose::score(tally)]))
        });
        Sheet {
            corner: "single mutants".into(),
            columns: ["killed", "live", "equivalent", "undecided", "score"]
                .map(String::from)
                .into(),
            rows: rows.collect(),
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        const SHOWN: usize = 12;
        out.line("")?;
        out.write_all(self.sheet().printed(Charset::Unicode).as_bytes())?;
        for (keyword, heading) in LISTS {
            let told = self.listed(keyword).into_iter().map(|(mutation, word)| {
                let killer = word.map(|word| {
                    format!(
                        "\n    killed by {}",
                        write_word(word, self.mutants.alphabet.names())
                    )
                });
                prose::mutation(self.machine, mutation) + &killer.unwrap_or_default()
            });
            if told.len() > 0 {
                out.line(format_args!(
                    "\n{heading}\n  {}",
                    first_few(told, SHOWN).join("\n  ")
                ))?;
            }
        }
        Ok(())
    }
}
