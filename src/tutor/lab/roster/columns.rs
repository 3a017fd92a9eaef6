//! Which of a roster's rows are students, and which columns hold their ids and names.

use itertools::Itertools;

use super::{CANVAS_COLUMNS, MOODLE_COLUMNS, slug};
use crate::format::{ReadError, Span};

pub type Row = Vec<(String, Span)>;

/// What the lecturer says of a roster that does not speak for itself.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// A heading, or a number from 1.
    pub id: Option<String>,
    pub name: Option<String>,
    /// The first row is a student, whatever it looks like.
    pub has_no_headings: bool,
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
    "uco",
    "email",
    "emailaddress",
    "mail",
];
const FULL_NAMES: &[&str] = &["fullname", "studentname", "name", "student"];
const FIRST_NAMES: &[&str] = &[
    "firstname",
    "givenname",
    "first",
    "vorname",
    "krestnijmeno",
    "jmeno",
    "prenom",
    "nombre",
];
const LAST_NAMES: &[&str] = &[
    "lastname",
    "surname",
    "familyname",
    "last",
    "nachname",
    "prijmeni",
    "nom",
    "nomdefamille",
    "apellidos",
    "apellido",
];

pub struct Layout<'a> {
    pub students: Vec<&'a Row>,
    /// Without one, the name is the id.
    pub id: Option<usize>,
    /// The columns that make up the name.
    pub name: Vec<usize>,
    /// Those by which Moodle or Canvas finds a student, each with its usual heading.
    pub for_platforms: Vec<(&'static str, usize)>,
    pub notes: Vec<String>,
}

pub fn cell(row: &Row, column: usize) -> &str {
    row.get(column).map_or("", |(text, _)| text)
}

pub fn refuse(row: Option<&Row>, column: usize, cause: impl Into<String>) -> ReadError {
    let place = row.and_then(|row| row.get(column).or(row.first()));
    ReadError::at(
        place.map(|cell| cell.1.clone()).unwrap_or_default(),
        cause.into(),
    )
}

fn column_headed(row: &Row, heading: &str) -> Option<usize> {
    let bare = |text: &str| slug(text).replace(['-', '_'], "");
    let exact = row
        .iter()
        .position(|(text, _)| text.to_lowercase() == heading.to_lowercase());
    // A heading with no Latin letter has no bare spelling of its own.
    let is_spelled = bare(heading) != bare("");
    exact.or_else(|| {
        row.iter()
            .position(|(text, _)| is_spelled && bare(text) == bare(heading))
    })
}

fn columns_headed(row: &Row, headings: &'static [&str]) -> impl Iterator<Item = usize> {
    headings
        .iter()
        .filter_map(|heading| column_headed(row, heading))
}

fn is_address(text: &str) -> bool {
    let halves = text.split_once('@');
    !text.contains(' ') && halves.is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}

/// Canvas puts rows about the assignments under the header, and its own test student last.
fn is_canvas_extra(headings: &Row, row: &Row) -> bool {
    let columns =
        ["ID", "SIS User ID", "SIS Login ID"].map(|heading| column_headed(headings, heading));
    let [Some(id), user, Some(login)] =
        columns.map(|column| column.map(|column| cell(row, column)))
    else {
        return false;
    };
    let is_made_up = login.len() >= 12 && login.bytes().all(|c| c.is_ascii_hexdigit());
    id.is_empty() && login.is_empty() || is_made_up && user.is_some_and(str::is_empty)
}

/// Whether the first of a column of ids is a heading that we do not know. `None` if it stands out
/// from the others, but could be an id too.
fn starts_with_heading(ids: &[&str]) -> Option<bool> {
    let Some((first, others)) = ids.split_first().filter(|(_, others)| !others.is_empty()) else {
        return Some(false);
    };
    let alone_lacks = |has: fn(&str) -> bool| !has(first) && others.iter().all(|id| has(id));
    let has_digit = |id: &str| id.contains(|c: char| c.is_ascii_digit());
    let are_numbers = others
        .iter()
        .all(|id| id.bytes().all(|c| c.is_ascii_digit()));
    if alone_lacks(is_address) || alone_lacks(has_digit) && are_numbers {
        return Some(true);
    }
    let is_plain = |id: &str| !id.contains(|c: char| c.is_uppercase() || c == ' ');
    (!alone_lacks(has_digit) && !alone_lacks(is_plain)).then_some(false)
}

impl Columns {
    fn given(given: Option<&str>, headings: &Row) -> Option<usize> {
        let given = given?;
        (given.parse::<usize>())
            .map_or_else(|_| column_headed(headings, given), |n| n.checked_sub(1))
    }

    /// The row of headings, if one is named or known. What stands above it is a title.
    fn header(&self, rows: &[Row]) -> Result<Option<usize>, ReadError> {
        const MOST_TITLE_ROWS: usize = 20;
        let top = || rows.iter().take(MOST_TITLE_ROWS);
        let given = self.id.iter().chain(&self.name);
        let named = given
            .filter(|text| text.parse::<usize>().is_err())
            .collect_vec();
        if !named.is_empty() {
            let found =
                top().position(|row| named.iter().all(|name| column_headed(row, name).is_some()));
            let cause = format!(
                "no row has the heading `{}`",
                named.iter().format("` and `")
            );
            return found
                .map(Some)
                .ok_or_else(|| refuse(rows.first(), 0, cause));
        }
        let kinds = [ID_HEADINGS, FULL_NAMES, FIRST_NAMES, LAST_NAMES];
        let known = |row| {
            kinds
                .iter()
                .filter(|kind| columns_headed(row, kind).next().is_some())
                .count()
        };
        // A student may be called First or Student, but a heading stands beside no address.
        let candidates = top().take_while(|row| !row.iter().any(|(text, _)| is_address(text)));
        let best = candidates
            .map(known)
            .enumerate()
            .min_by_key(|&(_, count)| std::cmp::Reverse(count));
        Ok(best
            .filter(|&(_, count)| count > 0 && !self.has_no_headings)
            .map(|(row, _)| row))
    }

    fn name_columns(&self, headings: &Row) -> (Vec<usize>, bool) {
        let [whole, first, last] = [FULL_NAMES, FIRST_NAMES, LAST_NAMES]
            .map(|known| columns_headed(headings, known).next());
        match (Self::given(self.name.as_deref(), headings), first, last) {
            (Some(given), ..) => (vec![given], true),
            (None, Some(first), Some(last)) => (vec![first, last], true),
            (None, Some(first), None) => {
                ([first].into_iter().chain(whole).collect(), whole.is_some())
            }
            (None, None, last) => (whole.into_iter().chain(last).collect(), whole.is_some()),
        }
    }

    pub(super) fn layout<'a>(&self, rows: &'a [Row]) -> Result<Layout<'a>, ReadError> {
        let (header, no_headings) = (self.header(rows)?, Row::new());
        let headings = header.map_or(&no_headings, |header| &rows[header]);
        let below = rows[header.map_or(0, |header| header + 1)..].iter();
        let (extras, mut students): (Vec<_>, Vec<_>) =
            below.partition(|row| is_canvas_extra(headings, row));
        let mut notes = Vec::new();
        if !extras.is_empty() {
            let names = extras
                .iter()
                .map(|row| cell(row, 0))
                .filter(|name| !name.is_empty());
            notes.push(format!(
                "left out Canvas's own rows: {}",
                names.format("; ")
            ));
        }

        let width = students.iter().map(|row| row.len()).max().unwrap_or(0);
        let column = |column| students.iter().map(move |row| cell(row, column));
        let has_addresses = |&place: &usize| {
            let from_first = column(place).skip_while(|text| !is_address(text));
            from_first
                .filter(|text| !text.is_empty())
                .map(is_address)
                .all_equal_value()
                .is_ok()
        };
        let known = columns_headed(headings, ID_HEADINGS);
        let mut filled = known.filter(|&place| column(place).any(|text| !text.is_empty()));
        let id = Self::given(self.id.as_deref(), headings)
            .or_else(|| filled.next())
            .or_else(|| (0..width).find(has_addresses))
            .or((width == 1 && self.name.is_none()).then_some(0));
        let headed = |heading| Some((heading, column_headed(headings, heading)?));
        let [address, number, login] = MOODLE_COLUMNS;
        let is_from_canvas = CANVAS_COLUMNS[1..3]
            .iter()
            .any(|heading| headed(heading).is_some());
        let for_platforms = (CANVAS_COLUMNS
            .into_iter()
            .filter(|_| is_from_canvas)
            .chain([number, login])
            .filter_map(headed))
        .chain((0..width).find(has_addresses).map(|place| (address, place)))
        .collect();
        let (name, is_whole_name) = self.name_columns(headings);
        let may_hold_ids = |place| {
            !name.contains(&place)
                && column(place).all(|t| !t.is_empty())
                && column(place).all_unique()
        };
        let name_will_do = self.name.is_some()
            || is_whole_name && (students.len() < 2 || !(0..width).any(may_hold_ids));
        let Some(id) = id else {
            let cause = "nothing tells for certain which column identifies a student; name it with \
                         --id-column, by its heading or its number";
            return match name_will_do || students.is_empty() {
                true => Ok(Layout {
                    students,
                    id,
                    name,
                    for_platforms,
                    notes,
                }),
                false => Err(refuse(rows.get(header.unwrap_or(0)), 0, cause)),
            };
        };

        if header.is_none() && !self.has_no_headings {
            let ids = column(id).collect_vec();
            // A title has fewer cells than the rows, and so leaves a later column empty.
            let titles = ids.iter().take_while(|text| text.is_empty()).count();
            let Some(has_heading) = starts_with_heading(&ids[titles..]) else {
                let first = ids[titles];
                let cause = format!(
                    "is `{first}` a heading or a student? Give `--id-column \"{first}\"` for a \
                     heading, or --no-headings"
                );
                return Err(refuse(Some(students[titles]), id, cause));
            };
            notes.extend(
                has_heading.then(|| format!("took `{}` for the heading of the ids", ids[titles])),
            );
            students.drain(..titles + usize::from(has_heading));
        }
        if name.is_empty() && width > 1 {
            notes.push(
                "no heading tells the names, so the ids stand for them; --name-column does"
                    .to_owned(),
            );
        }
        Ok(Layout {
            students,
            id: Some(id),
            name,
            for_platforms,
            notes,
        })
    }
}
