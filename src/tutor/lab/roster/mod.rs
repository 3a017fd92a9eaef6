//! The list of a class, as a spreadsheet exports it.

mod columns;

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub use columns::Columns;

use super::{digest, slug};
use crate::format::{ReadError, spreadsheet_rows};
use columns::{cell, refuse};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    /// As the roster has it, for the gradebook.
    pub id: String,
    pub name: String,
    /// The id as it stands in the names of files and in hand-ins. No two in a class are alike.
    pub key: String,
    /// By heading, what else of the roster a learning platform needs to take the marks back.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<String, String>,
}

pub(super) const CANVAS_COLUMNS: [&str; 4] = ["ID", "SIS User ID", "SIS Login ID", "Section"];
pub(super) const MOODLE_COLUMNS: [&str; 3] = ["Email address", "ID number", "Username"];

impl Person {
    pub fn new(id: String, name: String) -> Self {
        Self {
            name: if name.is_empty() { id.clone() } else { name },
            key: slug(&id),
            id,
            columns: BTreeMap::new(),
        }
    }

    /// Canvas's own number for them, if the roster came from there.
    pub(super) fn canvas_id(&self) -> Option<&str> {
        self.columns.get(CANVAS_COLUMNS[0]).map(String::as_str)
    }

    pub fn is_called(&self, text: &str) -> bool {
        text == self.id || text.eq_ignore_ascii_case(&self.key)
    }
}

pub struct Roster {
    pub people: Vec<Person>,
    /// What was left out or inferred.
    pub notes: Vec<String>,
}

/// Ids that are spelled alike get keys that differ by a sum of the id, so that a key does not
/// depend on the order of the roster.
fn settle_keys(people: &mut [Person]) {
    let spelled = people.iter().counts_by(|person| person.key.clone());
    for person in people {
        if spelled[&person.key] > 1 && person.key != person.id {
            person.key = slug(&format!("{}-{}", digest(&person.id, 6), person.key));
        }
    }
}

pub fn read_roster(text: &str, columns: &Columns) -> Result<Roster, ReadError> {
    let rows = spreadsheet_rows(text)?;
    let layout = columns.layout(&rows)?;
    let (mut people, mut ids) = (Vec::new(), HashSet::new());
    for &row in &layout.students {
        let name = (layout.name.iter()).flat_map(|&column| cell(row, column).split_whitespace());
        let name: String = name.collect_vec().join(" ").nfc().collect();
        let id: String = layout.id.map_or(&*name, |id| cell(row, id)).nfc().collect();
        let refuse = |cause| {
            let cause = format!("{cause}; mend the row, or choose other ids with --id-column");
            refuse(Some(row), layout.id.unwrap_or(0), cause)
        };
        if id.is_empty() {
            return Err(refuse("this row has no id".to_owned()));
        }
        if !ids.insert(id.to_lowercase()) {
            return Err(refuse(format!("`{id}` is on the roster twice")));
        }
        let filled = layout
            .for_platforms
            .iter()
            .filter(|&&(_, column)| !cell(row, column).is_empty());
        people.push(Person {
            columns: filled
                .map(|&(heading, column)| (heading.to_owned(), cell(row, column).to_owned()))
                .collect(),
            ..Person::new(id, name)
        });
    }
    if people.is_empty() {
        return Err(ReadError::at(0..0, "the roster has no students"));
    }
    settle_keys(&mut people);
    Ok(Roster {
        people,
        notes: layout.notes,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, id: Option<&str>) -> Result<Vec<String>, String> {
        let columns = Columns {
            id: id.map(str::to_owned),
            ..Columns::default()
        };
        let roster = read_roster(text, &columns).map_err(|error| error.to_string())?;
        Ok(roster
            .people
            .iter()
            .map(|p| format!("{}={}", p.key, p.name))
            .collect())
    }

    #[test]
    fn a_roster_is_read_as_spreadsheets_export_it() {
        for text in [
            "login,name\nx1,Student One\nX.2,Student Two\n",
            "Class list;;\r\n\r\nSurname;First Name;E-mail;Username\r\nOne;Student;;x1\r\n;;\r\nTwo;Student;;X.2",
            "\"Name\"\t\"Student ID\"\n\"Student One\"\t\"x1\"\n\"Student  Two\"\t\"X.2\"",
        ] {
            assert_eq!(
                read(text, None).unwrap(),
                ["x1=Student One", "x-2=Student Two"],
                "{text}"
            );
        }
    }

    #[test]
    fn keys_differ_and_do_not_depend_on_the_order() {
        let forward = read("é\ne\n../..\n", None).unwrap();
        assert_eq!(
            forward,
            [&format!("{}-e=é", digest("é", 6)), "e=e", "x=../.."]
        );
        let backward = read("../..\ne\né\n", None).unwrap();
        assert!(backward.iter().rev().eq(&forward));
    }

    #[test]
    fn the_exports_of_learning_platforms_give_just_their_students() {
        let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (991)\n,,,,,Manual Posting\n    \
            Points Possible,,,,,10.00\n\"One, A\",100,04500,u00,SWT,\n\"Two, B\",101,04501,u01,SWT,\n\
            \"Student, Test\",102,,5f0c19aa77e1,SWT,\n";
        assert_eq!(read(canvas, None).unwrap(), ["u00=One, A", "u01=Two, B"]);
        for moodle in [
            "First name,Last name,ID number,Email address\nA,One,,a@x.org\nB,Two,,b@x.org",
            "\"Křestní jméno\",Příjmení,\"E-mailová adresa\",Skupiny\nA,One,a@x.org,A\nB,Two,b@x.org,A",
        ] {
            assert_eq!(
                read(moodle, None).unwrap(),
                ["a-x-org=A One", "b-x-org=B Two"]
            );
        }
        let finnish =
            "Kurssi 1\nEtunimi,Sukunimi,Sähköpostiosoite\nFirst,One,a@x.org\nB,Two,b@x.org";
        assert_eq!(
            read(finnish, None).unwrap(),
            ["a-x-org=a@x.org", "b-x-org=b@x.org"]
        );
        for heading in ["UČO", "Opiskelijanumero"] {
            let ids = read(&format!("{heading}\n04500\n04501"), None).unwrap();
            assert_eq!(ids, ["04500=04500", "04501=04501"]);
        }
    }

    #[test]
    fn what_is_unclear_is_refused_with_the_flag_that_settles_it() {
        for unclear in [
            "a,b\nc,d",
            "login\nx\nX",
            "Příjmení,Kód\nOne,k1\nTwo,k2",
            "name,kód\nA One,k1\nB Two,k2",
            "name,ID number,email\nA,1,a@x.org\nB,,b@x.org",
            "Studenti\nnovak\nsvoboda",
        ] {
            assert!(
                read(unclear, None).unwrap_err().contains("--id-column"),
                "{unclear}"
            );
        }
        assert_eq!(read("a,b\nc,d", Some("2")).unwrap(), ["b=b", "d=d"]);
        assert_eq!(
            read("Studenti\nnovak", Some("Studenti")).unwrap(),
            ["novak=novak"]
        );
        let no_headings = Columns {
            has_no_headings: true,
            ..Columns::default()
        };
        assert_eq!(
            read_roster("novak\nsvoboda2", &no_headings)
                .unwrap()
                .people
                .len(),
            2
        );
    }
}
