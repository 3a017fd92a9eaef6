//! Build a machine from a description.

use itertools::Itertools;

use super::descriptions::Family;
use super::{marked_along, separating_word};
use crate::engine::budget::Budget;
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, InputId, Kind, Machine, Mealy, Word};
use crate::engine::suite::StateCover;
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Row,
    Setting, Sheet, Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const FAMILY: Setting<Family> =
    Setting::new("family", "what is drawn: counter, pattern or detector");
const DESCRIPTION: Setting<String> = Setting::new(
    "description",
    "what the exercise's own machine does; it is not shown",
);
const IDEA: Setting<String> = Setting::new("idea", "the first hint");

pub const KIND: TaskKind = TaskKind {
    name: "build",
    disclosure: Disclosure::QuestionOnly,
    settings: &[FAMILY.private(), DESCRIPTION.private(), IDEA.private()],
    aids: &[Aid::Par],
    deal,
    pose: |instance| Ok(Box::new(Build::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal.machine_or(0, |deal| {
        let drawn = deal.instance.setting(FAMILY)?.draw(deal.random);
        deal.choose(DESCRIPTION, |_| drawn.description);
        deal.choose(IDEA, |_| drawn.idea);
        Ok(Machine::Plain(drawn.machine))
    })
}

struct Build {
    /// Minimal.
    wanted: Automaton,
    table: Mealy,
    description: String,
    idea: Option<String>,
}

/// What a machine makes of a word: its verdict, or all its outputs.
fn answer(machine: &Automaton, word: &[impl AsRef<str>]) -> String {
    let mut state = Some(machine.initial());
    let mut outputs = Vec::from_iter(machine.state_output(machine.initial()));
    for input in word {
        let input = machine.inputs().find(input.as_ref());
        let step = state
            .zip(input)
            .and_then(|(state, input)| machine.on(state, Some(input)).first());
        outputs.extend(step.map(|step| step.output));
        state = step.map(|step| step.target);
    }
    match (machine.kind(), state) {
        (Kind::Acceptor, Some(end)) if machine.is_accepting(end) => "accept".to_owned(),
        (Kind::Acceptor, _) => "reject".to_owned(),
        (_, Some(_)) => write_word(&outputs, machine.outputs()),
        (_, None) => "nothing, for lack of a transition".to_owned(),
    }
}

impl Build {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let wanted = Minimization::of(instance.automaton(0)?)?.minimal();
        Ok(Self {
            table: wanted.to_mealy()?,
            wanted,
            description: instance.setting(DESCRIPTION)?,
            idea: instance.optional(IDEA)?,
        })
    }

    /// A shortest word to each state.
    fn access_words(&self) -> Vec<Word> {
        let cover = StateCover::of(&self.table);
        cover
            .states()
            .iter()
            .map(|&state| cover.word(state))
            .collect()
    }

    fn spelled(&self, word: &[InputId]) -> String {
        write_word(word, self.wanted.inputs())
    }

    fn meanings(&self) -> String {
        listed(self.access_words().iter().map(|word| self.spelled(word)))
    }
}

impl Task for Build {
    fn question(&self) -> Question {
        let text = format!("{} The first row is the initial state.", self.description);
        let (kind, inputs) = (self.wanted.kind(), self.wanted.inputs().clone());
        Question::single("table", text, Shape::Machine { kind, inputs })
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        const MOST: usize = 4;
        let (inputs, deepest) = (
            self.wanted.inputs(),
            self.access_words().pop().unwrap_or_default(),
        );
        let longer = inputs.ids().flat_map(|input| {
            [
                [&deepest[..], &[input]].concat(),
                [&[input], &deepest[..]].concat(),
            ]
        });
        let words = [deepest.clone()].into_iter().chain(longer).unique();
        let words = words.filter(|word| {
            self.table.after(self.table.initial(), word).is_some()
                || self.wanted.kind() == Kind::Acceptor
        });
        let row = |word: Word| {
            Row::new(
                self.spelled(&word),
                [answer(&self.wanted, &inputs.spell(&word))],
            )
        };
        let columns = vec!["answer".to_owned()];
        let rows = words.take(MOST).map(row).collect();
        vec![Exhibit::new(
            "Examples",
            Body::Sheet(Sheet {
                corner: String::new(),
                columns,
                rows,
            }),
        )]
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let theirs = machine::read(turn.text(), self.wanted.kind(), self.wanted.inputs())?;
        let Some(word) = separating_word(&self.wanted, &theirs, budget)? else {
            return Ok(Pass::sized(
                "number of states",
                theirs.states().len(),
                self.wanted.states().len(),
            ));
        };
        let on = if word.is_empty() {
            "the empty word".to_owned()
        } else {
            word.join(" ")
        };
        let reason = format!(
            "For {on} the answer should be {}, but yours is {}.",
            answer(&self.wanted, &word),
            answer(&theirs, &word)
        );
        let mistake = marked_along(Mistake::new(Code::NotAsDescribed, reason), &theirs, &word);
        // Replaying the wanted machine too would give it away.
        match theirs.to_mealy() {
            Ok(table) if !word.is_empty() => mistake
                .shown_by(Witness::of(word).on("yours", &table))
                .fail(),
            _ => mistake.fail(),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let general =
            "Ask what must be remembered of the inputs so far, and make a state for each case.";
        let (wanted, first) = (&self.wanted, self.wanted.initial());
        let cells = wanted
            .inputs()
            .ids()
            .map(|input| machine::write_cell(wanted, first, input));
        [
            self.idea.as_deref().unwrap_or(general).to_owned(),
            format!(
                "It needs only {}: those after {}.",
                counted(wanted.states().len(), "state"),
                self.meanings()
            ),
            format!(
                "If they are called {}, the row of {} begins {}.",
                listed(wanted.states().iter()),
                &wanted.states()[first],
                cells.format("  ")
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "The states are those after {}. Every other word leaves the machine as one of these does.",
            self.meanings()
        );
        Worked::new(machine::write(&self.wanted), explanation)
    }
}
