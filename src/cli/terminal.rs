//! What the terminal can show.

use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::IntoEnumIterator;

use crate::analysis::TreeStyle;
use crate::analysis::walkthrough::DocumentFormat;
use crate::draw::{Charset, Fit};

pub fn charset(ascii: bool) -> Charset {
    if ascii {
        return Charset::Ascii;
    }
    let values = ["LC_ALL", "LC_CTYPE", "LANG"].map(std::env::var);
    let locale = values.into_iter().flatten().find(|value| !value.is_empty());
    Charset::for_locale(locale.as_deref())
}

/// The flags of a command that draws.
#[derive(clap::Args)]
pub struct Drawing {
    /// The width to aim for; nothing is ever cropped [default: the terminal's, else 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    width: Option<u16>,
    /// Use ASCII characters only [default: if the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,
}

impl Drawing {
    pub fn fit(&self) -> Fit {
        let terminal = io::stdout().is_terminal().then(crossterm::terminal::size);
        let columns = terminal.and_then(io::Result::ok).map(|size| size.0);
        let columns = columns.filter(|&columns| columns > 0);
        Fit {
            width: self.width.or(columns).unwrap_or(80).into(),
            // Printed text scrolls, so this only keeps small pictures compact.
            height: 24,
            charset: charset(self.ascii),
        }
    }
}

/// The flags of a search that can show its tree.
#[derive(clap::Args)]
#[group(skip)]
pub struct TreeFlags {
    /// Print the tree too
    #[arg(long)]
    tree: bool,
    /// Draw the tree with ASCII characters only
    #[arg(long, requires = "tree")]
    ascii: bool,
    /// Draw the tree as a document
    #[arg(
        long,
        value_name = "FORMAT",
        requires = "tree",
        conflicts_with = "ascii",
        ignore_case = true
    )]
    #[arg(value_parser = document_format())]
    pub to: Option<DocumentFormat>,
}

fn document_format() -> impl TypedValueParser<Value = DocumentFormat> {
    let keywords = PossibleValuesParser::new(DocumentFormat::iter().map(DocumentFormat::keyword));
    keywords.try_map(|keyword| keyword.parse())
}

impl TreeFlags {
    pub fn style(&self) -> Option<TreeStyle> {
        self.tree.then(|| TreeStyle::printed(charset(self.ascii)))
    }
}
