//! What a kind of task provides. A new task is one file that implements [`Task`].

use std::sync::Arc;

use super::Setting;
use super::shapes::Shape;
use super::{Aid, Checked, Deal, Exhibit, Instance, ListedSetting, Unfit};
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::format::did_you_mean;
use crate::tutor::wording::listed;

/// A task's entry in the list of tasks.
pub struct TaskKind {
    /// The `task` of an exercise file.
    pub name: &'static str,
    pub disclosure: Disclosure,
    /// The keys that `[options]` and `[fixed]` may hold.
    pub settings: &'static [ListedSetting],
    /// The working space, and how the solution is shown.
    pub aids: &'static [Aid],
    pub deal: fn(&mut Deal) -> Result<(), Unfit>,
    /// Makes no random choice: the same instance is always the same question.
    pub pose: fn(&Instance) -> Result<Box<dyn Task>, Unfit>,
}

impl TaskKind {
    fn setting(&self, key: &str) -> Option<ListedSetting> {
        let mut all = self
            .settings
            .iter()
            .copied()
            .chain([Question::INTRODUCTION.stated(), Question::HINTS.stated()]);
        all.find(|setting| setting.key == key)
    }

    /// Whether a student may read the setting of this key.
    pub(super) fn states(&self, key: &str) -> bool {
        self.setting(key).is_some_and(|setting| setting.is_stated)
    }

    /// Fails on a value of the wrong type, and on a key that this task does not read, with the
    /// nearest that it does.
    pub fn check_setting(&self, key: &str, value: &toml::Value) -> Result<(), Unfit> {
        if let Some(setting) = self.setting(key) {
            return (setting.check)(key, value);
        }
        let known = self.settings.iter().map(|setting| setting.key);
        let (task, suggestion) = (self.name, did_you_mean(key, known.clone()));
        let known = listed(known);
        Err(Unfit(format!(
            "`{task}` has no setting `{key}`{suggestion} (it has {known})"
        )))
    }
}

pub trait Task: Send + Sync {
    fn question(&self) -> Question;

    /// The parts whose exhibits state the problem, and so go on a printed sheet. Those of other
    /// parts may build on the right answers to earlier ones.
    fn first_parts(&self) -> Vec<usize> {
        vec![0]
    }

    /// What the student looks at for this part, the most useful first.
    fn exhibits(&self, turn: Turn) -> Vec<Exhibit>;

    /// Bookkeeping on the answer so far, such as goals ticked off. It is shown only where answers
    /// are checked at once, and is made for each key.
    fn tallies(&self, _turn: Turn) -> Vec<Exhibit> {
        Vec::new()
    }

    /// For a task that is played by writing: how things stand. It is shown as the tallies are.
    fn standing(&self, _turn: Turn) -> Option<Standing> {
        None
    }

    /// The smallest right answer that the engine finds, where the solution may come from elsewhere.
    fn rival(&self, _turn: Turn) -> Option<String> {
        None
    }

    /// The successor tree that finds the answer, if one does.
    fn legend(&self, _part: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        None
    }

    /// For a task that is made of others: the instance of the one that this part belongs to.
    fn step_instance(&self, _part: usize) -> Option<&Instance> {
        None
    }

    /// The text that the editor starts from, such as the groups of the round before.
    fn opening(&self, _turn: Turn) -> String {
        String::new()
    }

    /// Checks a part that is not blank, by definition and against the student's earlier parts.
    /// A slip in those counts once, but one that ignores the machine must not make this one easy.
    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked;

    /// The idea, where to look, and one worked step.
    fn hints(&self, turn: Turn) -> [String; 3];

    /// A right answer to this part, given that the earlier parts hold this method's answers.
    fn solve(&self, turn: Turn) -> Worked;
}

#[derive(Clone, Debug)]
pub struct Question {
    /// What holds for all parts. With a part's prompt it should fit four lines of 78 columns.
    pub text: String,
    /// At least one.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// Its label in answer files and on the screen: lower case, with dashes.
    pub name: String,
    pub prompt: String,
    pub shape: Shape,
}

impl Question {
    pub fn new(text: impl Into<String>, parts: impl IntoIterator<Item = Part>) -> Self {
        let (text, parts) = (text.into(), parts.into_iter().collect());
        Self { text, parts }
    }

    /// The setting that holds an exercise's own words, which go before the task's.
    pub const INTRODUCTION: Setting<String> =
        Setting::new("text", "the exercise's own words, before the task's");
    pub const HINTS: Setting<Vec<String>> = Setting::new(
        "hints",
        "the exercise's own, in place of the task's first ones",
    );

    pub(super) fn of(task: &dyn Task, instance: &Instance) -> Result<Question, Unfit> {
        let mut question = task.question();
        Unfit::unless(!question.parts.is_empty(), "the task has nothing to ask")?;
        if let Some(introduction) = instance.optional(Self::INTRODUCTION)? {
            let one_line = itertools::join(introduction.split_whitespace(), " ");
            question.text = format!("{one_line} {}", question.text)
                .trim_end()
                .to_owned();
        }
        Ok(question)
    }

    /// A question with one part.
    pub fn single(name: &str, text: impl Into<String>, shape: Shape) -> Self {
        Self::new(text, [Part::new(name, "", shape)])
    }
}

impl Part {
    /// Whether it is free text, which no check can decide.
    pub fn is_marked_by_hand(&self) -> bool {
        matches!(self.shape, Shape::Notes(_))
    }

    /// Its name, its prompt and how to write the answer, for a sheet.
    pub fn in_full(&self) -> String {
        let told = format!("{} {}", self.prompt, self.shape.how_to_write());
        format!("{}: {}", self.name, told.trim_start())
    }

    pub fn new(name: impl Into<String>, prompt: impl Into<String>, shape: Shape) -> Self {
        let (name, prompt) = (name.into(), prompt.into());
        Self {
            name,
            prompt,
            shape,
        }
    }
}

/// The part in hand, and what the student has written for every part.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub part: usize,
    pub(super) texts: &'a [&'a str],
}

impl<'a> Turn<'a> {
    pub fn text(self) -> &'a str {
        self.text_of(self.part)
    }

    /// The same turn, for a task that has only these parts.
    pub(super) fn within(self, parts: std::ops::Range<usize>) -> Self {
        Self {
            part: self.part - parts.start,
            texts: &self.texts[parts],
        }
    }

    pub fn text_of(self, part: usize) -> &'a str {
        self.texts.get(part).copied().unwrap_or_default()
    }
}

/// How a game stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// For the header.
    pub score: String,
    pub title: String,
    /// For each thing to be won: its label, what is known of it, and whether it is won.
    pub rows: Vec<(String, String, bool)>,
}

/// A solution to one part.
#[derive(Clone, Debug)]
pub struct Worked {
    /// In the text form of the part's shape.
    pub text: String,
    pub explanation: String,
}

impl Worked {
    pub fn new(text: impl Into<String>, explanation: impl Into<String>) -> Self {
        let (text, explanation) = (text.into(), explanation.into());
        Self { text, explanation }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disclosure {
    /// The machines, which the question shows, and the settings that it states.
    Shown,
    /// The first machine and those settings. The box then hides nothing: it settles its secret
    /// as the player's inputs force it to.
    Game,
    /// The machine is the answer, so the student gets only the question as it is printed.
    QuestionOnly,
    /// The same, with the first machine, which the others are held against.
    FirstMachine,
    /// What the task of each step allows.
    ByStep,
}
