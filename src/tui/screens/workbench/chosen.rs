//! A machine on its way to the workbench, from any of the places that it can come from.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::engine::generate::{letters, uniform};
use crate::engine::model::{Builder, Kind, Machine, Names};
use crate::engine::random::Random;
use crate::format::Loaded;
use crate::store::edits::{EditBackup, Unsaved};
use crate::store::machine_file::{MachineFile, name_of};

pub struct Chosen {
    pub name: String,
    pub machine: Arc<Machine>,
    pub file: Option<MachineFile>,
    pub notes: Vec<String>,
    pub unsaved: Option<(EditBackup, Unsaved)>,
    /// Whether it is empty, and waits to be filled in.
    pub is_new: bool,
}

impl Chosen {
    pub fn new(name: String, machine: Arc<Machine>) -> Self {
        Self {
            name,
            machine,
            file: None,
            notes: Vec::new(),
            unsaved: None,
            is_new: false,
        }
    }

    pub fn loaded(name: String, loaded: Loaded, file: Option<MachineFile>) -> Self {
        Self {
            file,
            notes: loaded.notes,
            ..Self::new(name, Arc::new(loaded.machine))
        }
    }

    pub fn file(path: &Path) -> Result<Self> {
        let (file, loaded) = MachineFile::open(path)?;
        Ok(Self::loaded(name_of(path), loaded, Some(file)))
    }

    /// Edits lie over their file, or stand alone if that no longer opens.
    pub fn edits(backup: EditBackup, unsaved: Unsaved) -> Result<Self> {
        let mut chosen = match unsaved.path().map(|path| Self::file(&path)) {
            Some(Ok(chosen)) => chosen,
            _ => Self::new(unsaved.name.clone(), unsaved.machine.machine()?),
        };
        chosen.unsaved = Some((backup, unsaved));
        Ok(chosen)
    }

    pub fn blank(kind: Kind) -> Self {
        let mut builder = Builder::new(kind);
        (builder.states, builder.inputs) = (Names::numbered("s", 2), letters(2));
        let machine = Arc::new(Machine::Plain(builder.build()));
        Self {
            is_new: true,
            ..Self::new("new machine".to_owned(), machine)
        }
    }

    pub fn random(sizes: &str) -> Result<Self> {
        let words = sizes.split([' ', ',']).filter(|word| !word.is_empty());
        let number = |word: &str| {
            word.parse::<usize>()
                .with_context(|| format!("{word} is not a number"))
        };
        let (states, inputs, outputs, seed) = match words.map(number).collect::<Result<Vec<_>>>()?[..]
        {
            [states @ (1..), inputs @ (1..), outputs @ (1..), seed] => {
                (states, inputs, outputs, seed as u64)
            }
            [states @ (1..), inputs @ (1..), outputs @ (1..)] => (
                states,
                inputs,
                outputs,
                RandomState::new().hash_one(()) % 10_000,
            ),
            _ => bail!("give three numbers above 0: the states, the inputs and the outputs"),
        };
        let machine = uniform(states, inputs, outputs, &mut Random::new(seed))?;
        Ok(Self::new(
            format!("random {states} {inputs} {outputs} {seed}"),
            Arc::new(Machine::from(&machine)),
        ))
    }
}
