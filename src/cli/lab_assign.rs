//! `lab assign`: an assignment for each student, and the lecturer's copy.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use itertools::Itertools;
use serde_json::json;

use super::Source;
use super::lab_extend::TimeFlags;
use super::output::note;
use super::study::{Study, find_exercise};
use super::{Output, Result, Status};
use crate::store;
use crate::tutor::course::{Course, Exercise, Item, Rules};
use crate::tutor::lab::{self, Columns, Order};
use crate::tutor::wording::counted;
use crate::tutor::{Rubric, SizeLimits};

pub fn points(text: &str) -> Result<f64> {
    Rubric::check_points(text.trim().replace(',', ".").parse()?).map_err(|why| anyhow!(why))
}

fn weight(text: &str) -> Result<(String, f64)> {
    let (id, worth) = text
        .split_once('=')
        .context("write it as EXERCISE=POINTS")?;
    Ok((id.trim().to_owned(), points(worth)?))
}

/// Which exercises are set, and what they are worth.
#[derive(clap::Args)]
pub struct Exercises {
    /// Ids that `course list` gives [default: all exercises of --course]
    #[arg(
        value_name = "EXERCISE",
        value_delimiter = ',',
        required_unless_present = "course"
    )]
    exercises: Vec<String>,
    /// What one exercise is worth in all; give it once for each
    #[arg(long, value_name = "EXERCISE=POINTS", value_parser = weight)]
    weight: Vec<(String, f64)>,
}

type Found<'a> = (Vec<(&'a Item, &'a Exercise)>, BTreeMap<String, f64>);

impl Exercises {
    pub fn find<'a>(&self, course: &'a Course) -> Result<Found<'a>> {
        let named = self.exercises.iter().map(|id| find_exercise(course, id));
        let exercises: Vec<_> = match self.exercises.is_empty() {
            true => course.exercises().collect(),
            false => named.try_collect()?,
        };
        let ids = exercises.iter().map(|(item, _)| &item.id);
        ensure!(!exercises.is_empty(), "the course has no exercises");
        ensure!(ids.clone().all_unique(), "an exercise is named twice");
        let weighted = |(given, points): &(String, f64)| {
            let id = ids.clone().find(|id| id.eq_ignore_ascii_case(given));
            Ok((
                id.with_context(|| {
                    format!("`{given}` has a weight, and is not among the exercises")
                })?
                .clone(),
                *points,
            ))
        };
        let weights = self.weight.iter().map(weighted).collect::<Result<_>>()?;
        Ok((exercises, weights))
    }
}

#[derive(clap::Args)]
pub struct Assign {
    #[command(flatten)]
    exercises: Exercises,
    /// The class, as a spreadsheet exports it
    #[arg(long, value_name = "FILE")]
    roster: PathBuf,
    /// The same seed and roster give the same machines everywhere
    #[arg(long, value_name = "S")]
    seed: u64,
    /// A new or empty folder for the lab
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "Lab")]
    title: String,
    /// The roster's column of ids, by heading or number, where its heading does not tell
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The roster's column of names
    #[arg(long, value_name = "COLUMN")]
    name_column: Option<String>,
    /// The roster's first row is a student
    #[arg(long)]
    no_headings: bool,
    /// The tutor gives no hints
    #[arg(long)]
    no_hints: bool,
    /// The tutor reveals solutions, so the students' files hold them
    #[arg(long, overrides_with = "no_solutions")]
    solutions: bool,
    /// It does not [default]
    #[arg(long)]
    no_solutions: bool,
    /// The tutor checks only that an answer can be read
    #[arg(long)]
    no_checking: bool,
    /// The tutor does not open the course beside the assignment
    #[arg(long)]
    no_practice: bool,
    /// What each part of an exercise is worth
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = points)]
    points: f64,
    /// The share of a part's points that goes by size, where it has a par
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    size_share: f64,
    /// An answer of so many times par earns nothing; `inf` for no limit [default: 2.5 for one word,
    /// 4 for several]
    #[arg(long, value_name = "TIMES")]
    size_limit: Option<f64>,
    #[command(flatten)]
    times: TimeFlags,
}

impl Assign {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let times = self.times.times()?;
        ensure!(
            (0.0..=1.0).contains(&self.size_share),
            "--size-share must be from 0 to 1"
        );
        ensure!(
            self.size_limit.is_none_or(|limit| limit > 1.0),
            "--size-limit must be above 1"
        );
        store::files::refuse_if_filled(&self.out)?;
        let course = study.with_utf_8_course().course()?;
        let (exercises, weights) = self.exercises.find(&course)?;
        let columns = Columns {
            id: self.id_column,
            name: self.name_column,
            has_no_headings: self.no_headings,
        };
        let source = Source::read(&self.roster, study.encoding)?;
        let roster = source.parse(|text| lab::read_roster(text, &columns))?;
        (roster.notes.iter()).for_each(|text| note(format_args!("{}: {text}", source.name)));
        let size_limits = match self.size_limit {
            None => Rubric::default().size_limits,
            Some(limit) => limit.is_finite().then_some(SizeLimits {
                one_word: limit,
                several_words: limit,
            }),
        };
        let order = Order {
            title: self.title,
            exercises,
            people: roster.people,
            seed: self.seed,
            times,
            weights,
            rules: Rules {
                hints: !self.no_hints,
                solutions: self.solutions,
                checking: !self.no_checking,
                practice: !self.no_practice,
            },
            rubric: Rubric {
                points_a_part: self.points,
                size_share: self.size_share,
                size_limits,
            },
        };
        let bar = super::lab::students_bar("dealing", order.people.len())?;
        let assigned = lab::assign(&order, &|| bar.inc(1))?;
        bar.set_message("writing");
        bar.reset();
        store::lab::write_lab(&self.out, &assigned, &|| bar.inc(1))?;
        drop(bar);
        assigned
            .notes
            .iter()
            .chain(Some(&times.statement()).filter(|_| !times.are_none()))
            .for_each(note);
        if output.wants_json() {
            let exercises = order.exercises.iter().map(|(item, _)| &item.id);
            output
                .json(&json!({ "students": order.people, "exercises": exercises.collect_vec() }))?;
        } else {
            output.line(format_args!(
                "{} for {}.\nGive each student their folder in {}. Keep {} to yourself.",
                counted(order.exercises.len(), "exercise"),
                counted(order.people.len(), "student"),
                self.out.join("students").display(),
                self.out.join("lecturer").display(),
            ))?;
        }
        Ok(Status::Yes)
    }
}
