//! The mutants of an extended machine: against a suite, and as a mutation machine in classes.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Ledger, Picture, Stage, run_of, run_on};
use crate::analysis::expansion::stopped;
use crate::analysis::judge::Score;
use crate::analysis::{FaultChoice, Model, Result, SuiteSource, prose};
use crate::draw::{Marks, Role, Row, Sheet};
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{Faults, Mutation, Standing, Tally, Trial, cut_off, mutant};
use crate::engine::efsm::suites::{MUTANT_WORK, MutationSuite, by_mutation};
use crate::engine::model::Machine;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::format::efsm::brief_diagram;
use crate::format::wording::{counted, write_count};
use crate::format::words::write_word;

impl Ledger {
    /// The single mutants by class, each with the word that kills it and how it stands against a suite.
    pub fn of_mutants(model: &Model, source: &SuiteSource, budget: &mut Budget) -> Result<Self> {
        let tests = source.tests(model, budget)?;
        let mut score = Score::of(
            model.extended(budget)?,
            &tests,
            &FaultChoice::default(),
            budget,
        )?;
        let machine = score.machine;
        let shortest = budget.stage(MUTANT_WORK, |budget| {
            score.mutants.standings(&Trial::default(), budget)
        });
        let shortest = shortest.map_err(|why| stopped(machine, why))?;
        let scores = (
            format!("Scores, at a cost of {}", score.cost().total()),
            Arc::new(score.sheet()),
        );
        let (shared, alphabet) = (Arc::new(machine.clone()), &score.mutants.alphabet);

        let stages = score
            .mutants
            .by_class(&score.standings)
            .into_iter()
            .map(|(class, tally)| {
                let title = format!(
                    "{} faults: {} of {} killed",
                    class.keyword(),
                    tally.killed,
                    tally.at_stake()
                );
                let mut stage = Stage::new(title, "", &["", "is", "change", "killed by"]).listing();
                let all = itertools::izip!(score.mutants.mutations(), &score.standings, &shortest)
                    .filter(|(fault, ..)| fault.class == class);
                // What the suite misses is what the reader has come for.
                let all = all.sorted_by_key(|(_, standing, _)| {
                    (
                        standing.word().is_none(),
                        **standing == Standing::Equivalent,
                    )
                });
                for (fault, standing, shortest) in stage.first_of(all) {
                    let name = fault.transition().map(|id| machine.transition_name(id));
                    let word = shortest
                        .word()
                        .map(|word| write_word(word, alphabet.names()));
                    let mut row = Row::new(
                        name.unwrap_or_default(),
                        [
                            standing.keyword().to_owned(),
                            prose::change(machine, fault),
                            word.clone().unwrap_or_default(),
                        ],
                    );
                    row.styles = vec![
                        (Role::Text, None),
                        (
                            if standing.word().is_some() {
                                Role::Bad
                            } else {
                                Role::Dim
                            },
                            None,
                        ),
                    ];
                    stage.table.rows.push(row);
                    let failure = shortest.word().and_then(|word| {
                        prose::failure(machine, &mutant(machine, [fault]), &alphabet.stimuli(word))
                    });
                    let finding = match (word.zip(failure), shortest) {
                        (Some((word, failure)), _) => format!("On {word}, {failure}."),
                        (None, Standing::Equivalent) => {
                            "No word tells it from the machine.".to_owned()
                        }
                        (None, _) => "The search for a shortest word gave up.".to_owned(),
                    };
                    let entry =
                        stage.tell(format!("{}. {finding}", prose::mutation(machine, fault)));
                    let (machine, fault) = (shared.clone(), fault.clone());
                    let both = move || {
                        [
                            ("machine", Efsm::clone(&machine)),
                            ("mutant", mutant(&machine, [&fault])),
                        ]
                        .map(|(label, machine)| (label, Arc::new(Machine::Efsm(machine))))
                        .into()
                    };
                    entry.run = Some(run_of(
                        shortest
                            .word()
                            .map(|word| alphabet.names().spell_owned(word))
                            .unwrap_or_default(),
                        both,
                    ));
                    entry.aside = Some(scores.clone());
                }
                stage
            });
        Ok(Self::new(format!("Mutants › {}", source.name()), stages))
    }

    /// The mutation machine, its classes of transitions, and the suite that is complete for each.
    pub fn of_mutation_machine(model: &Model, budget: &mut Budget) -> Result<Self> {
        let machine = model.extended(budget)?;
        let suite = budget.stage(MUTANT_WORK, |budget| {
            by_mutation(machine, &Faults::default(), budget)
        });
        let suite = suite.map_err(|why| stopped(machine, why))?;
        let picture = Picture::Diagram(Arc::new(brief_diagram(machine)));
        let stages = [
            alternatives(machine, suite.mutants.mutations()),
            classes(machine, &suite, budget)?.beside(&picture),
            tests(model, &suite),
        ];
        Ok(Self::new("Mutation machine", stages))
    }
}

fn alternatives(machine: &Efsm, faults: &[Mutation]) -> Stage {
    let rule = "Each fault is an alternative to its transition. Any pick of one for each transition is a mutant.";
    let mut stage = Stage::new(
        "The mutation machine",
        rule,
        &["", "from", "input", "alternatives"],
    );
    let by_transition = faults
        .iter()
        .filter_map(|fault| Some((fault.transition()?, fault)))
        .into_group_map();
    let mut picks = BigUint::from(1_u8);
    for (id, faults) in stage.first_of(by_transition.into_iter().sorted_by_key(|&(id, _)| id)) {
        let (name, transition) = (machine.transition_name(id), machine.transition(id));
        stage.add(
            &name,
            [
                machine.states[transition.source].to_owned(),
                machine.vocabulary.events[transition.event].to_owned(),
                faults.len().to_string(),
            ],
        );
        picks *= faults.len() + 1;
        let rows = faults
            .iter()
            .map(|fault| Row::new(fault.class.keyword(), [prose::change(machine, fault)]));
        let why = format!(
            "{name} is right, or one of these {}. So far that makes {}.",
            faults.len(),
            write_count(&(&picks - 1_u8), "mutant")
        );
        stage.tell(why).aside = Some((
            format!("Instead of {name}"),
            Arc::new(Sheet {
                corner: "class".into(),
                ..Sheet::new(vec!["change".into()], rows.collect())
            }),
        ));
    }
    stage
}

fn classes(machine: &Efsm, suite: &MutationSuite, budget: &mut Budget) -> Result<Stage> {
    let rule = "A class is as large as leaves every state reachable without it, so that tests can steer round its faults.";
    let mut stage = Stage::new("Classes of transitions", rule, &["class", "transitions"]);
    let mut lost = |removed: &[EfsmTransitionId]| {
        let state = budget.search(|budget| cut_off(machine, removed, budget));
        state
            .map(|state| state.map(|state| &machine.states[state]))
            .map_err(|why| stopped(machine, why))
    };
    for (index, class) in stage.first_of(suite.classes.iter().enumerate()) {
        let members = &class.transitions;
        let names = prose::some(members.iter().map(|&id| machine.transition_name(id)));
        let mut why = match lost(members)? {
            Some(state) => {
                format!("No word reaches {state} without {names}, so it is a class alone.")
            }
            None => format!("Every state is still reached without {names}."),
        };
        let mut others = suite
            .classes
            .iter()
            .skip(index + 1)
            .flat_map(|later| &later.transitions);
        if let Some(&next) = others.next().filter(|_| members.len() > 1)
            && let Some(state) = lost(&[&members[..], &[next]].concat())?
        {
            why += &format!(
                " {} cannot join: that would cut {state} off.",
                machine.transition_name(next)
            );
        }
        stage.add((index + 1).to_string(), [names]);
        stage.tell(why).marks =
            Marks::lit(Vec::new(), members.iter().map(|id| id.index()).collect());
    }
    Ok(stage)
}

fn tests(model: &Model, suite: &MutationSuite) -> Stage {
    let rule = "While a mutant with faults in just one class passes, a word that kills it joins the tests.";
    let mut stage = Stage::new("The suite", rule, &["test", "inputs"]).listing();
    let (tests, inputs, tally) = (
        suite.trial.tests(),
        suite.mutants.alphabet.names(),
        Tally::of(&suite.standings),
    );
    let proved = suite.classes.iter().filter(|class| class.proved).count();
    let why = format!(
        "At a cost of {} the tests kill {} of {}. For {proved} of the {} classes it is proved that no mix of faults survives.",
        tests.cost().total(),
        tally.killed,
        counted(tally.at_stake(), "single mutant"),
        suite.classes.len()
    );
    for (index, test) in stage.first_of(tests.tests().collect_vec().into_iter().enumerate()) {
        stage.add((index + 1).to_string(), [write_word(&test, inputs)]);
        stage.tell(&why).run = Some(run_on(model, inputs.spell_owned(&test)));
    }
    stage
}
