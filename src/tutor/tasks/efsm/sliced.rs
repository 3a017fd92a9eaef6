//! An extended machine with its FSM-slice, for the tasks that use one.

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::{FsmSlice, distinguishing};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::efsm::{HEADINGS, cells};
use crate::tutor::wording::listed;
use crate::tutor::{Body, Exhibit, Row, Sheet, Unfit};

const WORK: u64 = 2_000_000;

pub struct Sliced {
    pub subject: Subject,
    slice: FsmSlice,
    /// The slice, over the subject's inputs.
    pub table: Mealy,
}

impl Sliced {
    pub fn of(subject: Subject) -> Result<Self, Unfit> {
        let slice = FsmSlice::of(&subject.machine, &mut Budget::new(WORK));
        Unfit::unless(
            slice.inexact.is_empty(),
            "a guard is too hard for the FSM-slice",
        )?;
        Ok(Self {
            table: slice.table(&subject.unfolding.alphabet)?,
            slice,
            subject,
        })
    }

    /// A shortest word that tells two states apart in the slice.
    pub fn separating_word(&self, one: StateId, other: StateId) -> Result<Option<Word>, Unfit> {
        let slice = &self.slice.machine;
        let product = distinguishing((slice, one), (slice, other), &mut Budget::new(WORK))
            .map_err(|why| Unfit(why.to_string()))?;
        Ok(product.word.map(|word| {
            self.subject
                .unfolding
                .alphabet
                .clone()
                .intern_word(&self.subject.machine.vocabulary, &word)
        }))
    }

    /// `from A it gives ok and no`, as far as the slice takes the word.
    pub fn answer(&self, state: StateId, word: &[InputId]) -> String {
        let outputs =
            self.table
                .walk(state, word)
                .map(|step| match &self.table.outputs()[step.output] {
                    "" => "nothing",
                    output => output,
                });
        format!(
            "from {} it gives {}",
            &self.table.states()[state],
            listed(outputs)
        )
    }

    pub fn exhibit(&self) -> Exhibit {
        let slice = &self.slice.machine;
        let rows = self
            .slice
            .origins
            .iter()
            .zip(&slice.transitions)
            .map(|(id, transition)| Row::new(id.to_string(), cells(slice, transition)));
        Exhibit::new(
            "FSM-slice",
            Body::Sheet(Sheet::new(
                HEADINGS.map(String::from).into(),
                rows.collect(),
            )),
        )
    }
}
