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
                // Into memory first, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut program, env!("CARGO_PKG_NAME"), &mut script);
                output.write_all(&script)?;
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
