//! Fill in the groups of each round.

use super::{parting_run, subject};
use crate::engine::budget::Budget;
use crate::engine::model::{Partition, StateId};
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::walkthrough::{Basis, Round, group_of};
use crate::tutor::wording::listed;
use crate::tutor::{Body, Checked, Exhibit, Instance, Mistake, Part, Pass, Question, Sheet};
use crate::tutor::{Task, TaskKind, Turn, Unfit, Worked};

pub const KIND: TaskKind = TaskKind {
    name: "rounds",
    settings: &[
        (
            "first",
            "the first round that is asked; earlier ones are given",
        ),
        ("last", "the last round that is asked"),
        ("rewritten", "false hides the table of each target's group"),
    ],
    deal: |deal| {
        deal.mealy()?;
        Rounds::new(&deal.instance).map(drop)
    },
    pose: |instance| Ok(Box::new(Rounds::new(instance)?)),
};

struct Rounds {
    /// One for each part, as they go when every answer is right.
    asked: Vec<Round>,
    rewritten: bool,
}

impl Rounds {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        const MOST_PARTS: usize = 50;
        let first = instance.optional("first")?.unwrap_or(0);
        let last = instance.optional("last")?.unwrap_or(usize::MAX);
        let all = std::iter::successors(Some(subject(instance)?.first_round()), Round::next);
        let asked = all.skip_while(|round| round.number < first);
        let asked = asked.take_while(|round| round.number <= last);
        let asked: Vec<_> = asked.take(MOST_PARTS + 1).collect();
        Unfit::unless(!asked.is_empty(), "the machine needs no such round")?;
        Unfit::unless(
            asked.len() <= MOST_PARTS,
            "the machine needs over 50 rounds",
        )?;
        let rewritten = instance.optional("rewritten")?.unwrap_or(true);
        Ok(Self { asked, rewritten })
    }

    /// The round as it goes from the student's own groups of the round before, where they gave any.
    fn round(&self, turn: Turn) -> Round {
        let Round {
            subject, number, ..
        } = &self.asked[turn.part];
        let earlier = turn.part.checked_sub(1).map(|part| turn.text_of(part));
        match earlier.and_then(|text| groups::read(text, subject.table.states()).ok()) {
            Some(theirs) => subject.round(*number, theirs),
            None => self.asked[turn.part].clone(),
        }
    }

    /// The transition table, with the groups so far beside the names.
    fn grouped_table(round: &Round) -> Sheet {
        let mut sheet = Sheet::of(&round.subject.automaton);
        let row = |state: StateId| crate::tutor::Row {
            marker: round.marker(state),
            ..sheet.rows[state.index()].clone()
        };
        sheet.rows = round.order().into_iter().map(row).collect();
        sheet
    }
}

fn kept_together(round: &Round, one: StateId, other: StateId) -> Mistake {
    let states = round.subject.table.states();
    if !round.before.together(one, other) {
        let reason = format!(
            "{} and {} were apart already, in groups {} and {}. Groups never merge again.",
            &states[one],
            &states[other],
            group_of(&round.before, one),
            group_of(&round.before, other)
        );
        return Mistake::new("groups-merged", reason);
    }
    let mut mistake = Mistake::new("not-split", round.why(one, other));
    if let Some(column) = round.differing_column(one, other) {
        let column = round.heading(column);
        mistake = mistake.at_cell(&states[one], column);
        mistake = mistake.at_cell(&states[other], column);
    }
    mistake.witness = parting_run(&round.subject, one, other);
    mistake
}

fn parted(round: &Round, one: StateId, other: StateId) -> Mistake {
    let caveat = match round.basis {
        Basis::Targets => "Only the targets' groups count, not the targets' names.",
        Basis::Outputs | Basis::OwnOutput => "Targets do not count until the next round.",
    };
    let states = round.subject.table.states();
    let mistake = Mistake::new(
        "split-too-soon",
        format!("{} {caveat}", round.why(one, other)),
    );
    let cells = itertools::iproduct!([one, other], 0..round.column_count());
    cells.fold(mistake, |mistake, (state, column)| {
        mistake.at_cell(&states[state], round.heading(column))
    })
}

fn members(groups: &Partition, round: &Round, state: StateId) -> String {
    let states = round.subject.table.states();
    let members = states.ids().filter(|&other| groups.together(state, other));
    listed(members.map(|member| &states[member]))
}

impl Task for Rounds {
    fn question(&self) -> Question {
        let parts = self.asked.iter().map(|round| {
            let states = Shape::Groups(round.subject.table.states().clone());
            Part::new(format!("round-{}", round.number), round.rule(), states)
        });
        Question::new("", parts)
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        let round = self.round(turn);
        let mut exhibits = Exhibit::machine(&round.subject.automaton);
        if round.basis == Basis::Targets {
            let before = round.number - 1;
            let table = Body::Sheet(Self::grouped_table(&round));
            exhibits[0] = Exhibit::new(format!("Table after round {before}"), table);
            if self.rewritten {
                let title = format!("Targets' groups after round {before}");
                exhibits.insert(0, Exhibit::new(title, Body::Sheet(round.sheet())));
            }
        }
        exhibits
    }

    fn opening(&self, turn: Turn) -> String {
        let round = self.round(turn);
        groups::write(&round.before, round.subject.table.states())
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let round = self.round(turn);
        let given = groups::read(turn.text(), round.subject.table.states())?;
        let merged = given.pair_split_by(&round.before);
        if let Some((one, other)) = merged.or_else(|| given.pair_split_by(&round.after)) {
            return kept_together(&round, one, other).fail();
        }
        if let Some((one, other)) = round.after.pair_split_by(&given) {
            return parted(&round, one, other).fail();
        }
        Ok(
            match (round.splits_something(), round.after.is_discrete()) {
                (false, _) => Pass::plain().remarking(
                    "Nothing split, so the rounds stop: states that share a group are equivalent.",
                ),
                (true, true) => {
                    Pass::plain().remarking("Every state is alone: no two are equivalent.")
                }
                (true, false) => Pass::plain(),
            },
        )
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let round = self.round(turn);
        let idea = match round.basis {
            Basis::Targets => {
                "Take one group at a time. Write each target as the numeral of its \
                               group; states whose rows of numerals differ must part."
            }
            Basis::Outputs | Basis::OwnOutput => {
                "Ignore the targets and read only the outputs. Equal rows make one group."
            }
        };
        let (place, step) = match round.before.pair_split_by(&round.after) {
            Some((one, other)) => (
                format!(
                    "Compare the rows of {}.",
                    members(&round.before, &round, one)
                ),
                round.why(one, other),
            ),
            None => (
                "Is there any group whose rows differ?".to_owned(),
                "No group's rows differ, so the groups stay as they are.".to_owned(),
            ),
        };
        [idea.to_owned(), place, step]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let round = self.round(turn);
        let breakaways = round.after.first_states().iter();
        let pairs = breakaways.map(|&state| (round.before.first_with(state), state));
        let reasons = pairs.filter(|(first, state)| first != state);
        let reasons: Vec<_> = reasons.map(|(one, other)| round.why(one, other)).collect();
        let explanation = match reasons.is_empty() {
            true => "Within each group all rows are equal, so nothing splits.".to_owned(),
            false => reasons.join(" "),
        };
        Worked::new(
            groups::write(&round.after, round.subject.table.states()),
            explanation,
        )
    }
}
