//! Write tests that meet a coverage criterion.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::study::Study;
use crate::engine::budget::Budget;
use crate::engine::chart::Flat;
use crate::engine::dataflow::{Coverage, Criterion, Goal, LiveDefinitions, goals_met};
use crate::engine::efsm::{Configuration, Interpreter};
use crate::engine::model::{InputId, Word};
use crate::format::chart::Words;
use crate::format::words::{read_set, read_word, write_word};
use crate::tutor::cheapest::{Testing, cheapest_tests};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const CRITERION: Setting<String> = Setting::new(
    "criterion",
    "`states`, `configurations`, `transitions`, `all-defs` or `all-uses`",
);
const AT_LEAST: Setting<usize> =
    Setting::new("at-least", "the least number of goals that can be met");

const SEARCHED: Setting<bool> = Setting::new(
    "searched",
    "false takes par from a shortest test for each goal, and not from the cheapest suite",
);

pub const KIND: TaskKind = TaskKind {
    name: "cover-chart",
    disclosure: Disclosure::Shown,
    settings: &[CRITERION.stated(), AT_LEAST.private(), SEARCHED.stated()],
    aids: &[Aid::Par, Aid::Ticks, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Cover::new(instance)?)),
};

/// Each criterion's name, and what it asks.
const CRITERIA: [(&str, Criterion, &str); 5] = [
    (
        "states",
        Criterion::States,
        "enter every state that can be entered",
    ),
    (
        "configurations",
        Criterion::Configurations,
        "reach every reachable configuration",
    ),
    (
        "transitions",
        Criterion::Transitions,
        "fire every transition that can fire",
    ),
    (
        "all-defs",
        Criterion::AllDefs,
        "take each definition to some use, where a run can",
    ),
    (
        "all-uses",
        Criterion::AllUses,
        "cover every feasible definition-use pair",
    ),
];

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    super::generate::chart(deal)?;
    deal.choose(SEARCHED, |_| true);
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    Unfit::unless(
        Cover::new(&deal.instance)?.goals.len() >= at_least,
        "there is too little to cover",
    )
}

struct Cover {
    study: Study,
    flat: Flat,
    criterion: Criterion,
    aim: &'static str,
    coverage: Coverage,
    /// Those that can be met, each with a shortest word.
    goals: Vec<(Goal, Word)>,
    /// A shortest test for each goal that no longer one meets.
    tests: Vec<Word>,
    is_searched: bool,
    cheapest: OnceLock<Option<Vec<Word>>>,
}

fn cost(tests: &[Word]) -> usize {
    tests.iter().map(|test| test.len() + 1).sum()
}

impl Cover {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let (study, name) = (Study::of(instance)?, instance.setting(CRITERION)?);
        let known = CRITERIA.into_iter().find(|&(keyword, ..)| keyword == name);
        let (_, criterion, aim) =
            known.ok_or_else(|| Unfit(format!("`criterion`: there is no `{name}`")))?;
        let flat = study.flat()?;
        let coverage = Study::coverage(&flat, criterion)?;
        let goals = coverage
            .candidates
            .iter()
            .filter_map(|&goal| Some((goal, coverage.witness(goal)?)))
            .collect();
        let tests = coverage.tests(&flat.efsm, &flat.trails);
        Unfit::unless(!tests.is_empty(), "the criterion needs no test")?;
        Ok(Self {
            study,
            flat,
            criterion,
            aim,
            coverage,
            goals,
            tests,
            is_searched: instance.optional(SEARCHED)? == Some(true),
            cheapest: OnceLock::new(),
        })
    }

    /// The tests that set par.
    fn best(&self) -> &[Word] {
        const WORK: u64 = 50_000_000;
        let search = || cheapest_tests(self, &mut Budget::new(WORK)).ok().flatten();
        let cheapest = self
            .cheapest
            .get_or_init(|| self.is_searched.then(search).flatten());
        cheapest.as_ref().unwrap_or(&self.tests)
    }

    fn tick(&self, met: &mut FixedBitSet, goal: Goal) {
        met.extend(self.goals.iter().position(|(wanted, _)| *wanted == goal));
    }

    fn met_by(&self, test: &[InputId]) -> Vec<Goal> {
        let run = Interpreter::of(&self.flat.efsm).run(&self.coverage.alphabet.stimuli(test));
        let transitions = run
            .unwrap_or_default()
            .into_iter()
            .map(|firing| firing.transition);
        goals_met(
            &self.flat.efsm,
            &self.flat.trails,
            self.criterion,
            transitions,
        )
    }

    fn name(&self, goal: Goal) -> String {
        goal.name(
            &self.flat.efsm,
            Some(self.study.tree().names()),
            |transition| Words(self.study.chart()).numbered(transition),
        )
    }
}

impl Testing for Cover {
    type Standing = (Configuration, LiveDefinitions, FixedBitSet);

    fn inputs(&self) -> usize {
        self.study.inputs.len()
    }

    fn start(&self) -> Self::Standing {
        let (Flat { efsm, trails, .. }, mut met) =
            (&self.flat, FixedBitSet::with_capacity(self.goals.len()));
        let live = LiveDefinitions::at_start(efsm, trails, self.criterion, |goal| {
            self.tick(&mut met, goal)
        });
        (Configuration::initial(efsm), live, met)
    }

    fn after(&self, standing: &Self::Standing, input: Option<InputId>) -> Option<Self::Standing> {
        let (Flat { efsm, trails, .. }, (at, mut live, mut met)) = (&self.flat, standing.clone());
        let Some(input) = input else {
            let (at, live, _) = self.start();
            return Some((at, live, met));
        };
        let firing =
            Interpreter::of(efsm).step_leniently(&at, &self.coverage.alphabet.stimulus(input))?;
        live.take(efsm, trails, firing.transition, |goal| {
            self.tick(&mut met, goal)
        });
        Some((firing.next, live, met))
    }

    fn is_done(&self, (.., met): &Self::Standing) -> bool {
        met.is_full()
    }
}

impl Task for Cover {
    fn question(&self) -> Question {
        let vocabulary = &self.study.chart().vocabulary;
        let start = match vocabulary
            .context_name(&vocabulary.initial_values())
            .to_string()
        {
            nothing if nothing.is_empty() => nothing,
            values => format!(", with {values}"),
        };
        let text = format!(
            "Write tests, one a line, that {}. Each begins at the start{start}. Cheaper is better.",
            self.aim
        );
        Question::single("tests", text, Shape::words(&self.study.inputs))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(true)]
    }

    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        let tests = turn
            .text()
            .lines()
            .filter_map(|line| read_word(line, &self.study.inputs).ok());
        let met: FxHashSet<_> = tests.flat_map(|test| self.met_by(&test)).collect();
        vec![Exhibit::checklist(
            "Goals",
            self.goals
                .iter()
                .map(|(goal, _)| (self.name(*goal), met.contains(goal))),
        )]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let tests = read_set(turn.text(), &self.study.inputs)?;
        let met: FxHashSet<_> = tests.iter().flat_map(|test| self.met_by(test)).collect();
        let missed = self
            .goals
            .iter()
            .filter(|(goal, _)| !met.contains(goal))
            .collect_vec();
        let Some((first, _)) = missed.first() else {
            return Ok(Pass::sized("cost", cost(&tests), cost(self.best())));
        };
        let (count, all) = (self.goals.len() - missed.len(), self.goals.len());
        Mistake::new(
            Code::NotCovered,
            format!(
                "Your tests cover {count} of {all}. None covers {}.",
                self.name(*first)
            ),
        )
        .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (goal, word) = self
            .goals
            .iter()
            .max_by_key(|(_, word)| word.len())
            .unwrap_or(&self.goals[0]);
        let farthest = self
            .goals
            .iter()
            .sorted_by_key(|(_, word)| word.len())
            .rev()
            .take(2);
        [
            "List what has to be covered, and tick off what each test covers on its way.".into(),
            format!(
                "There are {}. Hardest: {}.",
                counted(self.goals.len(), "goal"),
                listed(farthest.map(|&(goal, _)| self.name(goal)))
            ),
            format!(
                "The test {} covers {}.",
                write_word(word, &self.study.inputs),
                self.name(*goal)
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let mut lines = self
            .best()
            .iter()
            .map(|test| write_word(test, &self.study.inputs));
        Worked::new(
            lines.join("\n"),
            "A test that goes on from goal to goal costs less than a new test for each.",
        )
    }
}
