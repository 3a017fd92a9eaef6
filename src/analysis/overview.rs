//! A real model with its noise folded away, as papers draw one.
//!
//! Loops with the commonest answer are left out, and so are sinks with the arrows into them. Inputs
//! that do the same share an arrow, and long names are shortened. Each state counts what it has lost.

use std::collections::HashMap;

use itertools::Itertools;

use super::Result;
use super::error::require;
use crate::draw::{Diagram, Edge, Node, Row, Sheet, graph_is_practical, width};
use crate::engine::model::{Automaton, OutputId, StateId, Transition};
use crate::format::wording::{counted, listed};

/// A map of more states than this is no overview.
const MOST_STATES: usize = 500;
const LONGEST_NAME: usize = 8;
/// So many inputs on one arrow are called the others.
const OTHERS_FROM: usize = 4;
const MAP_COLUMNS: usize = 14;

/// Transitions of one state that have the same target and output.
struct Arrow<'a> {
    target: StateId,
    output: Option<&'a str>,
    inputs: Vec<&'a str>,
    is_folded: bool,
}

/// A folded graph that can stand in for the whole one.
pub struct Folded {
    pub diagram: Diagram,
    /// By state, and by transition.
    pub nodes: Vec<Option<usize>>,
    pub edges: Vec<Option<usize>>,
}

pub struct Overview<'a> {
    machine: &'a Automaton,
    /// The reachable states, breadth first, each with its distance.
    order: Vec<(StateId, usize)>,
    sinks: Vec<StateId>,
    usual: Option<OutputId>,
    short: HashMap<&'a str, String>,
}

/// The capitals, the digits and the first letter of each word: `CKE` for `ClientKeyExchange`.
fn initials(name: &str) -> String {
    let is_shouted = !name.contains(char::is_lowercase);
    let starts =
        " ".chars()
            .chain(name.chars())
            .tuple_windows()
            .filter(|&(before, own): &(char, char)| {
                own.is_alphanumeric()
                    && (!before.is_alphanumeric()
                        || own.is_ascii_digit()
                        || !is_shouted && own.is_uppercase() && !before.is_uppercase())
            });
    match starts
        .map(|(_, own)| own)
        .take(LONGEST_NAME - 2)
        .collect::<String>()
    {
        letters if letters.chars().count() > 1 => letters,
        _ => name.chars().take(4).collect(),
    }
}

impl<'a> Overview<'a> {
    pub fn of(machine: &'a Automaton) -> Result<Self> {
        require!(
            machine.states().len() <= MOST_STATES,
            "an overview takes up to {MOST_STATES} states; `--around STATE` shows a part of a larger machine"
        );
        let mut order = machine
            .initial_states()
            .iter()
            .map(|&state| (state, 0))
            .collect_vec();
        let mut head = 0;
        while let Some(&(state, depth)) = order.get(head) {
            for transition in machine.leaving(state) {
                if !order.iter().any(|&(known, _)| known == transition.target) {
                    order.push((transition.target, depth + 1));
                }
            }
            head += 1;
        }
        let is_loop = |transition: &&Transition| transition.source == transition.target;
        let is_sink = |&&(state, depth): &&(StateId, usize)| {
            depth > 0
                && !machine.is_accepting(state)
                && !machine.leaving(state).is_empty()
                && machine
                    .leaving(state)
                    .iter()
                    .all(|transition| is_loop(&transition))
        };
        let sinks = order
            .iter()
            .filter(is_sink)
            .map(|&(state, _)| state)
            .collect_vec();
        let answers = machine
            .transitions()
            .iter()
            .filter(is_loop)
            .filter(|transition| !sinks.contains(&transition.source))
            .counts_by(|transition| transition.output);
        let usual = answers
            .into_iter()
            .filter(|&(_, count)| count > 1)
            .max_by_key(|&(output, count)| (count, output))
            .map(|(output, _)| output);

        let names = machine
            .inputs()
            .iter()
            .chain(machine.outputs().iter())
            .unique()
            .collect_vec();
        let mut short = HashMap::new();
        for &name in names.iter().filter(|name| width(name) > LONGEST_NAME) {
            let is_free =
                |wish: &String| !names.contains(&wish.as_str()) && !short.values().contains(wish);
            let wishes = [String::new()]
                .into_iter()
                .chain((2..).map(|number| format!("'{number}")));
            short.extend(
                wishes
                    .map(|mark| initials(name) + &mark)
                    .find(is_free)
                    .map(|free| (name, free)),
            );
        }
        Ok(Self {
            machine,
            order,
            sinks,
            usual,
            short,
        })
    }

    /// Whether the whole graph is crowded, and so much is folded that this is the better picture.
    pub fn folds_much(&self) -> bool {
        let drawn: usize = self
            .states()
            .map(|state| {
                self.arrows(state)
                    .iter()
                    .filter(|arrow| !arrow.is_folded)
                    .count()
            })
            .sum();
        let is_crowded = self.machine.transitions().len() > 60 || !self.short.is_empty();
        is_crowded
            && self.machine.inputs().len() > OTHERS_FROM
            && 2 * drawn <= self.machine.transitions().len()
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.order.iter().map(|&(state, _)| state)
    }

    pub fn name(&self, state: StateId) -> &str {
        &self.machine.states()[state]
    }

    pub fn targets(&self, state: StateId) -> impl Iterator<Item = &str> {
        self.machine
            .leaving(state)
            .iter()
            .map(|transition| self.name(transition.target))
    }

    /// Its place in the [diagram](Self::diagram), unless it is a sink.
    pub fn node(&self, state: StateId) -> Option<usize> {
        self.states()
            .filter(|state| !self.sinks.contains(state))
            .position(|drawn| drawn == state)
    }

    /// Those that are drawn first, and the one with the most inputs last among them.
    fn arrows(&self, state: StateId) -> Vec<Arrow<'a>> {
        let alike = self
            .machine
            .leaving(state)
            .iter()
            .into_group_map_by(|transition| (transition.target, transition.output));
        let arrows = alike
            .into_iter()
            .sorted_by_key(|(_, all)| all[0].input)
            .map(|((target, output), all)| Arrow {
                target,
                output: self.machine.written_output(all[0]),
                inputs: all
                    .iter()
                    .map(|transition| {
                        transition
                            .input
                            .map_or("ε", |input| &self.machine.inputs()[input])
                    })
                    .collect(),
                is_folded: self.sinks.contains(&target)
                    || target == state && Some(output) == self.usual,
            });
        arrows
            .sorted_by_key(|arrow| (arrow.is_folded, arrow.inputs.len()))
            .collect()
    }

    fn brief<'n>(&'n self, name: &'n str) -> &'n str {
        self.short.get(name).map_or(name, String::as_str)
    }

    /// `3 stay, 4 to sink`.
    fn folded(&self, state: StateId) -> String {
        let folded = self
            .arrows(state)
            .into_iter()
            .filter(|arrow| arrow.is_folded)
            .map(|arrow| (arrow.target, arrow.inputs.len()))
            .into_grouping_map()
            .sum();
        let told = |(target, count)| {
            if target == state {
                format!("{count} stay")
            } else if self.sinks.len() == 1 {
                format!("{count} to sink")
            } else {
                format!("{count} to sink {}", self.name(target))
            }
        };
        folded
            .into_iter()
            .sorted_by_key(|&(target, _)| (target != state, target))
            .map(told)
            .join(", ")
    }

    /// `None` if it has too many states to be taken in.
    pub fn diagram(&self, shortens: bool) -> Option<Diagram> {
        let (drawn, mut edges) = (
            self.states()
                .filter(|state| !self.sinks.contains(state))
                .collect_vec(),
            Vec::new(),
        );
        let name = |name| if shortens { self.brief(name) } else { name };
        for (source, &state) in drawn.iter().enumerate() {
            let arrows = self
                .arrows(state)
                .into_iter()
                .filter(|arrow| !arrow.is_folded)
                .collect_vec();
            for (place, arrow) in arrows.iter().enumerate() {
                let inputs = match arrow.inputs.len() {
                    count @ OTHERS_FROM.. if place + 1 == arrows.len() => format!("{count} others"),
                    _ => arrow.inputs.iter().map(|input| name(input)).join(","),
                };
                let label = [inputs.as_str()]
                    .into_iter()
                    .chain(arrow.output.map(name))
                    .join("/");
                edges.push(Edge {
                    source,
                    target: self.node(arrow.target)?,
                    label,
                });
            }
        }
        let node = |&state: &StateId| Node {
            name: self.name(state).to_owned(),
            note: Some(
                self.machine
                    .state_output(state)
                    .map(|output| format!("/{}", name(&self.machine.outputs()[output])))
                    .into_iter()
                    .chain([self.folded(state)])
                    .join(" ")
                    .trim()
                    .to_owned(),
            )
            .filter(|note| !note.is_empty()),
            initial: self.machine.initial_states().contains(&state),
            accepting: self.machine.is_accepting(state),
        };
        graph_is_practical(drawn.len(), edges.len()).then(|| Diagram {
            may_be_folded: true,
            ..Diagram::new(drawn.iter().map(node).collect(), edges)
        })
    }

    /// The diagram, with the place in it of each state and each transition that it shows.
    pub fn with_places(&self) -> Option<Folded> {
        let drawn = self.states().flat_map(|state| {
            self.arrows(state)
                .into_iter()
                .filter(|arrow| !arrow.is_folded)
                .map(move |arrow| (state, arrow.target, arrow.output))
        });
        let drawn: HashMap<_, _> = drawn.zip(0..).collect();
        let edge = |transition: &Transition| {
            drawn
                .get(&(
                    transition.source,
                    transition.target,
                    self.machine.written_output(transition),
                ))
                .copied()
        };
        Some(Folded {
            diagram: self.diagram(true)?,
            nodes: self
                .machine
                .states()
                .ids()
                .map(|state| self.node(state))
                .collect(),
            edges: self.machine.transitions().iter().map(edge).collect(),
        })
    }

    /// What is folded, in a sentence or two.
    pub fn summary(&self) -> String {
        let usual = self.usual.and_then(|usual| {
            self.machine
                .transitions()
                .iter()
                .find(|transition| transition.output == usual)
        });
        let loops = usual.map(|transition| match self.machine.written_output(transition) {
            Some(output) => format!(
                "Inputs that stay are loops that answer {}.",
                if output.is_empty() { "nothing" } else { output }
            ),
            None => "Inputs that stay are loops.".to_owned(),
        });
        let sinks = (!self.sinks.is_empty()).then(|| {
            format!(
                "Nothing leaves {}: arrows into a sink are only counted.",
                listed(self.machine.states().spell(&self.sinks))
            )
        });
        let lost = Some(self.machine.states().len() - self.order.len())
            .filter(|&lost| lost > 0)
            .map(|lost| format!("No word reaches {}.", counted(lost, "other state")));
        itertools::chain!(loops, sinks, lost).join(" ")
    }

    /// The short names in the diagram, each with what it stands for.
    pub fn legend(&self, diagram: &Diagram) -> Vec<[&str; 2]> {
        let texts = diagram
            .edges
            .iter()
            .map(|edge| &edge.label)
            .chain(diagram.nodes.iter().flat_map(|node| &node.note));
        let used = texts
            .flat_map(|text| text.split([',', '/', ' ']))
            .collect_vec();
        self.short
            .iter()
            .map(|(&name, short)| [short.as_str(), name])
            .filter(|[short, _]| used.contains(short))
            .sorted()
            .collect()
    }

    /// The states in rows, by their distance from the start.
    pub fn map(&self) -> Sheet {
        let lines = self
            .order
            .chunk_by(|one, next| one.1 == next.1)
            .flat_map(|level| level.chunks(MAP_COLUMNS));
        let columns = lines.clone().map(<[_]>::len).max().unwrap_or(0);
        let row = |line: &[(StateId, usize)]| {
            Row::new(
                line[0].1.to_string(),
                line.iter()
                    .map(|&(state, _)| self.name(state).to_owned())
                    .pad_using(columns, |_| String::new()),
            )
        };
        Sheet {
            corner: "steps".into(),
            ..Sheet::new(vec![String::new(); columns], lines.map(row).collect())
        }
    }

    pub fn heading(&self, state: StateId) -> String {
        [self.name(state).to_owned(), self.folded(state)]
            .iter()
            .filter(|part| !part.is_empty())
            .join(": ")
    }

    /// A state's arrows, the folded ones too, with whole names. `with_short` puts the short ones before them.
    pub fn arrows_in_full(&self, state: StateId, with_short: bool) -> Sheet {
        let both = |name: &str| {
            self.short
                .get(name)
                .filter(|_| with_short)
                .map_or(name.to_owned(), |short| format!("{short} = {name}"))
        };
        let rows = self.arrows(state).into_iter().flat_map(|arrow| {
            let shown = if arrow.is_folded {
                vec![arrow.inputs.join(" ")]
            } else {
                arrow.inputs.iter().map(|input| both(input)).collect()
            };
            let (target, output) = (
                self.name(arrow.target),
                arrow.output.map(both).unwrap_or_default(),
            );
            shown
                .into_iter()
                .map(move |inputs| Row::new(target, [output.clone(), inputs]))
        });
        Sheet {
            corner: "to".into(),
            ..Sheet::new(vec!["output".into(), "input".into()], rows.collect())
        }
    }

    /// A state's arrows that are not folded, on one line.
    pub fn arrows_in_brief(&self, state: StateId) -> String {
        let drawn = self
            .arrows(state)
            .into_iter()
            .filter(|arrow| !arrow.is_folded);
        drawn
            .map(|arrow| {
                format!(
                    "{}{} → {}",
                    arrow.inputs.iter().map(|input| self.brief(input)).join(","),
                    arrow
                        .output
                        .map(|output| format!("/{}", self.brief(output)))
                        .unwrap_or_default(),
                    self.name(arrow.target)
                )
            })
            .join("  ")
    }

    /// Every short name, with what it stands for.
    pub fn short_names(&self) -> Vec<[&str; 2]> {
        self.short
            .iter()
            .map(|(&name, short)| [short.as_str(), name])
            .sorted()
            .collect()
    }
}
