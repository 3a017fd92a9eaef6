//! An exercise file, and dealing its variants.

use std::collections::BTreeMap;
use std::mem::take;

use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{Fault, File, Files};
use crate::engine::budget::Budget;
use crate::engine::random::Random;
use crate::format::Span;
use crate::tutor::{Deal, Instance, Question, Rubric, TaskKind, Unfit, tasks};

type Settings = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExerciseFile {
    id: Option<String>,
    title: String,
    task: Spanned<String>,
    text: Option<String>,
    hints: Option<Spanned<Vec<String>>>,
    points: Option<Spanned<f64>>,
    #[serde(default)]
    extra: bool,
    machine: Option<Spanned<String>>,
    #[serde(default)]
    machines: Vec<Spanned<String>>,
    #[serde(default)]
    options: Settings,
    #[serde(default)]
    fixed: Settings,
    profile: Option<Spanned<Table>>,
}

pub(super) struct Recipe {
    pub(super) id: String,
    pub(super) is_extra: bool,
    pub(super) points: Option<f64>,
    kind: &'static TaskKind,
    /// For variant 0, and for all variants if there is no profile.
    machines: Vec<File>,
    has_profile: bool,
    file: File,
    task_span: Span,
}

/// Read again for each deal, since those of a whole course would be much of a tutor's memory.
struct Tables {
    options: Table,
    /// For variant 0 only, since they may name what only its machine has.
    fixed: Table,
    profile: Option<Spanned<Table>>,
}

impl std::fmt::Debug for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.file.path)
    }
}

fn known_settings(given: Settings, kind: &TaskKind, file: &File) -> Result<Table, Fault> {
    let check = |(key, value): (Spanned<String>, Value)| {
        let known = kind.check_setting(key.get_ref(), &value);
        known.map_err(|why| file.fault_at(key.span(), why))?;
        Ok((key.into_inner(), value))
    };
    given.into_iter().map(check).collect()
}

impl ExerciseFile {
    fn take_tables(&mut self, kind: &TaskKind, file: &File) -> Result<Tables, Fault> {
        let mut options = known_settings(take(&mut self.options), kind, file)?;
        options.extend(
            self.text
                .take()
                .map(|text| (Question::INTRODUCTION.key.to_owned(), text.into())),
        );
        if let Some(hints) = self.hints.take() {
            if hints.get_ref().len() > 3
                || hints.get_ref().iter().any(|hint| hint.trim().is_empty())
            {
                return Err(file.fault_at(
                    hints.span(),
                    "there are at most three hints, and none is empty",
                ));
            }
            options.insert(Question::HINTS.key.to_owned(), hints.into_inner().into());
        }
        Ok(Tables {
            options,
            fixed: known_settings(take(&mut self.fixed), kind, file)?,
            profile: self.profile.take(),
        })
    }
}

impl Recipe {
    /// The title and the recipe, whose id is `stem` unless the file gives one.
    pub(super) fn read(stem: &str, file: &File, files: &Files) -> Result<(String, Self), Fault> {
        let mut given: ExerciseFile = file.toml()?;
        let task_span = given.task.span();
        let kind = tasks::named(given.task.get_ref());
        let kind = kind.map_err(|why| file.fault_at(task_span.clone(), why))?;
        let names = given.machine.iter().chain(&given.machines);
        let machines = names.map(|name| files.machine(name.get_ref(), file, name.span()));
        let machines = machines.try_collect()?;
        let has_profile = given.take_tables(kind, file)?.profile.is_some();
        let points = given.points.map(|points| {
            Rubric::check_points(*points.get_ref()).map_err(|why| file.fault_at(points.span(), why))
        });
        let recipe = Self {
            points: points.transpose()?,
            id: given.id.unwrap_or_else(|| stem.to_owned()),
            is_extra: given.extra,
            kind,
            machines,
            has_profile,
            file: file.clone(),
            task_span,
        };
        Ok((given.title, recipe))
    }

    pub fn task(&self) -> &'static str {
        self.kind.name
    }

    pub fn has_profile(&self) -> bool {
        self.has_profile
    }

    /// A fault of this exercise, placed at its task.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        self.file.fault_at(self.task_span.clone(), cause)
    }

    pub fn deal(&self, variant: u64, is_for_marks: bool) -> Result<Instance, Fault> {
        const MOST_TRIES: usize = 5000;
        const WORK: u64 = 300_000_000;
        let Tables {
            options,
            fixed,
            profile,
        } = self
            .file
            .toml::<ExerciseFile>()?
            .take_tables(self.kind, &self.file)?;
        let mut given = Instance {
            task: self.kind.name.to_owned(),
            machines: Vec::new(),
            settings: options,
        };
        if variant == 0 {
            given.settings.extend(fixed);
        }
        if variant == 0 || profile.is_none() {
            given.machines = self.machines.iter().map(File::machine).try_collect()?;
        }
        let (mut random, mut budget) = (Random::named(variant, &self.id), Budget::new(WORK));
        let lot = Random::named(variant, "lot").below(60);
        let mut last = Unfit::because("");
        for _ in 0..MOST_TRIES {
            let mut deal = Deal {
                instance: given.clone(),
                random: &mut random,
                budget: &mut budget,
                profile: profile.as_ref().map(Spanned::get_ref),
                source: self.machines.first().map(|file| &**file.text),
                lot,
                is_for_marks,
            };
            match (self.kind.deal)(&mut deal) {
                Ok(()) => return Ok(deal.instance),
                Err(unfit) => last = unfit,
            }
            let cells = deal.instance.machines.iter().filter_map(|m| m.as_plain());
            let cells: usize = cells.map(|machine| machine.transitions().len()).sum();
            if budget.spend(100 * cells).is_err() {
                break;
            }
        }
        let generated = profile.as_ref().filter(|_| given.machines.is_empty());
        let span = generated.map_or(self.task_span.clone(), Spanned::span);
        let cause = format!("variant {variant} cannot be dealt: {last}");
        Err(self.file.fault_at(span, cause))
    }
}
