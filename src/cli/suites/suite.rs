//! `suite`: build a test suite.

use std::io::{self, IsTerminal};

use anyhow::bail;
use clap::ValueEnum;
use serde_json::{Map, json};

use super::extended::{self, ExtendedMethod};
use super::separating;
use crate::cli::input::{Input, plain, refusal};
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_tests::TestPrinter;
use crate::cli::unfolding::{efsm_of, unfolded};
use crate::cli::{Output, Result, Status, charts};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::dataflow::Criterion;
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Automaton, Kind, Machine};
use crate::engine::suite::best::Effort;
use crate::engine::suite::{Guarantee, Method, NoSuite, Specification};
use crate::format::wording::counted;

/// On a terminal, a suite of more tests than this is announced before it is printed.
const HUGE: f64 = 100_000.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to build the suite
    #[arg(long, value_name = "M", ignore_case = true, default_value = "best")]
    method: MethodName,
    /// How many more states than the minimal machine an implementation may have
    #[arg(long, short = 'k', value_name = "K", default_value_t = 0)]
    extra_states: u32,
    /// How long `best` looks for a cheaper suite
    #[arg(long, ignore_case = true, default_value = "quick")]
    effort: EffortName,
    /// Another seed takes the search of `best` another way
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How to search, for coverage of a statechart or of data flow
    #[arg(
        long,
        value_name = "ORDER",
        ignore_case = true,
        default_value = "breadth"
    )]
    order: charts::Traversal,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    extended: extended::Options,
    #[command(flatten)]
    separating: separating::Separating,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum EffortName {
    /// About a second
    Quick,
    /// About a minute
    Thorough,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Complete: the cheapest suite that we can build
    Best,
    /// Complete: every check word in every state
    W,
    /// Complete: as w, but each test ends with only the words that its state needs
    Wp,
    /// Complete: each state has check words of its own. The fastest to build
    Hsi,
    /// Complete: check words chosen test by test
    H,
    /// Complete: checks spread over tests that are known to reach one state
    Spy,
    /// For a nondeterministic machine: a word for each single fault that any word shows for sure
    Separating,
    /// Catches the faults of a mutation machine, a class of transitions at a time
    Mutation,
    /// For a large extended machine: output and transfer faults, by way of its slices
    Slices,
    /// Complete for the first configurations of an extended machine
    Partial,
    /// Visits every state
    States,
    /// Takes every transition
    Transitions,
    /// Reaches every configuration of a statechart
    Configurations,
    /// Takes every definition of a variable to some use
    AllDefs,
    /// Covers every feasible definition-use pair
    AllUses,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = self.input.machine()?;
        let is_plain = machine.as_plain().is_some();
        let on_table = is_plain && !self.extended.choice.is_made();
        let on_chart = matches!(machine, Machine::Chart(_)) && !self.extended.choice.is_made();
        let mut cover = |machine, criterion| {
            self.extended.check(None, self.extra_states)?;
            charts::suite(machine, (criterion, self.order), &self.limits, output)
        };
        let choice = machine.as_plain().and_then(separating::choice);
        let method = match self.method {
            MethodName::Separating => return self.by_separating_words(machine, output),
            MethodName::Best if choice.is_some() => {
                return self.by_separating_words(machine, output);
            }
            _ if let Some(why) = choice => bail!("{why}; use `--method separating`"),
            _ if self.separating.are_given() => {
                bail!("--exact and --mutants need `--method separating`")
            }
            MethodName::States if on_chart => return cover(machine, Criterion::States),
            MethodName::Transitions if on_chart => return cover(machine, Criterion::Transitions),
            MethodName::Configurations => return cover(machine, Criterion::Configurations),
            MethodName::AllDefs => return cover(machine, Criterion::AllDefs),
            MethodName::AllUses => return cover(machine, Criterion::AllUses),
            MethodName::States if on_table => Method::States,
            MethodName::Transitions if on_table => Method::Transitions,
            MethodName::States => return self.as_written(machine, ExtendedMethod::States, output),
            MethodName::Transitions => {
                return self.as_written(machine, ExtendedMethod::Transitions, output);
            }
            MethodName::Mutation => {
                return self.as_written(machine, ExtendedMethod::Mutation, output);
            }
            MethodName::Slices => return self.as_written(machine, ExtendedMethod::Slices, output),
            MethodName::Partial => {
                return self.as_written(machine, ExtendedMethod::Partial, output);
            }
            MethodName::Best => Method::Best {
                effort: self.effort(),
                seed: self.seed,
            },
            MethodName::W => Method::W,
            MethodName::Wp => Method::Wp,
            MethodName::Hsi => Method::Hsi,
            MethodName::H => Method::H,
            MethodName::Spy => Method::Spy,
        };
        self.extended.check(None, self.extra_states)?;
        if is_plain {
            return self.for_table(plain(machine)?, None, method, output);
        }
        let machine = efsm_of(machine)?;
        self.for_table(unfolded(&machine)?, Some(&machine), method, output)
    }

    fn by_separating_words(&self, machine: Machine, output: &mut Output) -> Result {
        self.extended.check(None, self.extra_states)?;
        (self.separating).suite(&plain(machine)?, self.extra_states, &self.limits, output)
    }

    /// Builds and prints a suite that needs no whole unfolding.
    fn as_written(&self, machine: Machine, method: ExtendedMethod, output: &mut Output) -> Result {
        self.extended.check(Some(method), self.extra_states)?;
        let method = (method, self.extra_states as usize);
        (self.extended).print_suite(&efsm_of(machine)?, method, &self.limits, output)
    }

    fn effort(&self) -> Effort {
        match self.effort {
            EffortName::Quick => Effort::Quick,
            EffortName::Thorough => Effort::Thorough,
        }
    }

    /// Builds and prints the suite of a deterministic machine, which may be the unfolding of `source`.
    fn for_table(
        &self,
        automaton: Automaton,
        source: Option<&Efsm>,
        method: Method,
        output: &mut Output,
    ) -> Result {
        let specification =
            Specification::of_automaton(&automaton).map_err(|why| refusal(&automaton, &why))?;
        let (kind, states) = (automaton.kind(), automaton.states().len());
        drop(automaton);
        let unreachable = states - specification.written().states().len();
        if unreachable > 0 {
            note(format_args!(
                "no test can reach {}",
                counted(unreachable, "state")
            ));
        }
        let extra_states = self.extra_states as usize;
        let built = (self.limits).search(self.effort().budget(), |budget| {
            method.build(&specification, extra_states, budget)
        });
        let suite = match built {
            Ok(suite) => suite,
            Err(NoSuite::GaveUp(why)) => return gave_up(why, method, &specification, output),
            Err(why) => bail!(
                "{why}; for this partial machine use `--method hsi` or `best`, or fill its gaps \
                 with `--complete loop` or `--complete sink`"
            ),
        };
        if io::stdout().is_terminal() && suite.estimated_tests() > HUGE {
            let tests = suite.estimated_tests();
            note(format_args!(
                "about {tests:.1e} tests follow; Ctrl-C stops them, and `> FILE` saves them"
            ));
            // Else the tests would push the note off the screen before it is read.
            std::thread::sleep(std::time::Duration::from_secs(2));
        }
        let mut guarantee = describe(suite.guarantee, &specification, kind, extra_states);
        // A huge suite is never held, so the tests for the source's faults follow it.
        let held = (source.filter(|_| suite.estimated_tests() <= HUGE))
            .map(|_| suite.to_words(&mut Budget::default()))
            .transpose()?;
        let top_up =
            |source| extended::top_up(source, held.as_deref().unwrap_or_default(), &self.limits);
        let topped = source.map(top_up).transpose()?;
        let mut printer = TestPrinter::start(specification.written().inputs(), output)?;
        if held.is_none() {
            let mut clock = self.limits.clock();
            let printed = suite.try_for_each(|test| {
                clock.spend(test.len())?;
                anyhow::Ok(printer.test(test)?)
            });
            if let Err(error) = printed {
                let why = error.downcast::<GaveUp>()?;
                let status = Map::from_iter([("status".into(), json!("gave_up"))]);
                let told = format!("NOT COMPLETE: {why}, so these are only the first tests");
                printer.finish(&told, status)?;
                return Ok(Status::GaveUp);
            }
        }
        if let Some((tests, also)) = topped {
            tests.tests().try_for_each(|test| printer.test(&test))?;
            guarantee += &also;
        }
        let bound = specification.minimal().states().len() + extra_states;
        let more = Map::from_iter([
            ("status".into(), json!("found")),
            (
                "bound".into(),
                json!((suite.guarantee == Guarantee::Complete).then_some(bound)),
            ),
        ]);
        printer.finish(&guarantee, more)?;
        Ok(Status::Yes)
    }
}

/// Reports that there is no suite, because building it stopped.
fn gave_up(
    why: GaveUp,
    method: Method,
    specification: &Specification,
    output: &mut Output,
) -> Result {
    let advice = match method {
        Method::States | Method::Transitions => "",
        _ if !specification.minimal().is_complete() => {
            "; a partial machine needs far more than a complete one, so try `--complete loop` or \
             `--complete sink`, or `--method transitions`"
        }
        Method::Hsi => "",
        _ => "; `--method hsi` needs the least work and memory",
    };
    note(format_args!("no suite: {why}{advice}"));
    if output.wants_json() {
        output.json(&json!({ "tests": null, "status": "gave_up" }))?;
    }
    Ok(Status::GaveUp)
}

fn describe(
    guarantee: Guarantee,
    specification: &Specification,
    kind: Kind,
    extra_states: usize,
) -> String {
    let (minimal, written) = (specification.minimal(), specification.whole());
    let as_written = format!(
        "every single fault of the {} as written",
        counted(written.states().len(), "state")
    );
    let mut text = match guarantee {
        Guarantee::States => {
            return "the tests visit every reachable state; faults may go unseen".into();
        }
        Guarantee::Transitions => {
            return "the tests take every reachable transition; a wrong target may go unseen"
                .into();
        }
        Guarantee::SingleFaults => format!(
            "NOT COMPLETE: the tests catch {as_written} that changes the answer to a defined word, and no \
             more is promised. Some states of this partial machine cannot be told apart, which makes a \
             complete suite very large: `--method hsi` tries all the same, and `--complete` fills the gaps"
        ),
        Guarantee::Complete => {
            let states = minimal.states().len();
            let verdict = match minimal.is_complete() {
                true => "is equivalent to the machine",
                false => "agrees with the machine on every defined word",
            };
            let also = match written.states().len() == states {
                true => String::new(),
                false => format!("; the tests also catch {as_written}"),
            };
            format!(
                "complete: an implementation of at most {} ({states} minimal + {extra_states} extra) that passes {verdict}{also}",
                counted(states + extra_states, "state"),
            )
        }
    };
    if kind != Kind::Mealy {
        text += ". Each input is answered by the output of the state that it enters; check the initial state's own output too";
    }
    text
}
