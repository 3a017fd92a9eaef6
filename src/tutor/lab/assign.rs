//! Dealing each student machines of their own.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Assignment, Lab, Person, Rubric, Set, Terms, slug};
use crate::engine::budget::Budget;
use crate::engine::random::Random;
use crate::tutor::course::{Exercise, Fault, Item, Rules};
use crate::tutor::{Instance, Verdict};

pub struct Order<'a> {
    pub title: String,
    pub exercises: Vec<(&'a Item, &'a Exercise)>,
    pub people: Vec<Person>,
    pub seed: u64,
    pub rules: Rules,
    pub rubric: Rubric,
}

pub struct Assigned {
    pub lab: Lab,
    /// By student: a hand-in's sections that get full marks, with their reasons.
    pub solutions: Vec<Vec<String>>,
    /// The ids of the exercises that have too few variants to give everyone another.
    pub shared: Vec<String>,
}

fn as_text(instance: &Instance) -> String {
    serde_json::to_string(instance).unwrap_or_default()
}

/// One instance for each student, and whether they all differ. A student's depends on the seed and
/// their id, so adding to the end of the roster changes nobody else's.
fn deal_to_all(exercise: &Exercise, order: &Order) -> Result<(Vec<Instance>, bool), Fault> {
    const MOST_REDEALS: usize = 20;
    let variant = |person: &Person, attempt: usize| {
        Random::named(order.seed, &format!("{attempt} {}", person.id))
            .bits()
            .max(1)
    };
    let first = order
        .people
        .par_iter()
        .map(|person| exercise.deal(variant(person, 0)));
    let mut instances = first
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let (mut seen, mut all_differ) = (HashSet::new(), true);
    for (person, instance) in order.people.iter().zip(&mut instances) {
        let mut attempts = 1..=MOST_REDEALS;
        while !seen.insert(as_text(instance)) {
            let Some(attempt) = attempts.next() else {
                all_differ = false;
                break;
            };
            *instance = exercise.deal(variant(person, attempt))?;
        }
    }
    Ok((instances, all_differ))
}

/// Solves the exercise, which proves that it can be solved and gives the pars.
fn solved(item: &Item, exercise: &Exercise, instance: Instance) -> Result<(Set, String), Fault> {
    let posed = exercise.pose(&instance)?;
    let (solution, explanations) = posed.solution();
    let verdict = posed.check(&solution, &mut Budget::default());
    if let Some((part, _)) = verdict.first_failure() {
        let finding = Verdict::describe(&verdict.parts[part]);
        return Err(exercise.fault(format_args!("the worked solution does not pass: {finding}")));
    }
    let sizes = verdict.parts.iter().flatten().map(|pass| pass.size);
    let set = Set {
        id: item.id.clone(),
        title: item.title.clone(),
        pars: sizes.map(|size| size.map(|size| size.par)).collect(),
        instance,
    };
    Ok((set, posed.explained(&solution, &explanations)))
}

pub fn assign(order: &Order) -> Result<Assigned, Fault> {
    let mut by_student = vec![Vec::new(); order.people.len()];
    let mut shared = Vec::new();
    for &(item, exercise) in &order.exercises {
        let (instances, all_differ) = deal_to_all(exercise, order)?;
        shared.extend((!all_differ).then(|| item.id.clone()));
        let sets = instances
            .into_par_iter()
            .map(|instance| solved(item, exercise, instance));
        for (own, set) in by_student.iter_mut().zip(sets.collect::<Vec<_>>()) {
            own.push(set?);
        }
    }
    let (sets, solutions): (Vec<Vec<Set>>, _) = by_student
        .into_iter()
        .map(|own| own.into_iter().unzip())
        .unzip();
    let assignments = order.people.iter().zip(sets).map(|(student, exercises)| {
        let dealt = exercises.iter().map(|set| as_text(&set.instance)).join("");
        let fingerprint = Random::named(0, &dealt).bits() as u32;
        Assignment {
            terms: Terms {
                id: format!("{}-{fingerprint:08x}", slug(&order.title)),
                title: order.title.clone(),
                rules: order.rules,
                rubric: order.rubric,
            },
            student: student.clone(),
            exercises,
        }
    });
    let assignments = assignments.collect();
    Ok(Assigned {
        lab: Lab { assignments },
        solutions,
        shared,
    })
}
