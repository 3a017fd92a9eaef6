//! Predict the outputs, states and variables of a run.

use itertools::Itertools;

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::Firing;
use crate::engine::model::Word;
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::tasks::{LENGTH, WORD};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "predict-extended",
    disclosure: Disclosure::Shown,
    settings: &[WORD.stated(), LENGTH.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Predict::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    if deal.instance.has(WORD) {
        return Ok(());
    }
    let (mealy, length) = (&subject.unfolding.mealy, deal.instance.optional(LENGTH)?);
    let (mut word, mut at) = (Word::new(), mealy.initial());
    for _ in 0..length.unwrap_or(4) {
        let moves = mealy.moves(at).collect_vec();
        let &(input, step) = deal
            .random
            .pick(&moves)
            .ok_or(Unfit::because("the run is stuck"))?;
        word.push(input);
        at = step.target;
    }
    deal.choose(WORD, |_| write_word(&word, mealy.inputs()));
    let places = mealy
        .run(mealy.initial(), &word)
        .states
        .into_iter()
        .unique();
    Unfit::unless(2 * places.count() > word.len() + 2, "too little changes")
}

struct Predict {
    subject: Subject,
    word: Word,
    firings: Vec<Firing>,
    grid: Grid,
}

/// The columns before those of the variables.
const FIRST: [&str; 2] = ["output", "state"];

impl Predict {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let word = instance.word(WORD, subject.inputs())?;
        let firings = subject.run(&word);
        Unfit::unless(
            !word.is_empty() && firings.len() == word.len(),
            "the word does not run",
        )?;
        let rows = (1..)
            .zip(&word)
            .map(|(at, &input)| format!("{at}. {}", &subject.inputs()[input]));
        let columns = FIRST
            .into_iter()
            .chain(subject.machine.vocabulary.variable_names.iter());
        let grid = Grid::new(
            "input",
            rows,
            columns,
            "an output (- for none), a state or a value",
        );
        Ok(Self {
            subject,
            word,
            firings,
            grid,
        })
    }

    fn cell(&self, step: usize, column: usize) -> String {
        let (machine, firing) = (&self.subject.machine, &self.firings[step]);
        match column.checked_sub(FIRST.len()) {
            None if column == 1 => machine.states[firing.next.state].to_owned(),
            None if firing.emissions.is_empty() => "-".to_owned(),
            None => machine.vocabulary.answer_name(&firing.emissions),
            Some(variable) => {
                let of_type = machine.vocabulary.variables[variable].domain.of_type();
                of_type.show(firing.next.values[variable]).to_string()
            }
        }
    }

    /// Which transition a step takes, and why.
    fn why(&self, step: usize) -> String {
        let (subject, transition) = (&self.subject, self.firings[step].transition);
        let (before, input) = (subject.after(&self.firings, step), self.word[step]);
        let guard = subject.machine.transition(transition).guard.as_ref();
        let since =
            guard.map(|_| format!(", as {}", subject.guard_here(transition, &before, input)));
        let (place, input) = (subject.place(&before), &subject.inputs()[input]);
        format!(
            "In {place}, {input} fires {transition}{}.",
            since.unwrap_or_default()
        )
    }
}

impl Task for Predict {
    fn question(&self) -> Question {
        let text = format!(
            "{} For each input, give the output, and the state and variables after it.",
            self.subject.setting()
        );
        Question::single("run", text, Shape::Table(self.grid.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let bare = |text: &str| {
            text.replace([' ', '"'], "")
                .replace(';', ",")
                .to_lowercase()
        };
        for (step, row) in self.grid.read(turn.text())?.iter().enumerate() {
            let mut cells = row.iter().enumerate();
            let Some((column, given)) =
                cells.find(|(at, entry)| bare(entry.text) != bare(&self.cell(step, *at)))
            else {
                continue;
            };
            let (label, heading) = (&self.grid.rows[step], &self.grid.columns[column]);
            let (code, advice) = match column {
                0 => (
                    Code::WrongOutput,
                    "An output shows the values at its place among the actions.",
                ),
                1 => (Code::WrongState, "See where it leads."),
                _ => (
                    Code::WrongValue,
                    "Run its actions from left to right; other variables stay.",
                ),
            };
            let reason = format!(
                "In row {}, {heading} is not {}. {} {advice}",
                step + 1,
                given.text,
                self.why(step)
            );
            let mistake = Mistake::new(code, reason).at_cell(label, heading);
            return mistake
                .shown_by(
                    self.subject
                        .witness(&self.word[..=step], None)
                        .up_to_the_question(),
                )
                .fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let first = (0..self.grid.columns.len()).map(|column| self.cell(0, column));
        [
            "Find the transitions of the state on the input. Put the values into their guards: one is true.".into(),
            self.why(0),
            format!("The first row is: {}.", first.format(" | ")),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let table = self.grid.filled(|step, column| self.cell(step, column));
        Worked::new(
            table,
            (0..self.word.len()).map(|step| self.why(step)).join(" "),
        )
    }
}
