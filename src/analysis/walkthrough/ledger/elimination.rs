//! State elimination: the arrows that are left after each state has gone.

use std::sync::Arc;

use itertools::Itertools;

use super::{Again, Ledger, Picture, Stage};
use crate::analysis::error::require;
use crate::analysis::prose::paths::{ENTRY_NODE, EXIT_NODE, write_expression};
use crate::analysis::{Error, Model, Result};
use crate::draw::{Diagram, Edge, Marks, Node, Role, width};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{Arrow, Graph, Route, path_expression_in_steps, usual_goal};
use crate::format::wording::counted;

/// A longer label stands only in the table.
const WIDEST_LABEL: usize = 22;
const RULE: &str =
    "A state goes. Each way in, its loop starred, and each way out make a new arrow.";

impl Ledger {
    /// The most states that [`of_elimination`](Self::of_elimination) takes.
    pub const MOST_ELIMINATED: usize = 12;

    /// The path expression from the initial state to a likely goal.
    pub fn of_elimination(model: &Model, budget: &mut Budget) -> Result<Self> {
        let machine = model.shared_automaton(budget)?.clone();
        require!(
            machine.states().len() <= Self::MOST_ELIMINATED,
            "the expressions of more than {} states are too long to follow",
            Self::MOST_ELIMINATED
        );
        let ends = [machine.initial(), usual_goal(&machine, machine.initial())];
        Self::of_walks(machine, ends, budget)
    }

    fn of_walks(
        machine: Arc<Automaton>,
        [start, goal]: [StateId; 2],
        budget: &mut Budget,
    ) -> Result<Self> {
        let graph = Graph::of(&machine);
        let (done, steps) = path_expression_in_steps(&Route::new(&graph, start, goal), budget)
            .map_err(|why| match why {
                GaveUp::Memory => Error::TooLarge("the expression is too long to read".into()),
                why => why.into(),
            })?;
        let (states, write) = (machine.states(), |expression: &_| {
            write_expression(expression, machine.inputs())
        });
        let mut stages = Vec::new();
        for (index, arrows) in steps.iter().enumerate() {
            let (before, next) = (
                index.checked_sub(1).map(|last| &steps[last]),
                done.order.get(index),
            );
            let is_new = |arrow: &Arrow| before.is_some_and(|before| !before.contains(arrow));
            let title = index.checked_sub(1).map_or("Arrows".to_owned(), |last| {
                format!("Arrows without {}", &states[done.order[last].0])
            });
            let mut stage = Stage::new(title, RULE, &["from", "to", "walks"]);
            let mut diagram = Diagram::default();
            let mut node = |name: &str| {
                diagram
                    .nodes
                    .iter()
                    .position(|node| node.name == name)
                    .unwrap_or_else(|| {
                        diagram.nodes.push(Node {
                            name: name.to_owned(),
                            initial: diagram.nodes.is_empty(),
                            ..Node::default()
                        });
                        diagram.nodes.len() - 1
                    })
            };
            let mut edges = Vec::new();
            for arrow @ (from, to, label) in arrows {
                let [from, to] = [(from, ENTRY_NODE), (to, EXIT_NODE)]
                    .map(|(state, outside)| state.map_or(outside, |state| &states[state]));
                let label = write(label);
                edges.push(Edge {
                    source: node(from),
                    target: node(to),
                    label: if width(&label) > WIDEST_LABEL {
                        "…".to_owned()
                    } else {
                        label.clone()
                    },
                });
                stage.add(from, [to.to_owned(), label]);
                stage.table.rows.last_mut().into_iter().for_each(|row| {
                    row.styles = [Role::Text, Role::Text, Role::marked_if(is_new(arrow))]
                        .map(|role| (role, None))
                        .into()
                });
            }
            let marks = Marks::lit(
                next.map(|&(state, _)| node(&states[state]))
                    .into_iter()
                    .collect(),
                arrows.iter().positions(is_new).collect(),
            );
            let count = |end: fn(&Arrow) -> Option<StateId>, state| {
                arrows
                    .iter()
                    .filter(|arrow| end(arrow) == Some(state) && arrow.0 != arrow.1)
                    .count()
            };
            stage
                .sum_up(match next {
                    Some(&(state, ref own_loop)) => format!(
                        "Next {} goes. It has {} in, {} out, and {}.",
                        &states[state],
                        counted(count(|arrow| arrow.1, state), "way"),
                        count(|arrow| arrow.0, state),
                        own_loop
                            .as_ref()
                            .map_or("no loop".to_owned(), |label| format!(
                                "the loop {}",
                                write(label)
                            ))
                    ),
                    None => format!(
                        "The walks from {} to {} are {}",
                        &states[start],
                        &states[goal],
                        write(&done.expression)
                    ),
                })
                .marks = marks;
            stages.push(stage.beside(&Picture::Diagram(Arc::new(Diagram { edges, ..diagram }))));
        }
        let (states, machine) = (states.clone(), machine.clone());
        let again = move |ends| Self::of_walks(machine.clone(), ends, &mut Budget::default());
        Ok(Self {
            again: Some(Again::for_two(
                states,
                [
                    "other states",
                    "The start and the goal, with a space between them.",
                ],
                again,
            )),
            ..Self::new("State elimination", stages)
        })
    }
}
