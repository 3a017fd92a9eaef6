//! Machines as a grid of cells, as a printed table, or as SVG.
//!
//! A [`Diagram`] says what to draw. A layout turns it into a sketch of boxes and wires, and a
//! [`Picture`] turns the sketch into characters, one row at a time.

mod aligned;
mod cells;
mod charset;
pub mod chart;
mod diagram;
mod glyph;
mod layout;
mod neighbourhood;
mod paint;
mod picture;
mod plate;
mod scene;
mod sketch;
mod svg;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod width;

pub use aligned::aligned;
pub use cells::{Cells, Place, Role, Row, Sheet, table_of};
pub use charset::Charset;
pub use diagram::{Diagram, EMPTY_MOVE, Edge, Node, Remarks, transition_label};
pub use layout::{Fit, graph, graph_is_practical, refusal};
pub use neighbourhood::{annotated_neighbourhood, neighbourhood};
pub use picture::{Ink, Marks, Picture};
pub use sketch::Bounds;
pub use svg::{handout, marked_svg, svg, text_svg};
pub use table::{Column, Columns, TransitionTable, cell_text, numeral, table};
pub use text::{printable, printable_lines};
pub use width::{clusters, width};
