//! Machines as a grid of cells, as a printed table, or as a [`Figure`] for SVG and TikZ.
//!
//! A [`Diagram`] says what to draw. A layout turns it into a sketch of boxes and wires, and a
//! [`Picture`] turns the sketch into characters, one row at a time.

mod aligned;
mod cells;
mod charset;
pub mod chart;
mod diagram;
mod figure;
mod glyph;
mod layout;
mod neighbourhood;
mod paint;
mod picture;
mod plate;
mod scene;
mod sketch;
mod slide;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tikz;
mod width;

pub use aligned::aligned;
pub use cells::{Cells, Place, Role, Row, Sheet, table_of};
pub use charset::Charset;
pub use diagram::{Diagram, EMPTY_MOVE, Edge, Node, Remarks, transition_label};
pub use figure::{CELL, Colour, Figure, Font};
pub use layout::{Fit, graph, graph_is_practical, refusal};
pub use neighbourhood::{annotated_neighbourhood, neighbourhood};
pub use picture::{Ink, Look, Marks, Picture};
pub use sketch::Bounds;
pub use slide::{handout, slide, slides};
pub use table::{Column, Columns, TransitionTable, cell_text, numeral, table};
pub use text::{printable, printable_lines};
pub use tikz::{ANY_CHARACTER, POINTS, tex_text};
pub use width::{clusters, width};
