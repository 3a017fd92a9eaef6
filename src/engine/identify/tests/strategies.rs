use super::machines;
use crate::engine::budget::Budget;
use crate::engine::generate::ring;
use crate::engine::identify::*;
use crate::engine::model::{Mealy, StateId};
use crate::engine::random::Random;
use crate::engine::testing::random_machine;

/// Tries every strategy of at most `inputs` moves.
fn can_win(machine: &Mealy, game: Game, position: &Position, inputs: usize) -> bool {
    let wins = |input| {
        let branches = position.branches(machine, game, input);
        branches.is_ok_and(|all| {
            all.iter()
                .all(|(_, p)| can_win(machine, game, p, inputs - 1))
        })
    };
    position.is_won(game) || (inputs > 0 && machine.inputs().ids().any(wins))
}

/// Plays the tree against every hidden start.
fn assert_wins(machine: &Mealy, game: Game, tree: &DecisionTree) {
    let play = |start| {
        let (mut node, mut now) = (0, start);
        while let Some(input) = tree.nodes()[node].input {
            let step = machine.step(now, input).unwrap();
            let way = Some((node, game.heard(step.output)));
            let mut children = tree.nodes()[node].children.clone();
            node = children.find(|&c| tree.nodes()[c].parent == way).unwrap();
            now = step.target;
        }
        (node, now)
    };
    let ends: Vec<_> = machine.states().ids().map(play).collect();
    for (one, other) in all_pairs(machine) {
        let (one, other) = (ends[one.index()], ends[other.index()]);
        assert!(one.0 != other.0 || (game != Game::NameStart && one.1 == other.1));
    }
    if let Game::Reach(goal) = game {
        assert!(ends.iter().all(|&(_, now)| now == goal));
    }
}

#[test]
fn no_strategy_beats_par() {
    let games = [
        Game::NameStart,
        Game::NameCurrent,
        Game::Reach(StateId::new(0)),
        Game::Blindfold,
    ];
    for (machine, game) in itertools::iproduct!(machines(200), games) {
        let start = Position::start(&machine);
        let best = best_strategy(&machine, game, &start, &mut Budget::default()).found();
        best.iter()
            .for_each(|tree| assert_wins(&machine, game, tree));
        let too_few = best.map_or(Some(6), |tree| tree.height().checked_sub(1));
        assert!(!too_few.is_some_and(|inputs| can_win(&machine, game, &start, inputs.min(7))));
    }
}

#[test]
fn the_polynomial_test_agrees_with_the_game() {
    let larger = (0..300).map(|seed| random_machine(&mut Random::new(seed), 9, 3, 3));
    for machine in machines(500).chain(larger) {
        let start = Position::start(&machine);
        let budget = &mut Budget::default();
        let exists = best_strategy(&machine, Game::NameStart, &start, budget).status();
        // So small a budget leaves no room for the best strategy, on the larger machines.
        for work in [9_000, Budget::DEFAULT_WORK] {
            let outcome = adaptive(&machine, &mut Budget::new(work));
            assert!(outcome.status() == exists || (work == 9_000 && outcome.status() == "gave_up"));
            outcome
                .found()
                .iter()
                .for_each(|tree| assert_wins(&machine, Game::NameStart, tree));
        }
    }
}

#[test]
fn large_machines_get_a_sequence_from_the_splitting_tree() {
    let mut shuffled = random_machine(&mut Random::new(0), 400, 2, 2);
    for input in shuffled.inputs().ids() {
        let mut targets: Vec<_> = shuffled.states().ids().collect();
        Random::new(input.index() as u64).shuffle(&mut targets);
        for (state, target) in shuffled.states().ids().zip(targets) {
            let step = shuffled.step(state, input).unwrap();
            shuffled.set(
                state,
                input,
                Some(crate::engine::model::Step { target, ..step }),
            );
        }
    }
    for machine in [shuffled, ring(300, 2).unwrap()] {
        let tree = adaptive(&machine, &mut Budget::default()).found().unwrap();
        assert_wins(&machine, Game::NameStart, &tree);
    }
}

#[test]
fn a_moore_state_shows_its_output_before_the_first_input_is_chosen() {
    let mut needed_the_look = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let mut builder = random_machine(random, 5, 2, 2)
            .to_automaton()
            .into_builder();
        builder.show((0..5).map(|_| ["0", "1"][random.below(2)]));
        let moore = builder.build();
        let (subject, budget) = (Subject::of(&moore).unwrap(), &mut Budget::default());
        let machine = &subject.machine;
        let par = |class: Vec<StateId>| {
            let start = Position::among(class);
            (0..=10).find(|&inputs| can_win(machine, Game::NameStart, &start, inputs))
        };
        let pars: Option<Vec<_>> = moore
            .by_state_output()
            .classes()
            .into_iter()
            .map(par)
            .collect();
        let tree = subject.adaptive(budget).found();
        assert_eq!(
            tree.as_ref().map(DecisionTree::height),
            pars.and_then(|all| all.into_iter().max())
        );
        let Some(tree) = tree else { continue };
        needed_the_look += usize::from(adaptive(machine, budget).found().is_none());
        let seen = |state, word: &[_]| (moore.state_output(state), machine.answer(state, word));
        assert_eq!(tree.by_state().count(), 5);
        for (state, word) in tree.by_state() {
            let alike = moore
                .states()
                .ids()
                .filter(|&other| seen(other, &word) == seen(state, &word));
            assert_eq!(alike.count(), 1);
        }
    }
    assert!(needed_the_look > 0);
}
