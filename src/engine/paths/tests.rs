//! Every result is held against the walks themselves, which are enumerated.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::kinds::difference;
use crate::engine::model::{Automaton, Builder, InputId, Kind, StateId};
use crate::engine::random::Random;

/// A graph from pairs of states. Its events are `e1`, `e2`, ….
fn graph_of(edges: impl IntoIterator<Item = (usize, usize)>) -> Automaton {
    let mut builder = Builder::new(Kind::Acceptor);
    builder.states.intern("1");
    for (number, (from, to)) in (1..).zip(edges) {
        builder.add(
            &from.to_string(),
            Some(&format!("e{number}")),
            "",
            &to.to_string(),
        );
    }
    builder.build()
}

fn screens() -> Automaton {
    let edges = [12, 23, 34, 41, 42, 35, 53, 26, 62, 21];
    graph_of(edges.map(|edge| (edge / 10, edge % 10)))
}

/// Runs a check on routes through small graphs, most of which are connected.
fn on_routes(count: u64, mut check: impl FnMut(&mut Route, &mut Budget)) {
    for seed in 0..count {
        let random = &mut Random::new(seed);
        let states = random.between(1, 5);
        let chain = (1..states).map(|state| (state, state + 1));
        let more =
            (0..random.below(4)).map(|_| (random.between(1, states), random.between(1, states)));
        let machine = graph_of(chain.chain(more));
        let goal = StateId::new((states - 1).min(random.below(2 * states)));
        let graph = Graph::of(&machine);
        check(
            &mut Route::new(&graph, StateId::new(0), goal),
            &mut Budget::unlimited(),
        );
    }
}

fn all_walks(route: &Route, length: usize) -> Vec<Walk> {
    let graph = route.graph;
    let end = |walk: &Walk| {
        walk.last()
            .map_or(route.start, |&id| graph.transition(id).target)
    };
    let longer = |walk: Walk| {
        graph
            .leaving(end(&walk))
            .map(move |id| [&walk[..], &[id]].concat())
    };
    let walks = (0..length).fold(vec![Walk::new()], |walks, _| {
        walks.into_iter().flat_map(longer).collect()
    });
    walks
        .into_iter()
        .filter(|walk| end(walk) == route.goal)
        .collect()
}

fn is_walk(route: &Route, walk: &Walk) -> bool {
    let step = |at, &id| {
        Some(route.graph.transition(id))
            .filter(|t| t.source == at)
            .map(|t| t.target)
    };
    walk.iter().try_fold(route.start, step) == Some(route.goal)
}

#[test]
fn the_screens_need_the_seventh_power_and_three_of_its_six_walks() {
    let (machine, budget) = (screens(), &mut Budget::unlimited());
    let graph = Graph::of(&machine);
    let mut route = Route::new(&graph, machine.initial(), machine.initial());
    assert_eq!(route.first_covering_power(budget), Outcome::Found(7));
    assert_eq!([6, 7].map(|power| all_walks(&route, power).len()), [8, 6]);
    let lacking = graph.word(&route.lacking(6, budget).unwrap());
    assert_eq!(machine.inputs().spell(&lacking), ["e5"]);
    let cover = smallest_cover(&mut route, 7, budget).unwrap().unwrap();
    assert_eq!((cover.walks.len(), cover.is_smallest), (3, true));
}

#[test]
fn a_cell_lists_and_counts_the_walks_of_its_length() {
    on_routes(200, |route, budget| {
        for power in 0..7 {
            let (column, walks) = (
                route.column(power, budget).unwrap(),
                all_walks(route, power),
            );
            assert_eq!(column.walks(route.start).collect_vec(), walks);
            assert_eq!(
                column.counts(budget).unwrap()[route.start.index()],
                walks.len().into()
            );
            assert_eq!(
                route.lacking(power, budget).unwrap(),
                missed(route.graph, &walks)
            );
        }
    });
}

#[test]
fn a_huge_cell_is_counted_exactly() {
    let (machine, budget) = (graph_of([(1, 1); 3]), &mut Budget::default());
    let graph = Graph::of(&machine);
    let column = Column::of(&graph, machine.initial(), 500, budget).unwrap();
    assert_eq!(
        column.counts(budget).unwrap(),
        [num_bigint::BigUint::from(3u8).pow(500)]
    );
    assert_eq!(column.walks(machine.initial()).take(9).unique().count(), 9);
}

#[test]
fn the_first_covering_power_is_found_or_ruled_out() {
    let mut clashes = 0;
    on_routes(1500, |route, budget| {
        let outcome = route.first_covering_power(budget);
        let lacking = (0..60)
            .map(|n| route.lacking(n, budget).unwrap())
            .collect_vec();
        assert_eq!(
            outcome.clone().found(),
            lacking.iter().position(Vec::is_empty)
        );
        let suits =
            |ids: &[TransitionId]| lacking.iter().any(|l| ids.iter().all(|id| !l.contains(id)));
        match outcome {
            Outcome::Absent(Endless::Stranded(ids)) => assert!(ids.iter().all(|&id| !suits(&[id]))),
            Outcome::Absent(Endless::Clash(clash)) => {
                clashes += 1;
                let ids = clash.iter().map(|lengths| lengths.transition).collect_vec();
                assert!(!suits(&ids));
                assert!(
                    ids.iter()
                        .copied()
                        .combinations(ids.len() - 1)
                        .all(|fewer| suits(&fewer))
                );
                for lengths in clash {
                    let mut all = lacking
                        .iter()
                        .positions(|l| !l.contains(&lengths.transition));
                    assert_eq!(all.by_ref().take(4).collect_vec(), lengths.first);
                    assert_eq!(all.next().is_some(), lengths.has_more);
                }
            }
            _ => {}
        }
    });
    assert!(clashes > 10);
}

#[test]
fn the_cover_is_smallest_and_trimming_leaves_no_idle_loop() {
    on_routes(500, |route, budget| {
        let Some(power) = route
            .first_covering_power(budget)
            .found()
            .filter(|&n| n < 9)
        else {
            return;
        };
        let (graph, cell) = (route.graph, all_walks(route, power));
        let covers = |walks: &[Walk]| missed(graph, walks).is_empty();
        let cover = smallest_cover(route, power, budget).unwrap().unwrap();
        assert!(cover.is_smallest && covers(&cover.walks));
        assert!(cover.walks.iter().all(|walk| cell.contains(walk)));
        if let Some(fewer) = cover.walks.len().checked_sub(1) {
            assert!(
                !cell
                    .iter()
                    .cloned()
                    .combinations(fewer)
                    .any(|walks| covers(&walks))
            );
        }
        let trimmed = trim_loops(graph, &drop_redundant(graph, cell));
        assert!(covers(&trimmed) && trimmed.iter().all(|walk| is_walk(route, walk)));
        for (place, walk) in trimmed.iter().enumerate() {
            let states = graph.states(route.start, walk);
            for (from, to) in itertools::iproduct!(0..states.len(), 0..states.len()) {
                if from < to && states[from] == states[to] {
                    let mut cut = trimmed.clone();
                    cut[place].drain(from..to);
                    assert!(!covers(&cut));
                }
            }
        }
    });
}

#[test]
fn a_switch_cover_takes_every_run_between_start_and_goal() {
    on_routes(400, |route, budget| {
        let usable = route
            .graph
            .ids()
            .filter(|&id| route.takes(id))
            .collect_vec();
        for switches in 0..3 {
            let cover = switch_cover(route, switches, budget).unwrap();
            assert!(cover.walks.iter().all(|walk| is_walk(route, walk)));
            assert_eq!(missed(route.graph, &cover.walks), route.stranded());
            let joins = |run: &Walk| {
                let steps = run.iter().map(|&id| route.graph.transition(id));
                steps
                    .tuple_windows()
                    .all(|(one, next)| one.target == next.source)
            };
            let runs = itertools::repeat_n(usable.clone(), switches + 1).multi_cartesian_product();
            let runs: BTreeSet<_> = runs.filter(joins).collect();
            let taken = cover
                .walks
                .iter()
                .flat_map(|walk| walk.windows(switches + 1));
            assert_eq!(taken.map(<[_]>::to_vec).collect::<BTreeSet<_>>(), runs);
            assert_eq!(cover.runs, runs.len());
        }
    });
}

/// The words of at most `most` events, by the definition of each form.
fn words(expression: &Expression, most: usize) -> BTreeSet<Vec<InputId>> {
    let then = |heads: BTreeSet<Vec<InputId>>, tails: &BTreeSet<Vec<InputId>>| {
        let joined = itertools::iproduct!(&heads, tails).map(|(a, b)| [&a[..], b].concat());
        joined
            .filter(|word| word.len() <= most)
            .collect::<BTreeSet<_>>()
    };
    let empty = BTreeSet::from([Vec::new()]);
    match expression.form() {
        Form::Event(input) => BTreeSet::from([vec![*input]]),
        Form::Sum(terms) => terms.iter().flat_map(|term| words(term, most)).collect(),
        Form::Product(factors) => (factors.iter()).fold(empty, |all, f| then(all, &words(f, most))),
        Form::Star(inner) => {
            let step = &words(inner, most) | &empty;
            (0..most).fold(empty, |all, _| then(all, &step))
        }
    }
}

#[test]
fn the_path_expression_denotes_the_walks() {
    on_routes(300, |route, budget| {
        let expression = path_expression(route, budget).unwrap().expression;
        let walks = (0..=5).flat_map(|length| all_walks(route, length));
        assert_eq!(
            words(&expression, 5),
            walks.map(|walk| route.graph.word(&walk)).collect()
        );
    });
}

#[test]
fn shared_events_and_empty_moves_keep_the_language() {
    for seed in 0..500 {
        let (random, budget) = (&mut Random::new(seed), &mut Budget::unlimited());
        let mut builder = Builder::new(Kind::Acceptor);
        for _ in 0..random.between(1, 10) {
            let [from, to] = [(); 2].map(|()| random.below(4).to_string());
            let input = [Some("a"), Some("a"), Some("b"), None][random.below(4)];
            builder.add(&from, input, "", &to);
        }
        let machine = builder.build();
        let graph = Graph::of(&machine);
        let goal = StateId::new(random.below(graph.state_count()));
        let route = Route::new(&graph, machine.initial(), goal);
        let acceptor = path_expression(&route, budget)
            .unwrap()
            .expression
            .acceptor(machine.inputs());
        assert_eq!(difference(&acceptor, &route.acceptor(), budget), Ok(None));
    }
}
