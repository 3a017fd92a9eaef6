//! From the arrows of a diagram to transitions. Every guess leaves a note.

mod routes;

use std::collections::BTreeSet;

use itertools::Itertools;

use super::drawing::{Drawing, Link, NodeKind};
use super::label::{Label, without_markup};
use super::states::States;
use crate::engine::model::StateId;
use crate::engine::model::chart::{BadTargets, Chart, ChartTransition};
use crate::engine::model::efsm::{Expr, Reference};
use crate::format::ReadError;
use crate::format::chart::outside_condition;
use routes::Route;

const UNLABELLED: &str =
    "an arrow without a label is an event named after its target, as in `to Moving`";
const LISTED: &str = "a label that lists single words, as in `a, b`, is a transition for each";

struct Reader<'a> {
    drawing: &'a Drawing<'a>,
    /// For each node, the links that leave it.
    out: Vec<Vec<&'a Link<'a>>>,
    of_node: Vec<Option<StateId>>,
    joins: &'a [(usize, Vec<usize>)],
    chart: Chart,
    notes: BTreeSet<String>,
}

pub(super) fn chart_of(mut drawing: Drawing, notes: &mut Vec<String>) -> Result<Chart, ReadError> {
    drawing.gather_starts();
    drawing.settle_kinds();
    drawing.check_nesting()?;
    drawing.enclose_forks();
    let joins = drawing.wait_at_joins();
    wait_at_open_starts(&mut drawing, notes);
    let States {
        tree,
        of_node,
        of_place,
    } = States::of(&drawing)?;
    let mut reader = Reader {
        drawing: &drawing,
        out: vec![Vec::new(); drawing.nodes.len()],
        of_node,
        joins: &joins,
        chart: Chart::of(tree),
        notes: BTreeSet::new(),
    };
    for link in &drawing.links {
        reader.out[link.source].push(link);
    }
    let mut started = BTreeSet::new();
    for (index, node) in drawing.nodes.iter().enumerate() {
        if node.id == "[*]" && node.kind != NodeKind::End && !reader.out[index].is_empty() {
            let holder = of_place.get(&node.place).copied();
            started.extend(holder);
            holder.map_or(Ok(()), |holder| reader.start(index, holder))?;
        }
        reader.describe(index);
    }
    ReadError::gather(drawing.links.iter().map(|link| reader.link(link)))?;
    ReadError::gather(
        joins
            .iter()
            .map(|(join, waiting)| reader.join(*join, waiting)),
    )?;
    reader.let_user_pick_among_equals();
    for &state in of_place
        .values()
        .sorted()
        .filter(|state| !started.contains(state))
    {
        reader.guess_start(state);
    }
    for (name, event) in reader.chart.caught_by_others() {
        let event = &reader.chart.vocabulary.events[event];
        notes.push(format!(
            "as in SCXML, `{name}` also sets off the arrows on `{event}`"
        ));
    }
    notes.extend(reader.notes);
    Ok(reader.chart)
}

/// A `[*]` that may lead more than one way becomes a state, from which the user picks the way.
fn wait_at_open_starts(drawing: &mut Drawing, notes: &mut Vec<String>) {
    let is_start = |link: &&Link| drawing.nodes[link.source].kind == NodeKind::Start;
    let starts = drawing
        .links
        .iter()
        .filter(is_start)
        .unique_by(|l| (l.source, l.target));
    let starts = starts.into_group_map_by(|link| link.source).into_iter();
    let branches = |link: &Link| drawing.nodes[link.target].kind == NodeKind::Choice;
    let open = starts.filter(|(_, links)| links.len() > 1 || branches(links[0]));
    let open = open.map(|(start, _)| start).collect_vec();
    if !open.is_empty() {
        notes.push(
            "a `[*]` that leads more than one way is a state, `start`, in which you pick the way"
                .into(),
        );
    }
    for start in open {
        drawing.nodes[start].kind = NodeKind::State;
    }
}

/// The parts of a description. A line without a slash goes on with the one above.
fn activities(description: &str) -> Vec<String> {
    let text = without_markup(description);
    let lines = text.lines().map(str::to_owned);
    let joined = lines.coalesce(|above, line| match line.contains('/') {
        true => Err((above, line)),
        false => Ok(format!("{above} {line}")),
    });
    joined.collect()
}

impl Reader<'_> {
    fn note(&mut self, text: impl Into<String>) {
        self.notes.insert(text.into());
    }

    fn start(&mut self, start: usize, holder: StateId) -> Result<(), ReadError> {
        let link = self.out[start][0];
        let route = match self.of_node[start] {
            Some(waiting) => Route {
                targets: vec![waiting],
                ..Route::default()
            },
            None => self.only_route(link)?,
        };
        self.set_default(holder, route, link)
    }

    /// Without a `[*]`, an OR state starts where its first arrow does.
    fn guess_start(&mut self, holder: StateId) {
        let tree = &self.chart.tree;
        // A fork names the start of each of its branches.
        if tree.name(holder).contains("_branches_") {
            return;
        }
        let sources = self
            .drawing
            .links
            .iter()
            .filter_map(|link| self.of_node[link.source]);
        let mut children = sources
            .filter_map(|source| tree.child_towards(holder, source))
            .chain(tree.children(holder).iter().copied());
        if let Some(first) = children.find(|&child| !tree.shape(child).is_history()) {
            let name = tree.name(first).to_owned();
            if self.chart.set_default(holder, vec![first]).is_ok() {
                self.note(format!("no `[*]` marks where to start among `{name}` and the states beside it; took {name}"));
            }
        }
    }

    fn only_route(&mut self, link: &Link) -> Result<Route, ReadError> {
        let label = Label::read(&link.label);
        self.pass_over(&label, "an arrow from `[*]` or a history");
        let routes = self
            .routes_by(link, &label, None, 0)?
            .into_iter()
            .exactly_one();
        routes.map_err(|_| {
            ReadError::at(
                link.span.clone(),
                "a default entry cannot lead on to a choice",
            )
        })
    }

    fn set_default(&mut self, state: StateId, route: Route, link: &Link) -> Result<(), ReadError> {
        self.chart.behaviours[state.index()].on_default = route.actions;
        let set = self.chart.set_default(state, route.targets);
        set.map_err(|why| {
            let hint = match why {
                BadTargets::Outside { .. } => "; a name stands for one state in the whole diagram",
                _ => "",
            };
            ReadError::at(link.span.clone(), format!("{why}{hint}"))
        })
    }

    fn pass_over(&mut self, label: &Label, what: &str) {
        for text in [&label.event, &label.guard]
            .into_iter()
            .filter(|text| !text.is_empty())
        {
            self.note(format!(
                "{what} waits for nothing, so `{text}` there is only a caption"
            ));
        }
    }

    /// `entry / …` and `exit / …` in a description are actions.
    fn describe(&mut self, node: usize) {
        let Some(state) = self.of_node[node] else {
            return;
        };
        let descriptions = self.drawing.nodes[node].descriptions.iter();
        for text in descriptions.flat_map(|text| activities(text)) {
            let label = Label::of_plain(&text);
            let keyword = label.event.to_lowercase().replace(['_', ' '], "");
            match keyword.trim_start_matches("on") {
                _ if label.actions.is_empty() => {}
                "entry" | "enter" => {
                    let actions = self.actions(&label);
                    self.chart.behaviours[state.index()].entry.extend(actions);
                }
                "exit" => {
                    let actions = self.actions(&label);
                    self.chart.behaviours[state.index()].exit.extend(actions);
                }
                _ => {
                    let text = text.split_whitespace().format(" ");
                    self.note(format!("the description `{text}` is only a caption"));
                }
            }
        }
    }

    fn link(&mut self, link: &Link) -> Result<(), ReadError> {
        let Some(source) = self.of_node[link.source] else {
            return Ok(());
        };
        if self.chart.tree.shape(source).is_history() {
            let route = self.only_route(link)?;
            return self.set_default(source, route, link);
        }
        let labels = Label::each(&link.label);
        if labels.len() > 1 {
            self.note(LISTED);
        }
        (labels.into_iter()).try_for_each(|label| self.labelled(source, link, label))
    }

    fn labelled(
        &mut self,
        source: StateId,
        link: &Link,
        mut label: Label,
    ) -> Result<(), ReadError> {
        if label.event.is_empty() {
            label.event = if self.chart.can_complete(source) {
                self.chart.completion(source)
            } else if label.guard.is_empty() {
                self.note(UNLABELLED);
                self.towards(link.target)
            } else {
                self.note("a label that is all in brackets is taken as an event");
                std::mem::take(&mut label.guard)
            };
        }
        self.transitions(source, link, &label, Vec::new())
    }

    /// A join leads on once every branch waits at it.
    fn join(&mut self, join: usize, waiting: &[usize]) -> Result<(), ReadError> {
        let waiting = waiting
            .iter()
            .filter_map(|&node| self.of_node[node])
            .collect_vec();
        let others = waiting[1..]
            .iter()
            .map(|&state| Expr::Name(Reference::In(state)));
        let node = &self.drawing.nodes[join];
        let [link] = self.out[join][..] else {
            let cause = format!("exactly one arrow must lead from the join `{}`", node.id);
            return Err(ReadError::at(node.span.clone(), cause));
        };
        self.transitions(
            waiting[0],
            link,
            &Label::read(&link.label),
            others.collect(),
        )
    }

    fn transitions(
        &mut self,
        source: StateId,
        link: &Link,
        label: &Label,
        given: Vec<Expr>,
    ) -> Result<(), ReadError> {
        let event =
            (!label.event.is_empty()).then(|| self.chart.vocabulary.events.intern(&label.event));
        let is_guarded = !label.guard.is_empty() && !label.is_else();
        let guard = is_guarded.then(|| self.condition(&label.guard));
        for route in self.routes_by(link, label, guard, 0)? {
            let conditions = [&given[..], &route.conditions].concat();
            let targets = self.chart.targets(route.targets);
            self.chart.transitions.push(ChartTransition {
                source,
                targets: targets
                    .map_err(|why| ReadError::at(link.span.clone(), why.to_string()))?,
                events: event.into_iter().collect(),
                guard: (!conditions.is_empty()).then(|| Expr::all(conditions)),
                actions: route.actions,
                internal: false,
            });
        }
        Ok(())
    }

    /// A diagram has no order of priority, so no arrow may hide another that has the same event.
    fn let_user_pick_among_equals(&mut self) {
        let mut transitions = std::mem::take(&mut self.chart.transitions);
        let rivals = (0..transitions.len())
            .into_group_map_by(|&at| (transitions[at].source, transitions[at].events.clone()));
        for places in rivals.into_values().sorted() {
            let ordered = places.iter().map(|&at| transitions[at].clone());
            let mut ordered = ordered
                .sorted_by_key(|transition| transition.guard.is_none())
                .collect_vec();
            for transition in ordered
                .iter_mut()
                .rev()
                .skip(1)
                .filter(|a| a.guard.is_none())
            {
                let events = self
                    .chart
                    .vocabulary
                    .events
                    .spell(&transition.events)
                    .join(" ");
                let targets = self.chart.tree.names().spell(&transition.targets).join(" ");
                transition.guard = Some(outside_condition(
                    &mut self.chart,
                    &format!("{events}: to {targets}"),
                ));
            }
            for (at, transition) in places.into_iter().zip(ordered) {
                transitions[at] = transition;
            }
        }
        self.chart.transitions = transitions;
    }
}
