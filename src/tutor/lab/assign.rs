//! Dealing each student machines of their own.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Assignment, Lab, OnProgress, Person, Set, Terms, Times, digest, slug};
use crate::engine::budget::Budget;
use crate::engine::random::Random;
use crate::tutor::blind::BlindAnswer;
use crate::tutor::course::{Dealt, Exercise, Fault, Item, Rules};
use crate::tutor::wording::counted;
use crate::tutor::{Question, Rubric, Verdict};

pub struct Order<'a> {
    pub title: String,
    pub exercises: Vec<(&'a Item, &'a Exercise)>,
    pub people: Vec<Person>,
    pub seed: u64,
    pub rules: Rules,
    pub rubric: Rubric,
    pub times: Times,
    /// By id, the points of exercises. They win over those in an exercise's file.
    pub weights: BTreeMap<String, f64>,
}

pub struct Assigned {
    pub lab: Lab,
    /// By student and exercise: an answer file that gets full marks, with its reasons.
    pub solutions: Vec<Vec<String>>,
    /// What the lecturer should know of the exercises.
    pub notes: Vec<String>,
}

/// One exercise for one student.
struct Prepared {
    set: Set,
    solution: String,
    guessable_by: Option<BlindAnswer>,
}

/// It depends on the seed, the student's id and the exercise alone, so no change to the roster or
/// to another exercise touches it. Solving it proves that it can be solved, and gives the pars.
fn prepare(
    (item, exercise): (&Item, &Exercise),
    person: &Person,
    order: &Order,
) -> Result<Prepared, Fault> {
    let variant = |attempt| {
        Random::named(order.seed, &format!("{attempt} {}", person.id))
            .bits()
            .max(1)
    };
    let Dealt {
        mut instance,
        posed,
        guessable_by,
    } = exercise.deal_for_marks(variant)?;
    if !order.rules.hints {
        instance.settings.remove(Question::HINTS.key);
    }
    let (solution, explanations) = posed.solution();
    let verdict = posed.check(&solution, &mut Budget::default());
    if let Some(part) = posed.first_failure_of_solution(&verdict) {
        let finding = Verdict::describe(&verdict.parts[part]);
        return Err(exercise.fault(format_args!("the worked solution does not pass: {finding}")));
    }
    let public = instance.for_student().map_err(|why| exercise.fault(why))?;
    let public = serde_json::to_vec(&public).map_err(|why| exercise.fault(why))?;
    let sizes = verdict
        .parts
        .iter()
        .map(|checked| checked.as_ref().ok()?.size);
    Ok(Prepared {
        set: Set {
            id: item.id.clone(),
            title: item.title.clone(),
            stamp: Some(digest(public, 8)),
            pars: sizes.map(|size| size.map(|size| size.par)).collect(),
            points: order.weights.get(&item.id).copied().or(exercise.points()),
            instance,
        },
        solution: posed.explained(&solution, &explanations),
        guessable_by,
    })
}

fn notes_on(id: &str, of_all: &[&Prepared]) -> impl Iterator<Item = String> + use<> {
    let variants = of_all
        .iter()
        .map(|prepared| &prepared.set.stamp)
        .unique()
        .count();
    let shared = (variants < of_all.len()).then(|| {
        let (variants, students) = (counted(variants, "variant"), of_all.len());
        format!("some students share a variant of `{id}`: the {students} of them have {variants}")
    });
    let guess = of_all.iter().find_map(|prepared| prepared.guessable_by);
    let guess = guess.map(|blind| format!("in `{id}`, {blind} earns points; see `course check`"));
    shared.into_iter().chain(guess)
}

pub fn assign(order: &Order, on_progress: OnProgress) -> Result<Assigned, Fault> {
    let for_student = |person| {
        let each = order.exercises.par_iter();
        let prepared = each.map(|&exercise| prepare(exercise, person, order));
        let prepared = prepared.collect::<Vec<_>>();
        on_progress();
        prepared.into_iter().collect::<Result<Vec<_>, _>>()
    };
    // Collected whole first, so that the fault that is told is the same on any number of cores.
    let by_student: Vec<_> = order.people.par_iter().map(for_student).collect();
    let by_student: Vec<_> = by_student.into_iter().try_collect()?;
    let notes = order
        .exercises
        .iter()
        .enumerate()
        .flat_map(|(index, (item, _))| {
            notes_on(
                &item.id,
                &by_student
                    .iter()
                    .map(|all: &Vec<_>| &all[index])
                    .collect_vec(),
            )
        });
    let notes = notes.collect();
    let assignments = order
        .people
        .iter()
        .zip(by_student)
        .map(|(student, prepared)| {
            let (exercises, solutions) = prepared.into_iter().map(|p| (p.set, p.solution)).unzip();
            let whose = digest(format!("{} {}", order.seed, student.id), 8);
            let terms = Terms {
                id: format!("{}-{whose}", slug(&order.title)),
                title: order.title.clone(),
                rules: order.rules,
                rubric: order.rubric,
                times: order.times,
            };
            let student = student.clone();
            (
                Assignment {
                    terms,
                    student,
                    exercises,
                },
                solutions,
            )
        });
    let (assignments, solutions) = assignments.unzip();
    Ok(Assigned {
        lab: Lab { assignments },
        solutions,
        notes,
    })
}
