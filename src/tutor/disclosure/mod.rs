//! What of an instance may stand in a file that a student can read.
//!
//! Each task lists what may, so a new setting stays with the lecturer until someone says otherwise.

use super::Disclosure;
use super::tasks::{self, combined, sealed};
use super::{Instance, Posed, Unfit};

impl Disclosure {
    /// Of the instance's task, or of each of its steps.
    fn each_of(instance: &Instance) -> Result<Vec<Self>, Unfit> {
        match tasks::named(&instance.task)?.disclosure {
            Self::ByStep => Ok(combined::step_kinds(instance)?
                .iter()
                .map(|kind| kind.disclosure)
                .collect()),
            only => Ok(vec![only]),
        }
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
        if disclosures.contains(&Disclosure::QuestionOnly)
            || disclosures.contains(&Disclosure::FirstMachine)
        {
            let posed = Posed::new(self)?;
            let mut sealed = sealed::seal(posed.text(), posed.parts(), posed.given())?;
            let shown = self
                .machines
                .first()
                .filter(|_| disclosures == [Disclosure::FirstMachine]);
            sealed.machines.extend(shown.cloned());
            return Ok(sealed);
        }
        let mut public = self.clone();
        if disclosures.contains(&Disclosure::Game) {
            public.machines.truncate(1);
        }
        let kind = tasks::named(&self.task)?;
        match kind.disclosure {
            Disclosure::ByStep => combined::withhold_by_step(&mut public)?,
            _ => public.settings.retain(|key, _| kind.states(key)),
        }
        Ok(public)
    }

    /// What an answer to [`Instance::for_student`] is marked against. A game has to be marked on
    /// the box that was played.
    pub fn for_marking(self) -> Result<Self, Unfit> {
        if !Disclosure::each_of(&self)?.contains(&Disclosure::Game) {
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
