//! A run as a JUnit XML report, which CI servers show.

use std::io::{self, Write};

use super::Results;
use crate::draw::printable_lines;
use crate::engine::model::{InputId, Names, Word};
use crate::format::words::write_word;
use crate::format::xml::root_name;

/// `text` as it may stand in an element or an attribute.
fn escaped(text: &str) -> String {
    let legal = printable_lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    html_escape::encode_double_quoted_attribute(&legal).into_owned()
}

/// Whether a text, or its beginning, is a JUnit report.
pub fn is_junit(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    matches!(root_name(text), Some("testsuites" | "testsuite"))
}

/// Writes a test case for each of `tests`, in a suite called `name`. A case is named by its inputs
/// alone, so that it keeps its history when other tests come and go.
pub fn write_junit(
    name: &str,
    inputs: &Names<InputId>,
    tests: &[Word],
    report: &Results,
    mut out: impl Write,
) -> io::Result<()> {
    let name = escaped(name);
    let time: f64 = report.results.iter().map(|r| r.time.as_secs_f64()).sum();
    let (count, failed, skipped) = (tests.len(), report.failed(), report.skipped);
    let totals =
        format!(r#"name="{name}" tests="{count}" failures="{failed}" errors="0" time="{time:.3}""#);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>")?;
    writeln!(out, r#"  <testsuite {totals} skipped="{skipped}">"#)?;
    for (place, test) in tests.iter().enumerate() {
        let title = escaped(&write_word(test, inputs));
        let result = report.results.get(place);
        let time = result.map_or(0.0, |result| result.time.as_secs_f64());
        write!(
            out,
            r#"    <testcase classname="{name}" name="{title}" time="{time:.3}">"#
        )?;
        match result.map(|result| &result.failure) {
            None => write!(
                out,
                r#"<skipped message="the run stopped before this test"/>"#
            )?,
            Some(None) => {}
            Some(Some(failure)) => {
                let (kind, message) = (failure.seen.kind(), escaped(&failure.summary()));
                let details = escaped(&failure.details(inputs, &[]));
                write!(
                    out,
                    r#"<failure type="{kind}" message="{message}">{details}</failure>"#
                )?;
            }
        }
        writeln!(out, "</testcase>")?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")?;
    out.flush()
}
