//! Whether an answer can be marked at all: it is not blank, unfinished or unreadable.
//!
//! An exam tells a student this much and no more, so the finding must not depend on what is right.
//! A task's own check stops at the first wrong cell or node, and would thus tell, by whether it gets
//! to a bad one further on, that all before it are right. Tables and trees are read here instead.

use super::shapes::Shape;
use super::shapes::grid::{Grid, empty_cell};
use super::shapes::tree::{Growth, Sketch};
use super::{Answer, Fail, Mistake, Pass, Posed, Verdict};
use crate::engine::budget::Budget;
use crate::tutor::Code;

impl Posed {
    /// A verdict in which every part of good form passes.
    pub fn check_form(&self, answer: &Answer) -> Verdict {
        let parts = (0..self.parts().len()).map(|part| self.check_form_of(part, answer));
        Verdict {
            parts: parts.map(|form| form.map(|()| Pass::plain())).collect(),
        }
    }

    pub fn check_form_of(&self, part: usize, answer: &Answer) -> Result<(), Fail> {
        let text = answer.text(&self.parts()[part]);
        match &self.parts()[part].shape {
            _ if text.is_empty() => self.read_by_task(part, answer),
            Shape::Table(grid) if grid.rows.is_empty() => check_free_rows(grid, text),
            Shape::Table(grid) => self.check_cells(part, grid, answer),
            Shape::Rounds(table) => table.check_form(text).map(drop),
            Shape::Tree(growth) => check_nodes(&**growth, text),
            _ => self.read_by_task(part, answer),
        }
    }

    /// Text is read before any search starts, so the check needs no budget.
    fn read_by_task(&self, part: usize, answer: &Answer) -> Result<(), Fail> {
        match self.check_part(part, answer, &mut Budget::new(0)) {
            Err(Fail::Wrong(mistake)) if mistake.is_of_form() => Err(Fail::Wrong(mistake)),
            _ => Ok(()),
        }
    }

    /// The task reads each cell in a table that is otherwise right, and so is sure to get to it.
    fn check_cells(&self, part: usize, grid: &Grid, answer: &Answer) -> Result<(), Fail> {
        let asked = &self.parts()[part];
        let given = grid.read(answer.text(asked))?;
        let right = grid.salvage(&self.solve_part(part, answer).text);
        let mut trial = answer.clone();
        for (row, cells) in given.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                if right[row].cells[column] == cell.text || !grid.has_cell(row, column) {
                    continue;
                }
                let mut rows = right.clone();
                rows[row].cells[column] = cell.text.to_owned();
                trial.set(asked, grid.write(&rows));
                if let Err(Fail::Wrong(mut mistake)) = self.read_by_task(part, &trial)
                    && let Some(place) = &mut mistake.unreadable
                {
                    place.clone_from(&cell.span);
                    return Err(Fail::Wrong(mistake));
                }
            }
        }
        Ok(())
    }
}

fn check_free_rows(grid: &Grid, text: &str) -> Result<(), Fail> {
    let lines = grid.lines(text)?;
    if lines.is_empty() {
        return Mistake::new(Code::Blank, "The table has no rows yet.").fail();
    }
    for line in lines {
        if let Some(column) = line.cells.iter().position(|cell| cell.text.is_empty()) {
            return empty_cell(line.label.text, &grid.columns[column]).fail();
        }
    }
    Ok(())
}

fn check_nodes(growth: &dyn Growth, text: &str) -> Result<(), Fail> {
    let sketch = Sketch::read(text, growth)?;
    for node in sketch.nodes.values().filter(|node| !node.text.is_empty()) {
        node.parse(|text| growth.tidy(text))?;
    }
    Ok(())
}
