//! What is wrong with a text, and where.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

/// Byte offsets into the text that was read.
pub type Span = Range<usize>;

/// One thing that is wrong in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The bytes that it is about.
    pub span: Span,
    /// What is wrong, in words.
    pub cause: String,
}

/// One or more problems. It displays as their causes; [`ReadError::render`] adds the places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The problems; at least one.
    pub problems: Vec<Problem>,
}

impl ReadError {
    /// More problems than this are seldom read, and mostly share a cause.
    pub const MOST_PROBLEMS: usize = 10;

    /// One problem, at this place.
    pub fn at(span: Span, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self {
            problems: vec![Problem { span, cause }],
        }
    }

    /// Runs through `results`, and fails with the problems of the first few that fail.
    pub fn gather(results: impl IntoIterator<Item = Result<(), Self>>) -> Result<(), Self> {
        let errors = results.into_iter().filter_map(Result::err);
        let problems = errors.flat_map(|error| error.problems);
        let problems: Vec<_> = problems.take(Self::MOST_PROBLEMS).collect();
        if problems.is_empty() {
            return Ok(());
        }
        Err(Self { problems })
    }

    /// The same problems, for a text in which the part that was read starts at `offset`.
    pub fn shifted(mut self, offset: usize) -> Self {
        for Problem { span, .. } in &mut self.problems {
            *span = span.start + offset..span.end + offset;
        }
        self
    }

    /// The same problems, found in `value`, for the `text` that holds it quoted at `place`.
    /// Where escapes make the two differ, the problems cover the whole place.
    pub fn inside(mut self, value: &str, place: Span, text: &str) -> Self {
        if let Some(offset) = text.get(place.clone()).and_then(|raw| raw.find(value)) {
            return self.shifted(place.start + offset);
        }
        for problem in &mut self.problems {
            problem.span = place.clone();
        }
        self
    }

    /// Each problem's cause, then its file, line and column, and the line with a caret under it.
    pub fn render(&self, file_name: &str, text: &str) -> String {
        let each = self.problems.iter();
        each.map(|problem| problem.render(file_name, text))
            .join("\n\n")
    }
}

impl Problem {
    /// The line on which the problem starts, counted from 1.
    pub fn line(&self, text: &str) -> usize {
        let before = &text.as_bytes()[..self.span.start.min(text.len())];
        1 + memchr::memchr_iter(b'\n', before).count()
    }

    fn render(&self, file_name: &str, text: &str) -> String {
        // A problem at the very end is shown after the last thing written.
        let start = text.floor_char_boundary(self.span.start.min(text.trim_end().len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        // A file may be one huge line, of which only the part up to the problem is needed.
        let from = (start - line_start).min(line.len());
        let line = &line[..line.floor_char_boundary(from + 400)];
        let to = line.floor_char_boundary(self.span.end.saturating_sub(line_start));
        let snippet = Snippet::source(line)
            .path(file_name)
            .line_start(self.line(&text[..start]))
            .annotation(AnnotationKind::Primary.span(from..to.max(from)));
        let cause = &self.cause[..self.cause.floor_char_boundary(1000)];
        let title = Level::ERROR.no_name().primary_title(cause);
        Renderer::plain().render(&[title.element(snippet)])
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = self.problems.iter().map(|problem| &problem.cause);
        write!(f, "{}", causes.format("; "))
    }
}

impl std::error::Error for ReadError {}

impl From<toml::de::Error> for ReadError {
    fn from(error: toml::de::Error) -> Self {
        let message = error.message();
        let cause = with_suggestion(message).unwrap_or_else(|| message.to_owned());
        Self::at(error.span().unwrap_or_default(), cause)
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`".
fn with_suggestion(message: &str) -> Option<String> {
    let (what, rest) = match message.strip_prefix("unknown field `") {
        Some(rest) => ("key", rest),
        None => ("value", message.strip_prefix("unknown variant `")?),
    };
    let (given, expected) = rest.rsplit_once("`, expected ")?;
    let known = expected.split('`').skip(1).step_by(2);
    let nearest = nearest(given, known.clone())?.0;
    let all = known.format(", ");
    Some(format!(
        "unknown {what} `{given}`; did you mean `{nearest}`? (known: {all})"
    ))
}

/// The most similar candidate, and its similarity from 0 to 1.
fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let head = |text: &str| text[..text.floor_char_boundary(64)].to_lowercase();
    let given = head(given);
    let scored = known.map(|name| (name, strsim::jaro_winkler(&given, &head(name))));
    scored.min_by(|one, other| other.1.total_cmp(&one.1))
}

/// "; did you mean `x`?" if one of `known` is close to `given`, else nothing.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_CANDIDATES: usize = 10_000;
    match nearest(given, known.into_iter().take(MOST_CANDIDATES)) {
        Some((name, similarity)) if similarity > 0.75 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    start..start + part.len()
}
