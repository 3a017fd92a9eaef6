//! Hunt the bugs in a row of hidden builds of one system, with tests of one's own.

mod hunt;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{any_machine, suites};
use crate::analysis::Model;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::kinds::as_mealy;
use crate::engine::model::{Automaton, InputId, Machine, Names, Word};
use crate::format::words::{read_set, read_word, write_word};
use crate::format::{self, wording::counted};
use crate::tutor::shapes::Shape;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Standing, Task, TaskKind, Turn, Unfit, Worked,
};
pub(super) use hunt::{Trial, cheapest_catch};

const BUILDS: Setting<Vec<Build>> = Setting::new(
    "builds",
    "a table for each: its `story`, a `clue`, `edits` of the machine's file as pairs of old and new text, and transitions to `add`",
);
const METHOD: Setting<String> = Setting::new("method", "the first hint: how to go about it");
const PAR: Setting<usize> = Setting::new(
    "par",
    "the cost of the cheapest tests, which spares the tutor a search; `course check` tells it",
);
const MORAL: Setting<String> = Setting::new("moral", "what is said once every bug is caught");

pub const KIND: TaskKind = TaskKind {
    name: "mission",
    disclosure: Disclosure::FirstMachine,
    settings: &[
        BUILDS.private(),
        METHOD.private(),
        PAR.private(),
        MORAL.private(),
    ],
    aids: &[Aid::Ticks, Aid::DRIVE, Aid::Par],
    deal,
    pose: |instance| Ok(Box::new(Mission::new(instance)?)),
};

/// For preparing the builds, and again for finding par.
const WORK: u64 = 20_000_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Build {
    story: String,
    #[serde(default)]
    clue: String,
    #[serde(default, skip_serializing)]
    edits: Vec<(String, String)>,
    #[serde(default, skip_serializing)]
    add: Vec<String>,
}

impl Build {
    fn machine(&self, source: &str) -> Result<Machine, Unfit> {
        let mut text = source.to_owned();
        for (old, new) in &self.edits {
            let count = text.matches(old.as_str()).count();
            Unfit::unless(
                count == 1,
                format_args!("`{old}` must stand once in the machine's file, not {count} times"),
            )?;
            text = text.replace(old, new);
        }
        if !self.add.is_empty() {
            let needs_toml = || Unfit::because("`add` needs a machine in TOML");
            let mut file: toml::Table = text.parse().map_err(|_| needs_toml())?;
            let transitions = file
                .get_mut("transitions")
                .and_then(toml::Value::as_array_mut)
                .ok_or_else(needs_toml)?;
            transitions.extend(self.add.iter().map(|line| line.as_str().into()));
            text = file.to_string();
        }
        let loaded = format::read(&text, None);
        Ok(loaded
            .map_err(|why| Unfit(format!("the build \"{}\": {why}", self.story)))?
            .machine)
    }
}

/// A variant has the builds in another order.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let source = deal.source.filter(|_| deal.instance.machines.len() == 1);
    let source =
        source.ok_or_else(|| Unfit::because("a mission needs one `machine`, its specification"))?;
    let mut builds = deal.instance.setting(BUILDS)?;
    deal.random.shuffle(&mut builds);
    for build in &builds {
        deal.instance
            .machines
            .push(Arc::new(build.machine(source)?));
    }
    deal.instance.settings.remove(BUILDS.key);
    deal.choose(BUILDS, |_| builds);
    Ok(())
}

/// Each line as far as it can be read, since its last input may be half typed.
pub(super) fn tests_so_far(text: &str, inputs: &Names<InputId>) -> Vec<Word> {
    let read = |text: &str| read_word(text, inputs).ok();
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| {
            read(line)
                .or_else(|| read(line.rsplit_once(' ')?.0))
                .unwrap_or_default()
        })
        .collect()
}

struct Mission {
    specification: Automaton,
    exhibits: Vec<Exhibit>,
    builds: Vec<(Build, Trial)>,
    method: Option<String>,
    moral: Option<String>,
    par: Option<usize>,
    cheapest: OnceLock<Result<Vec<Word>, GaveUp>>,
}

impl Mission {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let budget = &mut Budget::new(WORK);
        let answering = |index: usize, budget: &mut Budget| -> Result<Automaton, Unfit> {
            let model = Model::new(instance.machine(index)?.clone());
            Ok(as_mealy(
                model
                    .automaton(budget)
                    .map_err(|why| Unfit(why.to_string()))?,
            ))
        };
        let (specification, mut builds) = (answering(0, budget)?, Vec::new());
        for (index, build) in (1..).zip(instance.setting(BUILDS)?) {
            let trial = Trial::new(
                &specification,
                &answering(index, budget)?.to_mealy()?,
                budget,
            )?;
            builds.push((build, trial));
        }
        Unfit::unless(
            builds.iter().any(|(_, trial)| trial.has_bug()),
            "no build has a bug that a test can show",
        )?;
        Ok(Self {
            exhibits: any_machine(instance)?,
            method: instance.optional(METHOD)?,
            moral: instance.optional(MORAL)?,
            par: instance.optional(PAR)?,
            cheapest: OnceLock::new(),
            specification,
            builds,
        })
    }

    fn cheapest(&self) -> Result<&[Word], GaveUp> {
        let trials = self.builds.iter().map(|(_, trial)| trial);
        self.cheapest
            .get_or_init(|| cheapest_catch(trials, &mut Budget::new(WORK)))
            .as_deref()
            .map_err(GaveUp::clone)
    }

    fn par(&self) -> Option<usize> {
        self.par.or_else(|| self.cheapest().ok().map(suites::cost))
    }

    fn bugs(&self) -> usize {
        self.builds
            .iter()
            .filter(|(_, trial)| trial.has_bug())
            .count()
    }

    /// The builds whose bugs are not caught, each with its number.
    fn at_large<'a>(
        &'a self,
        tests: &'a [Word],
    ) -> impl Iterator<Item = (usize, &'a (Build, Trial))> {
        (1..).zip(&self.builds).filter(|(_, (_, trial))| {
            trial.has_bug() && !tests.iter().any(|test| trial.is_failed_by(test))
        })
    }

    fn score(&self, tests: &[Word]) -> String {
        format!(
            "{} of {}",
            self.bugs() - self.at_large(tests).count(),
            counted(self.bugs(), "bug")
        )
    }
}

impl Task for Mission {
    fn question(&self) -> Question {
        let builds = match (self.bugs(), self.builds.len()) {
            (1, 1) => "The build has a bug".to_owned(),
            (bugs, all) if bugs == all => format!("Each of {all} builds has a bug"),
            (bugs, all) => format!("Bugs hide in {bugs} of {all} builds"),
        };
        let text = format!("{builds}. Write tests, one a line, to catch all.");
        Question::single("tests", text, Shape::words(self.specification.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.exhibits.clone()
    }

    fn standing(&self, turn: Turn) -> Option<Standing> {
        let tests = tests_so_far(turn.text(), self.specification.inputs());
        let is_over = self.at_large(&tests).next().is_none();
        let row = |(number, (build, trial)): (usize, &(Build, Trial))| match tests
            .iter()
            .position(|test| trial.is_failed_by(test))
        {
            Some(test) => (
                format!("{number} ✓ test {}", test + 1),
                build.story.clone(),
                true,
            ),
            None if is_over => (format!("{number} no bug"), build.story.clone(), false),
            None => (
                format!("{number} passes"),
                format!("? {}", build.clue),
                false,
            ),
        };
        let par = self
            .par()
            .map(|par| format!(" · par {par}"))
            .unwrap_or_default();
        Some(Standing {
            score: format!(
                "{} · cost {}{par}",
                self.score(&tests),
                suites::cost(&tests)
            ),
            title: "Builds under test".to_owned(),
            rows: (1..).zip(&self.builds).map(row).collect(),
        })
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let tests = read_set(turn.text(), self.specification.inputs())?;
        if let Some((number, (build, _))) = self.at_large(&tests).next() {
            let reason = format!(
                "Your tests catch {}. Build {number} has one, and passes them all. {}",
                self.score(&tests),
                build.clue
            );
            return Mistake::new(Code::BugSurvives, reason.trim_end()).fail();
        }
        let pass = self.par().map_or_else(Pass::plain, |par| {
            Pass::sized("cost", suites::cost(&tests), par)
        });
        Ok(Pass {
            remark: self.moral.clone(),
            ..pass
        })
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let method = self
            .method
            .as_deref()
            .unwrap_or("Take every transition, and go on until an output shows where it has led.");
        let tests = tests_so_far(turn.text(), self.specification.inputs());
        let Some((number, (build, trial))) = self.at_large(&tests).next() else {
            return [
                method,
                "Every bug is caught. Drop each test that catches none first.",
                "One test can catch several bugs in a row.",
            ]
            .map(str::to_owned);
        };
        let shortest = cheapest_catch([trial], &mut Budget::new(WORK))
            .unwrap_or_default()
            .concat();
        [
            method.to_owned(),
            format!(
                "A test of {} catches build {number}.",
                counted(shortest.len(), "input")
            ),
            format!("Build {number}: {}", build.story),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let alone = || {
            self.builds
                .iter()
                .flat_map(|(_, trial)| {
                    cheapest_catch([trial], &mut Budget::new(WORK)).unwrap_or_default()
                })
                .collect_vec()
        };
        let tests = self.cheapest().map_or_else(|_| alone(), <[_]>::to_vec);
        let mut lines = tests
            .iter()
            .map(|test| write_word(test, self.specification.inputs()));
        Worked::new(
            lines.join("\n"),
            "These tests know where the bugs are. A tester does not, and so needs a method.",
        )
    }
}
