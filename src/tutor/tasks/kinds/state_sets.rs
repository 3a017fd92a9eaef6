//! Follow the set of states that a nondeterministic acceptor may be in.

use itertools::Itertools;

use super::{dealing, graph_first, sets};
use crate::engine::budget::Budget;
use crate::engine::kinds::StateSets;
use crate::engine::model::{Automaton, InputId, Kind, StateId, Word};
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::tasks::WORD;
use crate::tutor::{
    Checked, Deal, Disclosure, Exhibit, Instance, Pass, Question, Task, TaskKind, Turn, Unfit,
    Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "state-sets",
    disclosure: Disclosure::Shown,
    settings: &[
        WORD.stated(),
        dealing::CHOICES.private(),
        dealing::EMPTY_MOVES.private(),
        dealing::SUBSETS.private(),
    ],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Follow::new(instance)?)),
};

const COLUMN: &str = "may be in";

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    const LENGTH: usize = 4;
    let machine = dealing::machine(deal, Kind::Acceptor)?;
    let is_drawn = dealing::word(deal, &machine, LENGTH);
    let sets = Follow::new(&deal.instance)?.sets;
    let is_telling =
        sets.iter().unique().count() >= 3 && sets.iter().filter(|set| set.len() > 1).count() >= 2;
    Unfit::unless(
        is_telling || !is_drawn,
        "no word was found that meets a choice",
    )
}

struct Follow {
    machine: Automaton,
    word: Word,
    /// The start first.
    sets: Vec<Vec<StateId>>,
}

impl Follow {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.automaton(0)?.clone();
        let word = instance.word(WORD, machine.inputs())?;
        Unfit::unless(!word.is_empty(), "the word is empty")?;
        let sets = StateSets::of(&machine).along(&word);
        Ok(Self {
            machine,
            word,
            sets,
        })
    }

    fn grid(&self) -> Grid {
        let steps = (1..)
            .zip(&self.word)
            .map(|(number, &input)| format!("{number}: {}", &self.machine.inputs()[input]));
        Grid::new(
            "after",
            ["start".to_owned()].into_iter().chain(steps),
            [COLUMN],
            sets::FORM,
        )
    }

    fn sentence(&self, step: usize, input: InputId) -> String {
        let [from, to] = [step, step + 1].map(|at| sets::braced(&self.sets[at], &self.machine));
        format!(
            "From {from}, {} leads to {to}.",
            &self.machine.inputs()[input]
        )
    }
}

impl Task for Follow {
    fn question(&self) -> Question {
        let text = format!(
            "The acceptor reads {}. List all the states that it may be in: at the start, and after each input.",
            write_word(&self.word, self.machine.inputs())
        );
        Question::single("sets", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_first(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let grid = self.grid();
        for (row, cells) in grid.read(turn.text())?.iter().enumerate() {
            let step = row
                .checked_sub(1)
                .map(|before| (&self.sets[before][..], self.word[before]));
            if let Some(mistake) =
                sets::mistake(&sets::read(&cells[0], &self.machine)?, step, &self.machine)
            {
                return mistake.at_cell(&grid.rows[row], COLUMN).fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Follow the input from every state of the row above, and collect the targets. Then add all that empty moves lead to.".to_owned(),
            format!("At the start it may be in {}.", sets::braced(&self.sets[0], &self.machine)),
            self.sentence(0, self.word[0]),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let mut steps = self
            .word
            .iter()
            .enumerate()
            .map(|(step, &input)| self.sentence(step, input));
        let table = self
            .grid()
            .filled(|row, _| sets::write(&self.sets[row], &self.machine));
        Worked::new(table, steps.join(" "))
    }
}
