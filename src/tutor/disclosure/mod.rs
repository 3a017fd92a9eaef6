//! What of an instance may stand in a file that a student can read.
//!
//! Each task lists what may, so a new setting stays with the lecturer until someone says otherwise.

use super::tasks::{self, combined, sealed};
use super::{Instance, Posed, Unfit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disclosure {
    /// The machines, which the question shows, and these settings, which it states. Any other
    /// setting steers the dealing or holds an answer.
    Shown(&'static [&'static str]),
    /// The first machine and these settings. The box then hides nothing: it settles its secret
    /// as the player's inputs force it to.
    Game(&'static [&'static str]),
    /// The machine is the answer, so the student gets only the question as it is printed.
    QuestionOnly,
    /// What the task of each step allows.
    ByStep,
}

impl Disclosure {
    /// Of the instance's task, or of each of its steps.
    fn each_of(instance: &Instance) -> Result<Vec<Self>, Unfit> {
        match tasks::named(&instance.task)?.disclosure {
            Self::ByStep => Ok(combined::step_disclosures(instance)?),
            only => Ok(vec![only]),
        }
    }

    /// Whether a student may read the setting `key`.
    pub(super) fn allows(self, key: &str) -> bool {
        match self {
            _ if key == Posed::INTRODUCTION => true,
            Self::Shown(keys) | Self::Game(keys) => keys.contains(&key),
            Self::QuestionOnly | Self::ByStep => false,
        }
    }

    fn is_game(self) -> bool {
        matches!(self, Self::Game(_))
    }
}

impl Instance {
    /// Whether it is a question alone, whose answers only the lecturer's copy can check.
    pub fn is_sealed(&self) -> bool {
        self.task == sealed::NAME
    }

    /// The same question, with nothing that the question does not show.
    pub fn for_student(&self) -> Result<Self, Unfit> {
        if self.is_sealed() {
            return Ok(self.clone());
        }
        let disclosures = Disclosure::each_of(self)?;
        if disclosures.contains(&Disclosure::QuestionOnly) {
            return sealed::seal(&Posed::new(self)?);
        }
        let mut public = self.clone();
        if disclosures.iter().any(|step| step.is_game()) {
            public.machines.truncate(1);
        }
        match tasks::named(&self.task)?.disclosure {
            Disclosure::ByStep => combined::withhold_by_step(&mut public)?,
            disclosure => public.settings.retain(|key, _| disclosure.allows(key)),
        }
        Ok(public)
    }

    /// What an answer to [`Instance::for_student`] is marked against. A game has to be marked on
    /// the box that was played.
    pub fn for_marking(self) -> Result<Self, Unfit> {
        let has_game = Disclosure::each_of(&self)?
            .iter()
            .any(|step| step.is_game());
        if !has_game {
            return Ok(self);
        }
        let public = self.for_student()?;
        Unfit::unless(!public.is_sealed(), "a game needs a machine that is shown")?;
        Ok(public)
    }

    /// Whether a student who sees both sees the same question.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self == other
            || self
                .for_student()
                .is_ok_and(|public| Ok(public) == other.for_student())
    }
}

#[cfg(test)]
mod tests;
