//! Give a word that two machines answer differently, or say that they are equivalent.

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::compare::{difference_between, shortest_difference};
use crate::engine::generate::disguised;
use crate::engine::model::{Mealy, StateId, Step, Word};
use crate::engine::random::Random;
use crate::tutor::shapes::{Shape, word};
use crate::tutor::tasks::machines::path;
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const EQUIVALENT: Setting<bool> = Setting::new(
    "equivalent",
    "whether a drawn pair is equivalent; one in three unless given",
);
const EXTRA_STATES: Setting<u8> = Setting::new(
    "extra-states",
    "how many more states a drawn second machine has",
);
const AT_LEAST: Setting<usize> =
    Setting::new("at-least", "the least length of a shortest difference");

pub const KIND: TaskKind = TaskKind {
    name: "tell-apart",
    disclosure: Disclosure::Shown,
    settings: &[
        EQUIVALENT.private(),
        EXTRA_STATES.private(),
        AT_LEAST.private(),
    ],
    aids: &[
        Aid::Par,
        Aid::Pairs,
        Aid::Drive(&["first", "second"]),
        Aid::Solution(Method::Pairs),
    ],
    deal,
    pose: |instance| Ok(Box::new(TellApart::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let first = deal.mealy()?;
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    deal.machine_or(1, |deal| {
        let extra = deal.instance.optional(EXTRA_STATES)?.unwrap_or(0);
        let twin = disguised(&first, extra.into(), deal.random)?;
        let twin = twin.ok_or_else(|| Unfit::because("the machine has no room for more states"))?;
        let equivalent = deal.instance.optional(EQUIVALENT)?;
        if equivalent.unwrap_or_else(|| deal.random.one_in(3)) {
            return Ok((&twin).into());
        }
        // Trying again here, not by dealing again, keeps the odds of an equivalent pair.
        let mut mutants = (0..100).map(|_| redirected(twin.clone(), deal.random));
        let hides_it =
            |m: &Mealy| shortest_difference(&first, m).is_some_and(|d| d.word.len() >= at_least);
        let mutant = mutants.find(|mutant| hides_it(mutant) && is_connected(mutant));
        Ok((&mutant.ok_or_else(|| Unfit::because("no difference is that long"))?).into())
    })
}

fn is_connected(machine: &Mealy) -> bool {
    machine.reachable_from(machine.initial()).is_full()
}

/// The machine with one transition sent elsewhere.
fn redirected(mut machine: Mealy, random: &mut Random) -> Mealy {
    let target = StateId::new(random.below(machine.states().len()));
    if let Some(&(state, input, step)) = random.pick(&machine.transitions().collect_vec()) {
        machine.set(state, input, Some(Step { target, ..step }));
    }
    machine
}

struct TellApart {
    first: Mealy,
    second: Mealy,
    shortest: Option<Word>,
}

impl TellApart {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (first, second) = (instance.mealy(0)?, instance.mealy(1)?);
        let same_inputs = first.inputs() == second.inputs();
        Unfit::unless(
            same_inputs,
            "the machines need the same inputs, in the same order",
        )?;
        Ok(Self {
            shortest: shortest_difference(&first, &second).map(|difference| difference.word),
            first,
            second,
        })
    }

    fn machines(&self) -> [&Mealy; 2] {
        [&self.first, &self.second]
    }

    fn witness(&self, word: &Word) -> Witness {
        let witness = Witness::of(self.first.inputs().spell(word));
        witness.on("first", &self.first).on("second", &self.second)
    }

    /// Each state of the second machine with a state of the first that behaves as it does.
    fn matching(&self) -> impl Iterator<Item = String> {
        self.second.states().ids().filter_map(|state| {
            let alike = |&s: &StateId| {
                difference_between((&self.first, s), (&self.second, state)).is_none()
            };
            let twin = self.first.states().ids().find(alike)?;
            let (state, twin) = (&self.second.states()[state], &self.first.states()[twin]);
            Some(format!("{state} behaves as {twin}"))
        })
    }
}

impl Task for TellApart {
    fn question(&self) -> Question {
        let text = "Give a word that the two machines answer differently, each from its initial \
                    state. If they are equivalent, write: none";
        Question::single("word", text, Shape::word_or_none(self.first.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let [first, second] = self.machines().map(Mealy::to_automaton);
        vec![
            Exhibit::table("First machine", &first),
            Exhibit::table("Second machine", &second),
            Exhibit::graph("First machine's graph", &first),
            Exhibit::graph("Second machine's graph", &second),
        ]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let Some(given) = word::read(turn.text(), self.first.inputs())? else {
            return match self.shortest {
                None => Ok(Pass::plain()),
                Some(_) => Mistake::wrongly_none("tells them apart").fail(),
            };
        };
        let [first, second] = self.machines().map(|machine| {
            let outputs = machine.run(machine.initial(), &given).outputs;
            machine.outputs().spell(&outputs)
        });
        if first == second {
            let reason = "Both machines answer that word alike.";
            return Mistake::new(Code::SameAnswer, reason)
                .shown_by(self.witness(&given))
                .fail();
        }
        let par = self.shortest.as_ref().map_or(given.len(), Vec::len);
        Ok(Pass::sized("length", given.len(), par))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let idea = "Run both at once. List the pairs of states that a word can put them in, and \
                    compare the outputs of each pair. No new pair and no difference: equivalent.";
        let (place, step) = match self.shortest.as_deref().and_then(<[_]>::split_last) {
            Some((_, approach)) => {
                let [one, other] = self.machines().map(|machine| {
                    let state = machine.after(machine.initial(), approach);
                    &machine.states()[state.unwrap_or_default()]
                });
                let approach = word::write(Some(approach), self.first.inputs());
                (
                    format!("Some word puts them in {one} and {other}. Compare those rows."),
                    format!("The word {approach} does that. One more input shows the difference."),
                )
            }
            None => (
                "For each state of the second machine, look for one of the first that behaves \
                 alike."
                    .to_owned(),
                format!("For a start, {}.", listed(self.matching().take(2))),
            ),
        };
        [idea.to_owned(), place, step]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = match &self.shortest {
            Some(word) => {
                let [first, second] = self.machines().map(|m| path(m, m.initial(), word));
                format!("The first runs {first}, the second {second}.")
            }
            None => format!("They are equivalent: {}.", listed(self.matching())),
        };
        Worked::new(
            word::write(self.shortest.as_deref(), self.first.inputs()),
            explanation,
        )
    }
}
