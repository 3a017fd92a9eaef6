use std::collections::{BTreeSet, HashSet};

use super::*;
use crate::engine::budget::Budget;
use crate::engine::chart::tests::random_chart;
use crate::engine::chart::{Flat, Happening, Move, Plan, Situation, flatten_with_trails};
use crate::engine::efsm::Alphabet;
use crate::engine::model::chart::{Chart, Statement};
use crate::engine::model::efsm::{Expr, VariableId};

/// Follows what the interpreter reports, and so owes nothing to the trails.
#[derive(Clone)]
struct Watcher<'a> {
    chart: &'a Chart,
    site: Site,
    /// What is still to run at that site.
    waiting: Vec<&'a Statement>,
    live: [Site; 2],
}

impl Watcher<'_> {
    fn uses(&self, expr: &Expr, site: Site, usage: Usage, met: &mut BTreeSet<Goal>) {
        for variable in expr.variables() {
            let definition = Definition {
                variable,
                site: self.live[variable.index()],
            };
            met.extend([
                Goal::Definition(definition),
                Goal::Pair(Pair {
                    definition,
                    site,
                    usage,
                }),
            ]);
        }
    }

    fn see(&mut self, happening: Happening, met: &mut BTreeSet<Goal>) {
        let chart = self.chart;
        let (site, block) = match happening {
            Happening::Move(Move::Select(transition)) => {
                let guard = chart.transition(transition).guard.iter();
                return guard.for_each(|guard| {
                    self.uses(guard, Site::Chart(transition), Usage::Condition, met)
                });
            }
            Happening::Move(Move::Fire(transition)) => {
                met.insert(Goal::Transition(transition));
                (
                    Site::Chart(transition),
                    &chart.transition(transition).actions,
                )
            }
            Happening::Move(Move::Enter(state)) => {
                met.insert(Goal::State(state));
                (Site::Entry(state), &chart.behaviour(state).entry)
            }
            Happening::Move(Move::Exit(state) | Move::End(state)) => {
                (Site::Exit(state), &chart.behaviour(state).exit)
            }
            Happening::Move(Move::Default(state)) => {
                (Site::Default(state), &chart.behaviour(state).on_default)
            }
            Happening::Output(_) | Happening::Assigned(..) => {
                let Some(Statement::Do(action)) = self.waiting.pop() else {
                    panic!()
                };
                action
                    .expressions()
                    .iter()
                    .for_each(|expr| self.uses(expr, self.site, Usage::Computation, met));
                return action
                    .assigned()
                    .map(VariableId::index)
                    .into_iter()
                    .for_each(|at| self.live[at] = self.site);
            }
            _ => return,
        };
        self.site = site;
        self.waiting = block
            .iter()
            .rev()
            .filter(|statement| matches!(statement, Statement::Do(_)))
            .collect();
    }
}

fn without_ifs(mut chart: Chart) -> Chart {
    let of_states = chart.behaviours.iter_mut().flat_map(|behaviour| {
        [
            &mut behaviour.entry,
            &mut behaviour.exit,
            &mut behaviour.on_default,
        ]
    });
    for block in of_states.chain(
        chart
            .transitions
            .iter_mut()
            .map(|transition| &mut transition.actions),
    ) {
        block.retain(|statement| !matches!(statement, Statement::If { .. }));
    }
    chart
}

fn start<'a>(plan: &'a Plan, met: &mut BTreeSet<Goal>) -> (Situation, Watcher<'a>) {
    let mut watcher = Watcher {
        chart: plan.chart(),
        site: Site::Start,
        waiting: Vec::new(),
        live: [Site::Start; 2],
    };
    (
        Situation::start(plan, |happening| watcher.see(happening, met)).unwrap(),
        watcher,
    )
}

fn met_by_any_word(plan: &Plan, flat: &Flat) -> BTreeSet<Goal> {
    let (alphabet, mut met) = (
        Alphabet::whole(&flat.efsm.vocabulary).unwrap(),
        BTreeSet::new(),
    );
    let (mut pending, mut seen) = (vec![start(plan, &mut met)], HashSet::new());
    while let Some(here) = pending.pop() {
        if seen.insert((
            here.0.active.leaves(&plan.chart().tree),
            here.0.values.clone(),
            here.1.live,
        )) {
            for input in alphabet.names().ids() {
                let ((mut situation, mut watcher), trigger) =
                    (here.clone(), flat.trigger(&alphabet.stimulus(input)));
                situation
                    .step(plan, &trigger, |happening| watcher.see(happening, &mut met))
                    .unwrap();
                pending.push((situation, watcher));
            }
        }
    }
    met
}

#[test]
fn the_tests_meet_exactly_the_goals_that_some_word_meets() {
    let (mut feasible, mut infeasible) = (0, 0);
    for seed in 0..100 {
        let plan = Plan::new(without_ifs(random_chart(seed)));
        let flat = flatten_with_trails(&plan, &mut Budget::new(30_000));
        let Some(flat) = flat.ok().filter(|flat| !flat.has_gaps) else {
            continue;
        };
        let possible = met_by_any_word(&plan, &flat);
        for criterion in [
            Criterion::States,
            Criterion::Transitions,
            Criterion::AllDefs,
            Criterion::AllUses,
        ] {
            let is_wanted = |goal: &&Goal| {
                matches!(
                    (criterion, goal),
                    (Criterion::States, Goal::State(_))
                        | (Criterion::Transitions, Goal::Transition(_))
                        | (Criterion::AllDefs, Goal::Definition(_))
                        | (Criterion::AllUses, Goal::Pair(_))
                )
            };
            let order = if seed % 2 == 0 {
                Order::Breadth
            } else {
                Order::Depth
            };
            let coverage = cover(
                &flat.efsm,
                &flat.trails,
                criterion,
                order,
                &mut Budget::default(),
            )
            .unwrap();
            let claimed = coverage
                .candidates
                .iter()
                .filter(|&&goal| coverage.verdict(goal) == Verdict::Feasible);
            assert!(
                claimed.clone().eq(possible.iter().filter(is_wanted)),
                "seed {seed}, {criterion:?}"
            );
            let mut met = BTreeSet::new();
            for test in coverage
                .tests(&flat.efsm, &flat.trails)
                .into_iter()
                .chain([Vec::new()])
            {
                let (mut situation, mut watcher) = start(&plan, &mut met);
                for stimulus in coverage.alphabet.stimuli(&test) {
                    situation
                        .step(&plan, &flat.trigger(&stimulus), |happening| {
                            watcher.see(happening, &mut met)
                        })
                        .unwrap();
                }
            }
            assert!(
                claimed.clone().eq(met.iter().filter(is_wanted)),
                "seed {seed}, {criterion:?}"
            );
            feasible += claimed.clone().count();
            infeasible += coverage.candidates.len() - claimed.count();
        }
    }
    assert!(feasible > 200 && infeasible > 20, "{feasible} {infeasible}");
}
