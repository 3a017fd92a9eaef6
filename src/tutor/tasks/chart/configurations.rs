//! List all configurations.

use itertools::Itertools;

use super::study::Study;
use crate::engine::budget::Budget;
use crate::engine::chart::all_configurations;
use crate::engine::model::StateId;
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, pieces};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Method, Mistake, Pass, Question, Task, TaskKind, Turn,
    Unfit, Worked,
};

const MOST: usize = 50;

pub const KIND: TaskKind = TaskKind {
    name: "list-configurations",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::Solution(Method::Flattening)],
    deal: super::generate::chart,
    pose: |instance| {
        let study = Study::of(instance)?;
        let all = all_configurations(study.tree())
            .take(MOST + 1)
            .collect_vec();
        Unfit::unless(
            all.len() <= MOST,
            "the chart has too many configurations to list",
        )?;
        Ok(Box::new(Configurations { study, all }))
    },
};

struct Configurations {
    study: Study,
    all: Vec<Vec<StateId>>,
}

impl Task for Configurations {
    fn question(&self) -> Question {
        let text = "List every configuration, one a line, by its basic states. Go by the boxes alone: the arrows do not matter here.";
        let tree = self.study.tree();
        let symbols = self
            .study
            .leaves()
            .into_iter()
            .map(|leaf| tree.name(leaf).to_owned())
            .sorted()
            .collect();
        Question::single("configurations", text, Shape::Words { symbols })
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let mut given = Vec::new();
        for (start, line) in pieces(turn.text(), &['\n', ';'])
            .into_iter()
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let states = self
                .study
                .read_states(line)
                .map_err(|error| error.shifted(start))?;
            given.push(self.study.configuration(&states)?);
        }
        let mut missing = self.all.iter().filter(|leaves| !given.contains(leaves));
        let Some(first) = missing.next() else {
            return Ok(Pass::plain());
        };
        let reason = format!(
            "Your lines are right, but you lack {}. Is there another in which {} is active?",
            counted(1 + missing.count(), "configuration"),
            self.study.tree().name(first[0])
        );
        Mistake::new(Code::ConfigurationMissing, reason).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let largest = self.all.iter().max_by_key(|leaves| leaves.len());
        [
            "Of an OR state take one child. Of an AND state take every region.".into(),
            format!(
                "The children of an OR state add up, and regions multiply: here that makes {}.",
                self.all.len()
            ),
            format!(
                "One of them is {}. Change it one region at a time.",
                self.study.name(largest.map_or(&[], |leaves| leaves))
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let mut lines = self
            .all
            .iter()
            .map(|leaves| write_word(leaves, self.study.tree().names()));
        Worked::new(
            lines.join("\n"),
            "Each line picks one child of every active OR state, in every region.",
        )
    }
}
