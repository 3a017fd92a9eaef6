//! The flags that may stand before a command as well as after it, and which commands use each.

use anyhow::ensure;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use itertools::Itertools;

use super::Result;

/// Whether the command of this path, or one under it, uses a flag of the program itself.
fn is_used(flag: &Arg, path: &str) -> bool {
    let covers = |named: &&str| {
        named
            .split(' ')
            .zip(path.split(' '))
            .all(|(one, other)| one == other)
    };
    let only = |commands: &[&str]| commands.iter().any(covers);
    let all_but = |commands: &[&str]| !commands.contains(&path);
    match flag.get_id().as_str() {
        "json" => all_but(&["completions", "man", "course open"]),
        "encoding" => all_but(&[
            "completions",
            "man",
            "generate",
            "course tasks",
            "lab collect",
            "lab override",
            "lab extend",
        ]),
        "course" => only(&[
            "course list",
            "course check",
            "course show",
            "course open",
            "answer",
            "progress",
            "lab assign",
            "lab authorize",
            "lab status",
            "lab paper",
        ]),
        "assignment" => only(&[
            "course list",
            "course check",
            "course show",
            "course open",
            "answer",
            "progress",
            "lab hand-in",
        ]),
        "profile" => only(&[
            "course list",
            "course show",
            "course open",
            "course new",
            "answer",
            "progress",
            "lab hand-in",
        ]),
        "hand_in_to" => only(&["lab hand-in", "lab authorize", "course open", "answer"]),
        "locked" => only(&["lab hand-in"]),
        // The rest are the tutor's.
        _ => false,
    }
}

/// Leaves each flag out of the help of the commands that do not use it.
pub fn hide_unused(program: Command) -> Command {
    fn below(command: Command, path: &str, flags: &[Arg]) -> Command {
        command.mut_subcommands(|inner| {
            let path = format!("{path} {}", inner.get_name())
                .trim_start()
                .to_owned();
            let unused = flags.iter().filter(|flag| !is_used(flag, &path));
            below(
                inner.args(unused.map(|flag| flag.clone().hide(true))),
                &path,
                flags,
            )
        })
    }
    let flags = program
        .get_arguments()
        .filter(|flag| flag.is_global_set())
        .cloned()
        .collect_vec();
    below(program, "", &flags)
}

/// Refuses a flag that the command would ignore.
pub fn refuse_unused(program: &Command, given: &ArgMatches) -> Result<()> {
    let commands = std::iter::successors(given.subcommand(), |(_, inner)| inner.subcommand());
    let path = commands.map(|(name, _)| name).join(" ");
    let was_given = |flag: &&Arg| {
        given
            .try_contains_id(flag.get_id().as_str())
            .is_ok_and(|is_there| is_there)
            && given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    for flag in program.get_arguments().filter(was_given) {
        let name = flag
            .get_long()
            .map_or("a file".to_owned(), |long| format!("`--{long}`"));
        let place = if flag.is_global_set() {
            "does not apply to"
        } else {
            "cannot stand before"
        };
        ensure!(
            path.is_empty() || is_used(flag, &path),
            "{name} {place} `{path}`"
        );
    }
    Ok(())
}
