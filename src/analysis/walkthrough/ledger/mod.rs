//! Walkthroughs that are plain data: tables that grow a row at a time, each row with its reason.

mod choices;
mod coverage;
mod elimination;
mod large;
mod learning;
mod mutants;
mod slices;

use std::sync::Arc;

use super::{Body, Enquiry, Panel, Side, Step, Walkthrough, position};
use crate::analysis::{Error, Model, Replay, Result, Witness};
use crate::draw::{Cells, Diagram, Marks, Place, Role, Row, Sheet};
use crate::engine::model::chart::Chart;
use crate::engine::model::{Id, Machine, Names};
use crate::format::words::read_word;

/// Nobody steps through more rows of one table.
const MOST_ROWS: usize = 2000;
const NEXT_TABLE: char = 'g';

type Run = Box<dyn Fn() -> Witness + Send>;
type OnText = Box<dyn Fn(&str) -> Result<Ledger> + Send>;

/// The same method again, for two names that the reader types.
struct Again {
    label: &'static str,
    prompt: &'static str,
    work: OnText,
}

impl Again {
    fn for_two<I: Id + Send + 'static>(
        names: Names<I>,
        [label, prompt]: [&'static str; 2],
        work: impl Fn([I; 2]) -> Result<Ledger> + Send + 'static,
    ) -> Self {
        let refusal = |_| Error::Unsuitable("give two names, with a space between them".into());
        Self {
            label,
            prompt,
            work: Box::new(move |text| work(read_word(text, &names)?.try_into().map_err(refusal)?)),
        }
    }
}

#[derive(Clone)]
enum Picture {
    Diagram(Arc<Diagram>),
    Chart(Arc<Chart>),
}

/// One step.
#[derive(Default)]
struct Entry {
    /// The rows of its table so far. It speaks of the last, if it `points`.
    rows: usize,
    points: bool,
    why: String,
    marks: Marks,
    /// A second table, with its title.
    aside: Option<(String, Arc<Sheet>)>,
    run: Option<Run>,
    /// The two names to offer for [`Again`].
    suggestion: String,
}

/// One table, and the steps that fill it.
#[derive(Default)]
struct Stage {
    title: String,
    rule: &'static str,
    table: Sheet,
    picture: Option<Picture>,
    /// Whether all rows show from the start.
    is_list: bool,
    entries: Vec<Entry>,
    /// How many rows there was no room for.
    left_out: usize,
}

impl Stage {
    fn new(title: impl Into<String>, rule: &'static str, headings: &[&str]) -> Self {
        let mut headings = headings.iter().map(|&heading| heading.to_owned());
        let table = Sheet {
            corner: headings.next().unwrap_or_default(),
            columns: headings.collect(),
            rows: Vec::new(),
        };
        Self {
            title: title.into(),
            rule,
            table,
            ..Self::default()
        }
    }

    fn beside(self, picture: &Picture) -> Self {
        Self {
            picture: Some(picture.clone()),
            ..self
        }
    }

    fn listing(self) -> Self {
        Self {
            is_list: true,
            ..self
        }
    }

    /// The first of `all` that the table has room for. It says how many more there are.
    fn first_of<I: ExactSizeIterator>(&mut self, all: I) -> std::iter::Take<I> {
        self.left_out = all.len().saturating_sub(MOST_ROWS);
        all.take(MOST_ROWS)
    }

    fn add(&mut self, label: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        self.table.rows.push(Row::new(label, cells));
    }

    /// A step on the table as it stands.
    fn sum_up(&mut self, why: impl Into<String>) -> &mut Entry {
        self.entries.push_mut(Entry {
            rows: self.table.rows.len(),
            why: why.into(),
            ..Entry::default()
        })
    }

    /// A step on the last row.
    fn tell(&mut self, why: impl Into<String>) -> &mut Entry {
        let entry = self.sum_up(why);
        entry.points = true;
        entry
    }
}

/// A method whose steps are worked out beforehand. Each of its constructors is one method.
pub struct Ledger {
    title: String,
    stages: Vec<Stage>,
    again: Option<Again>,
    before_and_after: Option<[(&'static str, Arc<Model>); 2]>,
    /// Whether the picture or the second table is the main thing, with the table under it.
    picture_leads: bool,
}

impl Ledger {
    fn new(title: impl Into<String>, stages: impl IntoIterator<Item = Stage>) -> Self {
        let mut stages = Vec::from_iter(stages);
        stages.extend(stages.is_empty().then(Stage::default));
        for stage in &mut stages {
            if stage.left_out > 0 {
                stage.title += &format!(", without the last {} rows", stage.left_out);
            }
            if stage.entries.is_empty() {
                stage.sum_up("There is nothing to list.");
            }
        }
        Self {
            title: title.into(),
            stages,
            again: None,
            before_and_after: None,
            picture_leads: false,
        }
    }

    /// The stage of a step, and the step's place in it.
    fn locate(&self, mut index: usize) -> (&Stage, usize) {
        for stage in &self.stages {
            match index.checked_sub(stage.entries.len()) {
                Some(rest) => index = rest,
                None => return (stage, index),
            }
        }
        (&self.stages[0], 0)
    }

    fn entry(&self, index: usize) -> &Entry {
        let (stage, place) = self.locate(index);
        &stage.entries[place]
    }
}

impl Walkthrough for Ledger {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn step_count(&self) -> usize {
        self.stages.iter().map(|stage| stage.entries.len()).sum()
    }

    fn steps_in_a_row(&self) -> Option<usize> {
        Some(1)
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let (stage, entry) = (self.locate(index).0, self.entry(index));
        let shown = if stage.is_list {
            stage.table.rows.len()
        } else {
            entry.rows
        };
        let table = (&stage.table)
            .first_rows(shown)
            .pointing_at(entry.points.then_some(entry.rows));
        let aside = entry
            .aside
            .iter()
            .map(|(title, sheet)| Panel::table(title, &**sheet, selected(sheet)).on(Side::Below));
        let picture = stage.picture.iter().map(|picture| match picture {
            Picture::Diagram(diagram) => {
                Panel::new("Graph", Body::Diagram(diagram, entry.marks.clone()))
            }
            Picture::Chart(chart) => Panel::new("Chart", Body::Chart(chart, entry.marks.clone())),
        });
        let mut panels = itertools::chain!(
            [Panel::table(&stage.title, table, Some((entry.rows, 0)))],
            aside,
            picture
        )
        .collect::<Vec<_>>();
        if self.picture_leads {
            panels[0].side = Side::Below;
            panels.reverse();
        }
        Step {
            name: position("step", index, self.step_count()),
            panels,
            rule: stage.rule.to_owned(),
            why: entry.why.clone(),
            ..Step::default()
        }
    }

    fn enquiry(&self, index: usize, _: Option<usize>) -> Option<Enquiry> {
        self.again.as_ref().map(|again| Enquiry {
            label: again.label,
            prompt: again.prompt,
            suggestion: self.entry(index).suggestion.clone(),
        })
    }

    fn enquire(&self, text: &str) -> Result<Box<dyn Walkthrough>> {
        let refusal = || Error::Unsuitable("there is nothing to ask here".into());
        let again = self.again.as_ref().ok_or_else(refusal)?;
        Ok(Box::new((again.work)(text)?))
    }

    fn drives_at_the_end(&self) -> bool {
        self.before_and_after.is_some()
    }

    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        self.before_and_after.clone()
    }

    fn run_at(&self, index: usize) -> Option<Witness> {
        self.entry(index).run.as_ref().map(|run| run())
    }

    fn has_run_at(&self, index: usize) -> bool {
        self.entry(index).run.is_some()
    }

    fn variations(&self) -> Vec<(char, &'static str)> {
        let has_long_stages = self.stages.len() > 1 && self.step_count() > self.stages.len();
        Vec::from_iter(has_long_stages.then_some((NEXT_TABLE, "next table")))
    }

    fn vary(&mut self, _: char, index: usize) -> Result<usize> {
        let (stage, place) = self.locate(index);
        Ok((index - place + stage.entries.len()) % self.step_count())
    }
}

/// The cell to keep in sight.
fn selected(sheet: &Sheet) -> Option<Place> {
    (1..).zip(&sheet.rows).find_map(|(row, cells)| {
        Some((
            row,
            cells
                .styles
                .iter()
                .position(|&(role, _)| role == Role::Selected)?,
        ))
    })
}

/// A word on some machines, each under its label.
fn run_of(
    word: Vec<String>,
    machines: impl Fn() -> Vec<(&'static str, Arc<Machine>)> + Send + 'static,
) -> Run {
    Box::new(move || {
        let replay = |(label, machine): (&str, _)| Replay {
            label: label.to_owned(),
            machine,
            start: None,
            outputs: Vec::new(),
        };
        Witness {
            replays: machines().into_iter().map(replay).collect(),
            ..Witness::of(&word)
        }
    })
}

/// A word on the model itself.
fn run_on(model: &Model, word: Vec<String>) -> Run {
    let machine = model.machine().clone();
    run_of(word, move || vec![("", machine.clone())])
}
