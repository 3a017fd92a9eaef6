//! The command line. Each command reads its input, calls the library and prints.

mod charts;
mod extended;
mod identify;
mod limits;
mod machines;
mod nondet;
mod output;
mod suites;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::{Output, Status};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Machines(machines::Command),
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
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output::new(cli.json);
    let result = match cli.command {
        Command::Machines(command) => command.run(&mut output),
        Command::Identify(command) => command.run(&mut output),
        Command::Suites(command) => command.run(&mut output),
        Command::Charts(command) => command.run(&mut output),
        Command::Extended(command) => command.run(&mut output),
        Command::Nondet(command) => command.run(&mut output),
    };
    output.finish(result)
}

type Result<T = Status> = anyhow::Result<T>;
