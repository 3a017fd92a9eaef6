//! The list of a class, as a spreadsheet exports it.

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::format::{ReadError, Span, spreadsheet_rows};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    /// As the roster has it, for the gradebook.
    pub id: String,
    pub name: String,
    /// The id as it stands in the names of files and in hand-ins. No two in a class are alike.
    pub key: String,
}

impl Person {
    pub fn is_called(&self, text: &str) -> bool {
        text == self.id || text.eq_ignore_ascii_case(&self.key)
    }
}

/// The columns to use, where their headings do not tell: each a heading, or a number from 1.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub id: Option<String>,
    pub name: Option<String>,
}

/// Headings as [`slug`] spells them without its dashes, the most telling first.
const ID_HEADINGS: &[&str] = &[
    "login",
    "loginid",
    "sisloginid",
    "username",
    "userid",
    "user",
    "netid",
    "studentid",
    "id",
    "idnumber",
    "studentnumber",
    "studentno",
    "matriculationnumber",
    "matrikelnummer",
    "uzivatelskejmeno",
    "osobnicislo",
    "email",
    "emailaddress",
    "mail",
];
const FULL_NAMES: &[&str] = &["fullname", "studentname", "name", "student"];
const FIRST_NAMES: &[&str] = &["firstname", "givenname", "first", "vorname", "jmeno"];
const LAST_NAMES: &[&str] = &[
    "lastname",
    "surname",
    "familyname",
    "last",
    "nachname",
    "prijmeni",
];

type Row = Vec<(String, Span)>;

/// Lower-case ASCII letters and digits with dashes between, which every file system takes alike.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 40;
    let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut slug = words
        .filter(|word| !word.is_empty())
        .join("-")
        .to_ascii_lowercase();
    slug.truncate(LONGEST);
    slug.truncate(slug.trim_end_matches('-').len());
    if slug.is_empty() {
        "x".to_owned()
    } else {
        slug
    }
}

fn column_headed(row: &Row, headings: &[impl AsRef<str>]) -> Option<usize> {
    let bare = |text: &str| slug(text).replace(['-', '_'], "");
    let has = |heading: &str| {
        row.iter()
            .position(|(text, _)| text == heading || bare(text) == heading.to_lowercase())
    };
    headings.iter().find_map(|heading| has(heading.as_ref()))
}

/// Where the ids and the parts of the names stand, and the first row of students.
struct Layout {
    id: Option<usize>,
    name: Vec<usize>,
    first_row: usize,
}

impl Columns {
    fn find(given: Option<&str>, row: &Row, known: &[&str]) -> Option<usize> {
        match given.map(|text| (text, text.parse::<usize>())) {
            Some((_, Ok(number))) => number.checked_sub(1),
            Some((heading, Err(_))) => column_headed(row, &[heading]),
            None => column_headed(row, known),
        }
    }

    fn layout(&self, rows: &[Row]) -> Result<Layout, ReadError> {
        const MOST_TITLE_ROWS: usize = 20;
        let given = || self.id.iter().chain(&self.name);
        let named = given()
            .filter(|text| text.parse::<usize>().is_err())
            .collect_vec();
        let known = [ID_HEADINGS, FULL_NAMES, FIRST_NAMES, LAST_NAMES].concat();
        let is_header = |row: &Row| match named.is_empty() {
            true => column_headed(row, &known).is_some(),
            false => named
                .iter()
                .all(|name| column_headed(row, &[name]).is_some()),
        };
        let header = rows.iter().take(MOST_TITLE_ROWS).position(is_header);
        let headings = header.map_or(Row::new(), |header| rows[header].clone());
        let parts = [FIRST_NAMES, LAST_NAMES].map(|known| column_headed(&headings, known));
        let name = match (&self.name, parts) {
            (None, [Some(first), Some(last)]) => vec![first, last],
            (given, [first, last]) => {
                let whole = Self::find(given.as_deref(), &headings, FULL_NAMES);
                whole
                    .into_iter()
                    .chain(first.or(last).filter(|_| given.is_none()))
                    .collect()
            }
        };
        let is_one_column = rows.iter().all(|row| row.len() == 1) && named.is_empty();
        let id = Self::find(self.id.as_deref(), &headings, ID_HEADINGS);
        let id = id.or(is_one_column.then_some(0));
        if id.is_none() && name.is_empty() || header.is_none() && !named.is_empty() {
            let place = rows
                .first()
                .and_then(|row| row.first())
                .map(|cell| cell.1.clone());
            let cause = "no heading tells which column identifies a student; add a row with \
                         headings such as `login` and `name`, or give --id-column";
            return Err(ReadError::at(place.unwrap_or_default(), cause));
        }
        let first_row = header.map_or(0, |header| header + 1);
        Ok(Layout {
            id,
            name,
            first_row,
        })
    }
}

/// Without a column of ids, the name is the id.
pub fn read_roster(text: &str, columns: &Columns) -> Result<Vec<Person>, ReadError> {
    let rows = spreadsheet_rows(text)?;
    let layout = columns.layout(&rows)?;
    let (mut people, mut ids, mut keys) = (Vec::new(), HashSet::new(), HashSet::new());
    for row in &rows[layout.first_row..] {
        let cell = |column: usize| row.get(column).map_or("", |(text, _)| text.as_str());
        let name = layout
            .name
            .iter()
            .flat_map(|&column| cell(column).split_whitespace());
        let name: String = name.collect_vec().join(" ").nfc().collect();
        let id: String = layout.id.map_or(name.as_str(), cell).nfc().collect();
        let place = row.get(layout.id.unwrap_or(0)).or(row.first());
        let refuse =
            |cause| ReadError::at(place.map(|cell| cell.1.clone()).unwrap_or_default(), cause);
        if id.is_empty() {
            return Err(refuse(
                "this row has no id; fill it in, or delete the row".to_owned(),
            ));
        }
        if !ids.insert(id.to_lowercase()) {
            return Err(refuse(format!("`{id}` is on the roster twice")));
        }
        let numbered = (2..).map(|number| slug(&format!("{number}-{id}")));
        let key = [slug(&id)]
            .into_iter()
            .chain(numbered)
            .find(|key| keys.insert(key.clone()));
        people.push(Person {
            name: if name.is_empty() { id.clone() } else { name },
            key: key.unwrap_or_default(),
            id,
        });
    }
    if people.is_empty() {
        return Err(ReadError::at(0..0, "the roster has no students"));
    }
    Ok(people)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, id: Option<&str>) -> Result<Vec<String>, String> {
        let columns = Columns {
            id: id.map(str::to_owned),
            name: None,
        };
        let people = read_roster(text, &columns).map_err(|error| error.to_string())?;
        Ok(people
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
        assert_eq!(
            read("é\ne\n../..\n", None).unwrap(),
            ["e=é", "2-e=e", "x=../.."]
        );
    }

    #[test]
    fn what_is_unclear_is_refused_with_the_cause() {
        assert!(read("a,b\nc,d", None).unwrap_err().contains("--id-column"));
        assert_eq!(read("a,b\nc,d", Some("2")).unwrap(), ["b=b", "d=d"]);
        assert!(read("login\nx\nX", None).unwrap_err().contains("twice"));
    }
}
