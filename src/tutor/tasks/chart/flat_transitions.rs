//! Work out some transitions of the flat machine of a chart with guards, actions or history.

use itertools::Itertools;

use super::study::{Step, Study};
use crate::engine::budget::Budget;
use crate::engine::chart::Flat;
use crate::engine::efsm::{Configuration, Goal, Interpreter, reach};
use crate::engine::model::efsm::Stimulus;
use crate::engine::model::{InputId, Word};
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const WORDS: Setting<Vec<String>> = Setting::new(
    "words",
    "a word for each row, whose last step is asked for; drawn unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "flat-transitions",
    disclosure: Disclosure::Shown,
    settings: &[WORDS.stated()],
    aids: &[Aid::Solution(Method::Flattening)],
    deal,
    pose: |instance| Ok(Box::new(FlatTransitions::new(instance)?)),
};

const ROWS: usize = 4;
const COLUMNS: [&str; 2] = ["to", "outputs"];

/// Guarded transitions and those with many actions are drawn most often.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    super::generate::chart(deal)?;
    let study = Study::of(&deal.instance)?;
    let flat = study.flat()?;
    let ways = reach(
        &flat.efsm,
        &Goal::every_transition(&flat.efsm),
        None,
        deal.budget,
    )
    .map_err(|_| Unfit::because("some word makes the chart fail"))?;
    let mut rows = Vec::new();
    for ((id, transition), way) in flat.efsm.numbered_transitions().zip(ways) {
        if let Ok(way) = way
            && flat.trails.fired(id).next().is_some()
        {
            let word: Word = way
                .iter()
                .filter_map(|input| study.inputs.find(&flat.efsm.vocabulary.events[input.event]))
                .collect();
            let weight =
                2 * usize::from(transition.guard.is_some()) + transition.signals().count().min(2);
            rows.push((
                weight + deal.random.below(4),
                write_word(&word, &study.inputs),
            ));
        }
    }
    Unfit::unless(
        rows.len() >= ROWS,
        "the flat machine has too few transitions",
    )?;
    deal.choose(WORDS, |_| {
        rows.into_iter()
            .k_largest(ROWS)
            .map(|(_, word)| word)
            .sorted_by_key(String::len)
            .collect()
    });
    Ok(())
}

struct Row {
    label: String,
    word: Word,
    step: Step,
    outputs: Vec<String>,
}

struct FlatTransitions {
    study: Study,
    rows: Vec<Row>,
}

/// All that the last step of a word depends on: the configuration, the variables, and what history holds.
fn situation(study: &Study, flat: &Flat, before: &[InputId], step: &Step) -> Result<String, Unfit> {
    let (tree, vocabulary) = (study.tree(), &flat.efsm.vocabulary);
    let stimulus = |&input: &InputId| {
        Some(Stimulus {
            event: vocabulary.events.find(&study.inputs[input])?,
            arguments: Default::default(),
        })
    };
    let run = Interpreter::of(&flat.efsm)
        .run_leniently(&before.iter().filter_map(stimulus).collect_vec());
    let values = run
        .last()
        .map_or(Configuration::initial(&flat.efsm), |last| last.next.clone())
        .values;
    let own = study
        .chart()
        .vocabulary
        .variable_names
        .iter()
        .filter_map(|name| Some((name, vocabulary.variable_names.find(name)?)));
    let mut parts = vec![study.name(&step.before)];
    parts.extend(own.map(|(name, id)| {
        format!(
            "{name}={}",
            vocabulary.domain(id).of_type().show(values[id.index()])
        )
    }));
    let earlier: Vec<_> = (1..=before.len())
        .map(|length| study.step(&before[..length]))
        .try_collect()?;
    for holder in tree
        .states()
        .filter(|&state| !tree.histories(state).is_empty())
    {
        let inside = |leaves: &[_]| {
            leaves
                .iter()
                .copied()
                .filter(|&leaf| tree.holds(holder, leaf))
                .collect_vec()
        };
        let left = earlier
            .iter()
            .rev()
            .map(|step| inside(&step.before))
            .find(|leaves| !leaves.is_empty());
        parts.extend(
            left.filter(|_| inside(&step.before).is_empty())
                .map(|leaves| format!("left in {}", study.name(&leaves))),
        );
    }
    Ok(parts.join(", "))
}

impl FlatTransitions {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let study = Study::of(instance)?;
        let (flat, mut rows) = (study.flat()?, Vec::new());
        for text in instance.setting(WORDS)? {
            let word = read_word(&text, &study.inputs)?;
            let (&event, before) = word
                .split_last()
                .ok_or(Unfit::because("`words`: one is empty"))?;
            let step = study.step(&word)?;
            let outputs = step
                .happenings
                .iter()
                .filter_map(|happening| happening.output());
            let outputs = outputs
                .map(|output| {
                    study
                        .chart()
                        .vocabulary
                        .answer_name(std::slice::from_ref(output))
                })
                .collect();
            rows.push(Row {
                label: format!(
                    "{}: {}",
                    situation(&study, &flat, before, &step)?,
                    &study.inputs[event]
                ),
                word,
                step,
                outputs,
            });
        }
        Unfit::unless(
            !rows.is_empty() && rows.iter().map(|row| &row.label).all_unique(),
            "`words`: each needs a last step of its own",
        )?;
        Ok(Self { study, rows })
    }

    fn grid(&self) -> Grid {
        Grid::new(
            "from: event",
            self.rows.iter().map(|row| &row.label),
            COLUMNS,
            "a configuration; then the outputs in order, or -",
        )
    }
}

impl Task for FlatTransitions {
    fn question(&self) -> Question {
        Question::single(
            "table",
            "Fill in where each flat transition leads, and its outputs in order.",
            Shape::Table(self.grid()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![self.study.exhibit(false)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let study = &self.study;
        for (row, entries) in self.rows.iter().zip(self.grid().read(turn.text())?) {
            let slip = |code, column: usize, what: String| {
                Mistake::new(
                    code,
                    format!(
                        "In {}, {}. {what}.",
                        row.label.replace(": ", ", on "),
                        study.firing(&row.step)
                    ),
                )
                .at_cell(&row.label, COLUMNS[column])
            };
            let states = entries[0].parse(|text| study.read_states(text))?;
            if study
                .configuration(&states)
                .map_err(|mistake| mistake.at_cell(&row.label, COLUMNS[0]))?
                != row.step.after
            {
                let mistake = slip(
                    Code::WrongTarget,
                    0,
                    format!("That does not lead to {}", entries[0].text),
                );
                return mistake
                    .shown_by(study.witness(&row.word).up_to_the_question())
                    .fail();
            }
            let words = |text: &str| {
                text.split([' ', ',', ';'])
                    .filter(|word| !["", "-"].contains(word))
                    .map(str::to_owned)
                    .collect_vec()
            };
            let (given, right) = (words(entries[1].text), words(&row.outputs.join(" ")));
            if given.iter().sorted().ne(right.iter().sorted()) {
                return slip(Code::WrongOutput, 1, "The outputs are those of every state that is left, of the arrow, and of every state that is entered".into()).fail();
            } else if given != right {
                return slip(Code::WrongOrder, 1, "Exits come first, from the inside out; then the arrow; then entries, from the outside in".into()).fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let last = &self.rows[self.rows.len() - 1];
        [
            "An inner arrow wins only if its guard is true. Then run the exits, the arrow's actions and the entries.".into(),
            "An arrow to (H) enters the child that was left, and to (H*) the very state that was left.".into(),
            format!("In the last row, {}.", self.study.firing(&last.step)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let cell = |row: usize, column| match (&self.rows[row], column) {
            (row, 0) => self.study.name(&row.step.after),
            (row, _) if row.outputs.is_empty() => "-".to_owned(),
            (row, _) => row.outputs.join(" "),
        };
        Worked::new(
            self.grid().filled(cell),
            "In the flat machine, what stands before the colon becomes the source and the guard.",
        )
    }
}
