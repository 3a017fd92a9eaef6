//! A question without its machine, for the student's copy of a task whose machine is the answer.
//! It can be read and answered, and says whether an answer has the right form, but never more.

use serde::{Deserialize, Serialize};

use crate::draw::{Charset, Fit};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Names};
use crate::format::kind_named;
use crate::format::words::read_set;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::{Shape, choice, machine};
use crate::tutor::{Body, Checked, Exhibit, Instance, Part, Question, Task, Turn, Unfit, Worked};

pub const NAME: &str = "sealed";

/// The pictures are drawn once, to stand beside the editor at 80x24.
const SCREEN: Fit = Fit {
    width: 50,
    height: 14,
    charset: Charset::Unicode,
};

#[derive(Serialize, Deserialize)]
struct Stored {
    question: String,
    parts: Vec<StoredPart>,
    exhibits: Vec<StoredExhibit>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    name: String,
    prompt: String,
    form: Form,
}

#[derive(Serialize, Deserialize)]
struct StoredExhibit {
    title: String,
    text: String,
}

/// The shapes that need no machine behind them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Form {
    Machine { kind: String, inputs: Vec<String> },
    Table(Grid),
    Line(String),
    Words(Vec<String>),
    Choice { options: Vec<String>, many: bool },
}

impl Form {
    /// Beside another part, a list of symbols or of options could give that one away.
    fn of(part: &Part, is_alone: bool) -> Result<Self, Unfit> {
        Ok(match &part.shape {
            Shape::Machine { kind, inputs } => Self::Machine {
                kind: kind.to_string(),
                inputs: inputs.iter().map(str::to_owned).collect(),
            },
            Shape::Table(grid) => Self::Table(grid.clone()),
            Shape::Line(what) => Self::Line(what.clone()),
            Shape::Words { symbols } if is_alone => Self::Words(symbols.clone()),
            Shape::Choice { options, many } if is_alone => Self::Choice {
                options: options.clone(),
                many: *many,
            },
            _ => {
                let name = &part.name;
                let cause = format!("`{name}` shows the machine that another part asks for");
                return Err(Unfit(cause));
            }
        })
    }

    fn shape(self) -> Result<Shape, Unfit> {
        Ok(match self {
            Self::Machine { kind, inputs } => Shape::Machine {
                kind: kind_named(&kind).ok_or(Unfit(format!("`{kind}` is no kind of machine")))?,
                inputs: inputs.iter().collect(),
            },
            Self::Table(grid) => Shape::Table(grid),
            Self::Line(what) => Shape::Line(what),
            Self::Words(symbols) => Shape::Words { symbols },
            Self::Choice { options, many } => Shape::Choice { options, many },
        })
    }
}

pub fn seal(question: &str, parts: &[Part], given: Vec<Exhibit>) -> Result<Instance, Unfit> {
    let parts = parts.iter().map(|part| {
        Ok(StoredPart {
            name: part.name.clone(),
            prompt: part.prompt.clone(),
            form: Form::of(part, parts.len() == 1)?,
        })
    });
    let exhibits = given.into_iter().map(|exhibit| StoredExhibit {
        text: exhibit.printed(SCREEN),
        title: exhibit.title,
    });
    let stored = Stored {
        question: question.to_owned(),
        parts: parts.collect::<Result<_, Unfit>>()?,
        exhibits: exhibits.collect(),
    };
    Ok(Instance {
        task: NAME.to_owned(),
        machines: Vec::new(),
        settings: toml::Table::try_from(stored)?,
    })
}

pub fn pose(instance: &Instance) -> Result<Box<dyn Task>, Unfit> {
    let stored: Stored = instance.settings.clone().try_into()?;
    let parts = (stored.parts.into_iter())
        .map(|part| Ok(Part::new(part.name, part.prompt, part.form.shape()?)));
    let exhibits = (stored.exhibits.into_iter())
        .map(|exhibit| Exhibit::new(exhibit.title, Body::Text(exhibit.text)));
    Ok(Box::new(Sealed {
        question: Question::new(stored.question, parts.collect::<Result<Vec<_>, Unfit>>()?),
        exhibits: exhibits.collect(),
    }))
}

struct Sealed {
    question: Question,
    exhibits: Vec<Exhibit>,
}

const WITHHELD: &str = "Only your lecturer's copy of this exercise can tell.";

impl Task for Sealed {
    fn question(&self) -> Question {
        self.question.clone()
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.exhibits.clone()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match &self.question.parts[turn.part].shape {
            Shape::Machine { kind, inputs } => drop(machine::read(turn.text(), *kind, inputs)?),
            Shape::Table(grid) => drop(grid.read(turn.text())?),
            Shape::Words { symbols } => drop(read_set(
                turn.text(),
                &symbols.iter().collect::<Names<InputId>>(),
            )?),
            Shape::Choice {
                options,
                many: true,
            } => drop(choice::read(turn.text(), options)?),
            Shape::Choice { options, .. } => drop(choice::read_one(turn.text(), options)?),
            _ => {}
        }
        Err(GaveUp::Cancelled.into())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [WITHHELD; 3].map(str::to_owned)
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new("", WITHHELD)
    }
}
