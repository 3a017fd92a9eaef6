//! Build the table of the minimal machine.

use std::collections::VecDeque;

use super::subject;
use crate::analysis::walkthrough::minimization::Subject;
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Mealy, StateId};
use crate::tutor::shapes::{Shape, groups, machine};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Fail, Instance, Method, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Witness, Worked,
};

const GROUPS: Setting<bool> =
    Setting::new("groups", "true gives the groups of equivalent states away");

pub const FROM_TABLE: Setting<bool> = Setting::new(
    "from-table",
    "true starts from the machine's table, in which rows are dropped and targets redirected",
);

pub const KIND: TaskKind = TaskKind {
    name: "minimal-table",
    disclosure: Disclosure::Shown,
    settings: &[GROUPS.stated(), FROM_TABLE.stated()],
    aids: &[Aid::Rounds, Aid::DRIVE, Aid::Solution(Method::Minimizing)],
    deal: crate::tutor::tasks::machines::deal_machine,
    pose: |instance| Ok(Box::new(MinimalTable::new(instance)?)),
};

struct MinimalTable {
    given: Subject,
    minimization: Minimization<'static>,
    shows_groups: bool,
    starts_from_table: bool,
}

impl MinimalTable {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let given = subject(instance)?;
        Ok(Self {
            minimization: Minimization::of(&given.automaton)?,
            shows_groups: instance.optional(GROUPS)?.unwrap_or(false),
            starts_from_table: instance.optional(FROM_TABLE)?.unwrap_or(false),
            given,
        })
    }

    fn groups(&self) -> String {
        let Minimization {
            reachable, classes, ..
        } = &self.minimization;
        groups::write(classes, reachable.states())
    }
}

fn own_output(machine: &Automaton) -> Option<&str> {
    let output = machine.state_output(machine.initial())?;
    Some(&machine.outputs()[output])
}

/// Fails unless the student's machine answers every word as the given one does.
pub(crate) fn check_equivalent(given: &Subject, theirs: &Automaton) -> Result<(), Fail> {
    if own_output(theirs) != own_output(&given.automaton) {
        let reason = "The initial states differ in their own output. Your first row is initial.";
        return Mistake::new(Code::NotEquivalent, reason).fail();
    }
    let theirs = theirs.to_mealy().map_err(Mistake::too_large)?;
    let Some(difference) = shortest_difference(&given.table, &theirs) else {
        return Ok(());
    };
    let word = difference.inputs.spell(&difference.word);
    let reason = overloaded(given, &theirs).unwrap_or_else(|| {
        format!(
            "Your machine answers {} differently. Check the cells along that word, from your first \
         row on.",
            word.join(" ")
        )
    });
    let mut mistake = Mistake::new(Code::NotEquivalent, reason);
    let known: Vec<_> = word.iter().map_while(|i| theirs.inputs().find(i)).collect();
    for (&state, input) in theirs
        .run(theirs.initial(), &known)
        .states
        .iter()
        .zip(&word)
    {
        mistake = mistake.at_cell(&theirs.states()[state], input);
    }
    let witness = Witness::of(word)
        .on("given", &given.table)
        .on("yours", &theirs);
    mistake.shown_by(witness).fail()
}

/// Where the student's machine has too few states: one of them that must do for two.
fn overloaded(given: &Subject, theirs: &Mealy) -> Option<String> {
    let machine = &*given.table;
    let minimal = Minimization::of(&given.automaton).ok()?;
    if theirs.reachable_from(theirs.initial()).count_ones(..) >= minimal.classes.class_count() {
        return None;
    }
    // By state of the student's, the first given state that some word leads to along with it.
    let mut stands_for = vec![None; theirs.states().len()];
    let mut pending = VecDeque::from([(machine.initial(), theirs.initial())]);
    while let Some((state, own)) = pending.pop_front() {
        match stands_for[own.index()] {
            Some(first) if given.separating_word(first, state).is_some() => {
                let [own, first, state] = [
                    &theirs.states()[own],
                    &machine.states()[first],
                    &machine.states()[state],
                ];
                return Some(format!(
                    "Your {own} stands for {first} and {state}, which are not equivalent."
                ));
            }
            Some(_) => continue,
            None => stands_for[own.index()] = Some(state),
        }
        let own_target = |input| {
            Some(
                theirs
                    .step(own, theirs.inputs().find(&machine.inputs()[input])?)?
                    .target,
            )
        };
        pending.extend(
            machine
                .moves(state)
                .filter_map(|(input, step)| Some((step.target, own_target(input)?))),
        );
    }
    None
}

/// Fails if a state of the student's machine could go.
pub(crate) fn check_minimal(theirs: &Automaton) -> Result<(), Fail> {
    let states = theirs.states();
    if let Some(state) = theirs.reachable().zeroes().next().map(StateId::new) {
        let reason = format!(
            "Your machine is equivalent, but no word reaches {}: drop it.",
            &states[state]
        );
        return Mistake::new(Code::UnreachableStateKept, reason)
            .at_cell(&states[state], "")
            .fail();
    }
    let classes = Minimization::of(theirs).map(|minimization| minimization.classes);
    let twins = classes.ok().and_then(|classes| {
        let twin = states
            .ids()
            .find(|&state| classes.first_with(state) != state)?;
        Some((&states[classes.first_with(twin)], &states[twin]))
    });
    let Some((one, other)) = twins else {
        return Ok(());
    };
    let reason =
        format!("It is equivalent but not minimal: {one} and {other} behave alike. Keep only one.");
    Mistake::new(Code::NotMinimal, reason)
        .at_cell(one, "")
        .at_cell(other, "")
        .fail()
}

impl Task for MinimalTable {
    fn question(&self) -> Question {
        let machine = &self.given.automaton;
        let groups = match self.shows_groups {
            true => format!("The groups of equivalent states are {}. ", self.groups()),
            false => String::new(),
        };
        if self.starts_from_table {
            let text = format!(
                "{groups}Make this machine minimal: drop the rows that it can do without, and redirect the arrows that led to them."
            );
            return Question::single("table", text, Shape::Merge(machine.clone()));
        }
        let text = format!(
            "{groups}Write the table of the minimal machine. Name its states as you like; the \
             first row is the initial state."
        );
        let (kind, inputs) = (machine.kind(), machine.inputs().clone());
        Question::single("table", text, Shape::Machine { kind, inputs })
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let Minimization {
            reachable, classes, ..
        } = &self.minimization;
        let states = self.given.automaton.states();
        let group = |state| {
            Some(
                classes
                    .class_of(reachable.states().find(&states[state])?)
                    .index(),
            )
        };
        match self.shows_groups {
            true => Exhibit::grouped(&self.given.automaton, group, true),
            false => Exhibit::machine(&self.given.automaton),
        }
    }

    fn opening(&self, _: Turn) -> String {
        if self.starts_from_table {
            machine::write(&self.given.automaton)
        } else {
            String::new()
        }
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = &self.given.automaton;
        let theirs = machine::read(turn.text(), given.kind(), given.inputs())?;
        check_equivalent(&self.given, &theirs)?;
        check_minimal(&theirs)?;
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let minimal = self.minimization.minimal();
        let cells = minimal.inputs().ids();
        let cells = cells.map(|input| machine::write_cell(&minimal, minimal.initial(), input));
        [
            "Drop what is unreachable. Keep one state of each group, copy its row, and replace \
             each target by the state that you kept of the target's group."
                .to_owned(),
            format!(
                "The groups are {}, so the table has {}.",
                self.groups(),
                counted(minimal.states().len(), "row")
            ),
            format!(
                "If you keep each group's first state, the row of {} is {}.",
                &minimal.states()[minimal.initial()],
                itertools::join(cells, "  ")
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!(
            "The reachable states fall into the groups {}. The first of each stays, and stands \
             for the others as a target.",
            self.groups()
        );
        Worked::new(machine::write(&self.minimization.minimal()), explanation)
    }
}
