//! Find the one slip that was planted in a step of a walkthrough.

use itertools::Itertools;
use toml::Table;

use crate::analysis::prose::sequences::Outline;
use crate::analysis::walkthrough::Body as Shown;
use crate::draw::{Row, Sheet};
use crate::engine::budget::Budget;
use crate::engine::random::Random;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::tasks::{any_machine, named};
use crate::tutor::{
    Aid, Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Posed, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const OF: Setting<String> = Setting::new(
    "of",
    "the task whose solution is worked; it must be one that can be stepped through",
);
const WITH: Setting<Table> = Setting::new("with", "that task's settings");
const STEP: Setting<String> = Setting::new(
    "step",
    "how the step's name begins; the last step unless given",
);
const PANE: Setting<String> = Setting::new(
    "pane",
    "how the title of its table or tree begins; the first unless given",
);
const COLUMNS: Setting<Vec<String>> = Setting::new(
    "columns",
    "the headings under which the slip may be; any unless given",
);
const SLIP: Setting<(usize, usize, String)> = Setting::new(
    "slip",
    "its row and column, from 0, and its text; drawn unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "find-the-slip",
    disclosure: Disclosure::QuestionOnly,
    settings: &[
        OF.private(),
        WITH.private(),
        STEP.private(),
        PANE.private(),
        COLUMNS.private(),
        SLIP.private(),
    ],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(FindSlip::new(instance)?)),
};

/// With fewer rows, a guess would too often be right.
const ROWS: std::ops::RangeInclusive<usize> = 4..=12;

fn inner(instance: &Instance) -> Result<Instance, Unfit> {
    Ok(Instance {
        task: instance.setting(OF)?,
        machines: instance.machines.clone(),
        settings: instance.optional(WITH)?.unwrap_or_default(),
    })
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let solved = inner(&deal.instance)?;
    let kind = named(&solved.task)?;
    Unfit::unless(
        kind.aids.iter().any(|aid| matches!(aid, Aid::Solution(_))),
        format_args!("`{}` has no steps", kind.name),
    )?;
    solved
        .settings
        .iter()
        .try_for_each(|(key, value)| kind.check_setting(key, value))?;
    let solved = deal.part(solved)?;
    deal.instance
        .settings
        .insert(WITH.key.to_owned(), solved.into());

    let sheet = worked(&deal.instance)?.1;
    Unfit::unless(
        ROWS.contains(&sheet.rows.len()),
        format_args!("the step needs {ROWS:?} rows"),
    )?;
    let wanted = deal.instance.optional(COLUMNS)?;
    let columns = sheet
        .columns
        .iter()
        .positions(|heading| {
            wanted
                .as_ref()
                .is_none_or(|wanted| wanted.contains(heading))
        })
        .collect_vec();
    let slip = plant(&sheet, &columns, deal.random)
        .ok_or_else(|| Unfit::because("no entry has a likely slip"))?;
    deal.choose(SLIP, |_| slip);
    Ok(())
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|name| !["", "ε"].contains(name))
}

/// One name in a cell gives way to another of its sort, which stands elsewhere in the column.
fn plant(sheet: &Sheet, columns: &[usize], random: &mut Random) -> Option<(usize, usize, String)> {
    let (row, column) = (random.below(sheet.rows.len()), *random.pick(columns)?);
    let cell = sheet.rows[row].cells.get(column)?;
    let sort = |name: &str| {
        name.chars()
            .next()
            .map(|first| (first.is_numeric(), first.is_uppercase()))
    };
    let old = *random.pick(&names(cell).collect_vec())?;
    let in_column = sheet
        .rows
        .iter()
        .filter_map(|row| row.cells.get(column))
        .flat_map(|cell| names(cell));
    // A set with a state twice would stand out. An answer may well repeat an output.
    let is_likely = |new: &&str| {
        *new != old
            && sort(new) == sort(old)
            && (new.parse::<u64>().is_ok() || !names(cell).contains(new))
    };
    let new = *random.pick(&in_column.filter(is_likely).unique().collect_vec())?;
    let start = old.as_ptr().addr() - cell.as_ptr().addr();
    Some((
        row,
        column,
        format!("{}{new}{}", &cell[..start], &cell[start + old.len()..]),
    ))
}

/// A row for each node, named by the word that leads to it.
fn tree_as_table(tree: &dyn Outline) -> Sheet {
    let row = |node: usize| {
        let way = std::iter::successors(Some(node), |&node| tree.parent(node))
            .take_while(|&node| node > 0)
            .collect_vec();
        let word = way.iter().rev().map(|&node| tree.edge(node)).join(" ");
        let ending = tree
            .ending(node)
            .map(|ending| if ending.success { "goal" } else { "ends" }.to_owned());
        Row::new(
            if node == 0 { "ε".to_owned() } else { word },
            [tree.text(node), ending.unwrap_or_default()],
        )
    };
    let rows = (0..tree.node_count().min(ROWS.end() + 1))
        .map(row)
        .collect();
    Sheet {
        corner: "word".to_owned(),
        ..Sheet::new(vec!["node".to_owned(), String::new()], rows)
    }
}

/// The title and the table of the step, as the method gives them, with no mark to catch the eye.
fn worked(instance: &Instance) -> Result<(String, Sheet), Unfit> {
    let posed = Posed::new(&inner(instance)?)?;
    let mut method = posed
        .method(0, &mut Budget::new(10_000_000))
        .ok_or_else(|| Unfit::because("the method has no steps here"))?;
    let begins = |text: &str, start: &Option<String>| {
        start
            .as_ref()
            .is_none_or(|start| text.to_lowercase().starts_with(&start.to_lowercase()))
    };
    let (step, pane, mut found) = (instance.optional(STEP)?, instance.optional(PANE)?, None);
    for index in 0.. {
        if index >= method.step_count().min(200) {
            break;
        }
        method.prepare(index);
        found = begins(&method.step(index, None).name, &step)
            .then_some(index)
            .or(found);
    }
    let index = found.ok_or_else(|| Unfit::because("no step has that name"))?;
    method.prepare(index);
    let panels = method.step(index, None).panels;
    let shown = panels
        .iter()
        .filter(|panel| begins(&panel.title, &pane))
        .find_map(|panel| match &panel.body {
            Shown::Table(table, _) => Some((panel.title.clone(), Sheet::of(&&**table))),
            Shown::Tree(tree) => Some((panel.title.clone(), tree_as_table(tree))),
            _ => None,
        });
    let (title, mut sheet) =
        shown.ok_or_else(|| Unfit::because("the step has no such table or tree"))?;
    sheet.rows.iter_mut().for_each(|row| row.styles.clear());
    Ok((title, sheet))
}

struct FindSlip {
    exhibits: Vec<Exhibit>,
    labels: Vec<String>,
    row: usize,
    /// Where the slip is in its row, and what should stand there.
    heading: String,
    told: String,
}

impl FindSlip {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let ((title, mut sheet), (row, column, text)) =
            (worked(instance)?, instance.setting(SLIP)?);
        let cell = sheet
            .rows
            .get_mut(row)
            .and_then(|row| row.cells.get_mut(column))
            .filter(|cell| **cell != text);
        let right = std::mem::replace(
            cell.ok_or_else(|| Unfit::because("`slip` changes no entry"))?,
            text.clone(),
        );
        let labels = sheet
            .rows
            .iter()
            .map(|row| {
                row.label
                    .trim_start_matches(['►', ' '])
                    .split_whitespace()
                    .join(" ")
            })
            .collect_vec();
        Unfit::unless(labels.iter().all_unique(), "two rows have the same name")?;
        let heading = sheet.columns[column].clone();
        let told = format!(
            "Under {heading}, the row {} has {text} where it should have {right}.",
            labels[row]
        );
        let mut exhibits = any_machine(instance)?;
        exhibits.insert(0, Exhibit::new(title, Body::Sheet(sheet)));
        Ok(Self {
            exhibits,
            labels,
            row,
            heading,
            told,
        })
    }
}

impl Task for FindSlip {
    fn question(&self) -> Question {
        let text = "One entry is wrong, and all others are as the method gives them. In which row is the slip?";
        Question::single("row", text, Shape::one_of(&self.labels))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.exhibits.clone()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match choice::read_one(turn.text(), &self.labels)? {
            row if row == self.row => Ok(Pass::plain().remarking(&self.told)),
            row => Mistake::new(
                Code::NoSlipThere,
                format!(
                    "The row {} is right. Work it out again from the machine, and then the others.",
                    self.labels[row]
                ),
            )
            .fail(),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let half = if 2 * self.row < self.labels.len() {
            "upper"
        } else {
            "lower"
        };
        [
            "Cover the entries, work each out from the machine yourself, and only then compare."
                .to_owned(),
            format!("The slip stands under {}.", self.heading),
            format!("It is in the {half} half of the table."),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(choice::write([self.row], &self.labels), &self.told)
    }
}
