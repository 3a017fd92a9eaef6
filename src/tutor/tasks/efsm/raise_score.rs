//! Add tests to a suite until it kills every mutant that can be killed.

use itertools::Itertools;

use super::subject::Subject;
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::Goal;
use crate::engine::efsm::mutation::{
    FaultClass, Faults, Mutants, Mutation, Standing as Fate, Tally, mutant, unfolded_mutant,
};
use crate::engine::efsm::suites::covering;
use crate::engine::model::Word;
use crate::format::words::{read_set, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::mission::{Trial, cheapest_catch, tests_so_far};
use crate::tutor::tasks::suites::cost;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Standing,
    Task, TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "raise-score",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::DRIVE, Aid::Par],
    deal,
    pose: |instance| Ok(Box::new(RaiseScore::new(instance)?)),
};

const WORK: u64 = 4_000_000;
/// The given suite is made to kill all but so many.
const MOST_LIVE: usize = 4;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    Subject::deal(deal)?;
    let task = RaiseScore::new(&deal.instance)?;
    Unfit::unless(
        task.live.len() > 2 && cost(&task.cheapest) > 5,
        "too little is left to kill",
    )
}

struct RaiseScore {
    subject: Subject,
    /// The mutants that the given suite kills.
    killed: usize,
    live: Vec<(Mutation, Trial)>,
    cheapest: Vec<Word>,
}

impl RaiseScore {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (subject, budget) = (Subject::of(instance)?, &mut Budget::new(WORK));
        let (machine, alphabet) = (&subject.machine, &subject.unfolding.alphabet);
        let too_large = || Unfit::because("the machine is too large for this task");
        let tour = covering(machine, &Goal::every_transition(machine), None, budget)
            .map_err(|_| too_large())?;
        let mut tests = tour
            .tests
            .tests()
            .map(|test| {
                alphabet
                    .clone()
                    .intern_word(&machine.vocabulary, &tour.alphabet.stimuli(&test))
            })
            .collect_vec();
        let mut mutants = Mutants::new(
            machine,
            Faults::of_classes(&FaultClass::OF_MODELS).list(machine, budget)?,
            alphabet.clone(),
        );
        let fates = loop {
            let trial = mutants.trial(&tests).map_err(|_| too_large())?;
            let fates = mutants.standings(&trial, budget).map_err(|_| too_large())?;
            let words = fates.iter().filter_map(Fate::word);
            match words.clone().min_by_key(|word| word.len()) {
                Some(word) if words.count() > MOST_LIVE => tests.push(word.clone()),
                _ => break fates,
            }
        };
        let (tally, specification, mut live) = (
            Tally::of(&fates),
            subject.unfolding.mealy.to_automaton(),
            Vec::new(),
        );
        Unfit::unless(
            tally.undecided == 0 && tally.live > 0,
            "no mutant is known to be live",
        )?;
        for (mutation, _) in mutants
            .mutations()
            .iter()
            .zip(&fates)
            .filter(|(_, fate)| fate.word().is_some())
        {
            let faulty =
                unfolded_mutant(&mutant(machine, [mutation]), alphabet).ok_or_else(too_large)?;
            live.push((
                mutation.clone(),
                Trial::new(&specification, &faulty, budget)?,
            ));
        }
        let cheapest = cheapest_catch(live.iter().map(|(_, trial)| trial), &mut Budget::new(WORK))?;
        Ok(Self {
            killed: tally.killed,
            live,
            cheapest,
            subject,
        })
    }

    fn describe(&self, mutation: &Mutation) -> String {
        format!(
            "{} {}",
            mutation.transition().iter().join(""),
            prose::change(&self.subject.machine, mutation)
        )
    }

    fn survivors<'a>(&'a self, tests: &'a [Word]) -> impl Iterator<Item = &'a (Mutation, Trial)> {
        self.live
            .iter()
            .filter(|(_, trial)| !tests.iter().any(|test| trial.is_failed_by(test)))
    }

    fn score(&self, tests: &[Word]) -> String {
        let live = self.survivors(tests).count();
        prose::score(Tally {
            killed: self.killed + self.live.len() - live,
            live,
            ..Tally::default()
        })
    }
}

impl Task for RaiseScore {
    fn question(&self) -> Question {
        let text = format!(
            "{} A suite that fires every transition leaves {} live. Add tests, to raise its score to 100%.",
            self.subject.setting(),
            counted(self.live.len(), "mutant")
        );
        Question::single("tests", text, Shape::words(self.subject.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let mut exhibits = self.subject.exhibits();
        exhibits.insert(
            1,
            Exhibit::checklist(
                "Live mutants",
                self.live
                    .iter()
                    .map(|(mutation, _)| (self.describe(mutation), false)),
            ),
        );
        exhibits
    }

    fn standing(&self, turn: Turn) -> Option<Standing> {
        let tests = tests_so_far(turn.text(), self.subject.inputs());
        let row = |(mutation, trial): &(Mutation, Trial)| {
            let killer = tests.iter().position(|test| trial.is_failed_by(test));
            (
                killer.map_or("live".to_owned(), |test| format!("✓ test {}", test + 1)),
                self.describe(mutation),
                killer.is_some(),
            )
        };
        Some(Standing {
            score: format!(
                "score {} · cost {} · par {}",
                self.score(&tests),
                cost(&tests),
                cost(&self.cheapest)
            ),
            title: "Mutants".to_owned(),
            rows: self.live.iter().map(row).collect(),
        })
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let tests = read_set(turn.text(), self.subject.inputs())?;
        tests
            .iter()
            .try_for_each(|test| self.subject.follow(test).map(drop))?;
        let Some((mutation, _)) = self.survivors(&tests).next() else {
            return Ok(Pass::sized("cost", cost(&tests), cost(&self.cheapest)));
        };
        let faulty = mutant(&self.subject.machine, [mutation]);
        let strays = |test: &&Word| {
            self.subject
                .run(test)
                .iter()
                .map(|firing| &firing.next)
                .ne(self
                    .subject
                    .run_on(&faulty, test)
                    .iter()
                    .map(|firing| &firing.next))
        };
        let (code, lack) = match tests.iter().find_position(strays) {
            Some((test, _)) => (
                Code::NotShown,
                format!(
                    "Test {} leads it astray, but no output shows that yet",
                    test + 1
                ),
            ),
            None => (
                Code::SameValues,
                "No test gets there with values for which the change matters".to_owned(),
            ),
        };
        Mistake::new(
            code,
            format!(
                "The score is {}. The mutant {} is live. {lack}.",
                self.score(&tests),
                self.describe(mutation)
            ),
        )
        .fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let tests = tests_so_far(turn.text(), self.subject.inputs());
        let (mutation, trial) = self.survivors(&tests).next().unwrap_or(&self.live[0]);
        let shortest = cheapest_catch([trial], &mut Budget::new(WORK))
            .unwrap_or_default()
            .concat();
        [
            "Take one mutant at a time: reach its transition, with values for which the change matters, and go on until an output shows it.".into(),
            format!("For which values does {} make a difference?", self.describe(mutation)),
            self.subject.opening_of(&shortest),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let lines = self
            .cheapest
            .iter()
            .map(|test| write_word(test, self.subject.inputs()))
            .join("\n");
        Worked::new(
            lines,
            "One test can kill several mutants in a row, which saves the resets and the way there.",
        )
    }
}
