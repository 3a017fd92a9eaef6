//! Can a path of the graph really run?

use itertools::Itertools;

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Configuration, Interpreter};
use crate::engine::model::Word;
use crate::engine::model::efsm::EfsmTransitionId;
use crate::tutor::shapes::{Shape, word};
use crate::tutor::tasks::LENGTH;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const PATH: Setting<String> = Setting::new("path", "the transitions, such as \"t1 t3\"");

pub const KIND: TaskKind = TaskKind {
    name: "feasible-path",
    disclosure: Disclosure::Shown,
    settings: &[PATH.stated(), LENGTH.private()],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Feasible::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    if deal.instance.has(PATH) {
        return Ok(());
    }
    let length = deal.instance.optional(LENGTH)?.unwrap_or(4).into();
    let wants_feasible = deal.random.one_in(2);
    // Half of the paths run, and the others fail only near their end.
    for _ in 0..20 {
        let (mut path, mut at) = (Vec::new(), subject.machine.initial);
        for _ in 0..length {
            let leaving = subject
                .live_transitions()
                .filter(|(_, transition)| transition.source == at)
                .collect_vec();
            let &(id, transition) = deal
                .random
                .pick(&leaving)
                .ok_or(Unfit::because("the path is stuck"))?;
            path.push(id);
            at = transition.target;
        }
        let ran = layers(&subject, &path).len() - 1;
        if (ran == length) == wants_feasible
            && ran + 2 >= length
            && path.iter().unique().count() > 2
        {
            deal.choose(PATH, |_| path.iter().join(" "));
            return Ok(());
        }
    }
    Err(Unfit::because("no path suits"))
}

/// Where the machine can be after each start of the path that runs, with a word for each place.
fn layers(subject: &Subject, path: &[EfsmTransitionId]) -> Vec<Vec<(Configuration, Word)>> {
    let (interpreter, alphabet) = (
        Interpreter::of(&subject.machine),
        &subject.unfolding.alphabet,
    );
    let mut layers = vec![vec![(
        Configuration::initial(&subject.machine),
        Word::new(),
    )]];
    for (step, &id) in path.iter().enumerate() {
        let inputs = alphabet
            .of_event(subject.machine.transition(id).event)
            .collect_vec();
        let next =
            layers[step]
                .iter()
                .cartesian_product(inputs)
                .filter_map(|((at, word), input)| {
                    let firing = interpreter.step_leniently(at, &alphabet.stimulus(input))?;
                    (firing.transition == id).then(|| (firing.next, [&word[..], &[input]].concat()))
                });
        let next = next
            .unique_by(|(configuration, _)| configuration.clone())
            .collect_vec();
        if next.is_empty() {
            break;
        }
        layers.push(next);
    }
    layers
}

struct Feasible {
    subject: Subject,
    path: Vec<EfsmTransitionId>,
    layers: Vec<Vec<(Configuration, Word)>>,
}

impl Feasible {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let path = instance.word(PATH, &subject.transition_names())?;
        Unfit::unless(!path.is_empty(), "the path is empty")?;
        Ok(Self {
            layers: layers(&subject, &path),
            subject,
            path,
        })
    }

    fn word(&self) -> Option<&Word> {
        self.layers.get(self.path.len()).map(|last| &last[0].1)
    }

    /// All that the variables can hold after the first `steps` of the path.
    fn after(&self, steps: usize) -> String {
        let vocabulary = &self.subject.machine.vocabulary;
        let each = self.layers[steps].iter().map(|(configuration, _)| {
            format!("({})", vocabulary.context_name(&configuration.values))
        });
        let when = match steps {
            0 => "At the start".to_owned(),
            _ => format!("After {}", self.path[..steps].iter().join(" ")),
        };
        format!("{when} the variables can only be {}.", each.format(" or "))
    }
}

impl Task for Feasible {
    fn question(&self) -> Question {
        let text = format!(
            "{} Is the path {} feasible? Give a word that fires just these, in this order, or say that none exists.",
            self.subject.setting(),
            self.path.iter().join(" ")
        );
        Question::single("word", text, Shape::word_or_none(self.subject.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let subject = &self.subject;
        let Some(word) = word::read(turn.text(), subject.inputs())? else {
            if self.word().is_none() {
                return Ok(Pass::plain());
            }
            let reason = "The path can run. Try every value of each parameter before you give up.";
            return Mistake::new(Code::WronglyNone, reason).fail();
        };
        let firings = subject.follow(&word)?;
        let astray = firings
            .iter()
            .zip(&self.path)
            .position(|(firing, id)| firing.transition != *id);
        let mistake = match astray {
            Some(step) => {
                let (taken, wanted) = (firings[step].transition, self.path[step]);
                let place = subject.place(&subject.after(&firings, step));
                let reason = format!(
                    "Input {} fires {taken}, not {wanted}: the machine is in {place}.",
                    step + 1
                );
                Mistake::new(Code::LeavesPath, reason).at_cell(&wanted.to_string(), "guard")
            }
            None if word.len() == self.path.len() => return Ok(Pass::plain()),
            None => {
                let (needed, given) = (counted(self.path.len(), "input"), word.len());
                Mistake::new(
                    Code::WrongLength,
                    format!("The path needs {needed}; your word has {given}."),
                )
            }
        };
        mistake.shown_by(subject.witness(&word, None)).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let last = (self.layers.len() - 1).min(self.path.len() - 1);
        [
            "Walk along the path, and write down all values that the variables can have after each step.".into(),
            self.after(last.min(1)),
            format!("{} Now look at the guard of {}.", self.after(last), self.path[last]),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let ran = self.layers.len() - 1;
        let explanation = match self.word() {
            Some(word) => format!("It is feasible: {}.", self.subject.story(word)),
            None => format!("{} Then {} cannot fire.", self.after(ran), self.path[ran]),
        };
        Worked::new(
            word::write(self.word().map(|word| &word[..]), self.subject.inputs()),
            explanation,
        )
    }
}
