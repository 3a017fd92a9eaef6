//! Turn a Moore machine into a Mealy machine, or the other way round.

use super::{Conversion, dealing, marked_along, separating_word};
use crate::engine::budget::Budget;
use crate::engine::minimize::Minimization;
use crate::engine::model::Kind;
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const COPIES: Setting<usize> = Setting::new(
    "copies",
    "draws a Mealy machine whose Moore machine has this many more states",
);

pub const KIND: TaskKind = TaskKind {
    name: "convert",
    disclosure: Disclosure::Shown,
    settings: &[COPIES.private()],
    aids: &[Aid::Par, Aid::DRIVE, Aid::Solution(Method::Conversion)],
    deal,
    pose: |instance| Ok(Box::new(Convert::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let Some(copies) = deal.instance.optional(COPIES)? else {
        return dealing::machine(deal, Kind::Moore).map(drop);
    };
    deal.mealy()?;
    let Conversion { given, result, .. } = Convert::new(&deal.instance)?.0;
    let is_fair = result.states().len() - given.states().len() == copies
        && result.outputs().find("").is_none()
        && Minimization::of(&result)?.classes.state_count() == result.states().len();
    Unfit::unless(is_fair, "the Moore machine has another size")
}

struct Convert(Conversion);

impl Convert {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let given = instance.automaton(0)?.clone();
        let suits = given.kind() != Kind::Acceptor && given.is_deterministic();
        Unfit::unless(
            suits,
            "the task needs a deterministic Mealy or Moore machine",
        )?;
        Ok(Self(Conversion::of(given, &mut Budget::default())?))
    }
}

impl Task for Convert {
    fn question(&self) -> Question {
        let (given, kind) = (self.0.given.kind(), self.0.result.kind());
        let free = match kind {
            Kind::Moore => " The output before the first input is yours to choose.",
            Kind::Mealy | Kind::Acceptor => "",
        };
        let text = format!(
            "Write a {kind} machine that gives the same output after every input as this {given} machine. The first row is the initial state.{free}"
        );
        let inputs = self.0.given.inputs().clone();
        Question::single("table", text, Shape::Machine { kind, inputs })
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.0.given)
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let Conversion { given, result, .. } = &self.0;
        let theirs = machine::read(turn.text(), result.kind(), given.inputs())?;
        let Some(word) = separating_word(given, &theirs, budget)? else {
            return Ok(Pass::sized(
                "number of states",
                theirs.states().len(),
                result.states().len(),
            ));
        };
        let advice = match result.kind() {
            Kind::Moore => "The last step must enter a state that shows its output.",
            Kind::Mealy | Kind::Acceptor => "A step gives the output of the state that it enters.",
        };
        let reason = format!(
            "Your machine answers {} differently. {advice}",
            word.join(" ")
        );
        let mut mistake = marked_along(Mistake::new(Code::NotEquivalent, reason), &theirs, &word);
        if let (Ok(given), Ok(theirs)) = (given.to_mealy(), theirs.to_mealy()) {
            mistake = mistake.shown_by(Witness::of(word).on("given", &given).on("yours", &theirs));
        }
        mistake.fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let result = &self.0.result;
        [
            self.0.rule().to_owned(),
            format!(
                "That makes {}: {}.",
                counted(result.states().len(), "row"),
                listed(result.states().iter())
            ),
            self.0.why(result.initial()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!("{} {}", self.0.rule(), self.0.why(self.0.result.initial()));
        Worked::new(machine::write(&self.0.result), explanation)
    }
}
