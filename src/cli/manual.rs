//! `completions` and `man`: what a shell and a package install beside the program.

use std::io::Write;

use clap_complete::Shell;
use clap_mangen::Man;

use super::{Output, Result, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a shell's completions
    Completions { shell: Shell },
    /// Print the manual page, or that of one command
    Man {
        #[arg(value_name = "COMMAND")]
        path: Vec<String>,
    },
}

impl Command {
    pub fn run(self, mut program: clap::Command, output: &mut Output) -> Result {
        match self {
            Command::Completions { shell } => {
                output.write_all(completions(shell, program).as_bytes())?;
            }
            Command::Man { path } => {
                program.build();
                let command = path.iter().try_fold(&program, |command, name| {
                    let found = command.find_subcommand(name);
                    found.ok_or_else(|| anyhow::anyhow!("there is no command `{name}`"))
                })?;
                Man::new(command.clone()).render(output)?;
            }
        }
        Ok(Status::Yes)
    }
}

/// Made in memory, because the generator panics on a closed pipe.
fn completions(shell: Shell, program: clap::Command) -> String {
    const NAME: &str = env!("CARGO_PKG_NAME");
    let script = |mut program| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut program, NAME, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    if shell != Shell::Zsh {
        return script(program);
    }
    // The generator would look for the command after the tutor's file, where it never stands.
    let flags = program.get_arguments().filter(|flag| !flag.is_positional());
    let without_file = clap::Command::new(NAME)
        .version(env!("CARGO_PKG_VERSION"))
        .args(flags)
        .subcommands(program.get_subcommands().cloned());
    let commands = format!(":_{NAME}_commands\"");
    script(without_file).replace(&commands, &format!(":{{_{NAME}_commands; _files}}\""))
}
