//! An exercise of a course: dealt from its file, or assigned as one variant.

use std::fmt::Display;
use std::sync::Arc;

use super::recipe::Recipe;
use super::{Fault, File, Files};
use crate::engine::budget::Budget;
use crate::tutor::blind::BlindAnswer;
use crate::tutor::shapes::Shape;
use crate::tutor::{Aid, Disclosure, Instance, Part, Posed, TaskKind, tasks};

/// The budget for one part of an assignment. The tutor and marking share it, so that a student is
/// never told "right" of an answer that marking cannot prove.
pub const MARKING_WORK: u64 = 500_000_000;

/// How many variants are tried in looking for one that suits.
const MOST_REDEALS: u64 = 100;

#[derive(Debug)]
pub struct Exercise {
    pub(super) id: String,
    source: Source,
    /// A student's assigned questions, which practice must not solve for them.
    pub(super) withheld: Arc<[Instance]>,
}

/// A variant that is ready to be marked.
pub struct Dealt {
    pub instance: Instance,
    pub posed: Posed,
    /// What earns points on it without a look at the machine, if nothing better could be dealt.
    pub guessable_by: Option<BlindAnswer>,
}

#[derive(Debug)]
enum Source {
    Recipe(Box<Recipe>),
    Assigned(Instance),
}

impl Exercise {
    /// The title and the exercise, whose id is `stem` unless the file gives one.
    pub(super) fn read(stem: &str, file: &File, files: &Files) -> Result<(String, Self), Fault> {
        let (title, recipe) = Recipe::read(stem, file, files)?;
        let (id, source) = (recipe.id.clone(), Source::Recipe(Box::new(recipe)));
        Ok((title, Self::new(id, source)))
    }

    pub(super) fn assigned(id: &str, instance: Instance) -> Self {
        Self::new(id.to_owned(), Source::Assigned(instance))
    }

    fn new(id: String, source: Source) -> Self {
        let withheld = Arc::default();
        Self {
            id,
            source,
            withheld,
        }
    }

    /// The budget for checking an answer.
    pub fn work(&self) -> u64 {
        match self.source {
            Source::Recipe(_) => Budget::DEFAULT_WORK,
            Source::Assigned(_) => MARKING_WORK,
        }
    }

    pub fn is_sealed(&self) -> bool {
        matches!(&self.source, Source::Assigned(instance) if instance.is_sealed())
    }

    pub fn task(&self) -> &str {
        match &self.source {
            Source::Recipe(recipe) => recipe.task(),
            Source::Assigned(instance) => &instance.task,
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Otherwise it is an extra: out of the count, and not dealt for practice.
    pub fn counts(&self) -> bool {
        !matches!(&self.source, Source::Recipe(recipe) if recipe.is_extra || self.is_marked_by_hand())
    }

    pub fn is_marked_by_hand(&self) -> bool {
        self.task() == tasks::MARKED_BY_HAND
    }

    /// What its file says that it is worth in a lab.
    pub fn points(&self) -> Option<f64> {
        match &self.source {
            Source::Recipe(recipe) => recipe.points,
            Source::Assigned(_) => None,
        }
    }

    /// Whether its variants differ only in the order of what they list.
    pub fn has_one_answer(&self) -> bool {
        let is_drawn = matches!(&self.source, Source::Recipe(recipe) if recipe.has_profile());
        !is_drawn && tasks::WITH_ONE_ANSWER.contains(&self.task())
    }

    /// Whether it is played against something hidden, and so cannot be done on paper.
    pub fn needs_feedback(&self) -> bool {
        let is_played = |kind: &TaskKind| {
            matches!(kind.disclosure, Disclosure::Game | Disclosure::FirstMachine)
        };
        tasks::named(self.task()).is_ok_and(is_played)
    }

    pub fn may_have_par(&self) -> bool {
        tasks::named(self.task())
            .is_ok_and(|kind| kind.aids.iter().any(|aid| matches!(aid, Aid::Par)))
    }

    pub fn has_variants(&self) -> bool {
        matches!(self.source, Source::Recipe(_))
    }

    /// A fault of this exercise, with its file and line where it has them.
    pub fn fault(&self, cause: impl Display) -> Fault {
        match &self.source {
            Source::Recipe(recipe) => recipe.fault(cause),
            Source::Assigned(_) => Fault::new(format!("{}: {cause}", self.id)),
        }
    }

    /// Variant 0 is the exercise as written. A number gives the same variant on every computer.
    pub fn deal(&self, variant: u64) -> Result<Instance, Fault> {
        self.deal_as(variant, false)
    }

    pub(super) fn deal_as(&self, variant: u64, is_for_marks: bool) -> Result<Instance, Fault> {
        match &self.source {
            Source::Recipe(recipe) => recipe.deal(variant, is_for_marks),
            Source::Assigned(instance) if variant == 0 => Ok(instance.clone()),
            Source::Assigned(_) => Err(self.fault("an assigned exercise has no other variants")),
        }
    }

    pub fn is_withheld(&self, instance: &Instance) -> bool {
        self.withheld
            .iter()
            .any(|assigned| match assigned.is_sealed() {
                true => assigned.asks_the_same_as(instance),
                false => {
                    (assigned.machines.iter()).any(|machine| instance.machines.contains(machine))
                }
            })
    }

    /// The first variant from this number on that is not withheld, with its number.
    pub fn deal_for_practice(&self, first: u64) -> Result<(u64, Instance), Fault> {
        for variant in (0..MOST_REDEALS).map(|step| first.wrapping_add(step)) {
            let instance = self.deal(variant)?;
            if !self.is_withheld(&instance) {
                return Ok((variant, instance));
            }
        }
        Err(Fault::new(
            "This exercise is closed for practice, because it has the machine of your assignment.",
        ))
    }

    /// Of the variants that `number` names, the first on which no fixed blind answer earns anything
    /// and random words seldom do; failing that, the best.
    pub fn deal_for_marks(&self, number: impl Fn(u64) -> u64) -> Result<Dealt, Fault> {
        const LUCK_ACCEPTED: f64 = 0.2;
        const MOST_FOR_LESS_LUCK: usize = 10;
        const MOST_LUCKY_ROWS: usize = 10;
        let (mut unguessable, mut guessable) = (Vec::new(), None);
        for attempt in 0..MOST_REDEALS {
            let instance = self.deal_as(number(attempt), true)?.for_marking();
            let instance = instance.map_err(|why| self.fault(why))?;
            let posed = self.pose(&instance)?;
            let dealt = Dealt {
                guessable_by: BlindAnswer::first_that_pays(&posed),
                instance,
                posed,
            };
            if dealt.guessable_by.is_some() {
                guessable.get_or_insert(dealt);
                continue;
            }
            // A machine with a table so long is too large for luck, and trying is slow.
            let is_long_table = |part: &Part| matches!(&part.shape, Shape::Table(grid) if grid.rows.len() > MOST_LUCKY_ROWS);
            let luck = match dealt.posed.parts().iter().any(is_long_table) {
                true => 0.0,
                false => ([2, 4, 6].into_iter())
                    .map(|length| BlindAnswer::luck(&dealt.posed, length, 0..8))
                    .fold(0.0, f64::max),
            };
            unguessable.push((luck, dealt));
            if luck <= LUCK_ACCEPTED || unguessable.len() == MOST_FOR_LESS_LUCK {
                break;
            }
        }
        let best = unguessable
            .into_iter()
            .min_by(|one, other| one.0.total_cmp(&other.0));
        (best.map(|(_, dealt)| dealt).or(guessable)).ok_or_else(|| self.fault("nothing was dealt"))
    }

    pub fn pose(&self, instance: &Instance) -> Result<Posed, Fault> {
        Posed::new(instance).map_err(|why| self.fault(why))
    }
}
