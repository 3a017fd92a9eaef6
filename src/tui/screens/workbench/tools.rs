//! The views that suit a machine.

use std::sync::Arc;

use super::alternatives::{alternatives, by_suite};
use super::black_box::Games;
use super::costs::Costs;
use super::faults::Faults;
use super::mutants::Mutants;
use super::open_machine::Shared;
use super::paths::Paths;
use super::slices::Slices;
use super::suite::Suite;
use super::tool::Tool;
use super::uios::Uios;
use super::{compare, edit, overlay};
use crate::analysis::walkthrough::{
    Conversion, CoverSearch, Flattening, Ledger, Minimizing, Product, ReadBack, SearchTree,
    Unfolding,
};
use crate::analysis::{self, FaultGrid, Method, Model, Overview, Tests, find, slice_entries};
use crate::engine::identify::Sequence;
use crate::engine::model::{Kind, Machine};
use crate::engine::nondet::{Strategy, hidden_choices};
use crate::tui::screens::drive::Drive;

/// Driving comes first, and then the views that are made for this kind of machine.
pub fn tools(model: &Arc<Model>, open_machine: &Shared) -> Vec<Tool> {
    let (driven, is_deterministic) = (model.clone(), !model.is_nondeterministic());
    let plain = model.machine().as_plain();
    let mut tools = vec![Tool::new("Drive", move || Box::new(Drive::single(driven)))];
    match **model.machine() {
        Machine::Chart(_) => tools.push(Tool::stepped("Flatten", model, Flattening::of)),
        Machine::Efsm(_) => tools.extend(on_slices(model)),
        Machine::Plain(ref plain)
            if Overview::of(plain).is_ok_and(|overview| overview.folds_much()) =>
        {
            let folded = Tool::stepped("Overview", model, |model, budget| {
                Ledger::of_overview(model, budget)
            });
            tools.push(alternatives(
                "Overview",
                ('f', "fold or unfold"),
                vec![folded, overlay::tool(model, open_machine)],
            ));
        }
        Machine::Plain(_) => {}
    }
    if plain.is_none() {
        tools.extend(
            as_written(model, open_machine)
                .into_iter()
                .chain(on_suites(model, open_machine)),
        );
    }
    if is_deterministic {
        let minimize = Tool::stepped("Minimize", model, |model, budget| {
            Ok(Minimizing::of(model, None, None, budget)?.split_by_split())
        });
        tools.push(minimize.on_the_unfolding());
    }
    if let Some(plain) = plain.filter(|plain| plain.kind() != Kind::Acceptor || !is_deterministic) {
        tools.push(Tool::stepped(
            Conversion::name(plain.kind()),
            model,
            |model, budget| Conversion::of(model.automaton(budget)?.clone(), budget),
        ));
    }
    if is_deterministic {
        tools.extend(
            on_telling_states_apart(model)
                .into_iter()
                .chain(on_covers(model))
                .map(Tool::on_the_unfolding),
        );
        tools.extend(
            plain
                .into_iter()
                .flat_map(|_| on_suites(model, open_machine)),
        );
    } else if let Some(plain) = plain.filter(|plain| plain.kind() != Kind::Acceptor) {
        let is_observable =
            hidden_choices(plain).next().is_none() && plain.initial_states().len() == 1;
        tools.extend(
            (!is_observable)
                .then(|| Tool::stepped("Observable form", model, Ledger::of_observable_form)),
        );
        tools.extend([
            Tool::prepared(
                "Checking experiment",
                model,
                |model, budget| analysis::checking_experiment(model, Strategy::Preamble, budget),
                Mutants::new,
            ),
            Tool::stepped("Preambles and postambles", model, |model, budget| {
                Ledger::of_checking_experiment(model, budget)
            }),
            own_suite(model, open_machine),
        ]);
    }
    tools.push(
        Tool::prepared(
            "Paths",
            model,
            |model, budget| model.shared_automaton(budget).cloned(),
            Paths::new,
        )
        .on_the_unfolding(),
    );
    if is_deterministic && plain.is_some_and(|plain| plain.states().len() <= Ledger::MOST_LEARNED) {
        tools.push(Tool::stepped("Learn", model, |model, budget| {
            Ledger::of_learning(model, budget)
        }));
    }
    if plain.is_some_and(|plain| plain.states().len() <= Ledger::MOST_ELIMINATED) {
        tools.push(Tool::stepped(
            "State elimination",
            model,
            |model, budget| Ledger::of_elimination(model, budget),
        ));
    }
    tools.extend([
        overlay::tool(model, open_machine).on_the_unfolding(),
        compare::tool(model, open_machine),
    ]);
    tools.extend(edit::tool(open_machine));
    tools
}

fn on_slices(model: &Arc<Model>) -> [Tool; 4] {
    [
        Tool::stepped("Unfold", model, |model, budget| {
            Unfolding::of(model, budget)
        }),
        Tool::prepared(
            "Slices",
            model,
            |model, budget| slice_entries(model, budget),
            Slices::new,
        ),
        Tool::stepped("Distinguishing machine", model, |model, budget| {
            Ledger::of_distinguishing_machine(model, budget)
        }),
        Tool::stepped("Suite from the slices", model, |model, budget| {
            Ledger::of_slice_suite(model, budget)
        }),
    ]
}

/// For an extended machine or a chart, without unfolding it.
fn as_written(model: &Arc<Model>, open_machine: &Shared) -> [Tool; 5] {
    let measuring = |name, form| by_suite(name, model, open_machine, Method::Transitions, form);
    [
        Tool::stepped(overlay::NAME, model, |model, budget| {
            Ledger::of_transitions(model, budget)
        }),
        measuring("Coverage", |model, source| {
            Tool::stepped("Coverage", model, move |model, budget| {
                Ledger::of_coverage(model, &source, budget)
            })
        }),
        measuring("Data flow", |model, source| {
            Tool::stepped("Data flow", model, move |model, budget| {
                Ledger::of_data_flow(model, &source, budget)
            })
        }),
        measuring("Mutants", |model, source| {
            Tool::stepped("Mutants", model, move |model, budget| {
                Ledger::of_mutants(model, &source, budget)
            })
        }),
        Tool::stepped("Mutation machine", model, |model, budget| {
            Ledger::of_mutation_machine(model, budget)
        }),
    ]
}

fn on_telling_states_apart(model: &Arc<Model>) -> [Tool; 7] {
    let tree = |name, wanted| {
        Tool::stepped(name, model, move |model, budget| {
            SearchTree::of_sequence(model, wanted, budget)
        })
    };
    [
        Tool::stepped("Characterization set", model, |model, budget| {
            ReadBack::of(model, budget)
        }),
        tree("Distinguishing tree", Sequence::Distinguishing),
        tree("Homing tree", Sequence::Homing),
        tree("Synchronizing tree", Sequence::Synchronizing),
        Tool::prepared(
            "UIO trees",
            model,
            |model, budget| Ok((model.clone(), model.shared_automaton(budget)?.clone())),
            |(model, machine)| Uios::new(model, machine),
        ),
        Tool::stepped("Adaptive sequence", model, |model, budget| {
            SearchTree::of_adaptive_sequence(model, budget)
        }),
        Tool::prepared(
            "Black box",
            model,
            |model, budget| find::subject(model, budget),
            Games::new,
        ),
    ]
}

fn on_covers(model: &Arc<Model>) -> [Tool; 2] {
    let product = |extra| {
        Tool::stepped("P · Z", model, move |model, budget| {
            Product::of(model, extra, budget)
        })
    };
    [
        Tool::stepped("Cover", model, |model, budget| {
            CoverSearch::of(model, budget)
        }),
        alternatives(
            "P · Z",
            ('k', "hidden states"),
            (0..3).map(product).collect(),
        ),
    ]
}

fn on_suites(model: &Arc<Model>, open_machine: &Shared) -> [Tool; 3] {
    let costs = |extra| {
        let model = model.clone();
        Tool::new("Costs", move || Box::new(Costs::new(model, extra)))
    };
    [
        alternatives("Costs", ('k', "hidden states"), (0..3).map(costs).collect()),
        // Taking every transition leaves some faults alive, so it is the one to start with.
        by_suite(
            "Faults",
            model,
            open_machine,
            Method::Transitions,
            |model, source| {
                Tool::prepared(
                    "Faults",
                    model,
                    move |model, budget| FaultGrid::of(model, &source, budget),
                    Faults::new,
                )
            },
        ),
        own_suite(model, open_machine),
    ]
}

fn own_suite(model: &Arc<Model>, open_machine: &Shared) -> Tool {
    const INPUTS_LISTED: usize = 40;
    let open_machine = open_machine.clone();
    Tool::prepared(
        "Suite",
        model,
        |model, budget| Ok((model.clone(), Tests::read("", model, budget)?.inputs)),
        move |(model, inputs)| {
            Suite::new(
                model,
                inputs
                    .iter()
                    .take(INPUTS_LISTED)
                    .map(str::to_owned)
                    .collect(),
                open_machine.clone(),
            )
        },
    )
}
