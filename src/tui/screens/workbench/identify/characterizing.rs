//! W read back from the round tables, one input at a time, ending in the table of answers.

use std::sync::Arc;

use anyhow::ensure;
use itertools::Itertools;
use ratatui::layout::Rect;

use super::COMPLETE_FIRST;
use crate::draw::numeral;
use crate::engine::budget::Budget;
use crate::engine::identify::{RoundTables, Separators, Sequence, Subject};
use crate::engine::minimize::Split;
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::words::write_word;
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tui::widgets::prose;
use crate::tutor::wording::{counted, listed};

#[derive(Clone, Copy)]
enum Page {
    Round(usize),
    /// A word of W, and how many of its inputs are read already.
    Read(usize, usize),
    Answers,
}

pub struct Reading {
    subject: Arc<Subject>,
    tables: RoundTables,
    splits: Vec<Vec<Split>>,
    words: Vec<Word>,
    reduced: Vec<Word>,
    pages: Vec<Page>,
}

impl Reading {
    pub fn of(subject: Arc<Subject>, budget: &mut Budget) -> anyhow::Result<Self> {
        let machine = &subject.machine;
        ensure!(
            !subject.needs_no_input(Sequence::Distinguishing),
            "there is no word to read back, because the empty word tells every state"
        );
        ensure!(
            machine.is_complete(),
            "the rounds need a complete machine; {COMPLETE_FIRST}"
        );
        let tables = RoundTables::of(machine, budget)?;
        let splits = tables.readings(machine, budget)?;
        let word = |splits: &Vec<Split>| splits.iter().map(|split| split.input).collect();
        let reads = splits.iter().enumerate();
        let reads =
            reads.flat_map(|(word, all)| (0..all.len()).map(move |at| Page::Read(word, at)));
        let rounds = (1..tables.partitions().len()).map(Page::Round);
        Ok(Self {
            pages: rounds.chain(reads).chain([Page::Answers]).collect(),
            words: splits.iter().map(word).collect(),
            reduced: Separators::of(machine, budget)?.characterization_set(budget)?,
            subject,
            tables,
            splits,
        })
    }
}

pub struct ReadBack {
    reading: Reading,
    step: usize,
    /// The states, group by group.
    rows: Vec<StateId>,
    grid: Grid,
}

impl ReadBack {
    pub fn new(reading: Reading) -> Self {
        let (step, rows, grid) = (0, Vec::new(), Grid::default());
        let mut view = Self {
            reading,
            step,
            rows,
            grid,
        };
        view.step_to(0);
        view
    }

    fn machine(&self) -> &Mealy {
        &self.reading.subject.machine
    }

    fn page(&self) -> Page {
        self.reading.pages[self.step]
    }

    /// The round whose table is shown.
    fn round(&self) -> Option<usize> {
        match self.page() {
            Page::Round(round) => Some(round),
            Page::Read(word, read) => Some(self.reading.splits[word].len() - read),
            Page::Answers => None,
        }
    }

    fn split(&self) -> Option<Split> {
        match self.page() {
            Page::Read(word, read) => Some(self.reading.splits[word][read]),
            Page::Round(_) | Page::Answers => None,
        }
    }

    fn step_to(&mut self, step: usize) {
        self.step = step.min(self.reading.pages.len() - 1);
        let groups = &self.reading.tables.partitions()[self.round().unwrap_or(0)];
        let states = self.machine().states().ids();
        self.rows = states
            .sorted_by_key(|&state| groups.class_of(state))
            .collect();
        self.grid = Grid::default();
    }

    fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.machine().inputs())
    }

    /// What a round compares: outputs in the first, and after it the groups of the round before.
    fn cell(&self, round: usize, state: StateId, input: InputId) -> String {
        let before = &self.reading.tables.partitions()[round - 1];
        let Some(step) = self.machine().step(state, input) else {
            return String::new();
        };
        match round {
            1 => self.machine().outputs()[step.output].to_owned(),
            _ => {
                let group = numeral(before.class_of(step.target).index());
                format!("{} ({group})", &self.machine().states()[step.target])
            }
        }
    }

    fn why(&self) -> String {
        let partitions = self.reading.tables.partitions();
        let name = |state| &self.machine().states()[state];
        let (word, read) = match self.page() {
            Page::Round(round) => {
                let by = match round {
                    1 => "by their outputs".to_owned(),
                    _ => format!("by the groups of their targets after round {}", round - 1),
                };
                let groups = counted(partitions[round].class_count(), "group");
                return format!("Round {round} parts the states {by}. That makes {groups}.");
            }
            Page::Answers => {
                let reduced = listed(self.reading.reduced.iter().map(|word| self.spell(word)));
                let last = &partitions[partitions.len() - 1];
                let alike = match self.rows.iter().find(|&&s| last.first_with(s) != s) {
                    None => "No two rows are the same, so W separates every pair.".to_owned(),
                    Some(&state) => format!(
                        "Only equivalent states, such as {} and {}, have the same row.",
                        name(last.first_with(state)),
                        name(state)
                    ),
                };
                return format!("{alike} A reduced W: {reduced}.");
            }
            Page::Read(word, read) => (word, read),
        };
        let Split { one, other, input } = self.reading.splits[word][read];
        let round = self.reading.splits[word].len() - read;
        let pair = format!("{} and {}", name(one), name(other));
        let start = match read {
            0 => {
                format!("No word so far separates {pair}. Round {round} is the first to part them")
            }
            _ => format!("Go on with {pair}, which round {round} parts"),
        };
        let [one, other] = [one, other].map(|state| self.cell(round, state, input));
        let (input, word) = (self.spell(&[input]), self.spell(&self.reading.words[word]));
        match round {
            1 => format!("{start}: on {input} they give {one} and {other}. The word is {word}."),
            _ => format!("{start}: {input} takes them to {one} and {other}. Write down {input}."),
        }
    }

    /// The words so far, the latest in sight.
    fn draw_words(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane(area, "W so far"));
        let Page::Read(word, read) = self.page() else {
            return;
        };
        let first = (word + 1).saturating_sub(inside.height.into());
        for (row, earlier) in self.reading.words[first..word].iter().enumerate() {
            canvas.put(inside, (0, row), &self.spell(earlier), Role::Text);
        }
        let so_far = self.spell(&self.reading.words[word][..=read]);
        canvas.put(inside, (0, word - first), &so_far, Role::Marked);
    }
}

impl Cells for ReadBack {
    fn shape(&self) -> Place {
        let columns = match self.round() {
            Some(_) => self.machine().inputs().len(),
            None => self.reading.words.len(),
        };
        (self.rows.len() + 1, columns + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let machine = self.machine();
        let state = row.checked_sub(1).map(|row| self.rows[row]);
        match (state, column.checked_sub(1), self.round()) {
            (None, None, _) => String::new(),
            (None, Some(input), Some(_)) => self.spell(&[InputId::new(input)]),
            (None, Some(word), None) => self.spell(&self.reading.words[word]),
            (Some(state), None, None) => machine.states()[state].to_owned(),
            (Some(state), None, Some(round)) => {
                let groups = &self.reading.tables.partitions()[round];
                let group = numeral(groups.class_of(state).index());
                let group = if groups.first_with(state) == state {
                    &group
                } else {
                    ""
                };
                format!("{group:5}{}", &machine.states()[state])
            }
            (Some(state), Some(input), Some(round)) => self.cell(round, state, InputId::new(input)),
            (Some(state), Some(word), None) => {
                let run = machine.run(state, &self.reading.words[word]);
                write_word(&run.outputs, machine.outputs())
            }
        }
    }

    fn role(&self, (row, column): Place) -> Role {
        let is_read = |split: Split| {
            let is_row = row > 0 && [split.one, split.other].contains(&self.rows[row - 1]);
            is_row && column == split.input.index() + 1
        };
        if self.split().is_some_and(is_read) {
            Role::Marked
        } else {
            Role::Text
        }
    }
}

impl View for ReadBack {
    fn title(&self) -> String {
        "Characterization set".to_owned()
    }

    fn status(&self) -> String {
        format!("step {} of {}", self.step + 1, self.reading.pages.len())
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = vec![Offer::horizontal("step")];
        offers.push(match self.page() {
            Page::Answers => Offer::new(Action::Home, "first round"),
            _ => Offer::new(Action::End, "table of answers"),
        });
        offers.extend(self.grid.overflows().then(Offer::pan));
        offers
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        match action {
            Action::Right | Action::Confirm => self.step_to(self.step + 1),
            Action::Left | Action::Backspace => self.step_to(self.step.saturating_sub(1)),
            Action::Home => self.step_to(0),
            Action::End => self.step_to(usize::MAX),
            _ => self.grid.update(&action.into_pan()),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let why = [span(self.why(), Role::Text)];
        let lines = prose::wrap(&why, area.width.saturating_sub(4).into(), canvas.charset);
        let (mut table, foot) =
            split_bottom(area, (cells(lines.len()).max(2) + 2).min(area.height / 2));
        prose::draw(padded(canvas.pane(foot, "Why")), &why, canvas);
        let title = match self.round() {
            Some(1) => "Round 1: outputs".to_owned(),
            Some(round) => format!(
                "Round {round}: targets, with their groups of round {}",
                round - 1
            ),
            None => "Every state's answer to every word of W".to_owned(),
        };
        if self.round().is_some() {
            let words;
            (table, words) = split_left(table, table.width - table.width / 4);
            self.draw_words(words, canvas);
        }
        let focus = self.split().and_then(|split| {
            let row = self.rows.iter().position(|&state| state == split.other)?;
            Some((row + 1, split.input.index() + 1))
        });
        let inside = canvas.pane(table, &title);
        self.grid.draw(inside, self, focus, canvas);
    }
}
