//! Build the tests of some transitions from the two slices.

use itertools::Itertools;

use super::sliced::Sliced;
use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Firing, Goal, reach};
use crate::engine::identify::separated_after;
use crate::engine::model::efsm::EfsmTransitionId;
use crate::engine::model::{StateId, Word};
use crate::format::words::{read_set, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::suites::cost;
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const TRANSITIONS: Setting<Vec<String>> = Setting::new(
    "transitions",
    "those to test, such as t3; two are drawn unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "slice-suite",
    disclosure: Disclosure::Shown,
    settings: &[TRANSITIONS.stated()],
    aids: &[Aid::Ticks, Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(SliceSuite::new(instance)?)),
};

const WORK: u64 = 2_000_000;

/// One transition to test.
struct Duty {
    transition: EfsmTransitionId,
    target: StateId,
    /// A shortest word that ends by firing it.
    way: Word,
    /// The states that the slice tells from its target, each with a word that does.
    rivals: Vec<(StateId, Word)>,
}

impl Duty {
    fn of(sliced: &Sliced, transition: EfsmTransitionId) -> Result<Self, Unfit> {
        let (machine, mut rivals) = (&sliced.subject.machine, Vec::new());
        let way = reach(
            machine,
            &[Goal::Fire(transition)],
            None,
            &mut Budget::new(WORK),
        )
        .ok()
        .and_then(|mut words| words.pop()?.ok());
        let way = way.ok_or_else(|| Unfit(format!("no word fires {transition}")))?;
        let target = machine.transition(transition).target;
        for other in machine.states.ids().filter(|&other| other != target) {
            rivals.extend(
                sliced
                    .separating_word(target, other)?
                    .map(|word| (other, word)),
            );
        }
        Ok(Self {
            transition,
            target,
            way: sliced
                .subject
                .unfolding
                .alphabet
                .clone()
                .intern_word(&machine.vocabulary, &way),
            rivals,
        })
    }

    fn tests(&self) -> Vec<Word> {
        let checked = self
            .rivals
            .iter()
            .map(|(_, check)| [&self.way[..], check].concat());
        [self.way.clone()].into_iter().chain(checked).collect()
    }
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let sliced = Sliced::of(Subject::deal(deal)?)?;
    let duties = sliced
        .subject
        .live_transitions()
        .filter_map(|(id, _)| Duty::of(&sliced, id).ok());
    let mut suiting = duties
        .filter(|duty| (2..=4).contains(&duty.way.len()) && duty.rivals.len() > 1)
        .collect_vec();
    deal.random.shuffle(&mut suiting);
    let two = suiting
        .iter()
        .unique_by(|duty| duty.target)
        .take(2)
        .map(|duty| duty.transition)
        .sorted()
        .collect_vec();
    Unfit::unless(
        deal.instance.has(TRANSITIONS) || two.len() == 2,
        "the FSM-slice tells too few states apart",
    )?;
    deal.choose(TRANSITIONS, |_| {
        two.iter().map(ToString::to_string).collect()
    });
    Ok(())
}

struct SliceSuite {
    sliced: Sliced,
    duties: Vec<Duty>,
}

impl SliceSuite {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let sliced = Sliced::of(Subject::of(instance)?)?;
        let names = sliced.subject.transition_names();
        let duty = |name: &String| {
            Duty::of(
                &sliced,
                names
                    .find(name)
                    .ok_or_else(|| Unfit(format!("there is no transition {name}")))?,
            )
        };
        let duties: Vec<_> = instance
            .setting(TRANSITIONS)?
            .iter()
            .map(duty)
            .try_collect()?;
        Unfit::unless(!duties.is_empty(), "there is no transition to test")?;
        Ok(Self { sliced, duties })
    }

    fn solution(&self) -> Vec<Word> {
        let all = self
            .duties
            .iter()
            .flat_map(Duty::tests)
            .unique()
            .collect_vec();
        all.iter()
            .filter(|test| {
                !all.iter()
                    .any(|longer| longer.len() > test.len() && longer.starts_with(test))
            })
            .cloned()
            .collect()
    }
}

impl Task for SliceSuite {
    fn question(&self) -> Question {
        let text = format!(
            "{} Write tests for {}. Fire each, and then tell its target from every state that the FSM-slice can tell it from.",
            self.sliced.subject.setting(),
            listed(self.duties.iter().map(|duty| duty.transition))
        );
        Question::single("tests", text, Shape::words(self.sliced.table.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.sliced
            .subject
            .exhibits()
            .into_iter()
            .take(1)
            .chain([self.sliced.exhibit()])
            .collect()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (subject, table) = (&self.sliced.subject, &self.sliced.table);
        let tests = read_set(turn.text(), subject.inputs())?;
        let runs: Vec<_> = tests
            .iter()
            .map(|test| subject.follow(test))
            .try_collect()?;
        for Duty {
            transition,
            target,
            rivals,
            ..
        } in &self.duties
        {
            let after = |(test, run): (&Word, &Vec<Firing>)| {
                run.iter()
                    .positions(|firing| firing.transition == *transition)
                    .map(|step| test[step + 1..].to_vec())
                    .collect_vec()
            };
            let rests = tests.iter().zip(&runs).flat_map(after).collect_vec();
            if rests.is_empty() {
                let needs = match subject.machine.transition(*transition).guard {
                    Some(_) => "Its source is not enough: its guard must be true too.",
                    None => "Reach its source, and give its input there.",
                };
                return Mistake::new(
                    Code::NotReached,
                    format!("No test fires {transition}. {needs}"),
                )
                .fail();
            }
            if let Some(&(rival, _)) = rivals.iter().find(|&&(rival, _)| {
                !rests
                    .iter()
                    .any(|rest| separated_after(table, rest, *target, rival).is_some())
            }) {
                let reason = format!(
                    "If {transition} led to {} and not to {}, what your tests do next might not show it. In the FSM-slice, none of that tells the two apart.",
                    &table.states()[rival],
                    &table.states()[*target]
                );
                return Mistake::new(Code::TargetNotIdentified, reason).fail();
            }
        }
        Ok(Pass::bounded("cost", cost(&tests), cost(self.solution())))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (first, states) = (&self.duties[0], self.sliced.table.states());
        [
            "A test has two halves. The first fires the transition, with real values. The second uses only the FSM-slice.".into(),
            format!("{} leads to {}. For each other state, look in the slice for a word that both take and answer differently.", first.transition, &states[first.target]),
            format!("To fire {}: {}.", first.transition, self.sliced.subject.story(&first.way)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let (inputs, states) = (self.sliced.table.inputs(), self.sliced.table.states());
        let told = |duty: &Duty| {
            let checks = duty.rivals.iter().map(|(rival, word)| {
                format!("from {} by {}", &states[*rival], write_word(word, inputs))
            });
            format!(
                "{} fires {}. Its target is told {}.",
                write_word(&duty.way, inputs),
                duty.transition,
                listed(checks)
            )
        };
        Worked::new(
            self.solution()
                .iter()
                .map(|test| write_word(test, inputs))
                .join("\n"),
            self.duties.iter().map(told).join(" "),
        )
    }
}
