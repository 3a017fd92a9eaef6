//! `suite`: build a test suite.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::time::Duration;

use super::output::note;
use super::{FaultFlags, Input, Limits, Output, Result};
use crate::analysis::{
    self, Method, Report, SuiteOptions, SuiteReport, TestSink, TestWriter, stream_suite, suite,
};
use crate::engine::dataflow::Order;
use crate::engine::model::{InputId, Names};
use crate::engine::suite::best::Effort;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to build the suite
    #[arg(long, value_name = "M", ignore_case = true, default_value = "best")]
    method: Method,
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
    order: OrderName,
    /// For `partial`: how many configurations the model has [default: 100]
    #[arg(long, value_name = "N")]
    bound: Option<NonZeroUsize>,
    /// For `slices`: the most steps in the R-slice before a transition [default: no limit]
    #[arg(long, value_name = "K")]
    depth: Option<usize>,
    /// For `separating`: find each word by exact search, without first trying a preamble
    #[arg(long)]
    exact: bool,
    /// For `separating`: in place of the tests, list each mutant with the word that separates it
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    faults: FaultFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EffortName {
    /// About a second
    Quick,
    /// About a minute
    Thorough,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OrderName {
    /// Short tests
    Breadth,
    /// Fewer, longer tests
    Depth,
}

/// On a terminal, says how large a huge suite is before it is printed.
struct Announcing<S>(S);

impl<S: TestSink> TestSink for Announcing<S> {
    fn start(&mut self, inputs: &Names<InputId>, estimate: f64) -> analysis::Result<()> {
        const HUGE: f64 = 100_000.0;
        if io::stdout().is_terminal() && estimate > HUGE {
            note(format_args!(
                "about {estimate:.1e} tests follow; Ctrl-C stops them, and `> FILE` saves them"
            ));
            // Else the tests would push the note off the screen before it is read.
            std::thread::sleep(Duration::from_secs(2));
        }
        self.0.start(inputs, estimate)
    }

    fn test(&mut self, test: &[InputId]) -> analysis::Result<()> {
        self.0.test(test)
    }
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        let options = SuiteOptions {
            method: self.method,
            extra_states: self.extra_states as usize,
            effort: match self.effort {
                EffortName::Quick => Effort::Quick,
                EffortName::Thorough => Effort::Thorough,
            },
            seed: self.seed,
            order: match self.order {
                OrderName::Breadth => Order::Breadth,
                OrderName::Depth => Order::Depth,
            },
            bound: self.bound.map(usize::from),
            depth: self.depth,
            faults: self.faults.into(),
            exact: self.exact,
            mutants: self.mutants,
        };
        if options.mutants {
            return self
                .limits
                .run([&model], output, |budget| suite(&model, &options, budget));
        }
        output.promise(SuiteReport::KEYS);
        let mut writer = Announcing(match output.wants_json() {
            true => TestWriter::json(output),
            false => TestWriter::lines(output),
        });
        let report = self.limits.spend([&model], |budget| {
            stream_suite(&model, &options, budget, &mut writer)
        })?;
        writer.0.finish(&report)?;
        report.notes().into_iter().for_each(note);
        Ok(report.status())
    }
}
