//! `suite`: build a test suite.

use std::io::{self, IsTerminal};

use anyhow::bail;
use clap::ValueEnum;
use serde_json::{Map, json};

use super::print::TestPrinter;
use crate::cli::limits::Limits;
use crate::cli::machines::input::{Input, plain, refusal};
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::GaveUp;
use crate::engine::model::{Automaton, Kind};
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
    #[command(flatten)]
    limits: Limits,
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
    /// Visits every state
    States,
    /// Takes every transition
    Transitions,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let automaton = plain(self.input.machine()?)?;
        let method = match self.method {
            MethodName::Best => Method::Best {
                effort: self.effort(),
                seed: self.seed,
            },
            MethodName::W => Method::W,
            MethodName::Wp => Method::Wp,
            MethodName::Hsi => Method::Hsi,
            MethodName::H => Method::H,
            MethodName::Spy => Method::Spy,
            MethodName::States => Method::States,
            MethodName::Transitions => Method::Transitions,
        };
        self.for_table(automaton, method, output)
    }

    fn effort(&self) -> Effort {
        match self.effort {
            EffortName::Quick => Effort::Quick,
            EffortName::Thorough => Effort::Thorough,
        }
    }

    /// Builds and prints the suite of a deterministic machine.
    fn for_table(&self, automaton: Automaton, method: Method, output: &mut Output) -> Result {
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
            Err(NoSuite::GaveUp(why)) => return gave_up(why, output),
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
        let mut printer = TestPrinter::start(specification.written().inputs(), output)?;
        suite.try_for_each(|test| printer.test(test))?;
        let bound = specification.minimal().states().len() + extra_states;
        let more = Map::from_iter([
            ("status".into(), json!("found")),
            (
                "bound".into(),
                json!((suite.guarantee == Guarantee::Complete).then_some(bound)),
            ),
        ]);
        printer.finish(
            &describe(suite.guarantee, &specification, kind, extra_states),
            more,
        )?;
        Ok(Status::Yes)
    }
}

/// Reports that there is no suite, because building it stopped.
fn gave_up(why: GaveUp, output: &mut Output) -> Result {
    note(format_args!(
        "no suite: {why}; `--method hsi` needs the least work and memory"
    ));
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
    let (minimal, written) = (specification.minimal(), specification.written());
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
            let also = match specification.is_minimal() {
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
