//! Tell two states apart in the FSM-slice.

use itertools::Itertools;

use super::sliced::Sliced;
use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::identify::separated_after;
use crate::engine::model::{StateId, Word};
use crate::format::known_state;
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const STATES: Setting<[String; 2]> = Setting::new("states", "the two states; drawn unless given");
const AT_LEAST: Setting<usize> = Setting::new("at-least", "the least length of a shortest answer");

pub const KIND: TaskKind = TaskKind {
    name: "separate-in-slice",
    disclosure: Disclosure::Shown,
    settings: &[STATES.stated(), AT_LEAST.private()],
    aids: &[Aid::Par],
    deal,
    pose: |instance| Ok(Box::new(Separate::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let (sliced, at_least) = (
        Sliced::of(Subject::deal(deal)?)?,
        deal.instance.optional(AT_LEAST)?.unwrap_or(1),
    );
    let (states, mut pairs) = (sliced.table.states(), Vec::new());
    for pair @ [one, other] in states.ids().array_combinations() {
        pairs.extend(
            sliced
                .separating_word(one, other)?
                .filter(|word| word.len() >= at_least)
                .map(|_| pair.map(|state| states[state].to_owned())),
        );
    }
    Unfit::unless(
        deal.instance.has(STATES) || !pairs.is_empty(),
        "the FSM-slice needs no such word for any two states",
    )?;
    deal.choose(STATES, |random| {
        random.pick(&pairs).cloned().unwrap_or_default()
    });
    Ok(())
}

struct Separate {
    sliced: Sliced,
    pair: [StateId; 2],
    shortest: Word,
}

impl Separate {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (sliced, [one, other]) = (
            Sliced::of(Subject::of(instance)?)?,
            instance.setting(STATES)?,
        );
        let pair = [
            known_state(sliced.table.states(), &one, 0..0)?,
            known_state(sliced.table.states(), &other, 0..0)?,
        ];
        let shortest = sliced.separating_word(pair[0], pair[1])?;
        Ok(Self {
            shortest: shortest.ok_or(Unfit::because(
                "the FSM-slice does not separate the two states",
            ))?,
            sliced,
            pair,
        })
    }

    fn names(&self) -> String {
        listed(self.sliced.table.states().spell(&self.pair))
    }
}

impl Task for Separate {
    fn question(&self) -> Question {
        let text = format!(
            "Give a word that tells {} apart in this FSM-slice, and so whatever the variables hold. Shorter is better.",
            self.names()
        );
        Question::single("word", text, Shape::word(self.sliced.table.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.sliced.exhibit()]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (table, [one, other]) = (&self.sliced.table, self.pair);
        let word = read_word(turn.text(), table.inputs())?;
        if separated_after(table, &word, one, other).is_some() {
            return Ok(Pass::sized("length", word.len(), self.shortest.len()));
        }
        let (done, start) = self
            .pair
            .map(|state| (table.walk(state, &word).count(), state))
            .into_iter()
            .min()
            .unwrap_or((0, one));
        let Some(&refused) = word.get(done) else {
            return Mistake::new(
                Code::ConfusesTwoStates,
                format!(
                    "Both answer alike: {}, and {}.",
                    self.sliced.answer(one, &word),
                    self.sliced.answer(other, &word)
                ),
            )
            .fail();
        };
        let stuck = table.after(start, &word[..done]).unwrap_or(start);
        let reason = format!(
            "From {}, input {} is {}, and the slice has no transition for that in {}. What happens there is not known, so it tells nothing.",
            &table.states()[start],
            done + 1,
            &table.inputs()[refused],
            &table.states()[stuck]
        );
        Mistake::new(Code::NotInTheSlice, reason).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Run both states at once. Use only inputs that both take, and go on until their outputs differ.".into(),
            format!("Which inputs do both {} take? Where the outputs agree, go on from the two targets.", self.names()),
            format!("A shortest answer has {}, and begins with {}.", counted(self.shortest.len(), "input"), &self.sliced.table.inputs()[self.shortest[0]]),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let [one, other] = self
            .pair
            .map(|state| self.sliced.answer(state, &self.shortest));
        Worked::new(
            write_word(&self.shortest, self.sliced.table.inputs()),
            format!("In the slice, {one}, but {other}."),
        )
    }
}
