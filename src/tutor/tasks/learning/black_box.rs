//! Learn a black box by hand: ask it words, write its table, and perhaps find a way in.

use itertools::Itertools;

use super::hidden::answers;
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::cover::{StateCover, transition_cover};
use crate::engine::fault::TestTree;
use crate::engine::identify::Separators;
use crate::engine::minimize::minimal;
use crate::engine::model::{InputId, Kind, Mealy, OutputId, Word};
use crate::format::words::{read_set, read_word, write_word};
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::tasks::mission::tests_so_far;
use crate::tutor::tasks::suites::cost;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question, Row,
    Setting, Sheet, Task, TaskKind, Turn, Unfit, Worked,
};

const GOAL: Setting<String> =
    Setting::new("goal", "an output that the student must get in the end");
const WITHOUT: Setting<String> = Setting::new("without", "the input that may not be used for that");
const MORAL: Setting<String> = Setting::new("moral", "what is said then");
const LOGGED: Setting<bool> = Setting::new(
    "logged",
    "true shows the answers to enough questions, in place of the box, as labs do",
);

pub const KIND: TaskKind = TaskKind {
    name: "learn-box",
    disclosure: Disclosure::QuestionOnly,
    settings: &[
        GOAL.private(),
        WITHOUT.private(),
        MORAL.private(),
        LOGGED.private(),
    ],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(LearnBox::new(instance)?)),
};

/// A student's copy of a lab cannot hold the box.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_for_marks = deal.is_for_marks;
    deal.choose(LOGGED, |_| is_for_marks);
    deal.mealy().map(drop)
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Questions,
    Table,
    BackDoor,
}

struct BackDoor {
    goal: OutputId,
    without: InputId,
    shortest: Word,
    moral: Option<String>,
}

impl BackDoor {
    fn of(instance: &Instance, system: &Mealy) -> Result<Self, Unfit> {
        let (goal, without) = (
            instance.name(GOAL, system.outputs())?,
            instance.name(WITHOUT, system.inputs())?,
        );
        let mut barred = system.clone();
        system
            .states()
            .ids()
            .for_each(|state| barred.set(state, without, None));
        let cover = StateCover::of(&barred);
        let opens = |word: &Word| {
            barred
                .walk(barred.initial(), word)
                .any(|step| step.output == goal)
        };
        let shortest = transition_cover(&barred, &cover)
            .filter(opens)
            .min_by_key(Vec::len);
        Ok(Self {
            shortest: shortest.ok_or_else(|| Unfit::because("the box has no back door"))?,
            moral: instance.optional(MORAL)?,
            goal,
            without,
        })
    }
}

struct LearnBox {
    /// Minimal.
    system: Mealy,
    checks: Vec<Word>,
    stages: Vec<Stage>,
    back_door: Option<BackDoor>,
}

impl LearnBox {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (system, budget) = (minimal(&instance.mealy(0)?), &mut Budget::default());
        Unfit::unless(
            system.is_complete() && system.states().len() > 1,
            "the box must be complete, with two states or more",
        )?;
        let back_door = instance
            .has(GOAL)
            .then(|| BackDoor::of(instance, &system))
            .transpose()?;
        let stages = [
            (instance.optional(LOGGED)? != Some(true)).then_some(Stage::Questions),
            Some(Stage::Table),
            back_door.as_ref().map(|_| Stage::BackDoor),
        ];
        Ok(Self {
            checks: Separators::of(&system, budget)?.characterization_set(budget)?,
            stages: stages.into_iter().flatten().collect(),
            system,
            back_door,
        })
    }

    fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.system.inputs())
    }

    /// The suite of the W method: no other machine of this size answers it alike.
    fn enough(&self) -> Vec<Word> {
        let cover = StateCover::of(&self.system);
        let tests = transition_cover(&self.system, &cover).cartesian_product(&self.checks);
        TestTree::from_iter(tests.map(|(start, check)| [&start[..], check].concat()))
            .tests()
            .collect()
    }

    fn asked(&self, turn: Turn) -> Vec<Word> {
        match self.stages[0] {
            Stage::Questions => tests_so_far(turn.text_of(0), self.system.inputs()),
            _ => self.enough(),
        }
    }

    /// Each word with its answers, such as `a/0 b/1`.
    fn log(&self, words: &[Word]) -> Vec<String> {
        let steps = |word: &Word| {
            let inputs = self.system.inputs().spell(word).into_iter();
            inputs
                .zip(answers(&self.system, word))
                .map(|(input, output)| format!("{input}/{output}"))
                .join(" ")
        };
        words.iter().map(steps).collect()
    }

    fn check_table(&self, turn: Turn) -> Checked {
        let theirs = machine::read(turn.text(), Kind::Mealy, self.system.inputs())?;
        let theirs = theirs.to_mealy().map_err(Mistake::too_large)?;
        let Some(difference) = shortest_difference(&self.system, &theirs) else {
            return Ok(Pass::bounded(
                "number of states",
                theirs.states().len(),
                self.system.states().len(),
            ));
        };
        let of_theirs = |word: &Word| {
            word.iter()
                .map_while(|&input| theirs.inputs().find(&self.system.inputs()[input]))
                .collect_vec()
        };
        let differs =
            |word: &&Word| !answers(&self.system, word).eq(answers(&theirs, &of_theirs(word)));
        match self
            .asked(turn)
            .iter()
            .filter(differs)
            .min_by_key(|word| word.len())
        {
            Some(word) => {
                let reason = format!(
                    "The box has answered {} with {}, and your machine does not.",
                    self.spell(word),
                    answers(&self.system, word).join(" ")
                );
                Mistake::new(Code::AgainstObservation, reason).fail()
            }
            None => {
                let reason = format!(
                    "Your machine fits all that you have asked, but the box answers some word of {} otherwise. Ask more: take each transition, and check where it leads.",
                    counted(difference.word.len(), "input")
                );
                Mistake::new(Code::GuessUntested, reason).fail()
            }
        }
    }

    fn check_back_door(&self, door: &BackDoor, text: &str) -> Checked {
        let word = read_word(text, self.system.inputs())?;
        let reason = if word.contains(&door.without) {
            format!("Do it without {}.", &self.system.inputs()[door.without])
        } else if self
            .system
            .walk(self.system.initial(), &word)
            .any(|step| step.output == door.goal)
        {
            return Ok(Pass {
                remark: door.moral.clone(),
                ..Pass::bounded("length", word.len(), door.shortest.len())
            });
        } else {
            format!(
                "The box answers {}. Follow your table back from the output that you want.",
                answers(&self.system, &word).join(" ")
            )
        };
        Mistake::new(Code::DoorStaysShut, reason).fail()
    }

    fn door_at(&self, turn: Turn) -> Option<&BackDoor> {
        self.back_door
            .as_ref()
            .filter(|_| self.stages[turn.part] == Stage::BackDoor)
    }
}

impl Task for LearnBox {
    fn question(&self) -> Question {
        let inputs = self.system.inputs();
        let part = |stage: &Stage| match (stage, &self.back_door) {
            (Stage::Questions, _) => Part::new(
                "questions",
                "Ask it words, one a line. You can come back for more.",
                Shape::words(inputs),
            ),
            (Stage::BackDoor, Some(door)) => Part::new(
                "back-door",
                format!(
                    "Get the output {} without {}.",
                    &self.system.outputs()[door.goal],
                    &inputs[door.without]
                ),
                Shape::Line("a word".to_owned()),
            ),
            _ => Part::new(
                "table",
                "Write its table, the initial state first.",
                Shape::Machine {
                    kind: Kind::Mealy,
                    inputs: inputs.clone(),
                },
            ),
        };
        let text = format!(
            "The box has {}.",
            counted(self.system.states().len(), "state")
        );
        Question::new(text, self.stages.iter().map(part))
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        let asked = self.asked(turn);
        let sheet = Sheet {
            corner: format!("at a cost of {}", cost(&asked)),
            ..Sheet::new(
                Vec::new(),
                self.log(&asked)
                    .into_iter()
                    .map(|line| Row::new(line, []))
                    .collect(),
            )
        };
        let written = self
            .stages
            .iter()
            .position(|&stage| stage == Stage::Table)
            .filter(|&table| table < turn.part);
        let written = written.and_then(|table| {
            machine::read(turn.text_of(table), Kind::Mealy, self.system.inputs()).ok()
        });
        let mut exhibits = written
            .map(|machine| Exhibit::machine(&machine))
            .unwrap_or_default();
        exhibits.push(Exhibit::new("The box has answered", Body::Sheet(sheet)));
        exhibits
    }

    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        match self.stages[turn.part] {
            Stage::Questions => self.exhibits(turn),
            _ => Vec::new(),
        }
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match (self.stages[turn.part], self.door_at(turn)) {
            (_, Some(door)) => self.check_back_door(door, turn.text()),
            (Stage::Questions, _) => {
                let log = self.log(&read_set(turn.text(), self.system.inputs())?);
                Ok(Pass::plain().remarking(format!("The box has answered: {}.", log.join("; "))))
            }
            _ => self.check_table(turn),
        }
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        if let Some(door) = self.door_at(turn) {
            return [
                "Find the cells of your table with that output, and work back to the initial state.".to_owned(),
                format!("It takes {}.", counted(door.shortest.len(), "input")),
                format!("Start with {}.", self.spell(&door.shortest[..door.shortest.len() / 2])),
            ];
        }
        let words = |words: &[Word]| listed(words.iter().map(|word| self.spell(word)));
        [
            "Name each state by a word that reaches it. For each of its inputs, ask that word, the input, and then words that tell the states apart.".to_owned(),
            format!("These tell all its states apart: {}.", words(&self.checks)),
            format!("Its states are those after {}.", words(&StateCover::of(&self.system).words().collect_vec())),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        match (self.stages[turn.part], self.door_at(turn)) {
            (_, Some(door)) => Worked::new(
                self.spell(&door.shortest),
                "With the table, the way in is a search in a small graph.",
            ),
            (Stage::Questions, _) => Worked::new(
                self.enough().iter().map(|word| self.spell(word)).join("\n"),
                "These are the tests of the W method. A learner comes to them a state at a time.",
            ),
            _ => Worked::new(
                machine::write(&self.system.to_automaton()),
                "No other machine of this size gives these answers.",
            ),
        }
    }
}
