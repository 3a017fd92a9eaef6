//! The interpreter: steps on real values.

use std::ops::RangeInclusive;

use super::step::{Move, Scratch, Stepper, Unsettled, World};
use super::{Active, Plan};
use crate::engine::model::chart::ChartTransitionId;
use crate::engine::model::efsm::{
    Action, ChoiceId, Emission, EventId, Expr, Reference, RunError, Value, VariableId, Vocabulary,
};

/// All that a running chart remembers between steps.
#[derive(Clone, Debug)]
pub struct Situation {
    /// The states that are active.
    pub active: Active,
    /// The variables, then the memories of the history states.
    pub values: Vec<Value>,
    scratch: Scratch,
}

/// What the world outside gives to one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trigger {
    /// `None` is an event that no transition names.
    pub event: Option<EventId>,
    /// One for each parameter of the event.
    pub arguments: Vec<Value>,
    /// The choices that hold. All others do not.
    pub chosen: Vec<ChoiceId>,
}

impl From<EventId> for Trigger {
    fn from(event: EventId) -> Self {
        Self {
            event: Some(event),
            ..Self::default()
        }
    }
}

/// One thing that happens in a step of a running chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A state is left or entered, a transition fires, or an event is queued.
    Move(Move),
    /// An output is given.
    Output(Emission),
    /// A variable gets this value.
    Assigned(VariableId, Value),
    /// The condition of an `if` comes out this way.
    Asked(ChoiceId, bool),
}

impl Happening {
    /// The output, if this is one.
    pub fn output(&self) -> Option<&Emission> {
        match self {
            Happening::Output(emission) => Some(emission),
            _ => None,
        }
    }
}

/// An error of the model, met in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A guard or an action cannot be carried out.
    Run(RunError),
    /// These transitions keep firing.
    Unsettled(Vec<ChartTransitionId>),
}

impl From<Unsettled> for Failure {
    fn from(Unsettled(transitions): Unsettled) -> Self {
        Failure::Unsettled(transitions)
    }
}

struct Concrete<'a, F> {
    vocabulary: &'a Vocabulary,
    trigger: &'a Trigger,
    values: &'a mut [Value],
    watch: F,
}

/// The value of a name that is not a variable.
fn given(trigger: &Trigger, active: &Active, name: Reference) -> Value {
    match name {
        Reference::Parameter(at) => trigger.arguments.get(at).copied().unwrap_or_default(),
        Reference::In(state) => active.contains(state).into(),
        Reference::Choice(choice) => trigger.chosen.contains(&choice).into(),
        Reference::Variable(_) => Value::default(),
    }
}

impl<F: FnMut(Happening)> World for Concrete<'_, F> {
    type Stop = Failure;
    type Data = Vec<Value>;

    fn data(&self) -> Vec<Value> {
        self.values.to_vec()
    }

    fn holds(&mut self, guard: &Expr, active: &Active) -> Result<bool, Failure> {
        let value = guard.evaluate(&mut |name| {
            if let Reference::Variable(variable) = name {
                return self.values[variable.index()];
            }
            let value = given(self.trigger, active, name);
            if let Reference::Choice(choice) = name {
                (self.watch)(Happening::Asked(choice, value != 0));
            }
            value
        });
        Ok(value.map_err(|why| Failure::Run(why.into()))? != 0)
    }

    fn perform(&mut self, action: &Action, active: &Active) -> Result<(), Failure> {
        let mut other = |name| given(self.trigger, active, name);
        let done = action.perform(self.vocabulary, self.trigger.event, self.values, &mut other);
        if let Some(emission) = done.map_err(Failure::Run)? {
            (self.watch)(Happening::Output(emission));
        }
        if let Some(variable) = action.assigned() {
            (self.watch)(Happening::Assigned(variable, self.values[variable.index()]));
        }
        Ok(())
    }

    fn recall(&mut self, slot: VariableId, _: RangeInclusive<usize>) -> usize {
        self.values[slot.index()] as usize
    }

    fn remember(&mut self, slot: VariableId, value: usize) {
        self.values[slot.index()] = value as Value;
    }

    #[inline]
    fn note(&mut self, made: Move) {
        (self.watch)(Happening::Move(made));
    }
}

impl Situation {
    /// Enters the initial configuration. `watch` is told all that happens, in order. Nobody can
    /// be asked yet, so no choice holds.
    pub fn start(plan: &Plan, watch: impl FnMut(Happening)) -> Result<Self, Failure> {
        let mut situation = Self {
            active: Active::none(&plan.chart.tree),
            values: plan.blank_values(),
            scratch: Scratch::default(),
        };
        situation.with_step(plan, &Trigger::default(), watch, |step| step.start())?;
        Ok(situation)
    }

    /// Takes one event and runs to completion. After a failure the situation is of no use.
    pub fn step(
        &mut self,
        plan: &Plan,
        trigger: &Trigger,
        watch: impl FnMut(Happening),
    ) -> Result<(), Failure> {
        self.with_step(plan, trigger, watch, |step| step.take(trigger.event))
    }

    fn with_step<F: FnMut(Happening)>(
        &mut self,
        plan: &Plan,
        trigger: &Trigger,
        watch: F,
        run: impl FnOnce(Stepper<'_, Concrete<'_, F>>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut world = Concrete {
            vocabulary: &plan.chart.vocabulary,
            trigger,
            values: &mut self.values,
            watch,
        };
        run(Stepper {
            plan,
            active: &mut self.active,
            scratch: &mut self.scratch,
            world: &mut world,
        })
    }
}
