//! Pick the words that an acceptor accepts.

use itertools::Itertools;

use super::{dealing, graph_first, sets};
use crate::engine::budget::Budget;
use crate::engine::kinds::StateSets;
use crate::engine::model::{Automaton, Kind, StateId, Word};
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::counted;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const WORDS: Setting<Vec<String>> = Setting::new("words", "the list of words to choose from");

pub const KIND: TaskKind = TaskKind {
    name: "accepted-words",
    disclosure: Disclosure::Shown,
    settings: &[
        WORDS.stated(),
        dealing::CHOICES.private(),
        dealing::EMPTY_MOVES.private(),
        dealing::SUBSETS.private(),
    ],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Accepted::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    const LENGTHS: [usize; 6] = [0, 2, 3, 3, 4, 5];
    let machine = dealing::machine(deal, Kind::Acceptor)?;
    let is_drawn = !deal.instance.has(WORDS);
    deal.choose(WORDS, |random| {
        LENGTHS
            .map(|length| dealing::random_word(&machine, length, random))
            .to_vec()
    });
    let task = Accepted::new(&deal.instance)?;
    let is_mixed = (2..=LENGTHS.len() - 2).contains(&task.accepted().count());
    Unfit::unless(
        is_mixed || !is_drawn,
        "no mix of accepted and rejected words was found",
    )
}

struct Accepted {
    machine: Automaton,
    options: Vec<String>,
    words: Vec<Word>,
}

impl Accepted {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.automaton(0)?.clone();
        Unfit::unless(
            machine.kind() == Kind::Acceptor,
            "the task needs an acceptor",
        )?;
        let texts: Vec<String> = instance.setting(WORDS)?;
        let words: Vec<_> = texts
            .iter()
            .map(|text| read_word(text, machine.inputs()))
            .try_collect()?;
        Unfit::unless(
            !words.is_empty() && words.iter().all_unique(),
            "the words must be some, and all different",
        )?;
        let options = words
            .iter()
            .map(|word| write_word(word, machine.inputs()))
            .collect();
        Ok(Self {
            machine,
            options,
            words,
        })
    }

    /// An accepting state in which the word can end.
    fn accepting_end(&self, option: usize) -> Option<StateId> {
        let last = StateSets::of(&self.machine)
            .along(&self.words[option])
            .pop()?;
        last.into_iter()
            .find(|&state| self.machine.is_accepting(state))
    }

    fn accepted(&self) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(|&option| self.accepting_end(option).is_some())
    }

    fn why(&self, option: usize) -> String {
        let (machine, word) = (&self.machine, &self.words[option]);
        let sets = StateSets::of(machine).along(word);
        let place = |set: &[StateId]| match set {
            [] => "nowhere".to_owned(),
            &[only] => machine.states()[only].to_owned(),
            _ => sets::braced(set, machine),
        };
        let steps = word
            .iter()
            .zip(&sets[1..])
            .map(|(&input, set)| format!(" ─{}→ {}", &machine.inputs()[input], place(set)));
        let verdict = match self.accepting_end(option) {
            Some(state) => format!("{} accepts", &machine.states()[state]),
            None => "it ends in no accepting state".to_owned(),
        };
        format!(
            "The run of {} is {}{}, and {verdict}.",
            self.options[option],
            place(&sets[0]),
            steps.format("")
        )
    }
}

impl Task for Accepted {
    fn question(&self) -> Question {
        Question::single(
            "words",
            "Which of these words does the acceptor accept?",
            Shape::any_of(&self.options),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_first(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = choice::read(turn.text(), &self.options)?;
        let is_wrong =
            |option: &usize| chosen.contains(option) != self.accepting_end(*option).is_some();
        match (0..self.words.len()).find(is_wrong) {
            None => Ok(Pass::plain()),
            Some(option) if chosen.contains(&option) => {
                Mistake::new(Code::WordNotAccepted, self.why(option)).fail()
            }
            Some(option) => Mistake::new(Code::AcceptedWordMissed, self.why(option)).fail(),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Only the state after the last input counts. For the empty word that is the initial state.".to_owned(),
            format!("It accepts {} of the list.", counted(self.accepted().count(), "word")),
            self.why(self.words.len() / 2),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let example = self.accepted().last().unwrap_or_default();
        Worked::new(
            choice::write(self.accepted(), &self.options),
            self.why(example),
        )
    }
}
