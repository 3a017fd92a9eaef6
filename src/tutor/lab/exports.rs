//! The marks as Moodle, Canvas and Gradescope import them.

use std::io;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::gradebook::as_text_cell;
use super::reports::finding;
use super::roster::{CANVAS_COLUMNS, MOODLE_COLUMNS};
use super::{Lab, Marked, Marking, Moment, Person};
use crate::tutor::rounded;

fn as_csv(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<Vec<u8>> {
    let mut file = csv::Writer::from_writer(Vec::new());
    for row in rows {
        file.write_record(row.iter().map(|cell| as_text_cell(cell)))?;
    }
    file.into_inner().map_err(io::Error::other)
}

/// Blank unless it is final: both platforms take that for "not marked". Their column has one
/// total, so a mark that is out of another is scaled.
fn grade(marked: &Marked, most: f64) -> String {
    let scaled = |score| {
        if marked.most() > 0.0 {
            score * most / marked.most()
        } else {
            score
        }
    };
    marked
        .final_score()
        .map(scaled)
        .map(rounded)
        .unwrap_or_default()
}

fn known(person: &Person, heading: &str) -> String {
    person.columns.get(heading).cloned().unwrap_or_default()
}

fn title(marking: &Marking) -> String {
    let first = marking.students.first();
    first
        .map(|marked| marked.assignment.terms.title.clone())
        .unwrap_or_default()
}

/// For the gradebook's CSV import, with each column of the roster by which Moodle finds a user.
pub fn moodle(marking: &Marking) -> io::Result<Vec<u8>> {
    let people = || {
        marking
            .students
            .iter()
            .map(|marked| &marked.assignment.student)
    };
    let headings = MOODLE_COLUMNS
        .into_iter()
        .filter(|&heading| people().all(|person| person.columns.contains_key(heading)))
        .collect_vec();
    let ([address, _, login], most) = (MOODLE_COLUMNS, marking.usual_most());
    let own = headings.is_empty().then(|| {
        if people().all(|person| person.id.contains('@')) {
            address
        } else {
            login
        }
    });
    let head = own
        .iter()
        .chain(&headings)
        .chain(&["Full name"])
        .map(|&heading| heading.to_owned());
    let row = |marked: &Marked| {
        let person = &marked.assignment.student;
        let ids = own
            .map(|_| person.id.clone())
            .into_iter()
            .chain(headings.iter().map(|heading| known(person, heading)));
        ids.chain([person.name.clone(), grade(marked, most)])
            .collect()
    };
    as_csv(
        [head.chain([title(marking)]).collect()]
            .into_iter()
            .chain(marking.students.iter().map(row)),
    )
}

/// For the gradebook's import. Canvas takes `ID` for its own number of a user, so only its own roster fills that.
pub fn canvas(marking: &Marking) -> io::Result<Vec<u8>> {
    let line = |first: &str, ids: [String; 4], last: String| {
        [first.to_owned()]
            .into_iter()
            .chain(ids)
            .chain([last])
            .collect()
    };
    let most = marking.usual_most();
    let row = |marked: &Marked| {
        let person = &marked.assignment.student;
        let number = Some(&person.id).filter(|id| id.bytes().all(|c| c.is_ascii_digit()));
        let ids = match person.canvas_id() {
            Some(_) => CANVAS_COLUMNS.map(|heading| known(person, heading)),
            None => [
                String::new(),
                number.cloned().unwrap_or_default(),
                person.id.clone(),
                String::new(),
            ],
        };
        line(&person.name, ids, grade(marked, most))
    };
    let head = [
        line("Student", CANVAS_COLUMNS.map(str::to_owned), title(marking)),
        line("Points Possible", Default::default(), rounded(most)),
    ];
    as_csv(head.into_iter().chain(marking.students.iter().map(row)))
}

/// One student's `results.json`. The findings show once the lecturer publishes the grades.
pub fn gradescope(marked: &Marked, strays: &[String]) -> io::Result<Vec<u8>> {
    let points = |points: f64| (points * 100.0).round() / 100.0;
    let tests = marked
        .parts
        .iter()
        .filter(|part| part.counts())
        .map(|part| {
            json!({
                "name": part.label(),
                "score": points(part.points.total()),
                "max_score": points(part.worth),
                "output": finding(part),
                "visibility": "after_published",
            })
        });
    let receipt = marked
        .file
        .map(|file| format!("Receipt: {}", file.receipt().code));
    let of_the_file = marked
        .flags
        .iter()
        .filter(|flag| ["missing", "damaged", "late"].contains(&flag.word));
    let told = receipt
        .into_iter()
        .chain(of_the_file.map(|flag| flag.details.clone()))
        .chain(strays.iter().cloned());
    let results = json!({
        "score": points(marked.score()),
        "output": told.format("\n").to_string(),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests.collect_vec(),
        "extra_data": { "pending": points(marked.pending()), "flags": marked.flag_words() },
    });
    Ok(format!("{results:#}\n").into_bytes())
}

/// What Gradescope's `submission_metadata.json` says of who has handed in, and when.
#[derive(Deserialize)]
pub struct Submission {
    pub created_at: Moment,
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    email: Option<String>,
    sid: Option<String>,
}

impl Submission {
    /// The place on the roster. A login counts for the address that starts with it.
    pub fn student(&self, lab: &Lab) -> Result<usize, String> {
        let given = self
            .users
            .iter()
            .flat_map(|user| [&user.email, &user.sid])
            .flatten()
            .map(String::as_str)
            .collect_vec();
        let logins = given
            .iter()
            .filter_map(|address| Some(address.split_once('@')?.0));
        let people = || lab.assignments.iter().map(|assignment| &assignment.student);
        let is_known_as = |person: &Person, id: &str| {
            let ids = MOODLE_COLUMNS
                .iter()
                .chain(&CANVAS_COLUMNS[1..3])
                .filter_map(|&heading| person.columns.get(heading));
            ids.chain([&person.id])
                .any(|known| known.eq_ignore_ascii_case(id))
        };
        let found = given
            .iter()
            .copied()
            .chain(logins)
            .find_map(|id| people().position(|person| is_known_as(person, id)));
        found.ok_or_else(|| format!("`{}` is not on the roster", given.join("`, `")))
    }
}
