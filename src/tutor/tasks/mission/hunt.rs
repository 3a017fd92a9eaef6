//! Running tests against a row of builds, each held against the specification.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, InputId, Mealy, StateId, Word};
use crate::tutor::cheapest::{Testing, cheapest_tests};

/// Where a test stands on one build: the start is 0.
type Place = usize;

/// One build beside the specification, as a table by place and input. A cell without a place is an
/// answer that the specification does not allow.
pub struct Trial(Vec<Vec<Option<Place>>>);

impl Trial {
    /// The specification may choose. Where it has no transition, the rest of the test shows nothing.
    pub fn new(
        specification: &Automaton,
        build: &Mealy,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        type Standing = Option<(Vec<StateId>, StateId)>;
        let start: Standing = Some((specification.initial_states().to_vec(), build.initial()));
        let (mut places, mut numbers) = (vec![start.clone()], FxHashMap::from_iter([(start, 0)]));
        let after = |standing: &Standing, input: InputId| -> Option<Standing> {
            let is_defined = |&state: &StateId| !specification.on(state, Some(input)).is_empty();
            let Some((states, state)) = standing
                .as_ref()
                .filter(|(states, _)| states.iter().all(is_defined))
            else {
                return Some(None);
            };
            let step = build.step(*state, build.inputs().find(&specification.inputs()[input])?)?;
            let allowed = states
                .iter()
                .flat_map(|&state| specification.on(state, Some(input)));
            let alike = allowed.filter(|allowed| {
                specification.outputs()[allowed.output] == build.outputs()[step.output]
            });
            let targets = alike
                .map(|allowed| allowed.target)
                .sorted()
                .dedup()
                .collect_vec();
            (!targets.is_empty()).then_some(Some((targets, step.target)))
        };
        let mut table = Vec::new();
        while let Some(standing) = places.get(table.len()).cloned() {
            budget.spend(
                specification.inputs().len()
                    * standing.as_ref().map_or(1, |(states, _)| states.len()),
            )?;
            let row = specification.inputs().ids().map(|input| {
                Some(
                    *numbers
                        .entry(after(&standing, input)?)
                        .or_insert_with_key(|new| {
                            places.push(new.clone());
                            places.len() - 1
                        }),
                )
            });
            table.push(row.collect());
        }
        Ok(Self(table))
    }

    pub fn has_bug(&self) -> bool {
        self.0.iter().flatten().any(Option::is_none)
    }

    pub fn is_failed_by(&self, test: &[InputId]) -> bool {
        test.iter()
            .try_fold(0, |place, input| self.0[place][input.index()])
            .is_none()
    }
}

/// Builds that all have a bug.
struct Hunt<'a>(Vec<&'a Trial>);

impl Testing for Hunt<'_> {
    /// By build, until it is caught.
    type Standing = Vec<Option<Place>>;

    fn inputs(&self) -> usize {
        self.0.first().map_or(0, |trial| trial.0[0].len())
    }

    fn start(&self) -> Self::Standing {
        vec![Some(0); self.0.len()]
    }

    fn after(&self, standing: &Self::Standing, input: Option<InputId>) -> Option<Self::Standing> {
        let each = self.0.iter().zip(standing);
        Some(
            each.map(|(trial, place)| {
                place.and_then(|place| input.map_or(Some(0), |input| trial.0[place][input.index()]))
            })
            .collect(),
        )
    }

    fn is_done(&self, standing: &Self::Standing) -> bool {
        standing.iter().all(Option::is_none)
    }
}

/// The cheapest tests that catch every bug of these builds.
pub fn cheapest_catch<'a>(
    trials: impl IntoIterator<Item = &'a Trial>,
    budget: &mut Budget,
) -> Result<Vec<Word>, GaveUp> {
    let hunt = Hunt(trials.into_iter().filter(|trial| trial.has_bug()).collect());
    Ok(cheapest_tests(&hunt, budget)?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cover::words_up_to;
    use crate::engine::generate::uniform;
    use crate::engine::model::Step;
    use crate::engine::random::Random;

    #[test]
    fn a_build_fails_where_its_outputs_differ_and_no_cheaper_tests_catch_all() {
        let (random, budget) = (&mut Random::new(3), &mut Budget::default());
        for _ in 0..40 {
            let machine = uniform(3, 2, 2, random).unwrap();
            let builds = [0, 1].map(|_| {
                let (state, input, step) =
                    *random.pick(&machine.transitions().collect_vec()).unwrap();
                let mut build = machine.clone();
                build.set(
                    state,
                    input,
                    Some(Step {
                        target: StateId::new(random.below(3)),
                        ..step
                    }),
                );
                build
            });
            let trials = builds
                .each_ref()
                .map(|build| Trial::new(&machine.to_automaton(), build, budget).unwrap());
            let answer =
                |machine: &Mealy, word: &Word| machine.run(machine.initial(), word).outputs;
            let fails =
                |build: usize, word: &Word| answer(&builds[build], word) != answer(&machine, word);
            let words = words_up_to(2, 10);
            for (build, word) in itertools::iproduct!(0..2, &words) {
                assert_eq!(trials[build].is_failed_by(word), fails(build, word));
            }
            let least = |builds: &[usize]| {
                words
                    .iter()
                    .filter(|word| builds.iter().all(|&build| fails(build, word)))
                    .map(|word| word.len() + 1)
                    .min()
            };
            if let (Some(one), Some(other)) = (least(&[0]), least(&[1])) {
                let cost: usize = cheapest_catch(&trials, budget)
                    .unwrap()
                    .iter()
                    .map(|test| test.len() + 1)
                    .sum();
                assert_eq!(cost, least(&[0, 1]).unwrap_or(usize::MAX).min(one + other));
            }
        }
    }
}
