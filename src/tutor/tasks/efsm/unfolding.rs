//! Fill in the table of an unfolding, which grows as configurations are found.

use std::sync::Arc;

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::table::Bookkeeping;
use crate::tutor::wording::counted;
use crate::tutor::working::{Configurations, Worklist, configurations};
use crate::tutor::{
    Aid, Checked, Deal, Disclosure, Exhibit, Instance, Method, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const AT_MOST: Setting<usize> = Setting::new("at-most", "the most cells in the table");

pub const KIND: TaskKind = TaskKind {
    name: "unfolding-table",
    disclosure: Disclosure::Shown,
    settings: &[AT_MOST.private()],
    aids: &[Aid::Solution(Method::Unfolding)],
    deal,
    pose: |instance| Ok(Box::new(Table::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let (table, at_most) = (
        Subject::deal(deal)?.unfolding.mealy,
        deal.instance.optional(AT_MOST)?.unwrap_or(usize::MAX),
    );
    Unfit::unless(
        table.states().len() >= 4 && table.states().len() * table.inputs().len() <= at_most,
        "it is too easy or too long",
    )
}

struct Table {
    subject: Subject,
    list: Arc<Worklist<Configurations>>,
}

impl Table {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let list = configurations(instance)
            .ok_or(Unfit::because("the unfolding is too large to fill in"))?;
        Ok(Self {
            subject: Subject::of(instance)?,
            list: Arc::new(list),
        })
    }
}

impl Task for Table {
    fn question(&self) -> Question {
        let text = format!(
            "{} Unfold the machine: write the configuration that each input leads to. A new one gets a row.",
            self.subject.setting()
        );
        Question::single(
            "table",
            text,
            Shape::Kept {
                table: self.list.clone(),
                is_helped: true,
            },
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn opening(&self, _: Turn) -> String {
        self.list.opening()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        self.list.check_whole(turn.text()).map(|()| Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let rows = self.list.whole();
        [
            "In each cell, find the transition whose guard is true, and run its actions. If there is none, write -.".into(),
            format!("A variable keeps its value unless an action changes it. The table ends with {}.", counted(rows.len(), "row")),
            format!("The first row is: {}.", rows[0].cells.join(" | ")),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            self.list.grid("").write(&self.list.whole()),
            "Each row is a state of the Mealy machine. The table ends when every cell names a row.",
        )
    }
}
