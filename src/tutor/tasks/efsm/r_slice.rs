//! Pick the variables that the R-slice keeps.

use itertools::Itertools;

use super::subject::Subject;
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Need, ReachabilitySlice};
use crate::engine::model::efsm::VariableId;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::listed;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const INDIRECT: Setting<bool> = Setting::new(
    "indirect",
    "whether some variable is kept only through an update",
);

pub const KIND: TaskKind = TaskKind {
    name: "r-slice",
    disclosure: Disclosure::Shown,
    settings: &[INDIRECT.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Kept::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let needs = ReachabilitySlice::of(&Subject::deal(deal)?.machine).needs;
    let indirect = needs
        .iter()
        .any(|need| matches!(need, Some(Need::Feeds(..))));
    let as_wished = deal
        .instance
        .optional(INDIRECT)?
        .is_none_or(|wished: bool| wished == indirect);
    let is_mixed = needs.iter().any(Option::is_some) && needs.contains(&None);
    Unfit::unless(as_wished && is_mixed, "the slice does not suit")
}

struct Kept {
    subject: Subject,
    needs: Vec<Option<Need>>,
}

impl Kept {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        Unfit::unless(
            !subject.machine.vocabulary.variables.is_empty(),
            "the task needs variables",
        )?;
        let needs = ReachabilitySlice::of(&subject.machine).needs;
        Ok(Self { subject, needs })
    }

    fn names(&self) -> Vec<&str> {
        self.subject
            .machine
            .vocabulary
            .variable_names
            .iter()
            .collect()
    }

    fn why(&self, at: usize) -> String {
        prose::need(&self.subject.machine, VariableId::new(at), self.needs[at]) + "."
    }
}

impl Task for Kept {
    fn question(&self) -> Question {
        Question::single(
            "variables",
            "Which variables does the R-slice keep?",
            Shape::any_of(self.names()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = choice::read(turn.text(), &self.names())?;
        let Some(at) =
            (0..self.needs.len()).find(|at| chosen.contains(at) != self.needs[*at].is_some())
        else {
            return Ok(Pass::plain());
        };
        let mistake = |code| Mistake::new(code, self.why(at));
        match self.needs[at] {
            None => mistake(Code::NeedlessVariable),
            Some(Need::Guard(id)) => mistake(Code::ReadByGuard).at_cell(&id.to_string(), "guard"),
            Some(Need::Feeds(id, _)) => {
                mistake(Code::FeedsKept).at_cell(&id.to_string(), "actions")
            }
        }
        .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let read = self.names().into_iter().zip(&self.needs);
        let read = read
            .filter(|(_, need)| matches!(need, Some(Need::Guard(_))))
            .map(|(variable, _)| variable);
        [
            "Keep what a guard reads. Then keep what is used to update a kept variable, until nothing is added.".into(),
            "Outputs do not count: a variable that is only shown decides no transition.".into(),
            format!("The guards read {}. Now look at the updates of those.", listed(read)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let kept = choice::write(self.needs.iter().positions(Option::is_some), &self.names());
        Worked::new(kept, (0..self.needs.len()).map(|at| self.why(at)).join(" "))
    }
}
