//! The grammar of DOT. Each statement goes straight into the [`Graph`]; no tree is built.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::graph::{Edge, EdgeStatement, Graph, Repeats, Subgraph};
use super::lexer::{Lexer, Token};
use super::look::{Attribute, EdgeLook, Key, Node};
use super::value::Value;
use crate::engine::model::{MAX_NESTING, MAX_TRANSITIONS, StateId, TooLarge};
use crate::format::{ReadError, Span};

type Result<T = ()> = std::result::Result<T, ReadError>;

/// One pair of braces.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    /// What `node [...]` and `edge [...]` have set.
    node: Node<'a>,
    edge: EdgeLook<'a>,
    depth: usize,
    /// Where in the file it was first opened.
    opening: usize,
    /// Its place among the graph's named subgraphs, and that of the nearest cluster round it.
    subgraph: Option<usize>,
    cluster: Option<usize>,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    graph: Graph<'a>,
    /// The nodes named so far in the current outermost statement.
    named: Vec<StateId>,
    /// For each open statement, where in `named` each end of its chain of edges starts.
    cuts: Vec<usize>,
    /// The edges that were written, whether or not they are drawn.
    edge_count: usize,
    /// The attributes of the statement that was read last.
    listed: Vec<Attribute<'a>>,
    /// The place and the opening of each subgraph, by its parent's opening and its name.
    subgraphs: FxHashMap<(usize, &'a str), (usize, usize)>,
}

pub(super) fn parse(text: &str) -> Result<Graph<'_>> {
    // Few files name an edge twice, so those are read again. So is one that fails, since a later
    // statement may mend an edge.
    if let Ok(mut graph) = parse_with(text, Repeats::Noted)
        && !graph.may_repeat()
    {
        return Ok(graph);
    }
    parse_with(text, Repeats::Merged)
}

fn parse_with(text: &str, repeats: Repeats) -> Result<Graph<'_>> {
    let mut lexer = Lexer::new(text)?;
    let is_strict = lexer.eat_keyword("strict")?;
    if lexer.at_keyword("graph") {
        return Err(lexer.error("this graph's edges have no direction; a machine is a `digraph`"));
    }
    if !lexer.eat_keyword("digraph")? {
        return Err(lexer.expected("`digraph`"));
    }
    let mut parser = Parser {
        lexer,
        graph: Graph::new(text, is_strict, repeats),
        named: Vec::new(),
        cuts: Vec::new(),
        edge_count: 0,
        listed: Vec::new(),
        subgraphs: FxHashMap::default(),
    };
    parser.name()?;
    parser.body(Scope::default())?;
    parser.lexer.eat(b';')?;
    if parser.lexer.token != Token::End {
        let cause = "the graph has ended, but the file goes on; a file holds one machine";
        return Err(parser.lexer.error(cause));
    }
    parser.graph.close()?;
    Ok(parser.graph)
}

impl<'a> Parser<'a> {
    /// The name of a graph or a subgraph, if one comes next.
    fn name(&mut self) -> Result<Option<Value<'a>>> {
        let is_named = matches!(self.lexer.token, Token::Id(_));
        is_named.then(|| self.lexer.id("a name")).transpose()
    }

    /// Statements in braces.
    fn body(&mut self, mut scope: Scope<'a>) -> Result {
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
        if ["node", "edge", "graph"]
            .iter()
            .any(|word| self.lexer.at_keyword(word))
        {
            return self.defaults(scope);
        }
        let (offset, first_cut) = (self.lexer.span().start, self.cuts.len());
        let first_node = self.named.len();
        let (is_subgraph, mut reopened) = (at_subgraph(&self.lexer), None);
        if is_subgraph {
            reopened = self.subgraph(scope)?;
        } else {
            let first = self.lexer.id("a node, an edge or `}`")?;
            if self.lexer.eat(b'=')? {
                let value = self.lexer.id("a value")?;
                set_on_graph(&mut self.graph, scope, first, value);
                return Ok(());
            }
            self.node_list(first, scope)?;
        }
        if !matches!(self.lexer.token, Token::Arrow) {
            self.list_attributes(scope)?;
            // Graphviz drops the attributes that follow a subgraph.
            if !is_subgraph {
                for (node, &given) in iproduct!(&self.named[first_node..], &self.listed) {
                    self.graph.nodes[node.index()].set(given);
                }
            }
            return Ok(());
        }
        self.cuts.push(first_node);
        while matches!(self.lexer.token, Token::Arrow) {
            self.lexer.advance()?;
            self.cuts.push(self.named.len());
            if at_subgraph(&self.lexer) {
                reopened = reopened.or(self.subgraph(scope)?);
            } else {
                let target = self.lexer.id("the node that the edge leads to")?;
                self.node_list(target, scope)?;
            }
        }
        if let Some(name) = reopened {
            let cause = "this subgraph was opened before, so the edge would reach those nodes \
                         too; list the nodes in braces without a name";
            return Err(ReadError::at(name, cause));
        }
        self.cuts.push(self.named.len());
        self.list_attributes(scope)?;
        self.add_edges(first_cut, scope, offset)?;
        self.cuts.truncate(first_cut);
        Ok(())
    }

    /// `node [...]`, `edge [...]` or `graph [...]`.
    fn defaults(&mut self, scope: &mut Scope<'a>) -> Result {
        let keyword = self.lexer.id("a keyword")?;
        if self.lexer.token != Token::Mark(b'[') {
            let cause = keyword.why_no_node().unwrap_or_default();
            return Err(ReadError::at(self.graph.span(keyword), cause));
        }
        if keyword.is("graph") {
            return attributes(&mut self.lexer, |key, value| {
                set_on_graph(&mut self.graph, scope, key, value);
                Ok(())
            });
        }
        self.list_attributes(scope)?;
        let is_for_nodes = keyword.is("node");
        for &given in &self.listed {
            match is_for_nodes {
                true => scope.node.set(given),
                false => scope.edge.set(given),
            }
            if let Some(subgraph) = scope.subgraph.map(|at| &mut self.graph.subgraphs[at]) {
                let kept = match is_for_nodes {
                    true => &mut subgraph.node_defaults,
                    false => &mut subgraph.edge_defaults,
                };
                kept.retain(|(key, _)| *key != given.0);
                kept.push(given);
            }
        }
        Ok(())
    }

    /// Reads the attributes of a node or an edge into `listed`, the last of each key only.
    #[inline]
    fn list_attributes(&mut self, scope: &Scope<'a>) -> Result {
        let (listed, graph) = (&mut self.listed, &self.graph);
        listed.clear();
        attributes(&mut self.lexer, |name, value| {
            match Key::named(name.raw) {
                Some(key) => {
                    listed.retain(|(earlier, _)| *earlier != key);
                    listed.push((key, value));
                }
                None if is_lost_by_its_case(name.raw, value, scope) => {
                    let cause =
                        "Graphviz ignores this attribute, since its name is not in lower case";
                    return Err(ReadError::at(graph.span(name), cause));
                }
                None => {}
            }
            Ok(())
        })
    }

    #[inline]
    fn add_edges(&mut self, first_cut: usize, scope: &Scope<'a>, offset: usize) -> Result {
        let (attributes, look) = (&self.listed[..], scope.edge);
        let mut statement = EdgeStatement { attributes, look };
        attributes
            .iter()
            .for_each(|&given| statement.look.set(given));
        for (&start, &middle, &end) in self.cuts[first_cut..].iter().tuple_windows() {
            let (sources, targets) = (&self.named[start..middle], &self.named[middle..end]);
            self.edge_count += sources.len() * targets.len();
            if self.edge_count > MAX_TRANSITIONS {
                return Err(ReadError::at(offset..offset, TooLarge.to_string()));
            }
            for (&source, &target) in iproduct!(sources, targets) {
                let edge = Edge {
                    source,
                    target,
                    label: None,
                    offset: offset as u32,
                };
                self.graph.add_edge(edge, &statement)?;
            }
        }
        Ok(())
    }

    /// Gives the place of its name if it was opened before.
    fn subgraph(&mut self, outer: &Scope<'a>) -> Result<Option<Span>> {
        let mut scope = Scope {
            depth: outer.depth + 1,
            opening: self.lexer.span().start,
            subgraph: None,
            ..*outer
        };
        let mut reopened = None;
        if self.lexer.eat_keyword("subgraph")?
            && let Some(name) = self.name()?
        {
            let new = (self.graph.subgraphs.len(), scope.opening);
            let (place, opening) = *self
                .subgraphs
                .entry((outer.opening, name.raw))
                .or_insert(new);
            match self.graph.subgraphs.get(place) {
                Some(earlier) => {
                    (earlier.node_defaults.iter()).for_each(|&given| scope.node.set(given));
                    (earlier.edge_defaults.iter()).for_each(|&given| scope.edge.set(given));
                    reopened = Some(self.graph.span(name));
                }
                None => self.graph.subgraphs.push(Subgraph {
                    name,
                    label: None,
                    node_defaults: Vec::new(),
                    edge_defaults: Vec::new(),
                }),
            }
            (scope.subgraph, scope.opening) = (Some(place), opening);
            if self.graph.subgraphs[place].cluster_name().is_some() {
                scope.cluster = Some(place);
            }
        }
        self.body(scope)?;
        Ok(reopened)
    }

    /// `a:port, b, c`, after its first name.
    #[inline]
    fn node_list(&mut self, mut name: Value<'a>, scope: &Scope<'a>) -> Result {
        loop {
            let node = self.graph.node(name, &scope.node)?;
            self.named.push(node);
            if let Some(cluster) = scope.cluster {
                self.graph.clusters.entry(node).or_insert(cluster);
            }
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

fn set_on_graph<'a>(graph: &mut Graph<'a>, scope: &Scope<'a>, key: Value<'a>, value: Value<'a>) {
    match scope.subgraph {
        Some(place) if key.raw == "label" => graph.subgraphs[place].label = Some(value),
        _ if scope.depth == 0 => drop(graph.attributes.insert(key.raw, value)),
        _ => {}
    }
}

/// Whether an attribute such as `Label` would have changed the machine in lower case.
fn is_lost_by_its_case(name: &str, value: Value<'_>, scope: &Scope<'_>) -> bool {
    let has_capital = name.bytes().any(|byte| byte.is_ascii_uppercase());
    let key = has_capital.then(|| Key::named(&name.to_ascii_lowercase()));
    key.flatten().is_some_and(|key| {
        let (mut node, mut edge) = (scope.node, scope.edge);
        node.set((key, value));
        edge.set((key, value));
        (node, edge) != (scope.node, scope.edge)
    })
}

/// Any number of `[key=value, ...]`.
#[inline]
fn attributes<'a>(
    lexer: &mut Lexer<'a>,
    mut set: impl FnMut(Value<'a>, Value<'a>) -> Result,
) -> Result {
    while lexer.eat(b'[')? {
        while !lexer.eat(b']')? {
            if lexer.eat(b',')? || lexer.eat(b';')? {
                continue;
            }
            let key = lexer.id("an attribute or `]`")?;
            if !lexer.eat(b'=')? {
                return Err(lexer.expected("`=`, as in `label=\"a / 0\"`"));
            }
            set(key, lexer.id("a value")?)?;
        }
    }
    Ok(())
}
