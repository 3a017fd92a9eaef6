//! Choose, from the walks of a cell, as few as take every event.

use itertools::Itertools;

use super::{Map, moment};
use crate::analysis::prose::paths::write_power;
use crate::engine::budget::Budget;
use crate::engine::paths::{Study, Walk, missed};
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::counted;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "smallest-cover",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(SmallestCover::new(instance)?)),
};

const MOST_WALKS: usize = 9;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    Map::deal(deal)?;
    let task = SmallestCover::new(&deal.instance)?;
    let is_telling = task.power <= 7 && task.walks.len() >= 5 && task.in_order > task.best.len();
    Unfit::unless(
        is_telling || !is_drawn,
        "dropping walks in order gives a smallest cover already",
    )
}

struct SmallestCover {
    map: Map,
    power: usize,
    walks: Vec<Walk>,
    options: Vec<String>,
    /// Places in `walks`.
    best: Vec<usize>,
    /// How many walks are left by dropping them in order.
    in_order: usize,
}

impl SmallestCover {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let map = Map::new(instance)?;
        let (power, walks, covers) = map.with_route(|route, _| {
            let budget = &mut moment();
            let power = route.first_covering_power(budget).found();
            let power = power.ok_or_else(|| Unfit::because("no power takes every event"))?;
            let walks = route
                .column(power, budget)?
                .walks(route.start)
                .take(MOST_WALKS + 1)
                .collect_vec();
            Unfit::unless(
                walks.len() <= MOST_WALKS,
                "the cell has too many walks to choose from",
            )?;
            let covers = Study::of(route, power, budget)?.covers;
            Ok::<_, Unfit>((
                power,
                walks,
                covers.ok_or_else(|| Unfit::because("the cell has no cover"))?,
            ))
        })?;
        Ok(Self {
            options: map
                .with_route(|_, speller| walks.iter().map(|walk| speller.word(walk)).collect()),
            best: walks
                .iter()
                .positions(|walk| covers.smallest.walks.contains(walk))
                .collect(),
            in_order: covers.kept.map_or(0, |kept| kept.len()),
            map,
            power,
            walks,
        })
    }

    /// The event that the fewest walks take, and how many do.
    fn rarest(&self) -> (String, usize) {
        self.map.with_route(|route, speller| {
            let takers = |id| self.walks.iter().filter(|walk| walk.contains(&id)).count();
            let rarest = route
                .graph
                .ids()
                .min_by_key(|&id| takers(id))
                .unwrap_or_default();
            (speller.event(rarest), takers(rarest))
        })
    }
}

impl Task for SmallestCover {
    fn question(&self) -> Question {
        let text = format!(
            "These are the walks {} in {}. Pick as few as together take all {}.",
            self.map.between(),
            write_power(self.power),
            counted(self.map.machine.transitions().len(), "event")
        );
        Question::single("walks", text, Shape::any_of(&self.options))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.map.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = choice::read(turn.text(), &self.options)?;
        let walks = given
            .iter()
            .map(|&place| self.walks[place].clone())
            .collect_vec();
        self.map
            .with_route(|route, speller| match &missed(route.graph, &walks)[..] {
                [] => Ok(()),
                missed => Mistake::new(
                    Code::EventLacking,
                    format!("Your walks leave out {}.", speller.events(missed)),
                )
                .fail(),
            })?;
        if given.len() > self.best.len() {
            let reason = format!("Those {} take every event, but fewer will do.", given.len());
            return Mistake::new(Code::NotSmallest, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (event, takers) = self.rarest();
        [
            "Start with the events that few walks take. Then see what those walks leave over."
                .to_owned(),
            format!(
                "{event} is in only {}. A smallest cover has {}.",
                counted(takers, "walk"),
                self.best.len()
            ),
            format!(
                "One of them is {}.",
                self.best.last().map_or("", |&place| &self.options[place])
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "These {} take every event, and no fewer do. Dropping walks in the order listed keeps {}.",
            self.best.len(),
            self.in_order
        );
        Worked::new(
            choice::write(self.best.iter().copied(), &self.options),
            explanation,
        )
    }
}
