//! What the slices are for: telling two states apart, and building a suite.

use std::sync::Arc;

use itertools::Itertools;

use super::{Again, Ledger, Picture, Stage, run_on};
use crate::analysis::error::require;
use crate::analysis::expansion::stopped;
use crate::analysis::slice::product_of;
use crate::analysis::suite::describe_cost;
use crate::analysis::{Model, Result, prose};
use crate::draw::Marks;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::Faults;
use crate::engine::efsm::suites::{MUTANT_WORK, by_slices};
use crate::engine::efsm::{FsmSlice, Interpreter};
use crate::engine::model::StateId;
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::{brief_diagram, cells};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;

impl Ledger {
    /// The distinguishing machine of two states of the FSM-slice. It opens on a pair that is hard to part.
    pub fn of_distinguishing_machine(model: &Model, budget: &mut Budget) -> Result<Self> {
        const STATES_TRIED: usize = 12;
        let machine = model.extended(budget)?;
        let slice = Arc::new(
            budget
                .search(|budget| FsmSlice::of(machine, budget))
                .machine,
        );
        let mut sizes = Vec::new();
        for pair @ [one, other] in slice.states.ids().take(STATES_TRIED).array_combinations() {
            let product = product_of((&slice, one), (&slice, other), budget)?;
            sizes.extend(
                (!product.machine.transitions.is_empty())
                    .then(|| (product.word.map(|word| word.len()), std::cmp::Reverse(pair))),
            );
        }
        let hardest = sizes.into_iter().max();
        require!(
            hardest.is_some(),
            "no two states of the FSM-slice take the same input, so no word can tell them apart"
        );
        Self::of_two_states(slice, hardest.unwrap_or_default().1.0, budget)
    }

    fn of_two_states(
        slice: Arc<Efsm>,
        [one, other]: [StateId; 2],
        budget: &mut Budget,
    ) -> Result<Self> {
        let product = product_of((&slice, one), (&slice, other), budget)?;
        let (pairs, names) = (&product.machine, listed(slice.states.spell(&[one, other])));
        let rule = "Run both states of the FSM-slice at once. Where both take an input and the outputs differ, go to fail.";
        let mut diagram = brief_diagram(pairs);
        for (edge, transition) in diagram.edges.iter_mut().zip(&pairs.transitions) {
            edge.label = pairs.vocabulary.events[transition.event].to_owned();
        }
        let mut stage = Stage::new(
            format!("Pairs from {names}"),
            rule,
            &["from", "input", "guard", "to"],
        )
        .beside(&Picture::Diagram(Arc::new(diagram)));
        let mut known = 1;
        for (index, transition) in stage.first_of(pairs.transitions.iter().enumerate()) {
            let [from, to, input, guard, actions] = cells(pairs, transition);
            let is_new = transition.target.index() == known;
            known += usize::from(is_new);
            let why = match product.fail == Some(transition.target) {
                true => format!("In {from} both take {input}, and they answer differently."),
                false => format!(
                    "In {from} both answer {input} with {}, and go on to {to}{}.",
                    if actions.is_empty() {
                        "silence"
                    } else {
                        &actions
                    },
                    if is_new { ", which is new" } else { "" }
                ),
            };
            stage.add(from, [input, guard, to]);
            stage.tell(why).marks = Marks {
                faded_edges: (index + 1..pairs.transitions.len()).collect(),
                ..Marks::lit(vec![transition.source.index()], vec![index])
            };
        }
        stage.sum_up(match &product.word {
            Some(word) => format!("A shortest way to fail is {}. It tells {names} apart, whatever the variables hold.", prose::word(&slice, word)),
            None => format!("No way leads to fail, so the FSM-slice does not tell {names} apart."),
        });
        let (states, again) = (slice.states.clone(), move |pair| {
            Self::of_two_states(slice.clone(), pair, &mut Budget::new(MUTANT_WORK / 20))
        });
        Ok(Self {
            again: Some(Again::for_two(
                states,
                ["other states", "Two states, with a space between them."],
                again,
            )),
            ..Self::new("Distinguishing machine", [stage])
        })
    }

    /// The suite from the slices, a transition at a time.
    pub fn of_slice_suite(model: &Model, budget: &mut Budget) -> Result<Self> {
        let machine = model.extended(budget)?;
        let suite = budget.stage(MUTANT_WORK, |budget| {
            by_slices(machine, &Faults::default().suspects(machine), None, budget)
        });
        let suite = suite.map_err(|why| stopped(machine, why))?;
        let slice = budget.search(|budget| FsmSlice::of(machine, budget));
        let (in_slice, whole, inputs) = (
            Interpreter::of(&slice.machine),
            Interpreter::of(machine),
            suite.alphabet.names(),
        );

        let rule = "Reach each transition in a slice, fire it, and tell its target from the other states in the FSM-slice.";
        let mut stage = Stage::new("Transitions", rule, &["", "reach and fire", "then check"])
            .beside(&Picture::Diagram(Arc::new(brief_diagram(machine))));
        for (id, word) in stage.first_of(suite.firings.iter()) {
            let (name, target, stimuli) = (
                machine.transition_name(*id),
                machine.transition(*id).target,
                suite.alphabet.stimuli(word),
            );
            let checks = &suite.checks[target.index()];
            let way = match in_slice.run_leniently(&stimuli).len() == word.len() {
                true => "The FSM-slice has a way that fires it",
                false => "The FSM-slice does not fire it, so the way comes from the R-slice",
            };
            let alike = suite
                .inseparable
                .iter()
                .filter(|pair| pair.0 == target || pair.1 == target);
            let alike = alike
                .map(|&(one, other)| &machine.states[if one == target { other } else { one }])
                .collect_vec();
            let check = match (&machine.states[target], checks.len(), &alike[..]) {
                (target, count, []) => format!(
                    "Its target {target} is checked by {}.",
                    counted(count, "word")
                ),
                (target, _, _) => format!(
                    "No word of the slice tells its target {target} from {}, so that fault may go unseen.",
                    listed(&alike)
                ),
            };
            stage.add(
                &name,
                [
                    write_word(word, inputs),
                    checks
                        .iter()
                        .map(|check| write_word(check, inputs))
                        .join(", "),
                ],
            );
            let entry = stage.tell(format!("{name}: {way}. {check}"));
            entry.marks = Marks::lit(
                vec![target.index()],
                whole
                    .run_leniently(&stimuli)
                    .iter()
                    .map(|firing| firing.transition.index())
                    .collect(),
            );
            entry.run = Some(run_on(
                model,
                inputs
                    .spell_owned(&[&word[..], checks.first().map_or(&[], |check| check)].concat()),
            ));
        }
        let missed = suite
            .unreached
            .iter()
            .map(|&(id, _)| machine.transition_name(id));
        let missed = if missed.len() == 0 {
            String::new()
        } else {
            format!(" No test fires {}.", prose::some(missed))
        };
        stage.sum_up(format!(
            "A test that only begins another is dropped. That leaves {}.{}",
            describe_cost(suite.tests.cost()),
            missed
        ));
        Ok(Self::new("Suite from the slices", [stage]))
    }
}
