use super::*;
use crate::engine::compare::shortest_difference;
use crate::engine::generate::uniform;
use crate::engine::minimize::minimal;
use crate::engine::model::{OutputId, StateId, Step};

fn plan(inputs: &Names<InputId>, extra_states: u32, seed: u64) -> Plan {
    Plan {
        inputs: inputs.clone(),
        extra_states,
        most_cost: u64::MAX,
        seed,
        observed: Observed::default(),
        first_words: Vec::new(),
    }
}

fn learned(machine: &Mealy, plan: Plan) -> Learned {
    learn(
        &mut Simulated::of(machine),
        plan,
        &mut Budget::default(),
        &mut |_, _, _, _| {},
    )
}

/// It gives its second output only at the end of one word.
fn lock(states: usize, inputs: usize, random: &mut Random) -> Mealy {
    let mut machine = uniform(states, inputs, 2, random).unwrap();
    for state in machine.states().ids() {
        let right = InputId::new(random.below(inputs));
        for input in machine.inputs().ids() {
            let next = if input == right { state.index() + 1 } else { 0 };
            machine.set(
                state,
                input,
                Some(Step {
                    target: StateId::new(next % states),
                    output: OutputId::new(usize::from(next == states)),
                }),
            );
        }
    }
    machine
}

#[test]
fn the_machine_is_right_whenever_the_system_is_within_the_bound() {
    let (random, mut within) = (&mut Random::new(1), 0);
    for seed in 0..600 {
        let (states, inputs) = (random.between(1, 9), random.between(1, 3));
        let machine = if seed % 3 == 0 {
            lock(states, inputs, random)
        } else {
            uniform(states, inputs, random.between(1, 3), random).unwrap()
        };
        let (extra, size) = (seed as u32 % 4, minimal(&machine).states().len());
        let result = learned(&machine, plan(machine.inputs(), extra, seed));
        assert_eq!(
            (&result.halt, result.bound),
            (&None, Some(result.machine.states().len() + extra as usize))
        );
        let is_right = shortest_difference(&machine, &result.machine).is_none();
        assert!(
            result.machine.states().len() <= size && (is_right || result.bound < Some(size)),
            "seed {seed}"
        );
        within += usize::from(size > 2 && result.bound >= Some(size));
    }
    assert!(
        within > 100,
        "too few systems put the claim to the test: {within}"
    );
}

#[test]
fn the_cost_is_what_reaches_the_system_and_what_is_known_costs_nothing() {
    struct Counting<'a>(Simulated<'a>, u64);
    impl System for Counting<'_> {
        fn reset(&mut self) -> Option<()> {
            self.1 += 1;
            self.0.reset()
        }
        fn step(&mut self, input: InputId) -> Option<&str> {
            self.1 += 1;
            self.0.step(input)
        }
    }
    let machine = uniform(15, 3, 3, &mut Random::new(2)).unwrap();
    let (mut system, mut known) = (Counting(Simulated::of(&machine), 0), Observed::default());
    let first = learn(
        &mut system,
        plan(machine.inputs(), 1, 0),
        &mut Budget::default(),
        &mut |_, _, observed, _| known = observed.clone(),
    );
    assert_eq!(first.cost, system.1);
    let again = learned(
        &machine,
        Plan {
            observed: known,
            ..plan(machine.inputs(), 1, 0)
        },
    );
    assert!(
        2 * again.cost < first.cost,
        "{} after {}",
        again.cost,
        first.cost
    );

    let cut = learned(
        &machine,
        Plan {
            most_cost: 100,
            ..plan(machine.inputs(), 1, 0)
        },
    );
    assert_eq!(
        (cut.cost, cut.halt, cut.bound),
        (100, Some(Halt::Cost), None)
    );
}

/// Its answer is a function of the inputs since the reset, and of all inputs ever.
struct Counter(usize, usize, fn(usize, usize) -> String, String);

impl System for Counter {
    fn reset(&mut self) -> Option<()> {
        self.0 = 0;
        Some(())
    }

    fn step(&mut self, _: InputId) -> Option<&str> {
        (self.0, self.1) = (self.0 + 1, self.1 + 1);
        self.3 = self.2(self.0, self.1);
        Some(&self.3)
    }
}

#[test]
fn endless_states_end_at_the_budget_and_two_answers_are_reported() {
    let halt = |answer| {
        learn(
            &mut Counter(0, 0, answer, String::new()),
            plan(&Names::numbered("i", 2), 2, 0),
            &mut Budget::new(1_000_000),
            &mut |_, _, _, _| {},
        )
        .halt
    };
    assert_eq!(
        halt(|since, _| since.to_string()),
        Some(Halt::GaveUp(GaveUp::Work))
    );
    let Some(Halt::TwoAnswers { answers, .. }) = halt(|_, ever| (ever == 1).to_string()) else {
        panic!("it passed")
    };
    assert_eq!(answers, ["true", "false", "false"]);
}
