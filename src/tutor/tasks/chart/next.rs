//! Give the configuration after one more event.

use itertools::Itertools;
use serde::Deserialize;

use super::study::{Step, Study};
use crate::engine::budget::Budget;
use crate::engine::chart::Move;
use crate::engine::model::{InputId, StateId, Word};
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::tasks::WORD;
use crate::tutor::wording::listed;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, ListedSetting, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "next-configuration",
    disclosure: Disclosure::Shown,
    settings: SETTINGS,
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Next(Moment::of(instance)?))),
};

const SHOWS: Setting<Shows> = Setting::new(
    "shows",
    "what the last step of the word must show: `regions`, `priority`, `raise`, `history` or `levels`",
);
pub(super) const SETTINGS: &[ListedSetting] = &[WORD.stated(), SHOWS.private()];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shows {
    Regions,
    Priority,
    Raise,
    History,
    Levels,
}

/// A chart and one step of it.
pub(super) struct Moment {
    pub study: Study,
    pub word: Word,
    pub step: Step,
    event: InputId,
}

pub(super) fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    super::generate::chart(deal)?;
    if deal.instance.has(WORD) {
        return Ok(());
    }
    let (study, shows) = (Study::of(&deal.instance)?, deal.instance.optional(SHOWS)?);
    for length in (2..=5).flat_map(|length| [length; 12]) {
        let word = (0..length).map(|_| InputId::new(deal.random.below(study.inputs.len())));
        let word = word.take_while(|_| !study.inputs.is_empty()).collect_vec();
        let step = study.step(&word)?;
        if step.before != step.after && shows.is_none_or(|shows| shows.is_in(&study, &step, &word))
        {
            deal.choose(WORD, |_| write_word(&word, &study.inputs));
            return Ok(());
        }
    }
    Err(Unfit::because("no step shows what the exercise is about"))
}

impl Shows {
    fn is_in(self, study: &Study, step: &Step, word: &[InputId]) -> bool {
        let (tree, fired) = (study.tree(), step.fired());
        let mut transitions = fired
            .iter()
            .map(|&transition| study.chart().transition(transition));
        match self {
            Shows::Regions => fired.len() > 1,
            Shows::Priority => transitions.any(|transition| {
                let event = word.last().map(|&input| study.event(input));
                tree.lineage(transition.source)
                    .skip(1)
                    .any(|outer| study.plan.set_off(outer, event).next().is_some())
            }),
            Shows::Raise => {
                fired.len() > 1 && step.moves().any(|made| matches!(made, Move::Take(_)))
            }
            Shows::History => {
                transitions
                    .flat_map(|transition| &transition.targets)
                    .any(|&target| {
                        let default = || study.chart().default_child(tree.stands_for(target));
                        tree.shape(target).is_history()
                            && !step.moves().contains(&Move::Enter(default()))
                    })
            }
            Shows::Levels => {
                let exits = step
                    .moves()
                    .filter(|made| matches!(made, Move::Exit(_)))
                    .count();
                exits > 1
                    && step
                        .moves()
                        .filter(|made| matches!(made, Move::Enter(_)))
                        .count()
                        > 1
                    && fired.len() == 1
            }
        }
    }
}

impl Moment {
    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let study = Study::of(instance)?;
        let word = instance.word(WORD, &study.inputs)?;
        let event = *word
            .last()
            .ok_or_else(|| Unfit::because("`word` is empty"))?;
        let step = study.step(&word)?;
        Ok(Self {
            study,
            word,
            step,
            event,
        })
    }

    /// Where the chart is and what comes. With a memory, it takes the whole word to say that.
    pub fn setting(&self) -> String {
        let (study, earlier) = (&self.study, &self.word[..self.word.len() - 1]);
        let (here, event) = (study.name(&self.step.before), &study.inputs[self.event]);
        if study.plan.slots().is_empty() && study.chart().vocabulary.variables.is_empty() {
            return format!("The chart is in {here}, and the event {event} comes.");
        }
        format!(
            "From its start the chart took {}, and is in {here}. Now {event} comes.",
            write_word(earlier, &study.inputs)
        )
    }
}

struct Next(Moment);

impl Next {
    fn options(&self) -> (Vec<StateId>, Vec<&str>) {
        let tree = self.0.study.tree();
        let leaves = self
            .0
            .study
            .leaves()
            .into_iter()
            .sorted_by_key(|&leaf| tree.name(leaf))
            .collect_vec();
        let names = tree.names().spell(&leaves);
        (leaves, names)
    }

    /// Why a state that the student left out is active.
    fn why_active(&self, leaf: StateId) -> (Code, String) {
        let Moment { study, step, .. } = &self.0;
        let (tree, name) = (study.tree(), study.tree().name(leaf));
        if !step.moves().contains(&Move::Enter(leaf)) {
            return (
                Code::LeftForNoReason,
                format!(
                    "Nothing makes the chart leave {name}: {}.",
                    study.firing(step)
                ),
            );
        }
        let targets = step
            .fired()
            .into_iter()
            .flat_map(|transition| &study.chart().transition(transition).targets)
            .collect_vec();
        if targets.iter().any(|&&target| {
            tree.shape(target).is_history() && tree.holds(tree.stands_for(target), leaf)
        }) {
            return (Code::HistoryForgotten, "The arrow ends in a history state. Which child was active when the chart last left there?".into());
        }
        if !targets.contains(&&leaf) {
            return (
                Code::DefaultEntry,
                format!(
                    "Here {}. Where no arrow names a child, the one marked ─► is entered.",
                    study.firing(step)
                ),
            );
        }
        let raised = step.moves().any(|made| matches!(made, Move::Take(_)));
        let rule = match step.fired().len() {
            _ if raised => "A raised event is taken within the same step.",
            1 => "The innermost active state that takes the event wins.",
            _ => "Every region gets the event.",
        };
        (
            Code::TransitionMissed,
            format!("{rule} Here {}.", study.firing(step)),
        )
    }
}

impl Task for Next {
    fn question(&self) -> Question {
        let text = format!(
            "{} Which basic states are active when the step is over?",
            self.0.setting()
        );
        Question::single("states", text, Shape::any_of(self.options().1))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.0.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (
            Moment {
                study, step, word, ..
            },
            (leaves, names),
        ) = (&self.0, self.options());
        let chosen = choice::read(turn.text(), &names)
            .map(|chosen| chosen.into_iter().map(|at| leaves[at]).collect());
        let given = study.configuration(
            &chosen.or_else(|error| study.read_states(turn.text()).map_err(|_| error))?,
        )?;
        let Some(&missed) = step.after.iter().find(|leaf| !given.contains(leaf)) else {
            return Ok(Pass::plain());
        };
        let (code, reason) = self.why_active(missed);
        Mistake::new(code, reason)
            .shown_by(study.witness(word).up_to_the_question())
            .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let Moment { study, step, .. } = &self.0;
        [
            "From each active basic state, look outwards for the first state with an arrow on the event. An inner arrow beats an outer one, from any region.".into(),
            format!("Start at {}. Then see what the arrows raise, and where they end.", listed(study.tree().names().spell(&step.before))),
            format!("In this step {}.", study.firing(step)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let (Moment { study, step, .. }, (leaves, names)) = (&self.0, self.options());
        let text = choice::write(
            leaves.iter().positions(|leaf| step.after.contains(leaf)),
            &names,
        );
        Worked::new(
            text,
            format!(
                "Here {}, which leaves the chart in {}.",
                study.firing(step),
                study.name(&step.after)
            ),
        )
    }
}
