//! What the tasks on a chart share: running it, and reading and judging a configuration.

use std::sync::Arc;

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::chart::{
    Flat, Happening, Move, Plan, Situation, configuration_name, flatten_with_trails,
};
use crate::engine::dataflow::{Coverage, Criterion, Order, cover};
use crate::engine::model::chart::{Chart, ChartTransitionId, Shape, Tree};
use crate::engine::model::efsm::EventId;
use crate::engine::model::{InputId, Machine, Names, StateId};
use crate::format::chart::Words;
use crate::format::words::read_word;
use crate::format::{ReadError, chart::Detail};
use crate::tutor::wording::listed;
use crate::tutor::{Body, Code, Exhibit, Instance, Mistake, Replay, Unfit, Witness};

/// A question is posed while the screen waits, so its chart has to be small.
const WORK: u64 = 2_000_000;

pub struct Study {
    machine: Arc<Machine>,
    pub plan: Plan,
    pub inputs: Names<InputId>,
    events: Vec<EventId>,
}

/// The last step of a run.
pub struct Step {
    pub before: Vec<StateId>,
    pub after: Vec<StateId>,
    pub happenings: Vec<Happening>,
}

impl Step {
    pub fn moves(&self) -> impl Iterator<Item = Move> + Clone {
        self.happenings
            .iter()
            .filter_map(|happening| match happening {
                Happening::Move(made) => Some(*made),
                _ => None,
            })
    }

    pub fn fired(&self) -> Vec<ChartTransitionId> {
        let fired = self.moves().filter_map(|made| match made {
            Move::Fire(transition) => Some(transition),
            _ => None,
        });
        fired.collect()
    }
}

impl Study {
    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.machine(0)?.clone();
        let Machine::Chart(chart) = &*machine else {
            return Err(Unfit::because("the task needs a statechart"));
        };
        let events = chart.inputs();
        let is_plain = chart.choices.is_empty()
            && events
                .iter()
                .all(|&e| chart.vocabulary.parameters(e).is_empty());
        Unfit::unless(
            is_plain,
            "the task needs a chart without parameters and choices",
        )?;
        Ok(Self {
            inputs: chart.vocabulary.events.spell(&events).into_iter().collect(),
            plan: Plan::new((**chart).clone()),
            events,
            machine,
        })
    }

    pub fn chart(&self) -> &Chart {
        self.plan.chart()
    }

    pub fn tree(&self) -> &Tree {
        &self.chart().tree
    }

    pub fn event(&self, input: InputId) -> EventId {
        self.events[input.index()]
    }

    pub fn flat(&self) -> Result<Flat, Unfit> {
        let flat = flatten_with_trails(&self.plan, &mut Budget::new(WORK))?;
        Unfit::unless(!flat.has_gaps, "some step of the chart may never settle")?;
        Ok(flat)
    }

    pub fn coverage(flat: &Flat, criterion: Criterion) -> Result<Coverage, Unfit> {
        let found = cover(
            &flat.efsm,
            &flat.trails,
            criterion,
            Order::Breadth,
            &mut Budget::new(WORK),
        )
        .ok();
        let decided = found.filter(|coverage| coverage.gave_up.is_none());
        decided.ok_or_else(|| {
            Unfit::because("the chart is too large for this task, or some word makes it fail")
        })
    }

    pub fn step(&self, word: &[InputId]) -> Result<Step, Unfit> {
        let fails = |why| Unfit(Words(self.chart()).failure(&why));
        let mut situation = Situation::start(&self.plan, drop).map_err(fails)?;
        let (mut before, mut happenings) = (Vec::new(), Vec::new());
        for &input in word {
            (before, happenings) = (situation.active.leaves(self.tree()), Vec::new());
            let trigger = self.event(input).into();
            situation
                .step(&self.plan, &trigger, |happening| happenings.push(happening))
                .map_err(fails)?;
        }
        let after = situation.active.leaves(self.tree());
        Ok(Step {
            before,
            after,
            happenings,
        })
    }

    pub fn exhibit(&self, numbered: bool) -> Exhibit {
        let chart = Arc::new(self.chart().clone());
        Exhibit::new("Chart", Body::Chart { chart, numbered })
    }

    /// The word, with the configuration after each input.
    pub fn witness(&self, word: &[InputId]) -> Witness {
        let steps = (1..=word.len()).map_while(|length| self.step(&word[..length]).ok());
        let mut witness = Witness::of(self.inputs.spell(word));
        witness.replays.push(Replay {
            label: "chart".into(),
            machine: self.machine.clone(),
            start: None,
            outputs: steps.map(|step| self.name(&step.after)).collect(),
        });
        witness
    }

    pub fn name(&self, leaves: &[StateId]) -> String {
        configuration_name(self.tree(), leaves)
    }

    pub fn leaves(&self) -> Vec<StateId> {
        self.tree()
            .states()
            .filter(|&state| self.tree().shape(state).is_leaf())
            .collect()
    }

    /// `A -> B : a`.
    pub fn transition(&self, transition: ChartTransitionId) -> String {
        Words(self.chart()).transition(self.chart().transition(transition), Detail::Guard)
    }

    /// Which transitions fire in a step, as a sentence without its full stop.
    pub fn firing(&self, step: &Step) -> String {
        match &step.fired()[..] {
            [] => "no active state takes the event, so it is dropped".into(),
            &[only] => format!("only {} fires", self.transition(only)),
            all => format!(
                "{} fire",
                listed(all.iter().map(|&transition| self.transition(transition)))
            ),
        }
    }

    /// States with spaces, commas or `+` between them.
    pub fn read_states(&self, text: &str) -> Result<Vec<StateId>, ReadError> {
        let names = self.tree().names();
        read_word(text, names).or_else(|_| read_word(&text.replace(['+', '{', '}'], " "), names))
    }

    /// The basic states of the configuration that `states` name, or why they name none.
    pub fn configuration(&self, states: &[StateId]) -> Result<Vec<StateId>, Box<Mistake>> {
        let tree = self.tree();
        let is_nested = |one, other| tree.holds(one, other) || tree.holds(other, one);
        let mut pairs = states.iter().copied().array_combinations();
        if let Some([one, other]) =
            pairs.find(|&[a, b]| !is_nested(a, b) && !tree.are_concurrent(a, b))
        {
            let holder = match tree.around(one, other) {
                Tree::ROOT => "the chart as a whole".into(),
                around => format!("the OR state {}", tree.name(around)),
            };
            let (one, other) = (tree.name(one), tree.name(other));
            let reason = format!(
                "{one} and {other} are never active together: {holder} is in one child at a time."
            );
            return Err(Box::new(Mistake::new(Code::ExclusiveStates, reason)));
        }
        let leaves = states
            .iter()
            .copied()
            .filter(|&s| tree.shape(s).is_leaf())
            .sorted()
            .dedup()
            .collect_vec();
        let above = states
            .iter()
            .flat_map(|&state| tree.lineage(state))
            .chain([Tree::ROOT]);
        let needed = above.flat_map(|state| match tree.shape(state) {
            Shape::And => tree.children(state).to_vec(),
            _ => vec![state],
        });
        let lacks = |&state: &StateId| !leaves.iter().any(|&leaf| tree.holds(state, leaf));
        let found = match needed.filter(lacks).max() {
            None => Ok(leaves),
            Some(Tree::ROOT) => Err(Mistake::new(
                Code::RegionMissing,
                "Name at least one basic state. Some state is always active.",
            )),
            Some(state) => {
                let (given, name) = (tree.names().spell(states).join("+"), tree.name(state));
                let reason = format!(
                    "{given} is not a whole configuration: {name} is active then, so name its basic state too."
                );
                Err(Mistake::new(Code::RegionMissing, reason))
            }
        };
        found.map_err(Box::new)
    }
}
