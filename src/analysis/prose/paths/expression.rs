//! Path expressions as text: `e1 (e2 + e3 e4)* e5`.

use itertools::Itertools;

use crate::engine::model::{InputId, MAX_NESTING, Names};
use crate::engine::paths::{Expression, Form};
use crate::format::ReadError;
use crate::format::notation::{Cursor, in_quotes, unquote};
use crate::format::words::{quote, read_word};

/// The node that state elimination adds before the start.
pub const ENTRY_NODE: &str = "(in)";
/// The node that state elimination adds after the goal.
pub const EXIT_NODE: &str = "(out)";

const SUM: [&str; 3] = ["+", "|", "∪"];
const PRODUCT: [&str; 2] = ["·", "."];
const STAR: [&str; 2] = ["*", "^*"];

/// Whether a character ends an event that is not in quotes.
fn is_mark(c: char) -> bool {
    c.is_whitespace() || "()+|∪·*^\"".contains(c)
}

/// A path expression as text, with the names of the inputs.
pub fn write_expression(expression: &Expression, inputs: &Names<InputId>) -> String {
    let write = |part| write_expression(part, inputs);
    let factor = |part| match Expression::form(part) {
        Form::Sum(terms) if !terms.is_empty() => format!("({})", write(part)),
        _ => write(part),
    };
    match expression.form() {
        Form::Event(input) => match &inputs[*input] {
            name if name.contains(is_mark) || name.starts_with('.') || name == "∅" => {
                in_quotes(name)
            }
            name => quote(name).into_owned(),
        },
        Form::Sum(terms) if terms.is_empty() => "∅".into(),
        Form::Sum(terms) => terms.iter().map(write).join(" + "),
        Form::Product(factors) if factors.is_empty() => "ε".into(),
        Form::Product(factors) => factors.iter().map(factor).join(" "),
        Form::Star(inner) if matches!(inner.form(), Form::Event(_)) => format!("{}*", write(inner)),
        Form::Star(inner) => format!("({})*", write(inner)),
    }
}

/// Also reads `|` for `+`, events written together (`e1e2`), and `0` and `1` for no walk and the
/// empty one where they are not events.
pub fn read_expression(text: &str, inputs: &Names<InputId>) -> Result<Expression, ReadError> {
    let mut reader = Reader {
        cursor: Cursor::new(text),
        inputs,
    };
    let expression = reader.sum(0)?;
    if !reader.cursor.at_end() {
        return Err(reader.cursor.error("this `)` closes nothing"));
    }
    Ok(expression)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    inputs: &'a Names<InputId>,
}

impl Reader<'_> {
    fn eat(&mut self, marks: &[&str]) -> bool {
        marks.iter().any(|mark| self.cursor.eat(mark))
    }

    fn sum(&mut self, depth: usize) -> Result<Expression, ReadError> {
        if depth > MAX_NESTING {
            return Err(self
                .cursor
                .error("this is past the limit of 200 nested brackets"));
        }
        let mut terms = vec![self.product(depth)?];
        while self.eat(&SUM) {
            terms.push(self.product(depth)?);
        }
        Ok(Expression::plain_sum(terms))
    }

    fn product(&mut self, depth: usize) -> Result<Expression, ReadError> {
        let mut factors = Vec::new();
        loop {
            if self.cursor.eat("(") {
                factors.push(self.sum(depth + 1)?);
                self.cursor.expect(")")?;
            } else {
                factors.extend(self.events()?);
            }
            while self.eat(&STAR) {
                factors
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last = last.star());
            }
            let rest = self.cursor.rest();
            if rest.is_empty() || SUM.iter().chain(&[")"]).any(|end| rest.starts_with(end)) {
                return Ok(Expression::product(&factors));
            }
            self.eat(&PRODUCT);
        }
    }

    /// One event, or several that are written together.
    fn events(&mut self) -> Result<Vec<Expression>, ReadError> {
        let (rest, start) = (self.cursor.rest(), self.cursor.offset());
        let length = match rest.starts_with('"') {
            true => unquote(rest).map_err(|error| error.shifted(start))?.1,
            false => rest.find(is_mark).unwrap_or(rest.len()),
        };
        if length == 0 {
            return Err(self.cursor.error("expected an event, `ε` or `(`"));
        }
        let text = self.cursor.take(length);
        let word = match (text, self.inputs.find(text)) {
            ("∅", _) | ("0", None) => return Ok(vec![Expression::nothing()]),
            ("ε", _) | ("1", None) => Vec::new(),
            _ => read_word(text, self.inputs).map_err(|error| error.shifted(start))?,
        };
        if word.is_empty() {
            return Ok(vec![Expression::empty()]);
        }
        Ok(word.into_iter().map(Expression::event).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(text: &str) -> Result<String, String> {
        let inputs = ["e1", "e2", "e10", "a+b", "ε"].into_iter().collect();
        let read = read_expression(text, &inputs).map_err(|error| error.to_string())?;
        let written = write_expression(&read, &inputs);
        assert_eq!(read_expression(&written, &inputs).unwrap(), read);
        Ok(written)
    }

    #[test]
    fn expressions_are_read_as_people_type_them() {
        for text in [
            "e1 (e2 + e10 e1*)*",
            "e1(e2|e10e1*)^*",
            " e1·(e2 + e10 . e1**)* 1",
        ] {
            assert_eq!(rewritten(text).unwrap(), "e1 (e2 + e10 e1*)*", "{text}");
        }
        assert_eq!(
            rewritten(r#""a+b"* (ε + "ε")"#).unwrap(),
            r#""a+b"* (ε + "ε")"#
        );
        assert_eq!(rewritten("e1 0").unwrap(), "∅");
    }

    #[test]
    fn mistakes_are_named() {
        let deep = "(".repeat(500);
        let cases = [
            ("e1 +", "an event"),
            ("(e1", "`)`"),
            ("e1)", "closes nothing"),
            ("e7", "e7"),
            (&deep, "limit"),
        ];
        for (text, cause) in cases {
            assert!(rewritten(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
