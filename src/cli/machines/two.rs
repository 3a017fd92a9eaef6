//! The arguments that name two machines.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cli::Result;
use crate::cli::input::{Reading, plain, refusal};
use crate::cli::output::note;
use crate::engine::model::{Automaton, Kind};
use crate::engine::nondet::{EmptyMove, Pair};

/// Refuses a machine that has no set of answers, an output for each input, to a word.
pub fn with_answers(machine: &Automaton) -> Result<()> {
    if let Some(why) = machine
        .nondeterminism()
        .filter(|_| machine.kind() == Kind::Acceptor)
    {
        return Err(refusal(machine, &why));
    }
    Ok(EmptyMove::check(machine)?)
}

#[derive(clap::Args)]
pub struct TwoMachines {
    /// The first machine; `-` is standard input
    a: PathBuf,
    /// The second machine
    b: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl TwoMachines {
    pub fn names(&self) -> [String; 2] {
        [&self.a, &self.b].map(|path| path.display().to_string())
    }

    pub fn load(&self) -> Result<[Automaton; 2]> {
        ensure!(
            [&self.a, &self.b] != ["-"; 2],
            "only one of the machines can come from standard input"
        );
        let load = |path| plain(self.reading.load(path)?.machine);
        let machines = [load(&self.a)?, load(&self.b)?];
        if (machines[0].kind() == Kind::Mealy) != (machines[1].kind() == Kind::Mealy) {
            note("a Mealy machine gives no output before the first input, so that is not compared");
        }
        Ok(machines)
    }

    /// The loaded machines over one alphabet.
    pub fn pair(&self, machines: &[Automaton; 2]) -> Result<Pair> {
        for (machine, name) in machines.iter().zip(self.names()) {
            with_answers(machine).context(name)?;
        }
        Ok(Pair::of(&machines[0], &machines[1])?)
    }
}
