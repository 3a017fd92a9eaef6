//! The box of the game "find the fault": a known machine with one wrong transition.

use itertools::Itertools;

use super::named;
use crate::engine::fault::Fault;
use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Word};
use crate::engine::random::Random;
use crate::tutor::shapes::game::{Opponent, Play};

pub struct FaultyBox {
    /// Complete.
    pub machine: Mealy,
    /// The faults that it may have. With one, that is a secret. With more there is none to keep:
    /// each input is answered as by one of those that still fit, drawn by the inputs so far. To
    /// the player that is the same as a fault drawn at the start.
    pub possible: Vec<Fault>,
}

impl FaultyBox {
    /// What a box with `fault` would answer.
    pub fn answer(&self, fault: Fault, test: &[InputId]) -> Vec<OutputId> {
        let outputs = test.iter().scan(self.machine.initial(), |state, &input| {
            let step = fault.step(&self.machine, *state, input)?;
            *state = step.target;
            Some(step.output)
        });
        outputs.collect()
    }

    /// A fault that explains all that the box answers to `tests`, in this order.
    pub fn fault_behind<'a>(&self, tests: impl IntoIterator<Item = &'a Word>) -> Fault {
        let (mut fitting, mut history) = (self.possible.clone(), 0);
        for test in tests.into_iter().filter(|test| !test.is_empty()) {
            let mut runs = fitting
                .iter()
                .map(|&fault| (fault, self.machine.initial()))
                .collect_vec();
            for &input in test {
                let mut random = Random::new(history ^ input.index() as u64);
                let step =
                    |(fault, state): (Fault, StateId)| fault.step(&self.machine, state, input);
                let drawn = random
                    .pick(&runs)
                    .copied()
                    .and_then(step)
                    .map(|step| step.output);
                history = random.bits();
                runs.retain_mut(|run| {
                    let taken = step(*run).filter(|step| Some(step.output) == drawn);
                    taken.inspect(|step| run.1 = step.target).is_some()
                });
            }
            fitting = runs.into_iter().map(|(fault, _)| fault).collect();
        }
        fitting[0]
    }

    pub fn transitions(&self) -> impl Iterator<Item = (StateId, InputId)> {
        (self.machine.transitions()).map(|(state, input, _)| (state, input))
    }
}

impl Opponent for FaultyBox {
    fn inputs(&self) -> &Names<InputId> {
        self.machine.inputs()
    }

    fn resets(&self) -> bool {
        true
    }

    /// One that the specification does not give stands in brackets.
    fn outputs(&self, play: &Play) -> Vec<Vec<String>> {
        let (fault, names) = (self.fault_behind(play.runs()), self.machine.outputs());
        let shown = |run: &Word| {
            let right = self.machine.walk(self.machine.initial(), run);
            let outputs = self.answer(fault, run).into_iter().zip(right);
            let shown = outputs.map(|(seen, right)| match seen == right.output {
                true => names[seen].to_owned(),
                false => format!("[{}]", &names[seen]),
            });
            shown.collect()
        };
        play.runs().map(shown).collect()
    }

    fn refusal(&self, _: &[InputId]) -> Option<(usize, String)> {
        None
    }

    fn claim(&self) -> &'static str {
        "The wrong transition is"
    }

    fn guesses(&self) -> Vec<String> {
        (self.transitions().map(|cell| named(&self.machine, cell))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::fault::single_faults;
    use crate::engine::testing::small_machines;

    #[test]
    fn a_box_without_a_secret_never_takes_back_an_output() {
        let random = &mut Random::new(0);
        for machine in small_machines(60) {
            let possible = single_faults(&machine).collect_vec();
            if possible.is_empty() {
                continue;
            }
            let inputs = machine.inputs().len();
            let faulty = FaultyBox { machine, possible };
            let (mut play, mut seen) = (Play::default(), Vec::new());
            for _ in 0..30 {
                match random.one_in(5) {
                    true => play.earlier.push(std::mem::take(&mut play.run)),
                    false => play.run.push(InputId::new(random.below(inputs))),
                }
                let shown = faulty.outputs(&play).concat();
                assert!(shown.starts_with(&seen), "{play:?}");
                seen = shown;
            }
        }
    }
}
