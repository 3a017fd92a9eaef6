//! `suite`: build a test suite.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::output::note;
use super::{FaultFlags, Input, Limits, Output, Result, Source};
use crate::analysis::{
    self, JsonWriter, Method, PytestWriter, Report, SuiteOptions, SuiteReport, TestSink,
    TestWriter, Tests, stream_suite, suite, topped_up,
};
use crate::engine::dataflow::Order;
use crate::engine::model::{InputId, Names};
use crate::engine::suite::best::Effort;
use crate::format::Encoding;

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
    /// Keep the tests of this suite, and add only what the machine now needs
    #[arg(long, value_name = "OLD", conflicts_with = "mutants")]
    keep: Option<PathBuf>,
    /// Put the short tests first, so that a run meets shallow faults soon. The suite is then held whole
    #[arg(long, conflicts_with = "mutants")]
    shallow_first: bool,
    /// Write the tests, with their expected outputs, for a test framework
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        conflicts_with = "mutants"
    )]
    to: Option<Framework>,
    #[command(flatten)]
    faults: FaultFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Framework {
    Pytest,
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
struct Announcing<'a>(&'a mut dyn TestSink);

impl TestSink for Announcing<'_> {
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
        anyhow::ensure!(
            self.to.is_none() || !output.wants_json(),
            "`--to` and `--json` are two formats; give one"
        );
        let old = self
            .keep
            .as_deref()
            .map(|path| Source::read(path, Encoding::UTF_8))
            .transpose()?;
        let write = |sink: &mut dyn TestSink| {
            let (sink, blame) = (&mut Announcing(sink), |error: analysis::Error| match &old {
                Some(old)
                    if matches!(
                        error,
                        analysis::Error::Read(_) | analysis::Error::UndefinedTest(_)
                    ) =>
                {
                    old.blame(error.into())
                }
                _ => error.into(),
            });
            let written = self.limits.spend([&model], |budget| {
                let mut report = match &old {
                    Some(old) => topped_up(
                        &model,
                        Tests::read(&old.text, &model, budget)?,
                        &options,
                        budget,
                    )?,
                    None if self.shallow_first => suite(&model, &options, budget)?,
                    None => return stream_suite(&model, &options, budget, sink),
                };
                if self.shallow_first {
                    report.tests.words.sort_by_key(Vec::len);
                }
                sink.take_all(&report.tests.inputs, &report.tests.words)
                    .map(|()| report)
            });
            written.map_err(blame)
        };
        let report;
        if output.wants_json() {
            let mut writer = JsonWriter::new(&model, output);
            report = write(&mut writer)?;
            writer.finish(&report)?;
        } else if let Some(Framework::Pytest) = self.to {
            let mut writer = PytestWriter::new(&model, output)?;
            report = write(&mut writer)?;
            writer.finish()?;
        } else {
            report = write(&mut TestWriter::lines(&mut *output))?;
            output.flush()?;
        }
        report.notes().into_iter().for_each(note);
        Ok(report.status())
    }
}
