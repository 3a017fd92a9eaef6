//! Win a game against a machine whose state is hidden.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;

use super::{deal_with, exhibits, mealy};
use crate::draw::{Role, Row, Sheet};
use crate::engine::budget::Budget;
use crate::engine::generate::Wanted;
use crate::engine::identify::{DecisionTree, Game, Position, best_strategy};
use crate::engine::model::Mealy;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::game::BlackBox;
use crate::tutor::tasks::machines::path;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Body, Checked, Deal, Disclosure, Exhibit, Instance, Question, Setting, Task, TaskKind,
    Turn, Unfit, Worked,
};

const GAME: Setting<Named> = Setting::new(
    "game",
    "start, current, reach (the initial state) or blindfold",
);
const HIDDEN: Setting<String> = Setting::new(
    "hidden",
    "the state that the box starts in; one of the hardest unless given; not used in labs",
);
const PAR: Setting<[usize; 2]> = Setting::new(
    "par",
    "the least and the most par of a drawn machine; [2, 6] unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "black-box",
    disclosure: Disclosure::Game,
    settings: &[GAME.stated(), HIDDEN.private(), PAR.private()],
    aids: &[Aid::Par, Aid::DriveFromAll],
    deal,
    pose: |instance| {
        let machine = mealy(instance)?;
        let (game, strategy) = solved(instance, &machine)?;
        let has_secret = instance.has(HIDDEN);
        let hidden = has_secret
            .then(|| instance.name(HIDDEN, machine.states()))
            .transpose()?;
        let black_box = Arc::new(BlackBox {
            machine,
            game,
            hidden,
        });
        Ok(Box::new(Play {
            black_box,
            strategy,
        }))
    },
};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Named {
    Start,
    Current,
    Reach,
    Blindfold,
}

fn solved(instance: &Instance, machine: &Mealy) -> Result<(Game, DecisionTree), Unfit> {
    const WORK: u64 = 50_000_000;
    let game = match instance.setting(GAME)? {
        Named::Start => Game::NameStart,
        Named::Current => Game::NameCurrent,
        Named::Reach => Game::Reach(machine.initial()),
        Named::Blindfold => Game::Blindfold,
    };
    let best = best_strategy(
        machine,
        game,
        &Position::start(machine),
        &mut Budget::new(WORK),
    );
    let best = best
        .found()
        .ok_or_else(|| Unfit::because("no sure way to win was found"))?;
    Ok((game, best))
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    let machine = match deal.instance.setting(GAME)? {
        Named::Start => deal_with(Wanted::Adaptive, Some(true), deal)?,
        Named::Current | Named::Reach | Named::Blindfold => deal.mealy()?,
    };
    let (game, strategy) = solved(&deal.instance, &machine)?;
    let [least, most] = deal.instance.optional(PAR)?.unwrap_or([2, 6]);
    let suits = !is_drawn || (least..=most).contains(&strategy.height());
    Unfit::unless(suits, "no game has such a par")?;
    // A lucky start would end the game before it taught anything.
    let length = |&hidden: &_| {
        let machine = machine.clone();
        BlackBox {
            machine,
            game,
            hidden: Some(hidden),
        }
        .play_by(&strategy)
        .run
        .len()
    };
    let hardest = machine.states().ids().max_set_by_key(length);
    let hidden = deal.random.pick(&hardest).copied().unwrap_or_default();
    deal.choose(HIDDEN, |_| machine.states()[hidden].to_owned());
    Ok(())
}

struct Play {
    black_box: Arc<BlackBox>,
    strategy: DecisionTree,
}

impl Task for Play {
    fn question(&self) -> Question {
        let par = counted(self.strategy.height(), "input");
        let goal = self.black_box.goal();
        let text = format!("{goal} Luck does not count: you need proof. Par is {par}.");
        Question::single("game", text, Shape::Game(self.black_box.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.black_box.machine)
    }

    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        let (position, states) = (
            self.black_box.position(turn.text()),
            self.black_box.machine.states(),
        );
        let row = |start| match position
            .candidates()
            .iter()
            .find(|fitting| fitting.0 == start)
        {
            Some(&(_, now)) => Row::new(&states[start], [states[now].to_owned()]),
            None => Row {
                styles: vec![(Role::Dim, None); 2],
                ..Row::new(&states[start], ["✗".to_owned()])
            },
        };
        let sheet = Sheet {
            corner: "start".into(),
            ..Sheet::new(vec!["now".into()], states.ids().map(row).collect())
        };
        vec![Exhibit::new("Still fits", Body::Sheet(sheet))]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        self.black_box
            .check(turn.text(), Some(self.strategy.height()))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let black_box = &self.black_box;
        let position = black_box.position(turn.text());
        let idea = match black_box.game {
            Game::NameStart => "Pick inputs on which they differ, and never one that merges two.",
            Game::NameCurrent => "Pick inputs on which they differ or merge: both help.",
            Game::Reach(_) => "First find out where it is, then steer it to the goal.",
            Game::Blindfold => "Without outputs only merges help.",
        };
        [
            format!("Keep a list of the states that it may be in. {idea}"),
            black_box.uncertainty(&position),
            black_box.advice(&position),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let play = self.black_box.play_by(&self.strategy);
        let start = self.black_box.start_behind(&play.run);
        let run = path(&self.black_box.machine, start, &play.run);
        let explanation =
            format!("The box runs {run}. Nothing else that fits would change the answer.");
        Worked::new(play.write(&*self.black_box), explanation)
    }
}
