//! The command line. Each command reads its input, calls the library and prints.

mod charts;
mod choosing;
mod course;
mod extended;
mod generate;
mod identify;
mod limits;
mod machines;
mod nondet;
mod output;
mod suites;
mod terminal;
mod tutor;
mod unfolding;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::{Output, Status};

#[derive(Parser)]
#[command(version, about, subcommand_precedence_over_arg = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    study: course::Study,
    #[command(flatten)]
    tutor: tutor::Tutor,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Machines(machines::Command),
    /// Print a random machine of a stated difficulty
    Generate(generate::Generate),
    #[command(flatten)]
    Identify(identify::Command),
    #[command(flatten)]
    Suites(suites::Command),
    #[command(flatten)]
    Charts(charts::Command),
    #[command(flatten)]
    Extended(extended::Command),
    #[command(flatten)]
    Nondet(nondet::Command),
    #[command(flatten)]
    Course(course::Command),
}

impl Command {
    fn run(self, study: &course::Study, output: &mut Output) -> Result {
        match self {
            Command::Machines(command) => command.run(output),
            Command::Generate(command) => command.run(output),
            Command::Identify(command) => command.run(output),
            Command::Suites(command) => command.run(output),
            Command::Nondet(command) => command.run(output),
            Command::Extended(command) => command.run(output),
            Command::Charts(command) => command.run(output),
            Command::Course(command) => command.run(study, output),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let Some(command) = cli.command else {
        // The tutor writes from several threads, so standard output is not locked while it runs.
        let result = cli.tutor.run(&cli.study);
        return Output::new(cli.json).finish(result);
    };
    let mut output = Output::new(cli.json);
    let result = command.run(&cli.study, &mut output);
    output.finish(result)
}

type Result<T = Status> = anyhow::Result<T>;
