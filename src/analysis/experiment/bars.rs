//! An experiment's results as a table with bars.

use serde_json::{Value, json};

use crate::draw::{Charset, aligned};

/// So many out of so many, for one machine or for several together.
pub struct Row {
    pub subject: String,
    pub hits: usize,
    pub out_of: usize,
}

/// Rows on one measure, and what the source says of it.
pub struct Block {
    pub measure: String,
    pub claimed: Option<&'static str>,
    pub rows: Vec<Row>,
}

impl Row {
    fn share(&self) -> Option<f64> {
        (self.out_of > 0).then(|| self.hits as f64 / self.out_of as f64)
    }

    fn cells(&self, charset: Charset) -> [String; 4] {
        const WIDTH: usize = 20;
        // Rounded down, so that only a full result looks full.
        let scaled = |whole: usize| (self.hits * whole).checked_div(self.out_of);
        let filled = scaled(WIDTH).unwrap_or(0);
        let [full, empty] = charset.pick(["█", "·"], ["#", "."]);
        let percent =
            scaled(1000).map(|per_mille| format!("{:>3}.{}%", per_mille / 10, per_mille % 10));
        [
            format!("  {}", self.subject),
            full.repeat(filled) + &empty.repeat(WIDTH - filled),
            percent.unwrap_or("     -".into()),
            format!("{} of {}", self.hits, self.out_of),
        ]
    }
}

pub fn as_text(blocks: &[Block], charset: Charset) -> String {
    let rows = blocks.iter().flat_map(|block| &block.rows);
    let table = aligned(rows.map(|row| row.cells(charset)));
    let (mut lines, mut text) = (table.lines(), String::new());
    for block in blocks {
        text += &format!("\n{}", block.measure);
        text.extend(
            block
                .claimed
                .map(|figure| format!(" (the source: {figure})")),
        );
        text.extend(
            lines
                .by_ref()
                .take(block.rows.len())
                .flat_map(|line| ["\n", line]),
        );
        text.push('\n');
    }
    text
}

pub fn as_json(blocks: &[Block]) -> Value {
    let rows = blocks.iter().flat_map(|block| {
        block.rows.iter().map(move |row| {
            json!({
                "measure": block.measure,
                "subject": row.subject,
                "hits": row.hits,
                "out_of": row.out_of,
                "share": row.share(),
                "claimed": block.claimed,
            })
        })
    });
    rows.collect()
}
