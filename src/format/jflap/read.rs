//! Reading the files of JFLAP 4 to 8.

use std::borrow::Cow;

use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::EXACT;
use super::letters::{ambiguous_word, spell_out};
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, OutputId, StateId, Transition};
use crate::format::label::{is_empty_move, listed};
use crate::format::notation::unquoted;
use crate::format::state_table::StateTable;
use crate::format::{ReadError, draft, xml};

/// Keeps the machine in proportion to its file.
const MOST_IN_RANGE: u32 = 256;
/// The element that holds the states and transitions, in JFLAP 6 and 7.
const LIST: &str = "automaton";

struct Reader<'n> {
    builder: Builder,
    /// Numbered as the states are.
    ids: StateTable,
    exact: bool,
    notes: &'n mut Vec<String>,
    said: Vec<Topic>,
}

/// What a note is about. Each is made once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    SharedName,
    List,
    Range,
    EmptyMove,
}

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// The text of a child. A lone space is a symbol; other spaces round the text are layout.
fn text_of<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let text = child(node, name)?.text().unwrap_or_default();
    Some(if text == " " { text } else { text.trim() })
}

fn section<'a, 'i>(machine: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    let found = machine
        .children()
        .find(|part| part.attribute("type") == Some(name));
    found
        .into_iter()
        .flat_map(|part| part.children())
        .filter(Node::is_element)
}

pub(in crate::format) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let listing = xml::Listing::of(text, LIST)?;
    let document = listing.document()?;
    let root = document.root_element();
    let mut reader = Reader {
        builder: Builder::new(Kind::Acceptor),
        ids: StateTable::for_size(text.len()),
        exact: root.has_attribute(EXACT),
        notes,
        said: Vec::new(),
    };
    let is_wrapper = |name: &str| matches!(name, "editor_panel" | "transition_graph");
    let is_machine =
        |node: &Node<'_, '_>| node.attribute("type").is_some_and(|name| !is_wrapper(name));
    if let Some(kind) = child(root, "type") {
        reader.builder.kind = kind_of(kind.text().unwrap_or_default(), kind)?;
        reader.classic(root, &listing)?;
    } else if let Some(machine) = root.descendants().find(is_machine) {
        let name = machine.attribute("type").unwrap_or_default();
        reader.builder.kind = kind_of(name, machine)?;
        reader.version_eight(machine)?;
    } else {
        return Err(xml::error(
            root,
            "this has no <type>, so it is not a JFLAP machine",
        ));
    }
    reader.settle_words(root, &listing)?;
    draft::finish(reader.builder, notes)
}

fn kind_of(name: &str, node: Node<'_, '_>) -> Result<Kind, ReadError> {
    let name = name.trim().to_lowercase();
    draft::kind_named(name.trim_end_matches("_machine")).ok_or_else(|| {
        let what = match name.as_str() {
            "pda" => "a pushdown automaton".into(),
            "grammar" => "a grammar".into(),
            "re" | "regex" => "a regular expression".into(),
            _ if name.contains("turing") || name.ends_with("tm") => "a Turing machine".into(),
            _ => format!("JFLAP's type `{name}`"),
        };
        xml::error(node, format!("this is {what}, not a finite-state machine"))
    })
}

impl Reader<'_> {
    fn classic(&mut self, root: Node<'_, '_>, listing: &xml::Listing) -> Result<(), ReadError> {
        for key in &draft::DECLARATIONS[1..] {
            if let Some(attribute) = root.attribute_node(*key) {
                draft::declare(&mut self.builder, key, attribute.value(), attribute.range())?;
            }
        }
        let list = child(root, LIST).unwrap_or(root);
        let has_states = |piece: &str| piece.contains("<state") || piece.contains("<block");
        listing.read(list, has_states, |list| self.classic_states(list))?;
        listing.read(list, |_| true, |list| self.classic_transitions(list))
    }

    fn classic_states(&mut self, list: Node<'_, '_>) -> Result<(), ReadError> {
        for node in list
            .children()
            .filter(|part| part.has_tag_name("state") || part.has_tag_name("block"))
        {
            let state = self.add_state(node, node.attribute("id"), node.attribute("name"))?;
            if let Some(mark) = child(node, "initial") {
                if !self.builder.initial.is_empty() {
                    let cause = "a second state is marked as initial, but JFLAP holds only one";
                    return Err(xml::error(mark, cause));
                }
                self.builder.initial.push(state);
            }
            match self.builder.kind {
                Kind::Acceptor if child(node, "final").is_some() => {
                    self.builder.set_state_output(state, ACCEPT)
                }
                Kind::Moore => {
                    let output = self.output(node, "output");
                    self.builder.set_state_output(state, output);
                }
                Kind::Acceptor | Kind::Mealy => {}
            }
        }
        Ok(())
    }

    fn classic_transitions(&mut self, list: Node<'_, '_>) -> Result<(), ReadError> {
        let transitions = list
            .children()
            .filter(|part| part.has_tag_name("transition"));
        ReadError::gather(transitions.map(|node| {
            let output = match self.builder.kind {
                Kind::Mealy => self.output(node, "transout"),
                // JFLAP gives it to the target, whatever that state's own element says.
                Kind::Moore if child(node, "transout").is_some() => {
                    let (target, output) = (self.end(node, "to")?, self.output(node, "transout"));
                    self.builder.set_state_output(target, output);
                    output
                }
                Kind::Moore | Kind::Acceptor => OutputId::default(),
            };
            self.add_transitions(node, "read", output)
        }))
    }

    fn version_eight(&mut self, machine: Node<'_, '_>) -> Result<(), ReadError> {
        let symbols = section(machine, "input_alph").filter_map(|symbol| symbol.text());
        let transitions = || section(machine, "transition_set");
        // JFLAP declares each letter of a longer input, where we take the input as a whole.
        if transitions()
            .all(|node| text_of(node, "input").is_none_or(|read| read.chars().count() < 2))
        {
            self.builder.inputs = symbols.map(str::trim).collect();
        }
        for node in section(machine, "state_set") {
            self.add_state(node, text_of(node, "id"), text_of(node, "name"))?;
        }
        for node in section(machine, "final_states") {
            let state = self.state(node)?;
            self.builder.set_state_output(state, ACCEPT);
        }
        for node in section(machine, "start_state") {
            let state = self.state(node)?;
            self.builder.initial.push(state);
        }
        let mut outputs = FxHashMap::default();
        for node in section(machine, "output_set") {
            let (state, output) = (
                self.state(child(node, "state").unwrap_or(node))?,
                self.output(node, "output"),
            );
            self.builder.set_state_output(state, output);
            outputs.insert((state, text_of(node, "input")), output);
        }
        ReadError::gather(transitions().map(|node| {
            let cell = (self.end(node, "from")?, text_of(node, "input"));
            let output = match (self.builder.kind, outputs.get(&cell)) {
                (Kind::Mealy, None) => {
                    return Err(xml::error(node, "this transition has no output"));
                }
                (_, output) => output.copied().unwrap_or_default(),
            };
            self.add_transitions(node, "input", output)
        }))
    }

    fn name<'t>(&self, written: &'t str) -> Cow<'t, str> {
        if self.exact {
            unquoted(written)
        } else {
            written.into()
        }
    }

    fn output(&mut self, node: Node<'_, '_>, tag: &str) -> OutputId {
        let name = self.name(text_of(node, tag).unwrap_or_default());
        self.builder.outputs.intern(&name)
    }

    fn add_state(
        &mut self,
        node: Node<'_, '_>,
        id: Option<&str>,
        name: Option<&str>,
    ) -> Result<StateId, ReadError> {
        let id = id
            .ok_or_else(|| xml::error(node, "this state has no id"))?
            .trim();
        let name = name.filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("q{id}").into(), |name| self.name(name));
        let state = match self.builder.states.find(&name) {
            None => self.builder.states.intern(&name),
            Some(_) => {
                let state = self.builder.states.add_fresh(&format!("{name}_{id}"));
                let new = self.builder.states[state].to_owned();
                self.say_once(Topic::SharedName, || format!("states share names such as {name}; the later ones get their ids, as in {new}"));
                state
            }
        };
        if self.ids.intern(id) != state {
            return Err(xml::error(node, format!("two states have the id {id}")));
        }
        Ok(state)
    }

    /// The state whose id an element holds, as its text or in its `<id>`.
    fn state(&mut self, node: Node<'_, '_>) -> Result<StateId, ReadError> {
        let id = text_of(node, "id")
            .or(node.text())
            .unwrap_or_default()
            .trim();
        let state = self.ids.find(id);
        state.ok_or_else(|| xml::error(node, format!("no state has the id `{id}`")))
    }

    fn end(&mut self, transition: Node<'_, '_>, tag: &str) -> Result<StateId, ReadError> {
        let missing = || xml::error(transition, format!("this transition has no <{tag}>"));
        self.state(child(transition, tag).ok_or_else(missing)?)
    }

    fn add_transitions(
        &mut self,
        node: Node<'_, '_>,
        tag: &str,
        output: OutputId,
    ) -> Result<(), ReadError> {
        let (source, target) = (self.end(node, "from")?, self.end(node, "to")?);
        let symbols = self.symbols(text_of(node, tag).unwrap_or_default());
        for symbol in symbols.map_err(|cause| xml::error(node, cause))? {
            let input = symbol.map(|symbol| self.builder.inputs.intern(&symbol));
            self.builder.transitions.push(Transition {
                source,
                input,
                output,
                target,
            });
        }
        Ok(())
    }

    /// The inputs that one `<read>` stands for.
    fn symbols<'t>(&mut self, read: &'t str) -> Result<Vec<Option<Cow<'t, str>>>, String> {
        let one = |symbol: &'t str| (!is_empty_move(symbol)).then(|| symbol.into());
        if self.exact || read.chars().nth(1).is_none() {
            if !read.is_empty() && is_empty_move(read) {
                self.say_once(Topic::EmptyMove, || {
                    format!("took `{read}` as an empty move; in JFLAP only an empty text is one")
                });
            }
            return Ok(vec![one(read).map(|_| self.name(read))]);
        }
        if let ['[', first, '-', last, ']'] | [first, '.', '.', last] =
            read.chars().take(6).collect_vec()[..]
            && first <= last
        {
            self.say_once(Topic::Range, || {
                format!("took `{read}` and its like as a range of inputs")
            });
            let count = u32::from(last) - u32::from(first);
            if count >= MOST_IN_RANGE {
                return Err(format!(
                    "the range `{read}` is past the limit of {MOST_IN_RANGE} letters"
                ));
            }
            return Ok((first..=last)
                .map(|letter| Some(letter.to_string().into()))
                .collect());
        }
        if self.builder.kind == Kind::Acceptor && read.contains('[') {
            return Err(format!(
                "JFLAP takes `{read}` as one range and drops the rest; give each range, such as \
                 `[a-z]`, an arrow of its own"
            ));
        }
        let symbols = listed(read);
        if symbols.len() > 1 {
            self.say_once(Topic::List, || format!("took `{read}` and its like as a list of inputs; JFLAP reads them letter by letter"));
        }
        Ok(symbols.into_iter().map(one).collect())
    }

    /// Keeps each text of several letters as one input, where that makes no difference to JFLAP.
    fn settle_words(
        &mut self,
        root: Node<'_, '_>,
        listing: &xml::Listing,
    ) -> Result<(), ReadError> {
        let inputs = &self.builder.inputs;
        let long = inputs.iter().find(|input| input.chars().nth(1).is_some());
        let Some(long) = long.filter(|_| !self.exact) else {
            return Ok(());
        };
        match ambiguous_word(inputs.iter()) {
            None => self.notes.push(format!(
                "took `{long}` and its like as one input each; JFLAP reads them letter by letter"
            )),
            Some(_) if self.builder.kind == Kind::Acceptor => {
                self.notes.push(format!(
                    "as JFLAP does, read `{long}` and its like letter by letter, with new states between the letters"
                ));
                spell_out(&mut self.builder);
            }
            Some(word) => {
                let is_long = |node: &Node<'_, '_>| {
                    ["read", "input"].contains(&node.tag_name().name())
                        && node.text().is_some_and(|text| text.contains(long))
                };
                let cause = format!(
                    "JFLAP reads a word letter by letter, and `{word}` spells two different \
                     sequences of the inputs here; give each transition one letter"
                );
                let blame = |part: Node<'_, '_>| {
                    part.descendants()
                        .find(is_long)
                        .map_or(Ok(()), |node| Err(xml::error(node, &cause)))
                };
                listing.read(root, |_| true, blame)?;
                return Err(xml::error(root, cause));
            }
        }
        Ok(())
    }

    fn say_once(&mut self, topic: Topic, note: impl FnOnce() -> String) {
        if !self.said.contains(&topic) {
            self.said.push(topic);
            self.notes.push(note());
        }
    }
}
