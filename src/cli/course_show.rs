//! `course show`: an exercise as text, its blank answer file, its machine or its solution.

use anyhow::Context;
use itertools::Itertools;
use serde_json::json;

use super::output::note;
use super::study::{Study, Which};
use super::terminal::Drawing;
use super::{Output, Result, Status};
use crate::format::{self, Format};
use crate::store::Attempt;

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    which: Which,
    /// Print a blank answer file
    #[arg(long, group = "what")]
    template: bool,
    /// Print the exercise's first machine as a file that every command reads
    #[arg(long, group = "what")]
    machine: bool,
    /// Print a right answer as an answer file; the exercise then counts as revealed
    #[arg(long, group = "what")]
    solution: bool,
    #[command(flatten)]
    drawing: Drawing,
}

impl Show {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let course = study.course()?;
        let (item, exercise) = self.which.find(&course)?;
        let instance = exercise.deal(self.which.variant)?;
        let posed = exercise.pose(&instance)?;
        let shown = instance.for_student().map_err(|why| exercise.fault(why))?;
        let machines = shown
            .machines
            .iter()
            .map(|m| format::to_text(m, Format::Toml));
        let machines: Vec<_> = machines.try_collect()?;
        let text = if self.template {
            format!(
                "# {} (variant {})\n{}",
                item.id,
                self.which.variant,
                posed.template()
            )
        } else if self.machine {
            machines
                .first()
                .cloned()
                .context("this exercise's machine is its answer; see --solution")?
        } else if self.solution {
            anyhow::ensure!(
                course.rules_for(exercise).solutions,
                "this assignment does not show solutions"
            );
            let mut student = study.student(&course)?;
            student.note_revealed(&item.id, Attempt::new(self.which.variant, instance.clone()));
            student.saver().flush().unwrap_or_else(note);
            let (solution, explanations) = posed.solution();
            posed.explained(&solution, &explanations)
        } else {
            format!("{}\n\n{}", item.title, posed.printed(self.drawing.fit()))
        };
        if !output.wants_json() {
            output.line(text.trim_end())?;
            return Ok(Status::Yes);
        }
        let parts = posed.parts().iter().map(|part| {
            json!({ "name": part.name, "prompt": part.prompt, "form": part.shape.how_to_write() })
        });
        output.json(&json!({
            "id": item.id,
            "task": exercise.task(),
            "variant": self.which.variant,
            "question": posed.text(),
            "parts": parts.collect_vec(),
            "machines": machines,
            "text": text,
        }))?;
        Ok(Status::Yes)
    }
}
