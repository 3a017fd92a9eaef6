//! What a DOT file holds beside its machine.

use itertools::Itertools;

use super::lexer::{Lexer, Token};
use super::nodes::NAMES;
use super::parser::parse;
use super::write::AALPY_LABEL;
use crate::format::draft::DECLARATIONS;

pub(in crate::format) fn losses(text: &str) -> Vec<String> {
    let (Ok(mut lexer), Ok(graph)) = (Lexer::new(text), parse(text)) else {
        return Vec::new();
    };
    let (mut losses, mut keys) = (Vec::new(), Vec::new());
    let (mut previous, mut end, mut braces) = ([Token::End; 2], 0, 0);
    loop {
        if !text[end..lexer.span().start].trim().is_empty() {
            losses.push("its comments");
        }
        match (previous, lexer.token) {
            (_, Token::End) => break,
            ([_, before], Token::Mark(b'{')) => {
                braces += 1;
                let is_named =
                    matches!(before, Token::Id(name) if !name.is("g") && !name.is("digraph"));
                losses.extend((braces == 1 && is_named).then_some("the graph's name"));
                losses.extend((braces > 1).then_some("its subgraphs"));
            }
            (_, Token::Mark(b':')) => losses.push("its ports"),
            ([Token::Id(key), Token::Mark(b'=')], Token::Id(value)) => {
                let is_our_shape = key.is("shape") && ["circle", "none"].contains(&value.raw);
                let is_kept = ["label", NAMES, AALPY_LABEL].contains(&key.raw)
                    || is_our_shape
                    || DECLARATIONS.contains(&key.raw);
                keys.extend(
                    (!is_kept && !keys.contains(&key.raw) && keys.len() < 12).then_some(key.raw),
                );
            }
            _ => {}
        }
        losses.dedup();
        (previous, end) = ([previous[1], lexer.token], lexer.span().end);
        if lexer.advance().is_err() {
            break;
        }
    }
    if graph
        .attributes
        .get("label")
        .is_some_and(|title| !title.raw.is_empty())
    {
        losses.push("its title");
    }
    let labels = graph
        .nodes
        .iter()
        .map(|node| node.label.map_or("", |label| label.raw));
    if !graph.attributes.contains_key(NAMES)
        && labels
            .zip(graph.names.names.iter())
            .any(|(label, id)| !label.is_empty() && label != id)
    {
        losses.push("the nodes' own labels");
    }
    let attributes = (!keys.is_empty()).then(|| format!("its attributes {}", keys.join(", ")));
    losses
        .into_iter()
        .unique()
        .map(String::from)
        .chain(attributes)
        .collect()
}
