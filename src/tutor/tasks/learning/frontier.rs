//! Name the candidates of each frontier node.

use super::observations::{self, AS_TABLE, AT_MOST, BASIS, Knowledge, Observations};
use crate::engine::budget::Budget;
use crate::engine::model::StateId;
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Task, TaskKind, Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "frontier",
    disclosure: Disclosure::Shown,
    settings: &[BASIS.stated(), AS_TABLE.stated(), AT_MOST.private()],
    aids: &[],
    deal: |deal| observations::deal(deal, Knowledge::Partial),
    pose: |instance| Ok(Box::new(Frontier(Observations::of(instance)?))),
};

const NEW: &str = "new";
const COLUMN: &str = "may be";

struct Frontier(Observations);

impl Frontier {
    fn grid(&self) -> Grid {
        let rows = self.0.frontier().map(|node| self.0.name(node));
        Grid::new("node", rows, [COLUMN], "nodes of the basis, or new")
    }

    fn cell(&self, node: StateId) -> String {
        match &self.0.candidates(node)[..] {
            [] => NEW.to_owned(),
            candidates => write_word(candidates, self.0.tree.states()),
        }
    }

    fn mistake_in(&self, node: StateId, given: &[StateId]) -> Option<Mistake> {
        let seen = &self.0;
        if let Some(&stranger) = given.iter().find(|node| !seen.basis.contains(node)) {
            return Some(Mistake::new(
                Code::WrongState,
                format!("{} is not in the basis.", seen.name(stranger)),
            ));
        }
        if let Some((why, runs)) = given.iter().find_map(|&known| seen.why_apart(node, known)) {
            return Some(
                Mistake::new(Code::ApartNodesJoined, format!("{why}, so they are apart."))
                    .shown_by(runs),
            );
        }
        let reason = format!(
            "{} may be a node that you have left out. Only a word that both have answered, and differently, rules one out.",
            seen.name(node)
        );
        (seen
            .candidates(node)
            .iter()
            .any(|known| !given.contains(known)))
        .then(|| Mistake::new(Code::CandidateMissed, reason))
    }
}

impl Task for Frontier {
    fn question(&self) -> Question {
        let text = format!(
            "The basis is {}. For each frontier node write all of these that it may be, or {NEW} if it is apart from them all.",
            self.0.names(&self.0.basis)
        );
        Question::single("candidates", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.0.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        for (node, cells) in self.0.frontier().zip(self.grid().read(turn.text())?) {
            let given = match cells[0].text.eq_ignore_ascii_case(NEW) {
                true => Vec::new(),
                false => cells[0].parse(|text| read_word(text, self.0.tree.states()))?,
            };
            if let Some(mistake) = self.mistake_in(node, &given) {
                return mistake.at_cell(self.0.name(node), COLUMN).fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let first = self.0.frontier().next();
        [
            "Start with the whole basis for each node, and strike out those that it is apart from.".to_owned(),
            "Compare only the words that both nodes have answered. What was never asked rules nothing out.".to_owned(),
            first.map_or("There is no frontier.".to_owned(), |node| format!("The cell of {} is {}.", self.0.name(node), self.cell(node))),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let cells: Vec<_> = self.0.frontier().map(|node| self.cell(node)).collect();
        Worked::new(
            self.grid().filled(|row, _| cells[row].clone()),
            "A new node joins the basis. One with several candidates is asked a word that tells them apart.",
        )
    }
}
