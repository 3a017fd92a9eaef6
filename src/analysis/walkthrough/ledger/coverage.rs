//! What is laid on a chart or an extended machine as it is drawn: its transitions, the part of them
//! that a suite fires, and its data flow.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::{Ledger, Picture, Stage, run_on};
use crate::analysis::walkthrough::flattening::flat_diagram;
use crate::analysis::{Model, Result, SuiteSource, Tests, pairs, prose};
use crate::draw::{Marks, Role};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Criterion, Goal, Site, Usage, Verdict, goals_met};
use crate::engine::efsm::Interpreter;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::format::efsm::{brief_diagram, cells};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// The chart itself, or else the machine's graph.
fn as_written(model: &Model, machine: &Efsm) -> Picture {
    match model.plan() {
        Some(plan) => Picture::Chart(Arc::new(plan.chart().clone())),
        None => Picture::Diagram(Arc::new(brief_diagram(machine))),
    }
}

/// By test, the transitions that it fires.
fn runs(machine: &Efsm, tests: &Tests, budget: &mut Budget) -> Result<Vec<Vec<EfsmTransitionId>>> {
    const WORK_OF_A_STEP: usize = 100;
    let ((alphabet, words), interpreter) = (tests.for_extended(machine)?, Interpreter::of(machine));
    budget.spend(WORK_OF_A_STEP * words.iter().map(Vec::len).sum::<usize>())?;
    let fired = |word: &Vec<_>| {
        interpreter
            .run_leniently(&alphabet.stimuli(word))
            .iter()
            .map(|firing| firing.transition)
            .collect()
    };
    Ok(words.iter().map(fired).collect())
}

impl Ledger {
    /// The states and transitions of an extended machine, or of a chart's flat machine.
    pub fn of_transitions(model: &Model, budget: &mut Budget) -> Result<Self> {
        let machine = model.extended(budget)?;
        let diagram = match model.plan() {
            Some(_) => flat_diagram(model.flat(budget)?),
            None => brief_diagram(machine),
        };
        let drawn = machine
            .numbered_transitions()
            .zip(&diagram.edges)
            .filter(|(_, edge)| edge.source < diagram.nodes.len());
        let drawn = drawn.map(|(transition, _)| transition).collect_vec();
        let title = format!(
            "{} and {}",
            counted(machine.states.len(), "state"),
            counted(drawn.len(), "transition")
        );
        let rule = if drawn.len() < machine.transitions.len() {
            "The silent loops of dropped events are left out."
        } else {
            ""
        };
        let mut stage = Stage::new(title, rule, &["", "from", "input"])
            .listing()
            .beside(&Picture::Diagram(Arc::new(diagram)));
        for (id, transition) in stage.first_of(drawn.into_iter()) {
            let [from, _, input, ..] = cells(machine, transition);
            stage.add(machine.transition_name(id), [from, input]);
            stage.tell(prose::numbered(machine, id)).marks =
                Marks::lit(vec![transition.source.index()], vec![id.index()]);
        }
        Ok(Self::new("Graph", [stage]))
    }

    /// A suite, test by test, with the transitions that have fired so far lit.
    pub fn of_coverage(model: &Model, source: &SuiteSource, budget: &mut Budget) -> Result<Self> {
        let (machine, tests) = (model.extended(budget)?, source.tests(model, budget)?);
        let all = model.plan().map_or(machine.transitions.len(), |plan| {
            plan.chart().transitions.len()
        });
        let written = |&id: &EfsmTransitionId| match model.plan() {
            Some(_) => machine.origins[id.index()].clone(),
            None => vec![id],
        };
        let mut stage =
            Stage::new("Tests", "", &["", "inputs", "new"]).beside(&as_written(model, machine));
        let (mut fired, runs) = (BTreeSet::new(), runs(machine, &tests, budget)?);
        for (index, (test, run)) in stage.first_of(tests.words.iter().zip(&runs).enumerate()) {
            let new = run
                .iter()
                .flat_map(written)
                .filter(|&id| fired.insert(id))
                .collect_vec();
            stage.add(
                (index + 1).to_string(),
                [write_word(test, &tests.inputs), prose::some(new.iter())],
            );
            let entry = stage.tell(format!(
                "Test {} adds {}. So far {} of {all} have fired, and are lit.",
                index + 1,
                counted(new.len(), "transition"),
                fired.len()
            ));
            entry.marks = Marks::lit(Vec::new(), fired.iter().map(|id| id.index()).collect());
            entry.run = Some(run_on(model, tests.inputs.spell_owned(test)));
        }
        fired.extend(runs.iter().flatten().flat_map(written));
        let missed = (0..all)
            .map(EfsmTransitionId::new)
            .filter(|id| !fired.contains(id))
            .collect_vec();
        let why = match missed.len() {
            0 => format!("The suite fires all {all} transitions."),
            _ => format!(
                "The suite fires {} of {all} transitions. Now the others are lit: {}.",
                fired.len(),
                prose::some(missed.iter())
            ),
        };
        stage.sum_up(why).marks = Marks::lit(
            Vec::new(),
            if missed.is_empty() {
                (0..all).collect()
            } else {
                missed.iter().map(|id| id.index()).collect()
            },
        );
        Ok(Self::new(format!("Coverage › {}", source.name()), [stage]))
    }

    /// The definition-use pairs, each with its two places lit and the test of a suite that covers it.
    pub fn of_data_flow(model: &Model, source: &SuiteSource, budget: &mut Budget) -> Result<Self> {
        let (report, tests) = (pairs(model, budget)?, source.tests(model, budget)?);
        let (covered, mut first_test) = (&report.0, HashMap::new());
        for (number, run) in (1..).zip(runs(covered.machine, &tests, budget)?) {
            for goal in goals_met(covered.machine, &covered.trails, Criterion::AllUses, run) {
                first_test.entry(goal).or_insert(number);
            }
        }
        let goals = covered
            .coverage
            .candidates
            .iter()
            .filter_map(|&goal| match goal {
                Goal::Pair(pair) => Some(pair),
                _ => None,
            });
        let (rows, inputs) = (
            goals.zip(report.rows()).collect_vec(),
            covered.coverage.alphabet.names(),
        );
        let at_stake = rows
            .iter()
            .filter(|(_, (_, verdict, _))| *verdict != Verdict::Infeasible)
            .count();
        let title = format!(
            "{} of {} covered",
            first_test.len(),
            counted(at_stake, "pair")
        );
        let mut stage = Stage::new(title, "", &["", "set", "read", "test"])
            .listing()
            .beside(&as_written(model, covered.machine));
        for (pair, ([variable, defined, used, _], verdict, word)) in
            stage.first_of(rows.into_iter())
        {
            let test = match (first_test.get(&Goal::Pair(pair)), verdict) {
                (Some(number), _) => (format!("{number}"), Role::Good),
                (None, Verdict::Infeasible) => ("infeasible".to_owned(), Role::Dim),
                (None, _) => ("none".to_owned(), Role::Bad),
            };
            let purpose = if pair.usage == Usage::Condition {
                "in a guard"
            } else {
                "for a value"
            };
            let finding = match (&word, verdict) {
                (Some(word), _) => format!(
                    "A shortest run from the one to the other: {}.",
                    write_word(word, inputs)
                ),
                (None, Verdict::Infeasible) => "No run takes that value there.".to_owned(),
                (None, _) => "The search for a run gave up.".to_owned(),
            };
            let why =
                format!("{variable} is set at {defined}, and read {purpose} at {used}. {finding}");
            stage.add(
                variable,
                [
                    defined,
                    if pair.usage == Usage::Condition {
                        format!("[{used}]")
                    } else {
                        used
                    },
                    test.0,
                ],
            );
            stage.table.rows.last_mut().into_iter().for_each(|row| {
                row.styles = [Role::Text, Role::Text, Role::Text, test.1]
                    .map(|role| (role, None))
                    .into()
            });
            let entry = stage.tell(why);
            for site in [pair.definition.site, pair.site] {
                match site {
                    Site::Start => {}
                    Site::Efsm(id) => entry.marks.edges.push(id.index()),
                    Site::Chart(id) => entry.marks.edges.push(id.index()),
                    Site::Entry(state) | Site::Exit(state) | Site::Default(state) => {
                        entry.marks.nodes.push(state.index())
                    }
                }
            }
            entry.run = word.map(|word| run_on(model, inputs.spell_owned(&word)));
        }
        Ok(Self::new(format!("Data flow › {}", source.name()), [stage]))
    }
}
