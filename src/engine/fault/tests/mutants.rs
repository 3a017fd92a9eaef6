use itertools::Itertools;

use super::{conforms, fails, passes, random_tests};
use crate::engine::budget::Budget;
use crate::engine::fault::{MutationMachine, TestTree};
use crate::engine::model::{Mealy, OutputId, StateId, Step};
use crate::engine::random::Random;
use crate::engine::testing::{small_machines, small_partial_machines};

fn with_alternatives(machine: &Mealy, random: &mut Random) -> MutationMachine {
    let mut mutants = MutationMachine::new(machine.clone());
    let transitions = machine.transitions().collect_vec();
    for _ in 0..8 {
        if let Some(&(state, input, step)) = random.pick(&transitions) {
            let target = StateId::new(random.below(machine.states().len()));
            let other = OutputId::new(random.below(machine.outputs().len()));
            let output = if random.one_in(4) { other } else { step.output };
            mutants.allow(state, input, Step { target, output });
        }
    }
    mutants
}

fn all_mutants(mutants: &MutationMachine) -> Vec<Mealy> {
    let cells = || mutants.machine().transitions();
    let choices = cells().map(|(state, input, _)| mutants.steps(state, input).collect_vec());
    let build = |steps: Vec<Step>| {
        let mut mutant = mutants.machine().clone();
        (cells().zip(steps)).for_each(|((s, i, _), step)| mutant.set(s, i, Some(step)));
        mutant
    };
    choices.multi_cartesian_product().map(build).collect()
}

#[test]
fn the_search_agrees_with_listing_every_mutant() {
    let (random, budget) = (&mut Random::new(4), &mut Budget::unlimited());
    let mut verdicts = [0, 0];
    for machine in small_machines(500).chain(small_partial_machines(500)) {
        let mutants = with_alternatives(&machine, random);
        let mut faulty = all_mutants(&mutants);
        faulty.retain(|mutant| !conforms(&machine, mutant));
        let count = random.below(12);
        let mut suite: TestTree = random_tests(&machine, count, 8, random).iter().collect();
        let survivor = mutants.survivor(&suite, budget).unwrap();
        verdicts[usize::from(survivor.is_some())] += 1;
        match survivor {
            Some(survivor) => {
                assert!(faulty.contains(&survivor.machine));
                assert!(passes(&machine, &survivor.machine, &suite));
                assert!(fails(&machine, &survivor.machine, &survivor.word));
            }
            None => assert!(
                faulty
                    .iter()
                    .all(|mutant| !passes(&machine, mutant, &suite))
            ),
        }
        mutants.complete(&mut suite, budget).unwrap();
        assert!(
            faulty
                .iter()
                .all(|mutant| !passes(&machine, mutant, &suite))
        );
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}
