//! The command line. Each command reads its input, calls the library and prints.

mod charts;
mod choosing;
mod course;
mod extended;
mod flat;
mod generate;
mod identify;
mod input;
mod lab;
mod limits;
mod locked;
mod machines;
mod manual;
mod nondet;
mod output;
mod print_machine;
mod print_tests;
mod suites;
mod terminal;
mod tutor;
mod unfolding;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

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
    limits: limits::Limits,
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
    /// Assign exercises to a class, hand in, and mark
    #[command(subcommand)]
    Lab(lab::Command),
    #[command(flatten)]
    Manual(manual::Command),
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
            Command::Lab(command) => command.run(study, output),
            Command::Manual(command) => command.run(Cli::command(), output),
        }
    }
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.study.encoding = cli.tutor.reading.encoding;
    match matches.subcommand_name() {
        // There `--timeout` is the time for one answer.
        Some("run") => cli.limits.without_timeout().apply_to_all(),
        _ => cli.limits.apply_to_all(),
    }
    let mut output = Output::new(cli.json);
    let command = match cli.study.locked {
        true => locked::permitted(cli.command),
        false => Ok(cli.command),
    };
    let result = match command {
        Ok(Some(command)) => command.run(&cli.study, &mut output),
        Ok(None) => {
            // The tutor writes from several threads, so standard output is not locked while it runs.
            drop(output);
            let result = cli.tutor.run(&cli.study);
            output = Output::new(cli.json);
            result
        }
        Err(refusal) => Err(refusal),
    };
    output.finish(result, promised_keys(matches.subcommand_name()))
}

/// The keys that scripts may rely on in a command's JSON, even when it gives up.
fn promised_keys(command: Option<&str>) -> &'static [&'static str] {
    match command.unwrap_or_default() {
        "minimize" => &["classes", "machine"],
        "compare" => &["equivalent", "word"],
        "find" => &["word", "words", "by_state"],
        "suite" => &["tests"],
        "judge" => &["complete", "survivor", "word"],
        "separate" => &["word"],
        "paths" => &["length", "words", "cover"],
        "convert" | "unfold" | "slice" | "flatten" | "distinguish" => &["machine"],
        "codegen" => &["program"],
        _ => &[],
    }
}

type Result<T = Status> = anyhow::Result<T>;
