//! Find the first power whose cell takes every event, or see that there is none.

use super::{Map, moment};
use crate::analysis::prose::paths::write_power;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::model::{InputId, Names};
use crate::engine::paths::Study;
use crate::format::ReadError;
use crate::tutor::shapes::{Shape, word};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const EXISTS: Setting<bool> = Setting::new("exists", "whether a drawn graph has such a power");

pub const KIND: TaskKind = TaskKind {
    name: "covering-power",
    disclosure: Disclosure::Shown,
    settings: &[EXISTS.private()],
    aids: &[Aid::Powers],
    deal,
    pose: |instance| Ok(Box::new(CoveringPower::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    Map::deal(deal)?;
    let exists = deal.instance.optional(EXISTS)?.unwrap_or(!deal.by_lot(3));
    let suits = match CoveringPower::new(&deal.instance)?.power {
        Ok(power) => exists && (4..=6).contains(&power),
        Err(_) => !exists,
    };
    Unfit::unless(
        suits || !is_drawn,
        "the power is too easy or too hard to find",
    )
}

struct CoveringPower {
    map: Map,
    /// Or why there is none.
    power: Result<usize, String>,
}

impl CoveringPower {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let map = Map::new(instance)?;
        let power =
            map.with_route(
                |route, speller| match route.first_covering_power(&mut moment()) {
                    Outcome::Found(power) => Ok(Ok(power)),
                    Outcome::Absent(why) => Ok(Err(speller.endless(route, &why))),
                    Outcome::GaveUp(why) => Err(why),
                },
            )?;
        Ok(Self { map, power })
    }

    /// What a power lacks, if anything.
    fn lack(&self, power: usize, budget: &mut Budget) -> Result<Option<String>, Fail> {
        self.map.with_route(|route, speller| {
            let lacking = route.lacking(power, budget)?;
            let events = match lacking.len() {
                0 => return Ok(None),
                all if all == route.graph.ids().len() => "any event".to_owned(),
                _ => speller.event(lacking[0]),
            };
            Ok(Some(format!(
                "No walk of {power} steps {} takes {events}.",
                self.map.between()
            )))
        })
    }
}

/// A number, with or without `R^` before it; `None` for the claim that there is none.
fn read(text: &str) -> Result<Option<u16>, ReadError> {
    let number = text
        .trim()
        .trim_start_matches(['R', 'r', '^', 'n', '=', ' '])
        .trim_end_matches('.');
    match (number.parse(), word::read(text, &Names::<InputId>::new())) {
        (Ok(power), _) => Ok(Some(power)),
        (_, Ok(None)) => Ok(None),
        _ => Err(ReadError::at(
            0..text.trim_end().len(),
            "expected a small number, or `none`",
        )),
    }
}

impl Task for CoveringPower {
    fn question(&self) -> Question {
        let text = format!(
            "Which is the first power of R whose walks {} together take every event? If no power does, write: none",
            self.map.between()
        );
        Question::single("power", text, Shape::Line("a number, or none".into()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.map.exhibits()
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let Some(given) = read(turn.text())?.map(usize::from) else {
            return match &self.power {
                Ok(_) => Mistake::new(
                    Code::WronglyNone,
                    "There is one: some length suits every event.",
                )
                .fail(),
                Err(_) => Ok(Pass::plain().remarking(self.solve(turn).explanation)),
            };
        };
        if let Some(lack) = self.lack(given, budget)? {
            return Mistake::new(Code::EventLacking, lack).fail();
        }
        if self.power != Ok(given) {
            let reason = format!(
                "{} takes every event, but so does a lower power.",
                write_power(given)
            );
            return Mistake::new(Code::NotFirst, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let idea = format!(
            "You need not multiply. For each event, list the lengths of the walks {} that take it. Which length is on every list?",
            self.map.between()
        );
        let lack = |power: usize| {
            self.lack(power, &mut moment())
                .ok()
                .flatten()
                .unwrap_or_default()
        };
        let (place, step) = match self.power {
            Ok(power) => (lack(power.saturating_sub(2)), lack(power.saturating_sub(1))),
            Err(_) => (lack(5) + " " + &lack(6), self.solve(turn).explanation),
        };
        [idea, place, step]
    }

    fn solve(&self, _: Turn) -> Worked {
        let power = match &self.power {
            Ok(power) => *power,
            Err(why) => {
                // A list of lengths may end in dots already.
                let stop = if why.ends_with('.') { "" } else { "." };
                return Worked::new("none", format!("There is no such power: {why}{stop}"));
            }
        };
        let walks = self.map.with_route(|route, speller| {
            let covers = Study::of(route, power, &mut moment())
                .ok()
                .and_then(|study| study.covers);
            let walks = covers
                .map(|covers| covers.smallest.walks)
                .unwrap_or_default();
            itertools::join(walks.iter().map(|walk| speller.word(walk)), " + ")
        });
        let before = self
            .lack(power.saturating_sub(1), &mut moment())
            .ok()
            .flatten()
            .unwrap_or_default();
        Worked::new(
            power.to_string(),
            format!("{before} {} has {walks}.", write_power(power)),
        )
    }
}
