//! `lab assign`: an assignment for each student, and the lecturer's copy.

use std::path::PathBuf;

use anyhow::ensure;
use itertools::Itertools;
use serde_json::json;

use crate::cli::course::{Study, find_exercise};
use crate::cli::input::Source;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::store;
use crate::tutor::course::Rules;
use crate::tutor::lab::{self, Columns, Order, Rubric};
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct Assign {
    /// Ids that `course list` gives [default: all exercises of --course]
    #[arg(
        value_name = "EXERCISE",
        value_delimiter = ',',
        required_unless_present = "course"
    )]
    exercises: Vec<String>,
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
    /// The tutor gives no hints
    #[arg(long)]
    no_hints: bool,
    /// The tutor reveals no solutions
    #[arg(long)]
    no_solutions: bool,
    /// The tutor checks only that an answer can be read
    #[arg(long)]
    no_checking: bool,
    /// What each part of an exercise is worth
    #[arg(long, value_name = "N", default_value_t = 1.0)]
    points: f64,
    /// The share of a part's points that goes by size, where it has a par
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    size_share: f64,
}

impl Assign {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        ensure!(
            self.points > 0.0 && self.points <= 1e6,
            "--points must be above 0, and at most a million"
        );
        ensure!(
            (0.0..=1.0).contains(&self.size_share),
            "--size-share must be from 0 to 1"
        );
        let course = study.with_utf_8_course().course()?;
        let named = self.exercises.iter().map(|id| find_exercise(&course, id));
        let exercises: Vec<_> = match self.exercises.is_empty() {
            true => course.exercises().collect(),
            false => named.try_collect()?,
        };
        ensure!(!exercises.is_empty(), "the course has no exercises");
        ensure!(
            exercises.iter().map(|(item, _)| &item.id).all_unique(),
            "an exercise is named twice"
        );
        let columns = Columns {
            id: self.id_column,
            name: self.name_column,
        };
        let order = Order {
            title: self.title,
            exercises,
            people: Source::read(&self.roster, study.encoding)?
                .parse(|text| lab::read_roster(text, &columns))?,
            seed: self.seed,
            rules: Rules {
                hints: !self.no_hints,
                solutions: !self.no_solutions,
                checking: !self.no_checking,
            },
            rubric: Rubric {
                points_a_part: self.points,
                size_share: self.size_share,
            },
        };
        let assigned = lab::assign(&order)?;
        store::lab::write_lab(&self.out, &assigned)?;
        for id in &assigned.shared {
            note(format_args!(
                "`{id}` has too few variants, so some students share one"
            ));
        }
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
