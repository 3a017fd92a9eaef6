//! The class at a glance, from the folder of hand-ins.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use super::Inbox;
use super::hand_ins::receive_latest;
use super::presence::{Presence, Slip};
use crate::store::Stamp;
use crate::store::files::PathError;
use crate::tutor::course::Course;
use crate::tutor::lab::{Lab, Receipt, Sorted, roughly};
use crate::tutor::wording::counted;

/// A student is stuck after so many failed checks, or so long on one exercise that can be checked.
const MOST_FAILED_CHECKS: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// In the order in which they want the lecturer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Stuck,
    Damaged,
    Working,
    Away,
    NotStarted,
    HandedIn,
}

impl State {
    fn in_words(self) -> String {
        <&str>::from(self).replace('_', " ")
    }
}

pub struct Seat {
    /// The place on the roster.
    pub student: usize,
    pub state: State,
    pub is_connected: bool,
    pub presence: Presence,
    pub receipt: Option<Receipt>,
    pub is_late: bool,
    /// What is wrong with the student's files.
    pub damage: Vec<String>,
}

impl Seat {
    fn is_here(&self) -> bool {
        self.is_connected || Stamp::now().since(self.presence.last_change) < PATIENCE
    }

    /// The mistake that they have not got past.
    fn open_slip(&self) -> Option<(&str, &Slip)> {
        self.presence
            .exercise
            .as_deref()
            .zip(self.presence.mistake.as_ref())
            .filter(|_| !self.presence.is_solved)
    }

    fn time_on_exercise(&self) -> Option<Duration> {
        let until = if self.is_connected {
            Stamp::now()
        } else {
            self.presence.last_change
        };
        self.presence
            .exercise
            .as_ref()
            .map(|_| until.since(self.presence.since))
    }

    fn settle_state(&mut self, has_begun: bool, can_check: bool) {
        let Presence {
            is_solved,
            failed_checks,
            last_change,
            ..
        } = self.presence;
        let is_slow = self.is_connected && can_check && self.time_on_exercise() >= Some(PATIENCE);
        let has_gone_on =
            |receipt: &Receipt| self.is_connected && Stamp::from(receipt.time.time()) < last_change;
        self.state = if !self.damage.is_empty() {
            State::Damaged
        } else if self
            .receipt
            .as_ref()
            .is_some_and(|receipt| !has_gone_on(receipt))
        {
            State::HandedIn
        } else if self.is_here() && !is_solved && (failed_checks >= MOST_FAILED_CHECKS || is_slow) {
            State::Stuck
        } else if self.is_connected {
            State::Working
        } else if has_begun {
            State::Away
        } else {
            State::NotStarted
        };
    }
}

/// A lab, and where its students' tutors put their files.
pub struct Class {
    pub lab: Lab,
    pub folder: PathBuf,
    /// It knows the ideas behind mistakes.
    pub course: Course,
}

impl Class {
    pub const HEADINGS: [&str; 7] = [
        "student", "state", "solved", "exercise", "for", "failed", "mistake",
    ];

    /// Those who are stuck come first. No student's file can make this fail.
    pub fn seats(&self) -> Result<Vec<Seat>, PathError> {
        let received = receive_latest(&self.folder)?;
        let sorted = Sorted::of(&self.lab, &received);
        let seats = self
            .lab
            .assignments
            .iter()
            .enumerate()
            .map(|(student, assignment)| {
                let (inbox, (file, flags)) = (
                    Inbox::new(self.folder.clone(), assignment),
                    sorted.hand_in_of(&self.lab, student),
                );
                let (presence, begun) = (inbox.presence(), inbox.begun());
                let damaged = flags.into_iter().filter(|flag| flag.word == "damaged");
                let mut seat = Seat {
                    student,
                    state: State::NotStarted,
                    is_connected: inbox.is_connected(),
                    receipt: file.map(|file| file.receipt()),
                    is_late: file.is_some_and(|file| {
                        file.lateness(assignment.terms.times.deadline(begun))
                            .is_some()
                    }),
                    damage: damaged
                        .map(|flag| flag.details)
                        .chain(presence.as_ref().err().cloned())
                        .collect(),
                    presence: presence.ok().flatten().unwrap_or_default(),
                };
                seat.settle_state(begun.is_some(), assignment.terms.rules.checking);
                seat
            });
        let urgency = |seat: &Seat| {
            (
                seat.state,
                Reverse(
                    (seat.state == State::Stuck)
                        .then_some((seat.presence.failed_checks, Reverse(seat.presence.since))),
                ),
            )
        };
        Ok(seats.sorted_by_key(urgency).collect())
    }

    fn name_of(&self, exercise: &str, slip: &Slip) -> String {
        let known = self.course.misconception_behind(exercise, slip.code);
        known.map_or_else(
            || slip.code.name().replace('-', " "),
            |known| known.name.clone(),
        )
    }

    /// Under [`Class::HEADINGS`].
    pub fn row(&self, seat: &Seat) -> [String; 7] {
        let (assignment, presence) = (&self.lab.assignments[seat.student], &seat.presence);
        let unless_none =
            |count: usize, text: String| if count == 0 { String::new() } else { text };
        [
            assignment.student.key.clone(),
            match (seat.state, &seat.receipt, seat.is_late) {
                (State::HandedIn, _, true) => "in, late".to_owned(),
                (State::HandedIn, ..) | (_, None, _) => seat.state.in_words(),
                (state, Some(_), _) => format!("{}, in", state.in_words()),
            },
            unless_none(
                presence.solved,
                format!("{}/{}", presence.solved, assignment.exercises.len()),
            ),
            presence.exercise.clone().unwrap_or_default(),
            seat.time_on_exercise().map(roughly).unwrap_or_default(),
            unless_none(
                presence.failed_checks as usize,
                presence.failed_checks.to_string(),
            ),
            match (seat.damage.first(), seat.open_slip()) {
                (Some(damage), _) => damage.lines().next().unwrap_or_default().to_owned(),
                (None, slip) => slip
                    .map(|(exercise, slip)| self.name_of(exercise, slip))
                    .unwrap_or_default(),
            },
        ]
    }

    pub fn counts(seats: &[Seat]) -> String {
        let count = |suits: fn(&Seat) -> bool| seats.iter().filter(|seat| suits(seat)).count();
        format!(
            "{} connected · {} stuck · {} of {} handed in",
            count(|seat| seat.is_connected),
            count(|seat| seat.state == State::Stuck),
            count(|seat| seat.receipt.is_some()),
            seats.len()
        )
    }

    /// Of the students who are here: how many share the commonest mistake, its exercise, and one example.
    fn commonest<'a>(&self, seats: &'a [Seat]) -> Option<(usize, &'a str, &'a Slip)> {
        let slips = seats
            .iter()
            .filter(|seat| seat.is_here() && seat.state != State::HandedIn)
            .filter_map(Seat::open_slip);
        let alike =
            slips.into_group_map_by(|&(exercise, slip)| (self.name_of(exercise, slip), exercise));
        let (_, most) = alike
            .into_iter()
            .min_by_key(|(kind, all)| (Reverse(all.len()), kind.clone()))?;
        Some((most.len(), most[0].0, most[0].1))
    }

    /// For the lecturer to stop and explain.
    pub fn commonest_mistake(&self, seats: &[Seat]) -> Option<String> {
        let (count, exercise, slip) = self.commonest(seats)?;
        let truth = self
            .course
            .misconception_behind(exercise, slip.code)
            .map(|known| format!(" {}", known.truth));
        Some(format!(
            "{} in {exercise}: {}.{}\nSuch as: {}",
            counted(count, "student"),
            self.name_of(exercise, slip),
            truth.unwrap_or_default(),
            slip.reason
        ))
    }

    pub fn as_json(&self, seats: &[Seat]) -> Value {
        let student = |seat: &Seat| {
            let (person, presence) = (&self.lab.assignments[seat.student].student, &seat.presence);
            json!({
                "id": person.id,
                "name": person.name,
                "state": <&str>::from(seat.state),
                "connected": seat.is_connected,
                "exercise": presence.exercise,
                "seconds": seat.time_on_exercise().map(|time| time.as_secs()),
                "failed_checks": presence.failed_checks,
                "mistake": seat.open_slip().map(|(_, slip)| slip.code),
                "solved": presence.solved,
                "answer": presence.answer,
                "handed_in": seat.receipt.as_ref().map(|receipt| receipt.time),
                "late": seat.is_late,
                "damage": seat.damage,
            })
        };
        let commonest = self.commonest(seats).map(|(count, exercise, slip)| json!({ "count": count, "exercise": exercise, "code": slip.code, "name": self.name_of(exercise, slip) }));
        json!({ "students": seats.iter().map(student).collect_vec(), "commonest_mistake": commonest })
    }
}
