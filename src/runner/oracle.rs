//! What the runner needs to know of a specification.

use crate::engine::model::{InputId, Mealy, Names, StateId};

/// Follows a test through a specification of any kind, and says which outputs it allows.
pub trait Oracle {
    /// The lines that the inputs are sent as.
    fn inputs(&self) -> &Names<InputId>;

    /// Goes back to the start.
    fn reset(&mut self);

    /// The lines that may answer `input` now. With none the input is undefined, and the test ends.
    fn allowed(&self, input: InputId) -> Vec<String>;

    /// Moves on after `input` got `output`, one of those allowed.
    fn advance(&mut self, input: InputId, output: &str);
}

/// The oracle of a deterministic machine.
#[derive(Debug)]
pub struct TableOracle<'a> {
    machine: &'a Mealy,
    state: StateId,
}

impl<'a> TableOracle<'a> {
    pub fn new(machine: &'a Mealy) -> Self {
        let state = machine.initial();
        Self { machine, state }
    }
}

impl Oracle for TableOracle<'_> {
    fn inputs(&self) -> &Names<InputId> {
        self.machine.inputs()
    }

    fn reset(&mut self) {
        self.state = self.machine.initial();
    }

    fn allowed(&self, input: InputId) -> Vec<String> {
        let step = self.machine.step(self.state, input);
        Vec::from_iter(step.map(|step| self.machine.outputs()[step.output].to_owned()))
    }

    fn advance(&mut self, input: InputId, _output: &str) {
        if let Some(step) = self.machine.step(self.state, input) {
            self.state = step.target;
        }
    }
}
