//! Say which of some tests reveal a given fault.

use itertools::Itertools;

use super::faulty::{FAULT, Faulty};
use super::{as_setting, machine_and_list, spelled, words_setting};
use crate::engine::budget::Budget;
use crate::engine::cover::StateCover;
use crate::engine::model::{InputId, Word};
use crate::engine::random::Random;
use crate::format::wording::listed;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const TESTS: Setting<Vec<String>> = Setting::new("tests", "the tests to choose from, as a list");

pub const KIND: TaskKind = TaskKind {
    name: "which-test",
    disclosure: Disclosure::Shown,
    settings: &[FAULT.private(), TESTS.stated()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(WhichTest::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let faulty = Faulty::deal(deal)?;
    if deal.instance.has(TESTS) {
        return WhichTest::new(&deal.instance).map(drop);
    }
    let tests = draw_tests(&faulty, deal.random);
    let revealing = tests
        .iter()
        .filter(|test| faulty.revealed_after(test).is_some());
    Unfit::unless(
        tests.len() >= 4 && revealing.count() > 0,
        "the tests are too much alike",
    )?;
    deal.choose(TESTS, |_| as_setting(&faulty.specification, &tests));
    Ok(())
}

/// One or two tests of each fate: revealing, masked, stopped too soon, and beside the fault.
fn draw_tests(faulty: &Faulty, random: &mut Random) -> Vec<Word> {
    let (machine, cover) = (&faulty.specification, StateCover::of(&faulty.specification));
    let sources = faulty
        .changed()
        .into_iter()
        .map(|(state, _)| state)
        .collect_vec();
    let mut draw = || {
        let near = random.pick(&sources).filter(|_| !random.one_in(4));
        let mut word = near.map_or(Word::new(), |&state| cover.word(state));
        for _ in 0..random.between(2, 4) {
            word.push(InputId::new(random.below(machine.inputs().len())));
        }
        word
    };
    let drawn = (0..40).map(|_| draw()).unique().collect_vec();
    let fate = |word: &Word| {
        faulty
            .revealed_after(word)
            .is_none()
            .then(|| faulty.why_missed(word).0)
    };
    let defined = drawn
        .into_iter()
        .filter(|word| machine.after(machine.initial(), word).is_some());
    let mut tests = Vec::new();
    for (_, alike) in defined.into_group_map_by(fate).into_iter().sorted() {
        tests.extend(alike.into_iter().take(random.between(1, 2)));
    }
    random.shuffle(&mut tests);
    tests
}

struct WhichTest {
    faulty: Faulty,
    tests: Vec<Word>,
    labels: Vec<String>,
}

impl WhichTest {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let faulty = Faulty::of(instance)?;
        let tests = words_setting(instance, TESTS, &faulty.specification)?;
        Unfit::unless(!tests.is_empty(), "there are no tests to choose from")?;
        let labels = (1..=tests.len())
            .map(|number| format!("T{number}"))
            .collect();
        Ok(Self {
            faulty,
            tests,
            labels,
        })
    }

    fn reveals(&self, test: usize) -> bool {
        self.faulty.revealed_after(&self.tests[test]).is_some()
    }

    fn fate(&self, test: usize) -> String {
        let (label, word) = (&self.labels[test], &self.tests[test]);
        match self.faulty.revealed_after(word) {
            Some(length) => format!("{label} reveals it: its output number {length} is wrong."),
            None => format!("{label} {}.", self.faulty.why_missed(word).1),
        }
    }
}

impl Task for WhichTest {
    fn question(&self) -> Question {
        let text = format!(
            "An implementation has a fault: {}. Which tests reveal it, by getting a wrong output?",
            self.faulty.changes()
        );
        Question::single("tests", text, Shape::any_of(&self.labels))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let machine = &self.faulty.specification;
        let tests = self.labels.iter().zip(&self.tests);
        let list = tests
            .map(|(label, test)| format!("{label}  {}", spelled(machine, test)))
            .join("\n");
        machine_and_list(machine, "Tests", list)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = choice::read(turn.text(), &self.labels)?;
        let misjudged = |test: &usize| chosen.contains(test) != self.reveals(*test);
        let Some(test) = (0..self.tests.len()).find(misjudged) else {
            return Ok(Pass::plain());
        };
        let word = &self.tests[test];
        let code = if self.reveals(test) {
            Code::RevealingTestLeftOut
        } else {
            self.faulty.why_missed(word).0
        };
        Mistake::new(code, self.fate(test))
            .shown_by(self.faulty.witness(word))
            .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let reaches = |test: &usize| self.faulty.reached_after(&self.tests[*test]).is_some();
        let reaching = (0..self.tests.len()).filter(reaches).collect_vec();
        [
            "Run each test on both machines. Only outputs can be seen: a wrong state alone reveals nothing.".into(),
            format!("These take the faulty transition: {}.", listed(reaching.iter().map(|&test| &self.labels[test]))),
            self.fate(reaching.first().copied().unwrap_or(0)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let all = 0..self.tests.len();
        let text = choice::write(all.clone().filter(|&test| self.reveals(test)), &self.labels);
        Worked::new(text, all.map(|test| self.fate(test)).join(" "))
    }
}
