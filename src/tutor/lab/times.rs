//! When a lab opens and is due.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use crate::tutor::wording::counted;

/// An instant, with the zone in which it is told. It reads the same on every computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Moment(Timestamp, Offset);

impl Moment {
    /// A file can have any time, so one that is out of range becomes the last that can be told.
    pub fn in_utc(time: SystemTime) -> Self {
        Self(
            Timestamp::try_from(time).unwrap_or(Timestamp::MAX),
            Offset::UTC,
        )
    }

    /// Another time, in this one's zone.
    pub fn zoning(self, time: SystemTime) -> Self {
        Self(Self::in_utc(time).0, self.1)
    }

    pub fn time(self) -> SystemTime {
        self.0.try_into().unwrap_or(SystemTime::UNIX_EPOCH)
    }

    fn spelled(self, pattern: &str) -> String {
        self.0
            .to_zoned_datetime(TimeZone::fixed(self.1))
            .strftime(pattern)
            .to_string()
    }
}

/// A day and an hour, and then an offset, a zone's name, or nothing for this computer's zone.
impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unclear = |why: &dyn fmt::Display| {
            format!(
                "{why}; write a time as 2027-03-01 17:00, and then perhaps a zone such as Europe/Prague, UTC or +01:00"
            )
        };
        let text = match text.trim().rsplit_once(' ') {
            Some((time, zone)) if zone.eq_ignore_ascii_case("utc") || zone == "Z" => {
                format!("{time}Z")
            }
            Some((time, zone)) if zone.starts_with(char::is_alphabetic) => {
                format!("{time}[{zone}]")
            }
            Some((time, zone)) if zone.starts_with(['+', '-']) => format!("{time}{zone}"),
            _ => text.trim().to_owned(),
        };
        let pieces = Pieces::parse(&text).map_err(|_| unclear(&"this is no time"))?;
        let civil = pieces.date().to_datetime(
            pieces
                .time()
                .ok_or_else(|| unclear(&"the hour is missing"))?,
        );
        let zone = match pieces.to_numeric_offset() {
            Some(offset) => TimeZone::fixed(offset),
            None => pieces
                .to_time_zone()
                .map_err(|_| unclear(&"there is no such zone"))?
                .unwrap_or_else(TimeZone::system),
        };
        let zoned = zone.to_ambiguous_zoned_datetime(civil).unambiguous();
        let zoned =
            zoned.map_err(|_| unclear(&"the clocks change at that hour, so it needs an offset"))?;
        Ok(Self(zoned.timestamp(), zoned.offset()))
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// As RFC 3339 writes it.
impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.spelled(if moment.1 == Offset::UTC {
            "%FT%TZ"
        } else {
            "%FT%T%:z"
        })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(if self.1 == Offset::UTC {
            "%F %T UTC"
        } else {
            "%F %T %:z"
        }))
    }
}

/// A length of time, rounded down to what a person would say.
pub fn roughly(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..10_800 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Times {
    pub opens: Option<Moment>,
    pub due: Option<Moment>,
    /// For a timed exam, from when the student first opens it.
    pub minutes: Option<u32>,
}

impl Times {
    pub fn are_none(&self) -> bool {
        *self == Self::default()
    }

    /// These, with those that an extension names in their place.
    pub fn extended_by(self, extension: Self) -> Self {
        Self {
            opens: extension.opens.or(self.opens),
            due: extension.due.or(self.due),
            minutes: extension.minutes.or(self.minutes),
        }
    }

    /// This extension for the class, for a student with the times `own`. It takes nothing from one who
    /// has been given more than `usual`.
    pub fn sparing(self, own: Self, usual: Self) -> Self {
        fn unless_more<T: Ord + Copy>(
            new: Option<T>,
            own: Option<T>,
            usual: Option<T>,
        ) -> Option<T> {
            new.filter(|_| own <= usual.max(new))
        }
        Self {
            opens: self.opens,
            due: unless_more(self.due, own.due, usual.due),
            minutes: unless_more(self.minutes, own.minutes, usual.minutes),
        }
    }

    /// When work becomes late, for a student who has begun at this time.
    pub fn deadline(&self, begun: Option<SystemTime>) -> Option<Moment> {
        let told = |time| {
            self.due
                .or(self.opens)
                .map_or(Moment::in_utc(time), |known| known.zoning(time))
        };
        let length = self
            .minutes
            .map(|minutes| Duration::from_secs(60 * u64::from(minutes)));
        let ends = begun
            .zip(length)
            .and_then(|(begun, length)| begun.checked_add(length));
        self.due.into_iter().chain(ends.map(told)).min()
    }

    /// In sentences, of which there may be none.
    pub fn statement(&self) -> String {
        let sentences = [
            self.opens.map(|opens| format!("It opens at {opens}.")),
            self.due.map(|due| format!("It is due at {due}.")),
            self.minutes.map(|minutes| {
                format!(
                    "The time is {} from when it is first opened.",
                    counted(minutes as usize, "minute")
                )
            }),
        ];
        itertools::join(sentences.into_iter().flatten(), " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_its_zone_and_comes_back_from_both_its_texts() {
        for text in [
            "2027-03-01 17:00 +01:00",
            "2027-03-01T17:00:00+01:00",
            " 2027-03-01 17:00+01 ",
        ] {
            let moment: Moment = text.parse().unwrap();
            assert_eq!(moment.to_string(), "2027-03-01 17:00:00 +01:00");
            assert_eq!(
                moment.time(),
                "2027-03-01 16:00 utc".parse::<Moment>().unwrap().time()
            );
            assert_eq!(
                [moment.to_string().parse(), String::from(moment).parse()],
                [Ok(moment), Ok(moment)]
            );
        }
        for (text, cause) in [
            ("2027-03-01", "hour"),
            ("Friday", "no time"),
            ("2027-03-01 17:00 Mars/Olympus", "zone"),
        ] {
            assert!(
                text.parse::<Moment>()
                    .unwrap_err()
                    .split(';')
                    .next()
                    .unwrap()
                    .contains(cause),
                "{text}"
            );
        }
    }

    #[test]
    fn an_exam_ends_after_its_minutes_or_when_it_is_due() {
        let at = |hour: &str| {
            format!("2027-03-01 {hour} +01:00")
                .parse::<Moment>()
                .unwrap()
        };
        let times = Times {
            opens: None,
            due: Some(at("12:00")),
            minutes: Some(45),
        };
        let deadlines = [None, Some("10:00"), Some("11:30")]
            .map(|begun| times.deadline(begun.map(|hour| at(hour).time())));
        assert_eq!(
            deadlines,
            ["12:00", "10:45", "12:00"].map(|hour| Some(at(hour)))
        );
    }
}
