//! The views that suit a machine.

use std::sync::Arc;

use super::alternatives::alternatives;
use super::black_box::Games;
use super::costs::{Costs, METHODS};
use super::faults::Faults;
use super::mutants::Mutants;
use super::open_machine::Shared;
use super::paths::Paths;
use super::slices::Slices;
use super::tool::Tool;
use super::uios::Uios;
use super::{compare, edit, overlay};
use crate::analysis::walkthrough::{
    Conversion, CoverSearch, Flattening, Minimizing, Product, ReadBack, SearchTree, Unfolding,
};
use crate::analysis::{self, ConvertOptions, FaultGrid, Model, find, slice_entries};
use crate::engine::identify::Sequence;
use crate::engine::model::{Kind, Machine};
use crate::engine::nondet::{Strategy, hidden_choices};
use crate::format::Format;
use crate::tui::screens::drive::Drive;

/// Driving comes first.
pub fn tools(model: &Arc<Model>, open_machine: &Shared) -> Vec<Tool> {
    let (driven, is_deterministic) = (model.clone(), !model.is_nondeterministic());
    let mut tools = vec![Tool::new("Drive", move || Box::new(Drive::single(driven)))];
    match **model.machine() {
        Machine::Chart(_) => tools.push(Tool::stepped("Flatten", model, Flattening::of)),
        Machine::Efsm(_) => tools.extend([
            Tool::stepped("Unfold", model, |model, budget| {
                Unfolding::of(model, budget)
            }),
            Tool::prepared(
                "Slices",
                model,
                |model, budget| slice_entries(model, budget),
                Slices::new,
            ),
        ]),
        Machine::Plain(_) => {}
    }
    if is_deterministic {
        tools.push(Tool::stepped("Minimize", model, |model, budget| {
            Ok(Minimizing::of(model, None, None, budget)?.split_by_split())
        }));
    }
    let plain = model.machine().as_plain();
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
                .chain(on_suites(model)),
        );
    } else if let Some(plain) = plain.filter(|plain| plain.kind() != Kind::Acceptor) {
        let is_observable =
            hidden_choices(plain).next().is_none() && plain.initial_states().len() == 1;
        tools.extend((!is_observable).then(|| observable_form(model)));
        tools.push(Tool::prepared(
            "Checking experiment",
            model,
            |model, budget| analysis::checking_experiment(model, Strategy::Preamble, budget),
            Mutants::new,
        ));
    }
    tools.push(Tool::prepared(
        "Paths",
        model,
        |model, budget| model.shared_automaton(budget).cloned(),
        Paths::new,
    ));
    tools.extend([
        overlay::tool(model, open_machine),
        compare::tool(model, open_machine),
    ]);
    tools.extend(edit::tool(open_machine));
    tools
}

fn on_telling_states_apart(model: &Arc<Model>) -> [Tool; 7] {
    let tree = |name, wanted| {
        Tool::stepped(name, model, move |model, budget| {
            SearchTree::of_sequence(model, wanted, budget)
        })
    };
    let for_uios = model.clone();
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
            |model, budget| model.shared_automaton(budget).cloned(),
            |machine| Uios::new(for_uios, machine),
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

fn on_suites(model: &Arc<Model>) -> [Tool; 4] {
    let product = |extra| {
        Tool::stepped("P · Z", model, move |model, budget| {
            Product::of(model, extra, budget)
        })
    };
    let costs = |extra| {
        Tool::prepared(
            "Costs",
            model,
            move |model, budget| analysis::costs(model, &METHODS, extra, budget),
            move |costs| Costs::new(costs, extra),
        )
    };
    let faults = |method| {
        Tool::prepared(
            "Faults",
            model,
            move |model, budget| FaultGrid::of(model, method, budget),
            Faults::new,
        )
    };
    // Taking every transition leaves some faults alive, so it is the one to start with.
    let methods = METHODS.into_iter().cycle().skip(1).take(METHODS.len());
    [
        Tool::stepped("Cover", model, |model, budget| {
            CoverSearch::of(model, budget)
        }),
        alternatives(
            "P · Z",
            ('k', "hidden states"),
            (0..3).map(product).collect(),
        ),
        alternatives("Costs", ('k', "hidden states"), (0..3).map(costs).collect()),
        alternatives("Faults", ('m', "method"), methods.map(faults).collect()),
    ]
}

/// The machine and its observable form, driven side by side.
fn observable_form(model: &Arc<Model>) -> Tool {
    const NAME: &str = "Observable form";
    let (written, options) = (
        model.clone(),
        ConvertOptions {
            observable: true,
            ..ConvertOptions::default()
        },
    );
    Tool::prepared(
        NAME,
        model,
        move |model, budget| {
            Ok(analysis::convert(model, options, Format::Toml, budget)?
                .machine
                .into_owned())
        },
        |form| {
            Drive::side_by_side(
                NAME,
                [
                    ("observable", Arc::new(Model::verbatim(form))),
                    ("as written", written),
                ],
            )
        },
    )
}
