//! Graphs as SVG.

use super::{Charset, Diagram, Fit, graph};

/// The diagram as a whole SVG document.
pub fn svg(diagram: &Diagram) -> String {
    let picture = graph(
        diagram,
        Fit {
            width: 120,
            height: 40,
            charset: Charset::Unicode,
        },
    );
    let (width, height) = (picture.width() * 9, picture.height() * 18 + 9);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"monospace\" font-size=\"15\" xml:space=\"preserve\">\n"
    );
    for (row, line) in (1..).zip(picture.to_string().lines()) {
        svg += &format!(
            "<text y=\"{}\">{}</text>\n",
            row * 18,
            html_escape::encode_text(line)
        );
    }
    svg + "</svg>\n"
}
