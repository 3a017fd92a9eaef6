//! Guards and actions as straight runs of instructions over numbered slots.
//!
//! Names and constants cost nothing when the code runs, and an assignment writes a slot of its
//! own, so one configuration meets many inputs without being copied.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::model::StateId;
use crate::engine::model::efsm::{
    Action, EfsmTransition, Emission, Expr, Operator, Reference, RunError, Value, VariableId,
    Vocabulary,
};

type Slot = usize;

#[derive(Clone, Copy, Debug)]
enum Instruction {
    /// The operator, the result, the left side and the right.
    Apply(Operator, Slot, Slot, Slot),
    Copy {
        to: Slot,
        from: Slot,
    },
    /// Goes to `to` if the slot holds `value`.
    Jump {
        slot: Slot,
        value: Value,
        to: usize,
    },
    Check(VariableId, Slot, Value, Value),
}

/// A compiled transition.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    guard: Range<usize>,
    verdict: Slot,
    actions: Range<usize>,
    /// Where the last value of each assigned variable ends up.
    updates: Vec<(VariableId, Slot)>,
    /// The arguments of all outputs.
    arguments: Vec<Slot>,
    /// The outputs, with every argument 0.
    pub outline: Vec<Emission>,
    pub target: StateId,
}

impl Code {
    /// About how much work it is to run.
    pub fn work(&self) -> usize {
        4 + self.guard.len() + self.actions.len()
    }
}

/// The instructions of many transitions, and the slots that they work on: the variables, then the
/// parameters, then constants and results.
#[derive(Clone, Debug)]
pub(super) struct Processor {
    instructions: Vec<Instruction>,
    slots: Vec<Value>,
    variables: usize,
    constants: FxHashMap<Value, Slot>,
}

impl Processor {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let counts = (vocabulary.events.ids()).map(|event| vocabulary.parameters(event).len());
        let variables = vocabulary.variables.len();
        Self {
            instructions: Vec::new(),
            slots: vec![0; variables + counts.max().unwrap_or(0)],
            variables,
            constants: FxHashMap::default(),
        }
    }

    pub fn compile(&mut self, transition: &EfsmTransition, vocabulary: &Vocabulary) -> Code {
        let start = self.instructions.len();
        let verdict = self.expr(transition.condition(), &[]);
        let middle = self.instructions.len();
        let (mut updates, mut arguments, mut outline) = (Vec::new(), Vec::new(), Vec::new());
        for action in &transition.actions {
            let slots = action.expressions().iter();
            let slots: Vec<_> = slots.map(|expr| self.expr(expr, &updates)).collect();
            match *action {
                Action::Output { signal, .. } => {
                    let type_of = |name| vocabulary.type_of(name, Some(transition.event));
                    let types = action
                        .expressions()
                        .iter()
                        .map(|e| (e.of_type(&type_of), 0));
                    arguments.extend(slots);
                    outline.push(Emission {
                        signal,
                        arguments: types.collect(),
                    });
                }
                Action::Assign { variable, .. } => {
                    let (low, high) = vocabulary.domain(variable).values().into_inner();
                    let check = Instruction::Check(variable, slots[0], low, high);
                    self.instructions.push(check);
                    updates.retain(|&(earlier, _)| earlier != variable);
                    updates.push((variable, slots[0]));
                }
            }
        }
        Code {
            guard: start..middle,
            verdict,
            actions: middle..self.instructions.len(),
            updates,
            arguments,
            outline,
            target: transition.target,
        }
    }

    fn fresh(&mut self, value: Value) -> Slot {
        self.slots.push(value);
        self.slots.len() - 1
    }

    fn constant(&mut self, value: Value) -> Slot {
        let known = self.constants.get(&value).copied();
        let slot = known.unwrap_or_else(|| self.fresh(value));
        self.constants.insert(value, slot);
        slot
    }

    /// Emits the code of `expr`, and gives the slot of its value.
    fn expr(&mut self, expr: &Expr, updates: &[(VariableId, Slot)]) -> Slot {
        let (operator, left, right) = match expr {
            Expr::Integer(value) => return self.constant(*value),
            Expr::Boolean(value) => return self.constant((*value).into()),
            Expr::Name(Reference::Variable(variable)) => {
                let updated = updates.iter().find(|update| update.0 == *variable);
                return updated.map_or(variable.index(), |update| update.1);
            }
            Expr::Name(Reference::Parameter(position)) => return self.variables + position,
            Expr::Name(Reference::In(_) | Reference::Choice(_)) => return self.constant(0),
            Expr::Group(inner) => return self.expr(inner, updates),
            Expr::Conditional(parts) => {
                let (condition, to) = (self.expr(&parts[0], updates), self.fresh(0));
                self.unless(condition, 0, &parts[1], to, updates);
                self.unless(condition, 1, &parts[2], to, updates);
                return to;
            }
            Expr::Not(inner) => (Operator::Subtract, &Expr::Integer(1), inner),
            Expr::Negate(inner) => (Operator::Subtract, &Expr::Integer(0), inner),
            Expr::Binary(operator, left, right) => (*operator, &**left, right),
        };
        let (from, to) = (self.expr(left, updates), self.fresh(0));
        if let Some(settling) = operator.settled_by() {
            self.instructions.push(Instruction::Copy { to, from });
            self.unless(from, settling, right, to, updates);
        } else {
            let right = self.expr(right, updates);
            (self.instructions).push(Instruction::Apply(operator, to, from, right));
        }
        to
    }

    /// Emits code that puts `expr` in `result`, unless `slot` holds `value`.
    fn unless(
        &mut self,
        slot: Slot,
        value: Value,
        expr: &Expr,
        result: Slot,
        updates: &[(VariableId, Slot)],
    ) {
        let jump = self.instructions.len();
        (self.instructions).push(Instruction::Jump { slot, value, to: 0 });
        let from = self.expr(expr, updates);
        (self.instructions).push(Instruction::Copy { to: result, from });
        let to = self.instructions.len();
        self.instructions[jump] = Instruction::Jump { slot, value, to };
    }

    #[inline]
    pub fn values(&self) -> &[Value] {
        &self.slots[..self.variables]
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [Value] {
        &mut self.slots[..self.variables]
    }

    #[inline]
    pub fn set_arguments(&mut self, arguments: &[Value]) {
        for (slot, &value) in self.slots[self.variables..].iter_mut().zip(arguments) {
            *slot = value;
        }
    }

    #[inline]
    pub fn holds(&mut self, code: &Code) -> Result<bool, RunError> {
        self.execute(code.guard.clone())?;
        Ok(self.slots[code.verdict] != 0)
    }

    /// Runs the actions. [`Processor::updates`] and [`Processor::arguments`] then tell the result.
    #[inline]
    pub fn perform(&mut self, code: &Code) -> Result<(), RunError> {
        self.execute(code.actions.clone())
    }

    #[inline]
    pub fn updates(&self, code: &Code) -> impl Iterator<Item = (VariableId, Value)> {
        (code.updates.iter()).map(|&(variable, slot)| (variable, self.slots[slot]))
    }

    #[inline]
    pub fn arguments(&self, code: &Code) -> impl ExactSizeIterator<Item = Value> + Clone {
        code.arguments.iter().map(|&slot| self.slots[slot])
    }

    #[inline]
    fn execute(&mut self, run: Range<usize>) -> Result<(), RunError> {
        let (slots, mut at) = (&mut self.slots[..], run.start);
        while let Some(instruction) = self.instructions[..run.end].get(at) {
            at += 1;
            match *instruction {
                Instruction::Apply(operator, to, left, right) => {
                    slots[to] = operator.apply(slots[left], slots[right])?;
                }
                Instruction::Copy { to, from } => slots[to] = slots[from],
                Instruction::Jump { slot, value, to } if slots[slot] == value => at = to,
                Instruction::Check(variable, slot, low, high)
                    if !(low..=high).contains(&slots[slot]) =>
                {
                    let value = slots[slot];
                    return Err(RunError::OutOfRange { variable, value });
                }
                Instruction::Jump { .. } | Instruction::Check(..) => {}
            }
        }
        Ok(())
    }
}
