//! Running the lines that a student types, and ticking off what they take.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Live;
use crate::analysis::{Input, Model, Simulator, Step};
use crate::draw::{Cells, Role, TransitionTable};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Kind, Machine, StateId};
use crate::format::wording::counted;
use crate::tutor::{Body, Exhibit};

/// A longer word, or a longer list, is no work by hand, and would hold up the keys.
const MOST_INPUTS: usize = 400;
const MOST_LINES: usize = 1_000;
/// Nor is a table of more states looked at.
const MOST_TICKED_STATES: usize = 60;

/// A word on a machine, as far as it goes.
pub struct Run {
    pub inputs: Vec<String>,
    /// For each input that was taken: its output, and where the machine was then.
    pub steps: Vec<(String, String)>,
    /// Why it stopped before its end.
    pub stop: Option<String>,
    taken: Vec<usize>,
}

/// How the lines are counted as they are typed, which is how they will be marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Each costs its inputs and a reset, unless it begins another.
    Tests,
    /// Each word counts, with its length.
    Words,
}

type Outcome = Rc<Result<Run, String>>;

/// One machine, and the words that have been run on it lately.
pub struct Runs {
    pub model: Model,
    known: RefCell<FxHashMap<(Option<StateId>, String), Outcome>>,
}

impl Run {
    /// The outputs, and then the states.
    pub fn summary(&self) -> (String, Role) {
        let outputs = self
            .steps
            .iter()
            .map(|step| &step.0)
            .filter(|output| !output.is_empty())
            .join(" ");
        let places = self.steps.iter().map(|step| &step.1).join(" ");
        match &self.stop {
            Some(why) => (why.clone(), Role::Bad),
            None if outputs.is_empty() => (places, Role::Dim),
            None => (format!("{outputs} │ {places}"), Role::Dim),
        }
    }
}

impl Runs {
    pub fn of(machine: Arc<Machine>) -> Self {
        Self {
            model: Model::verbatim(machine),
            known: RefCell::default(),
        }
    }

    /// The run of a typed word, or why it cannot be read.
    pub fn run(&self, start: Option<StateId>, text: &str) -> Outcome {
        let mut known = self.known.borrow_mut();
        if known.len() > 4 * MOST_LINES {
            known.clear();
        }
        let entry = known.entry((start, text.trim().to_owned()));
        entry
            .or_insert_with(|| Rc::new(self.run_afresh(start, text.trim())))
            .clone()
    }

    fn run_afresh(&self, start: Option<StateId>, text: &str) -> Result<Run, String> {
        let simulator = Simulator::of(&self.model);
        let word = simulator
            .read(text, &mut Budget::new(1_000_000))
            .map_err(|why| why.to_string())?;
        let inputs = word.iter().map(|input| simulator.name(input)).collect_vec();
        // A chart would drop an event that it does not know, which here is a slip in typing.
        let is_unknown = |input: &Input| matches!(input, Input::Event { trigger, .. } if trigger.event.is_none());
        if let Some(unknown) = word.iter().position(is_unknown) {
            return Err(format!("the chart has no event `{}`", inputs[unknown]));
        } else if word.len() > MOST_INPUTS {
            return Err(format!(
                "only words of up to {MOST_INPUTS} inputs are run here"
            ));
        }
        let mut here = simulator.start_in(start).map_err(|why| why.to_string())?;
        let mut run = Run {
            inputs,
            steps: Vec::new(),
            stop: None,
            taken: Vec::new(),
        };
        for (input, name) in word.iter().zip(&run.inputs) {
            match simulator.step(&here.position, input, None) {
                Ok(Some(step)) => here = step,
                Ok(None) => {
                    run.stop = Some(format!(
                        "{} does not take {name}",
                        simulator.whole_place(&here.position)
                    ))
                }
                Err(failure) => {
                    run.stop = Some(format!("on {name}, {}", simulator.describe(&failure)))
                }
            }
            if run.stop.is_some() {
                break;
            }
            run.taken.extend(&here.taken);
            run.steps
                .push((self.output(&here), simulator.whole_place(&here.position)));
        }
        Ok(run)
    }

    fn output(&self, step: &Step) -> String {
        match self.model.machine().as_plain() {
            Some(machine) if machine.kind() == Kind::Acceptor => String::new(),
            _ => step.outputs.join("|"),
        }
    }

    /// Each test with its run, the transitions ticked, and the cost so far.
    pub fn ticks(&self, text: &str, given: &[String], measure: Measure) -> Live {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        if lines.clone().nth(MOST_LINES).is_some() {
            return Live::default();
        }
        let outcomes = lines.map(|line| self.run(None, line)).collect_vec();
        let given = given.iter().map(|test| self.run(None, test)).collect_vec();
        let runs = outcomes
            .iter()
            .chain(&given)
            .filter_map(|outcome| outcome.as_ref().as_ref().ok())
            .collect_vec();
        let words = runs
            .iter()
            .map(|run| &run.inputs[..])
            .sorted()
            .dedup()
            .collect_vec();
        let begins_another = |word: &[String]| {
            words
                .get(words.partition_point(|other| *other <= word))
                .is_some_and(|next| next.starts_with(word))
        };
        let tests = words
            .iter()
            .filter(|word| measure == Measure::Words || !begins_another(word));
        let cost: usize = tests.clone().map(|test| test.len() + 1).sum();
        let taken: FxHashSet<_> = runs
            .iter()
            .flat_map(|run| run.taken.iter().copied())
            .collect();
        let remark = |outcome: &Outcome| match &**outcome {
            Ok(run) => run.summary(),
            Err(why) => (why.clone(), Role::Bad),
        };
        let plain = self
            .model
            .machine()
            .as_plain()
            .filter(|machine| machine.states().len() <= MOST_TICKED_STATES);
        Live {
            lines: Some(outcomes.iter().map(remark).collect()),
            exhibits: plain
                .map(|machine| ticked(machine, &taken))
                .into_iter()
                .collect(),
            status: match (tests.count(), plain.map(Automaton::kind)) {
                (0, _) => String::new(),
                (count, _) if measure == Measure::Words => {
                    format!("{} · length {}", counted(count, "word"), cost - count)
                }
                (count, Some(Kind::Acceptor)) => format!(
                    "{} · {}",
                    counted(count, "walk"),
                    counted(cost - count, "step")
                ),
                (count, _) => format!("{} · cost {cost}", counted(count, "test")),
            },
            ..Live::default()
        }
    }
}

/// The table with a tick on each transition that is taken. An acceptor's events make a list.
fn ticked(machine: &Automaton, taken: &FxHashSet<usize>) -> Exhibit {
    let tick = |is_taken: bool, text: &str| {
        if is_taken {
            (format!("✓{text}"), Role::Good)
        } else {
            (format!(" {text}"), Role::Text)
        }
    };
    if machine.kind() == Kind::Acceptor {
        let events = machine.transitions().iter().enumerate();
        let events = events.filter_map(|(index, step)| {
            Some((
                machine.inputs()[step.input?].to_owned(),
                taken.contains(&index),
            ))
        });
        return Exhibit::checklist("Taken", events);
    }
    let table = TransitionTable::of(machine);
    let mut sheet = table.sheet();
    for (state, row) in machine.states().ids().zip(&mut sheet.rows) {
        row.styles = vec![Default::default(); table.shape().1];
        for input in machine.inputs().ids() {
            let mut cell = machine.indices_on(state, Some(input)).peekable();
            let is_taken = cell.peek().is_some() && cell.all(|index| taken.contains(&index));
            (row.cells[input.index()], row.styles[input.index() + 1].0) =
                tick(is_taken, &row.cells[input.index()]);
        }
    }
    Exhibit::new("Table", Body::Sheet(sheet))
}
