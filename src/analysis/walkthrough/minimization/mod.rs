//! Minimization as it is taught: dropping, completing, the rounds, and the merge.

mod digest;
mod groups;
mod history;
mod pictures;
mod preparation;
mod progress;
mod round;
mod rounds;
mod walk_back;

use std::sync::Arc;

pub use groups::Groups;
use itertools::Itertools;
pub use round::{Basis, Round, Subject};

use super::{Body, Enquiry, PairSearch, Panel, Side, Step, Walkthrough, model_of};
use crate::analysis::prose::sequences::{FirstNodes, Outline};
use crate::analysis::{Error, Model, Result};
use crate::draw::Cells;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Completion, StateId};
use crate::format::wording::counted;
use crate::format::words::{read_word, write_word};
use digest::Digest;
use history::{PairWords, SplitTree};
use pictures::{Moment, Pictures};
use preparation::{Preparation, Reasons};
use progress::Progress;
use rounds::Rounds;
use walk_back::WalkBack;

/// Dropping and completing come before the rounds.
const FIRST_ROUND: usize = 2;
/// Past this many states, a step shows only the groups that split.
const MOST_SHOWN_WHOLE: usize = 16;
/// Past this many, there is no tree of splits.
const MOST_IN_TREE: usize = 100;

/// Minimization step by step. A round is made when it is reached, since a machine may need as many
/// as it has states.
pub struct Minimizing {
    machine: Preparation,
    reasons: Reasons,
    pictures: Pictures,
    pair_words: Option<PairWords>,
    rounds: Rounds,
    page: Page,
}

/// What the step in hand shows.
#[derive(Default)]
struct Page {
    /// The rounds so far, as far as they are shown. The last is the one in hand.
    rounds: Vec<Progress>,
    tree: Option<SplitTree>,
    /// Of the last round, for a large machine.
    digest: Option<Digest>,
    /// Whether the step's result is held back.
    is_question: bool,
}

impl Minimizing {
    /// For a machine whose gaps are still open. With `completion` a step fills them, with the
    /// machine's default output or else with `output`. A step is a whole round.
    pub fn of(
        model: &Model,
        completion: Option<Completion>,
        output: Option<&str>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut machine = model.shared_automaton(budget)?.clone();
        // Where states show their names, so does the new one.
        let output = output.or(model
            .as_written()
            .machine()
            .lacks_outputs()
            .then_some(Completion::SINK));
        if output.is_some() && machine.default_output().is_none() {
            let mut builder = Arc::unwrap_or_clone(machine).into_builder();
            builder.default_output = output.map(String::from);
            machine = Arc::new(builder.build());
        }
        Self::new(machine, completion)
    }

    pub(crate) fn new(original: Arc<Automaton>, completion: Option<Completion>) -> Result<Self> {
        let machine = Preparation::new(original, completion)?;
        let is_small = machine.whole.states().len() <= MOST_SHOWN_WHOLE;
        Ok(Self {
            reasons: machine.reasons(),
            pictures: Pictures::of(&machine, is_small),
            pair_words: is_small.then(|| PairWords::of(&machine.subject)),
            rounds: Rounds::of(&machine.subject, false),
            page: Page::default(),
            machine,
        })
    }

    /// The same, with a step for each group that splits.
    pub fn split_by_split(self) -> Self {
        Self {
            rounds: Rounds::of(&self.machine.subject, true),
            ..self
        }
    }

    /// The machine that the minimal one is equivalent to: the completed one, if there is one.
    pub(crate) fn before(&self) -> &Arc<Automaton> {
        &self.machine.whole
    }

    fn is_small(&self) -> bool {
        self.pair_words.is_some()
    }

    fn has_tree(&self) -> bool {
        self.machine.whole.states().len() <= MOST_IN_TREE
    }

    fn turn_to(&mut self, index: usize, is_question: bool) {
        let (is_merge, has_tree) = (index + 1 >= self.step_count(), self.has_tree());
        let rounds = match index.checked_sub(FIRST_ROUND) {
            None => Vec::new(),
            Some(_) if is_merge && has_tree => self.rounds.all(),
            Some(_) if is_merge => Vec::new(),
            Some(step) => self.rounds.up_to(step, has_tree, is_question),
        };
        self.page = Page {
            tree: has_tree.then(|| SplitTree::of(&self.machine.subject, &rounds)),
            digest: rounds
                .last()
                .filter(|_| !self.is_small() && !is_merge)
                .map(Digest::of),
            is_question,
            rounds,
        };
    }

    fn moment(&self, index: usize) -> Moment<'_> {
        match (index, self.page.rounds.last()) {
            (0, _) => Moment::Dropping,
            (1, _) => Moment::Completing,
            (_, Some(progress)) if index + 1 < self.step_count() => Moment::Splitting(progress),
            (_, last) => Moment::Merging(last.filter(|_| self.is_small())),
        }
    }

    /// The two states that the reason speaks of: those of the step, or the state in the picked row
    /// with one of its group that it parts from, else with one that it stays with.
    fn pair(&self, progress: &Progress, picked: Option<usize>) -> Option<(StateId, StateId)> {
        let Some(row) = picked.and_then(|row| row.checked_sub(1)) else {
            return progress.first_pair();
        };
        let state = match &self.page.digest {
            Some(digest) => digest.part(progress, row)?[0],
            None => (*self.machine.kept.get(row)?)?,
        };
        let (round, states) = (&progress.round, self.machine.subject.table.states().ids());
        let mut mates = states.filter(|&mate| mate != state && round.before.together(mate, state));
        let parting = mates
            .clone()
            .find(|&mate| !round.after.together(mate, state));
        let mate = parting.or_else(|| mates.next()).unwrap_or(state);
        Some((mate.min(state), mate.max(state)))
    }

    fn round_panel<'a>(&'a self, progress: &'a Progress, picked: Option<usize>) -> Panel<'a> {
        if let Some(digest) = &self.page.digest {
            let table = digest.table(progress).pointing_at(picked);
            return Panel::table(digest.title(progress), table, picked.map(|row| (row, 0)));
        }
        let table = progress.table(&self.machine.kept, move |row| {
            self.pictures.label(&self.machine, progress, row)
        });
        Panel {
            repeats_labels: true,
            ..Panel::table(
                format!("Round {}", progress.round.number),
                table.pointing_at(picked),
                self.focus(progress, picked),
            )
        }
    }

    fn focus(&self, progress: &Progress, picked: Option<usize>) -> Option<(usize, usize)> {
        let (_, other) = self.pair(progress, picked).unzip();
        let row = self
            .machine
            .kept
            .iter()
            .position(|&state| state.is_some() && state == other);
        Some((picked.or(row.map(|row| row + 1))?, 0))
    }

    fn panels<'a>(&'a self, moment: Moment<'a>, picked: Option<usize>) -> Vec<Panel<'a>> {
        let (machine, pictures) = (&self.machine, &self.pictures);
        let whole = |focus| Panel::table("Machine", pictures.table(machine, moment), focus);
        let (mut panels, pair) = match moment {
            Moment::Dropping | Moment::Completing => {
                let dropped = machine
                    .kept
                    .iter()
                    .position(Option::is_none)
                    .filter(|_| matches!(moment, Moment::Dropping));
                let first = dropped.or(machine.added.first().map(|(state, _)| state.index()));
                (vec![whole(first.map(|row| (row + 1, 0)))], None)
            }
            Moment::Merging(last) => {
                let minimal = Panel::table(
                    "Minimal machine",
                    pictures.minimal_table(machine, last),
                    None,
                );
                (
                    [minimal]
                        .into_iter()
                        .chain(last.map(|_| whole(None).on(Side::Before)))
                        .collect(),
                    None,
                )
            }
            Moment::Splitting(progress) => {
                let mut panels = vec![self.round_panel(progress, picked)];
                if self.is_small() {
                    let focus = self.focus(progress, picked);
                    let table = pictures.table(machine, moment);
                    panels.push(
                        Panel::table("Machine", table.pointing_at(picked), focus).on(Side::Before),
                    );
                    let earlier = self.page.rounds.iter().rev().skip(1);
                    panels.extend(
                        earlier.map(|round| self.round_panel(round, picked).on(Side::Earlier)),
                    );
                }
                (panels, self.pair(progress, picked))
            }
        };
        let graph = pictures.graph(machine, moment, pair.filter(|_| !self.page.is_question));
        let graph =
            graph.map(|(diagram, marks)| Panel::new("Graph", Body::Diagram(diagram, marks)));
        if matches!(moment, Moment::Dropping | Moment::Completing) {
            panels.extend(graph.map(|graph| graph.on(Side::Aside)));
            return panels;
        }
        let tree = self.page.tree.as_ref().map(|tree| Panel {
            focus: Some(tree.latest),
            ..Panel::new("Splits", Body::Tree(FirstNodes(tree, tree.node_count())))
        });
        let last = self.page.rounds.last();
        let is_final =
            !self.page.is_question && last.is_some_and(|last| !last.round.splits_something());
        let pairs = self
            .pair_words
            .as_ref()
            .filter(|_| machine.subject.table.states().len() > 1);
        let pairs = pairs.map(|words| {
            Panel::table(
                "Pairs, with words",
                words.table(&machine.subject, last, is_final),
                None,
            )
        });
        panels.extend(
            [graph, tree, pairs]
                .into_iter()
                .flatten()
                .map(|panel| panel.on(Side::Aside)),
        );
        panels
    }

    /// The steps in a line, with the one in hand in brackets.
    fn trail(&self, moment: Moment) -> String {
        const MOST_ROUNDS: usize = 4;
        let shown = |name: String, is_here: bool| if is_here { format!("[{name}]") } else { name };
        let here = match moment {
            Moment::Splitting(progress) => Some(progress.round.number),
            _ => None,
        };
        let first = self.machine.subject.first_number();
        let rounds = here.map_or(0..0, |here| {
            first.max(here.saturating_sub(MOST_ROUNDS - 1))..here + 1
        });
        let rounds = rounds
            .map(|number| shown(number.to_string(), Some(number) == here))
            .join(" ");
        let names = [
            shown("drop".into(), matches!(moment, Moment::Dropping)),
            shown("complete".into(), matches!(moment, Moment::Completing)),
            format!("rounds {rounds}").trim_end().to_owned(),
            shown("merge".into(), matches!(moment, Moment::Merging(_))),
        ];
        names.join(" · ")
    }
}

impl Walkthrough for Minimizing {
    fn title(&self) -> String {
        "Minimize".to_owned()
    }

    fn step_count(&self) -> usize {
        FIRST_ROUND + self.rounds.known_steps() + 1
    }

    fn prepare(&mut self, index: usize) {
        self.turn_to(index, false);
    }

    fn can_ask(&self) -> bool {
        true
    }

    fn prepare_question(&mut self, index: usize) -> bool {
        let is_round = (FIRST_ROUND..self.step_count() - 1).contains(&index);
        self.turn_to(index, is_round);
        is_round
    }

    fn step(&self, index: usize, picked: Option<usize>) -> Step<'_> {
        let (moment, machine) = (self.moment(index), &self.machine);
        let states = |count| counted(count, "state");
        let (name, why, count) = match moment {
            Moment::Dropping => {
                let (name, why) = self.reasons.dropping.clone();
                (
                    name.to_owned(),
                    why,
                    states(machine.original.states().len()),
                )
            }
            Moment::Completing => (
                "Complete the machine".into(),
                self.reasons.completing.clone(),
                states(machine.subject.table.states().len()),
            ),
            Moment::Merging(_) => {
                let count = format!(
                    "{} → {}",
                    states(machine.original.states().len()),
                    machine.minimal.states().len()
                );
                (
                    "Merge each group".into(),
                    self.reasons.merging.clone(),
                    count,
                )
            }
            Moment::Splitting(progress) => {
                let why = match self.pair(progress, picked).filter(|_| picked.is_some()) {
                    _ if self.page.is_question => progress.question().to_owned(),
                    Some((one, other)) if one == other => format!(
                        "{} is alone in its group already.",
                        &machine.subject.table.states()[one]
                    ),
                    Some((one, other)) => progress.round.why(one, other),
                    None => progress.why(),
                };
                (
                    format!("Round {}", progress.round.number),
                    why,
                    counted(progress.group_count(), "group"),
                )
            }
        };
        let round = match moment {
            Moment::Splitting(progress) => Some(&progress.round),
            _ => None,
        };
        Step {
            name,
            tally: Some(format!("{} · {count}", self.trail(moment))),
            panels: self.panels(moment, picked),
            rule: round.map_or("", |round| round.rule()).to_owned(),
            why,
            explains_rows: round.is_some() && !self.page.is_question,
        }
    }

    fn enquiry(&self, index: usize, picked: Option<usize>) -> Option<Enquiry> {
        let pair = match self.moment(index) {
            Moment::Splitting(progress) if !self.page.is_question => self.pair(progress, picked),
            _ => None,
        };
        let states = self.machine.subject.table.states();
        let pair = pair.filter(|(one, other)| one != other);
        (states.len() > 1).then(|| Enquiry {
            label: "why these two?",
            prompt: "Name two states, to see which word parts them or why none does.",
            suggestion: pair.map_or(String::new(), |(one, other)| {
                write_word(&[one, other], states)
            }),
        })
    }

    fn enquire(&self, text: &str) -> Result<Box<dyn Walkthrough>> {
        let subject = &self.machine.subject;
        let [one, other] = match read_word(text, subject.table.states())?[..] {
            [one, other] if one != other => [one, other],
            _ => return Err(Error::Unsuitable("name two different states".into())),
        };
        Ok(match subject.separating_word(one, other) {
            Some(word) => Box::new(WalkBack::new(subject.clone(), [one, other], word)),
            None => Box::new(PairSearch::of_states(subject.table.clone(), [one, other])),
        })
    }

    fn drives_at_the_end(&self) -> bool {
        true
    }

    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        Some([
            ("before", model_of(self.before())),
            ("after", model_of(&self.machine.minimal)),
        ])
    }

    fn variations(&self) -> Vec<(char, &'static str)> {
        let completion = match self.machine.completion {
            None => "fill with loops",
            Some(Completion::Loop) => "error state",
            Some(Completion::Sink) => "leave gaps",
        };
        let grain = if self.rounds.is_by_split() {
            "whole rounds"
        } else {
            "single splits"
        };
        self.machine
            .has_gaps
            .then_some(('c', completion))
            .into_iter()
            .chain([('g', grain)])
            .collect()
    }

    fn vary(&mut self, key: char, index: usize) -> Result<usize> {
        if key == 'g' {
            let was_last = index + 1 == self.step_count();
            let step = self.rounds.change_grain(index.saturating_sub(FIRST_ROUND));
            return Ok(if was_last {
                usize::MAX
            } else if index < FIRST_ROUND {
                index
            } else {
                FIRST_ROUND + step
            });
        }
        let next = match self.machine.completion {
            None => Some(Completion::Loop),
            Some(Completion::Loop) => Some(Completion::Sink),
            Some(Completion::Sink) => None,
        };
        let (fresh, is_by_split) = (
            Self::new(self.machine.original.clone(), next)?,
            self.rounds.is_by_split(),
        );
        *self = if is_by_split {
            fresh.split_by_split()
        } else {
            fresh
        };
        Ok(FIRST_ROUND - 1)
    }
}

#[cfg(test)]
mod tests;
