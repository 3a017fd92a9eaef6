//! Whether two machines are equivalent, or one is a reduction of the other.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::model::require_answers;
use super::report::{Lines, merge};
use super::simulator::one_or_set;
use super::{Error, Input, Model, Report, Result, Simulator, Status};
use crate::engine::budget::Budget;
use crate::engine::kinds::{NotCompared, difference};
use crate::engine::model::{Automaton, InputId, Kind, Names};
use crate::engine::nondet::{Pair, Side};
use crate::format::words::write_word;

/// What [`compare`] asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Relation {
    /// Every word gets the same answers from both. Two acceptors accept the same words.
    #[default]
    Equivalence,
    /// Every answer of the first machine is an answer of the second.
    Reduction,
}

/// Whether a relation holds between two machines.
#[derive(Clone, Debug)]
pub struct CompareReport {
    /// A shortest word that shows that it does not.
    pub difference: Option<Difference>,
    /// Whether they were compared by their sets of answers.
    pub has_choices: bool,
    relation: Relation,
    names: [String; 2],
}

/// A word on which two machines differ.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Its inputs.
    pub word: Vec<String>,
    /// The word as it is typed.
    pub text: String,
    /// What the machines make of it, a line each.
    pub explanation: Vec<String>,
    /// Where there are several answers: one that only this side may give.
    pub extra_answer: Option<(Side, Vec<String>)>,
}

impl Difference {
    fn on(word: &[InputId], inputs: &Names<InputId>) -> Self {
        Self {
            word: inputs.spell_owned(word),
            text: write_word(word, inputs),
            explanation: Vec::new(),
            extra_answer: None,
        }
    }
}

/// Both machines without variables or nesting.
fn automata<'a>(models: [&'a Model; 2], budget: &mut Budget) -> Result<[&'a Automaton; 2]> {
    let [left, right] = [models[0].automaton(budget)?, models[1].automaton(budget)?];
    if (left.kind() == Kind::Mealy) != (right.kind() == Kind::Mealy) {
        models[0].note(
            "a Mealy machine gives no output before the first input, so that is not compared",
        );
    }
    Ok([left, right])
}

/// Two machines over one alphabet, to be compared by their sets of answers.
pub(super) fn pair(models: [&Model; 2], budget: &mut Budget) -> Result<Pair> {
    let machines = automata(models, budget)?;
    for (machine, model) in machines.into_iter().zip(models) {
        require_answers(machine)
            .map_err(|why| Error::Unsuitable(format!("{}: {why}", model.name())))?;
    }
    Ok(Pair::of(machines[0], machines[1])?)
}

/// Compares two machines of any kinds. Inputs and outputs are matched by name.
///
/// ```
/// use fsmtutor::analysis::{Model, Relation, compare};
/// use fsmtutor::engine::budget::Budget;
///
/// let counter = Model::read(
///     "kind = 'efsm'
///      transitions = ['s -> s : up [n < 2] / ok; n = n + 1', 's -> s : up [n == 2] / full']
///      variables.n = { range = [0, 2] }",
/// )?;
/// let drawing = Model::read(r#"digraph { a -> b [label="up/ok"]; b -> b [label="up/full"] }"#)?;
///
/// let report = compare([&counter, &drawing], Relation::Equivalence, &mut Budget::default())?;
/// assert_eq!(report.difference.unwrap().word, ["up", "up"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare(
    models: [&Model; 2],
    relation: Relation,
    budget: &mut Budget,
) -> Result<CompareReport> {
    let (machines, names) = (
        automata(models, budget)?,
        models.map(|model| model.name().to_owned()),
    );
    let by_language = machines
        .iter()
        .all(|machine| machine.kind() == Kind::Acceptor);
    let has_one_answer = by_language || machines.iter().all(|machine| machine.is_deterministic());
    if relation == Relation::Reduction || !has_one_answer {
        let pair = pair(models, budget)?;
        let difference = budget.search(|budget| by_answers(&pair, relation, &names, budget))?;
        return Ok(CompareReport {
            difference,
            has_choices: true,
            relation,
            names,
        });
    }
    let found = budget
        .search(|budget| difference(machines[0], machines[1], budget))
        .map_err(|why| match why {
            NotCompared::NoTable(why) => why.into(),
            NotCompared::GaveUp(why) => Error::during("the subset construction")(why),
        })?;
    let mut difference = found.map(|found| Difference::on(&found.word, &found.inputs));
    if let Some(difference) = &mut difference {
        let answers = [
            answer(machines[0], &difference.word, by_language)?,
            answer(machines[1], &difference.word, by_language)?,
        ];
        let table = crate::draw::aligned(
            names
                .iter()
                .zip(&answers)
                .map(|(name, answer)| [name, answer]),
        );
        difference.explanation = table.lines().map(String::from).collect();
    }
    Ok(CompareReport {
        difference,
        has_choices: false,
        relation,
        names,
    })
}

fn by_answers(
    pair: &Pair,
    relation: Relation,
    names: &[String; 2],
    budget: &mut Budget,
) -> Result<Option<Difference>> {
    let outcome = match relation {
        Relation::Reduction => pair.extra_answer(Side::Left, budget),
        Relation::Equivalence => pair.difference(budget),
    };
    let (found, machine) = (
        outcome.into_result().map_err(Error::during("the search"))?,
        pair.machine(Side::Left),
    );
    Ok(found.map(|trace| {
        let [more, less] = [trace.only, trace.only.other()].map(|side| &names[side as usize]);
        let answer = write_word(&trace.answer(), machine.outputs());
        let mut explanation = vec![format!("{more} may answer {answer}, and {less} cannot")];
        if relation == Relation::Equivalence && pair.is_reduction_without(&trace, budget) {
            explanation.push(format!("{less} is a reduction of {more}"));
        }
        let extra_answer = Some((trace.only, machine.outputs().spell_owned(&trace.outputs)));
        Difference {
            explanation,
            extra_answer,
            ..Difference::on(&trace.word, machine.inputs())
        }
    }))
}

/// What one machine makes of a word, whose symbols it may not all have.
fn answer(machine: &Automaton, word: &[String], by_language: bool) -> Result<String> {
    let known = word.iter().map_while(|input| machine.inputs().find(input));
    let steps = Simulator::of_plain(machine)
        .run(&known.map(|input| Input::Symbol(Some(input))).collect_vec())?;
    if by_language {
        let mut last = steps
            .get(word.len())
            .into_iter()
            .flat_map(|step| step.position.states());
        return Ok(if last.any(|&state| machine.is_accepting(state)) {
            "accepts it"
        } else {
            "rejects it"
        }
        .into());
    }
    let outputs = steps
        .iter()
        .skip(usize::from(!word.is_empty()))
        .map(|step| one_or_set(&step.outputs));
    let stuck = word
        .get(steps.len() - 1)
        .map(|input| format!("(no transition on {input})"));
    Ok(outputs.chain(stuck).join(" "))
}

impl CompareReport {
    /// The verdict on equivalence, for one who will see the word run.
    pub(crate) fn sentence(&self) -> String {
        let Some(found) = &self.difference else {
            return "They are equivalent: every word gets the same answers from both.".to_owned();
        };
        let verdict = match found.word.is_empty() {
            true => "They differ before any input, in their initial states.".to_owned(),
            false => format!("They differ. A shortest word that shows it: {}", found.text),
        };
        if self.has_choices {
            format!("{verdict}\n{}", found.explanation.join("; "))
        } else {
            verdict
        }
    }
}

impl Report for CompareReport {
    const KEYS: &'static [&'static str] = &["equivalent", "reduction", "word"];

    fn status(&self) -> Status {
        self.difference.is_none().into()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let [first, second] = &self.names;
        out.line(match (self.relation, &self.difference) {
            (Relation::Equivalence, None) => "equivalent".to_owned(),
            (Relation::Reduction, None) => {
                format!("a reduction: every answer of {first} is an answer of {second}")
            }
            (Relation::Equivalence, Some(found)) => {
                format!("not equivalent; a shortest difference: {}", found.text)
            }
            (Relation::Reduction, Some(found)) => {
                format!("not a reduction; a shortest difference: {}", found.text)
            }
        })?;
        let mut lines = self.difference.iter().flat_map(|found| &found.explanation);
        Ok(lines.try_for_each(|line| out.line(format_args!("  {line}")))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let key = if self.relation == Relation::Reduction {
            "reduction"
        } else {
            "equivalent"
        };
        let found = self.difference.as_ref();
        let mut object = json!({ key: found.is_none(), "word": found.map(|found| &found.word) });
        if self.has_choices {
            let extra = found.and_then(|found| found.extra_answer.as_ref());
            let only = extra.map(|&(side, _)| ["a", "b"][side as usize]);
            merge(
                &mut object,
                json!({ "answer": extra.map(|(_, answer)| answer), "only": only }),
            );
        }
        Ok(object)
    }
}
