//! The command line, one file a command. Each reads its flags, calls a job and prints its report.

mod answer;
mod codegen;
mod compare;
mod configurations;
mod convert;
mod course;
mod course_check;
mod course_list;
mod course_show;
mod course_tasks;
mod distinguish;
mod experiment;
mod fault_flags;
mod find;
mod flatten;
mod generate;
mod info;
mod input;
mod judge;
mod lab;
mod lab_assign;
mod lab_authorize;
mod lab_collect;
mod lab_extend;
mod lab_fetch;
mod lab_grade;
mod lab_hand_in;
mod lab_override;
mod lab_paper;
mod lab_status;
mod learn;
mod limits;
mod locked;
mod manual;
mod minimize;
mod output;
mod pairs;
mod paths;
mod progress;
mod run;
mod separate;
mod shared_flags;
mod show;
mod slice;
mod source;
mod study;
mod suite;
mod system;
mod terminal;
mod trace;
mod tutor;
mod unfold;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::analysis::Status;
use fault_flags::FaultFlags;
use input::{Input, MachineAndSuite, Printing, PrintingSteps, Reading, Target, TwoMachines};
use limits::Limits;
use output::Output;
use source::Source;
use study::Study;
use terminal::{Drawing, TreeFlags};

type Result<T = Status> = anyhow::Result<T>;

#[derive(Parser)]
#[command(version, about, subcommand_precedence_over_arg = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    tutor: tutor::Tutor,
}

#[derive(Subcommand)]
enum Command {
    /// Print a machine's size and properties
    Info(info::Arguments),
    /// Draw a machine as a table or a graph
    Show(show::Arguments),
    /// Run a word, and print the outputs and the states
    Trace(trace::Arguments),
    /// Write a machine in another format, or as another kind
    Convert(convert::Arguments),
    /// Print the smallest equivalent machine
    Minimize(minimize::Arguments),
    /// Tell whether two machines are equivalent, with a shortest difference
    Compare(compare::Arguments),
    /// Print a random machine of a stated difficulty
    Generate(generate::Arguments),
    /// Find words that tell states apart, bring them together or visit them
    #[command(subcommand)]
    Find(find::Command),
    /// Build a test suite, a test a line
    Suite(suite::Arguments),
    /// Decide whether a suite is complete
    Judge(judge::Arguments),
    /// Test a real program against the machine
    Run(run::Arguments),
    /// Build a machine from a program or a server, by testing it
    Learn(learn::Arguments),
    /// Turn a statechart into an extended machine with a state for each configuration
    Flatten(flatten::Arguments),
    /// List a statechart's configurations, and which of them a run can reach
    Configurations(configurations::Arguments),
    /// List the definition-use pairs of a statechart or an extended machine
    Pairs(pairs::Arguments),
    /// Turn an extended machine into a Mealy machine of its configurations
    Unfold(unfold::Arguments),
    /// Print a simpler copy of an extended machine
    Slice(slice::Arguments),
    /// Print the distinguishing machine of two states or two machines
    Distinguish(distinguish::Arguments),
    /// Write a Python program that `run` can test, with a fault in it if you wish
    Codegen(codegen::Arguments),
    /// Repeat an experiment from the literature
    Experiment(experiment::Arguments),
    /// Find a shortest word to which two nondeterministic machines have no common answer
    Separate(separate::Arguments),
    /// List the walks of a power of the transition matrix, and cover the transitions with few
    Paths(paths::Arguments),
    /// List, verify or print the exercises of a course
    #[command(subcommand)]
    Course(course::Command),
    /// Check an answer that is written in a file, and record it
    Answer(answer::CheckAnswer),
    /// Show, export, import or reset your progress
    Progress(progress::ProgressCommand),
    /// Assign exercises to a class, hand in, and mark
    #[command(subcommand)]
    Lab(lab::Command),
    #[command(flatten)]
    Manual(manual::Command),
    #[command(skip)]
    Fetch(lab_fetch::Fetch),
}

impl Command {
    fn run(self, study: &Study, output: &mut Output) -> Result {
        match self {
            Command::Info(command) => command.run(output),
            Command::Show(command) => command.run(output),
            Command::Trace(command) => command.run(output),
            Command::Convert(command) => command.run(output),
            Command::Minimize(command) => command.run(output),
            Command::Compare(command) => command.run(output),
            Command::Generate(command) => command.run(output),
            Command::Find(command) => command.run(output),
            Command::Suite(command) => command.run(output),
            Command::Judge(command) => command.run(output),
            Command::Run(command) => command.run(output),
            Command::Learn(command) => command.run(output),
            Command::Flatten(command) => command.run(output),
            Command::Configurations(command) => command.run(output),
            Command::Pairs(command) => command.run(output),
            Command::Unfold(command) => command.run(output),
            Command::Slice(command) => command.run(output),
            Command::Distinguish(command) => command.run(output),
            Command::Codegen(command) => command.run(output),
            Command::Experiment(command) => command.run(output),
            Command::Separate(command) => command.run(output),
            Command::Paths(command) => command.run(output),
            Command::Course(command) => command.run(study, output),
            Command::Answer(command) => command.run(study, output),
            Command::Progress(command) => command.run(study, output),
            Command::Lab(command) => command.run(study, output),
            Command::Manual(command) => command.run(grammar(), output),
            Command::Fetch(command) => command.run(study, output),
        }
    }
}

fn grammar() -> clap::Command {
    shared_flags::hide_unused(Cli::command())
}

pub fn main() -> ExitCode {
    // Only help and errors show which flags are hidden, and hiding them takes time and memory.
    let mut plain = Cli::command();
    let matches = plain
        .try_get_matches_from_mut(std::env::args_os())
        .unwrap_or_else(|_| grammar().get_matches());
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.study.encoding = cli.tutor.reading.encoding;
    let command = match cli.study.locked {
        true => locked::permitted(cli.command),
        false => Ok(cli.command),
    };
    let command =
        command.and_then(|command| shared_flags::refuse_unused(&plain, &matches).map(|()| command));
    // A tutor stays for an hour, with dozens of others on a lab's server.
    drop((plain, matches));
    let mut output = Output::new(cli.json && matches!(command, Ok(Some(_))));
    let result = command.and_then(|command| match command {
        Some(command) => command.run(&cli.study, &mut output),
        None if cli.json => anyhow::bail!("`--json` needs a command"),
        None => cli.tutor.run(&cli.study),
    });
    output.finish(result)
}
