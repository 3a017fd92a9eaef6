//! The grammar of DOT. Each statement goes straight into the [`Graph`]; no tree is built.

use itertools::{Itertools, iproduct};

use super::graph::{Edge, EdgeLook, Graph, Node};
use super::lexer::{Lexer, Token};
use super::value::Value;
use crate::engine::model::{MAX_NESTING, MAX_TRANSITIONS, StateId, TooLarge};
use crate::format::ReadError;

type Result<T = ()> = std::result::Result<T, ReadError>;

/// What `node [...]` and `edge [...]` have set, in one pair of braces.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    node: Node<'a>,
    edge: EdgeLook<'a>,
    depth: usize,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    graph: Graph<'a>,
    /// The nodes named so far in the current outermost statement.
    named: Vec<StateId>,
    /// For each open statement, where in `named` each end of its chain of edges starts.
    cuts: Vec<usize>,
}

pub(super) fn parse(text: &str) -> Result<Graph<'_>> {
    let mut lexer = Lexer::new(text)?;
    lexer.eat_keyword("strict")?;
    if lexer.at_keyword("graph") {
        return Err(lexer.error("this graph's edges have no direction; a machine is a `digraph`"));
    }
    if !lexer.eat_keyword("digraph")? {
        return Err(lexer.expected("`digraph`"));
    }
    let mut parser = Parser {
        lexer,
        graph: Graph::new(text),
        named: Vec::new(),
        cuts: Vec::new(),
    };
    parser.body(Scope::default())?;
    parser.lexer.eat(b';')?;
    if parser.lexer.token != Token::End {
        let cause = "the graph has ended, but the file goes on; a file holds one machine";
        return Err(parser.lexer.error(cause));
    }
    Ok(parser.graph)
}

impl<'a> Parser<'a> {
    /// An optional name, and statements in braces.
    fn body(&mut self, mut scope: Scope<'a>) -> Result {
        if matches!(self.lexer.token, Token::Id(_)) {
            self.lexer.advance()?;
        }
        if scope.depth > MAX_NESTING {
            let cause = format!("subgraphs are nested past the limit of {MAX_NESTING}");
            return Err(self.lexer.error(cause));
        }
        if !self.lexer.eat(b'{')? {
            return Err(self.lexer.expected("`{`"));
        }
        while !self.lexer.eat(b'}')? {
            if !self.lexer.eat(b';')? {
                self.statement(&mut scope)?;
            }
            if scope.depth == 0 {
                self.named.clear();
            }
        }
        Ok(())
    }

    fn statement(&mut self, scope: &mut Scope<'a>) -> Result {
        if self.lexer.eat_keyword("node")? {
            return attributes(&mut self.lexer, |key, value| scope.node.set(key, value));
        }
        if self.lexer.eat_keyword("edge")? {
            return attributes(&mut self.lexer, |key, value| scope.edge.set(key, value));
        }
        let mut set_on_graph = |key, value| {
            if scope.depth == 0 {
                self.graph.attributes.insert(key, value);
            }
        };
        if self.lexer.eat_keyword("graph")? {
            return attributes(&mut self.lexer, set_on_graph);
        }
        let (offset, first_cut) = (self.lexer.span().start, self.cuts.len());
        let first_node = self.named.len();
        if at_subgraph(&self.lexer) {
            self.subgraph(scope)?;
        } else {
            let first = self.lexer.id("a node, an edge or `}`")?;
            if self.lexer.eat(b'=')? {
                set_on_graph(first.raw, self.lexer.id("a value")?);
                return Ok(());
            }
            self.node_list(first, scope)?;
        }
        if !matches!(self.lexer.token, Token::Arrow) {
            let (nodes, named) = (&mut self.graph.nodes, &self.named[first_node..]);
            return attributes(&mut self.lexer, |key, value| {
                (named.iter()).for_each(|id| nodes[id.index()].set(key, value));
            });
        }
        self.cuts.push(first_node);
        while matches!(self.lexer.token, Token::Arrow) {
            self.lexer.advance()?;
            self.cuts.push(self.named.len());
            if at_subgraph(&self.lexer) {
                self.subgraph(scope)?;
            } else {
                let target = self.lexer.id("the node that the edge leads to")?;
                self.node_list(target, scope)?;
            }
        }
        self.cuts.push(self.named.len());
        let mut look = scope.edge;
        attributes(&mut self.lexer, |key, value| look.set(key, value))?;
        if !look.invisible {
            self.add_edges(first_cut, look, offset)?;
        }
        self.cuts.truncate(first_cut);
        Ok(())
    }

    fn add_edges(&mut self, first_cut: usize, look: EdgeLook<'a>, offset: usize) -> Result {
        let label = look.label.map(|label| self.graph.label(label));
        for (&start, &middle, &end) in self.cuts[first_cut..].iter().tuple_windows() {
            let (sources, targets) = (&self.named[start..middle], &self.named[middle..end]);
            if self.graph.edges.len() + sources.len() * targets.len() > MAX_TRANSITIONS {
                return Err(ReadError::at(offset..offset, TooLarge.to_string()));
            }
            for (&source, &target) in iproduct!(sources, targets) {
                self.graph.edges.push(Edge {
                    source,
                    target,
                    label,
                    offset: offset as u32,
                });
            }
        }
        Ok(())
    }

    fn subgraph(&mut self, outer: &Scope<'a>) -> Result {
        self.lexer.eat_keyword("subgraph")?;
        let depth = outer.depth + 1;
        self.body(Scope { depth, ..*outer })
    }

    /// `a:port, b, c`, after its first name.
    #[inline]
    fn node_list(&mut self, mut name: Value<'a>, scope: &Scope<'a>) -> Result {
        loop {
            self.named.push(self.graph.node(name, &scope.node));
            while self.lexer.eat(b':')? {
                self.lexer.id("a port")?;
            }
            if !self.lexer.eat(b',')? {
                return Ok(());
            }
            name = self.lexer.id("another node")?;
        }
    }
}

#[inline]
fn at_subgraph(lexer: &Lexer<'_>) -> bool {
    matches!(lexer.token, Token::Mark(b'{')) || lexer.at_keyword("subgraph")
}

/// Any number of `[key=value, ...]`.
#[inline]
fn attributes<'a>(lexer: &mut Lexer<'a>, mut set: impl FnMut(&'a str, Value<'a>)) -> Result {
    while lexer.eat(b'[')? {
        while !lexer.eat(b']')? {
            if lexer.eat(b',')? || lexer.eat(b';')? {
                continue;
            }
            let key = lexer.id("an attribute or `]`")?;
            if !lexer.eat(b'=')? {
                return Err(lexer.expected("`=`, as in `label=\"a / 0\"`"));
            }
            set(key.raw, lexer.id("a value")?);
        }
    }
    Ok(())
}
