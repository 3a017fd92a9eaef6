//! Fill in the groups of each round.

use itertools::Itertools;

use super::subject;
use crate::analysis::walkthrough::minimization::{Basis, Groups, Round};
use crate::draw::{Role, TransitionTable};
use crate::engine::budget::Budget;
use crate::engine::model::{Partition, StateId};
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Body, Checked, Code, Disclosure, Exhibit, Fail, Instance, Method, Mistake, Part, Pass,
    Question, Setting, Sheet, Task, TaskKind, Turn, Unfit, Worked,
};

const FIRST: Setting<usize> = Setting::new(
    "first",
    "the first round that is asked; earlier ones are given",
);
const LAST: Setting<usize> = Setting::new("last", "the last round that is asked");
const REWRITTEN: Setting<bool> =
    Setting::new("rewritten", "false hides the table of each target's group");

pub const KIND: TaskKind = TaskKind {
    name: "rounds",
    disclosure: Disclosure::Shown,
    settings: &[FIRST.stated(), LAST.stated(), REWRITTEN.stated()],
    aids: &[Aid::DRIVE, Aid::Solution(Method::Minimizing)],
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
        let first = instance.optional(FIRST)?.unwrap_or(0);
        let last = instance.optional(LAST)?.unwrap_or(usize::MAX);
        let all = std::iter::successors(Some(subject(instance)?.first_round()), Round::next);
        let asked = all.skip_while(|round| round.number < first);
        let asked = asked.take_while(|round| round.number <= last);
        let asked: Vec<_> = asked.take(MOST_PARTS + 1).collect();
        Unfit::unless(!asked.is_empty(), "the machine needs no such round")?;
        Unfit::unless(
            asked.len() <= MOST_PARTS,
            "the machine needs over 50 rounds",
        )?;
        let rewritten = instance.optional(REWRITTEN)?.unwrap_or(true);
        Ok(Self { asked, rewritten })
    }

    fn given(&self, turn: Turn, part: usize) -> Result<Groups, Fail> {
        groups::read_numbered(turn.text_of(part), self.asked[part].subject.table.states())
    }

    /// The round as it goes from the student's own groups of the round before, if they gave any.
    fn own_round(&self, turn: Turn, part: usize) -> Option<Round> {
        let right = &self.asked[part];
        match part.checked_sub(1) {
            None => Some(right.clone()),
            Some(earlier) => Some(
                right
                    .subject
                    .round(right.number, self.given(turn, earlier).ok()?),
            ),
        }
    }

    fn round(&self, turn: Turn) -> Round {
        (self.own_round(turn, turn.part)).unwrap_or_else(|| self.asked[turn.part].clone())
    }

    /// Whether the open round earns its point. It does if it is right, or follows from the round
    /// before where that is right or only slipped. Following from anything else counts only if it
    /// takes work, since groups that are wrong enough never split again.
    fn is_earned(&self, turn: Turn) -> bool {
        let (mut earned, mut any_earned, mut is_sound) = (false, false, true);
        for (part, right) in self.asked.iter().enumerate().take(turn.part + 1) {
            let Ok(given) = self.given(turn, part) else {
                (earned, is_sound) = (false, false);
                continue;
            };
            // All alone and all together can be written without a look at the machine.
            let is_extreme = given.is_discrete() || given.class_count() == 1;
            let is_backed = if part == 0 {
                *given == *right.after
            } else {
                is_sound
            };
            let shows_work = !is_extreme || is_backed || any_earned;
            let students_round = self.own_round(turn, part);
            let follows = students_round.as_ref().is_some_and(|round| {
                *given == *round.after && (is_sound || round.splits_something() && !is_extreme)
            });
            let is_slip = students_round.is_some_and(|round| is_slip(&given, &round.after));
            earned = shows_work && (follows || *given == *right.after && (is_sound || !is_extreme));
            is_sound = earned || is_sound && shows_work && is_slip;
            any_earned |= earned;
        }
        earned
    }

    /// The transition table, with the groups so far beside the names.
    fn grouped_table(round: &Round) -> Sheet {
        let mut sheet = TransitionTable::of(&round.subject.automaton).sheet();
        let machine = &round.subject.table;
        let row = |state: StateId| {
            let targets = machine
                .inputs()
                .ids()
                .map(|input| machine.step(state, input).map(|step| step.target));
            let groups = [Some(state)]
                .into_iter()
                .chain(targets)
                .map(|state| state.map(|state| round.before.number(state)));
            crate::tutor::Row {
                marker: round.marker(state),
                styles: groups.map(|group| (Role::Text, group)).collect(),
                ..sheet.rows[state.index()].clone()
            }
        };
        sheet.rows = round.order().into_iter().map(row).collect();
        sheet
    }
}

/// Whether moving a state or two turns `given` into `right`.
fn is_slip(given: &Partition, right: &Partition) -> bool {
    let in_place = |one: &Partition, other: &Partition| -> usize {
        let largest_share = |class: Vec<StateId>| {
            let shares = class.into_iter().counts_by(|state| other.class_of(state));
            shares.into_values().max().unwrap_or(0)
        };
        one.classes().into_iter().map(largest_share).sum()
    };
    let misplaced = given.state_count() - in_place(given, right).min(in_place(right, given));
    misplaced <= 1 + given.state_count() / 6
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
        let mut exhibits = Exhibit::machine(&self.asked[turn.part].subject.automaton);
        // Never from the right groups, which are the answer to the part before.
        if let Some(round) = self.own_round(turn, turn.part)
            && round.basis == Basis::Targets
        {
            let before = round.number - 1;
            let table = Body::Sheet(Self::grouped_table(&round));
            exhibits = Exhibit::grouped(
                &round.subject.automaton,
                |state| Some(round.before.number(state)),
                true,
            );
            exhibits[0] = Exhibit::new(format!("Table after round {before}"), table);
            if self.rewritten {
                let title = format!("Targets' groups after round {before}");
                exhibits.insert(0, Exhibit::new(title, Body::Sheet(round.sheet())));
            }
        }
        exhibits
    }

    fn opening(&self, turn: Turn) -> String {
        let states = self.asked[turn.part].subject.table.states();
        let before = self.own_round(turn, turn.part).map(|round| round.before);
        groups::write_lists(
            &before.unwrap_or(Groups::single(states.len())).lists(),
            states,
        )
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = self.given(turn, turn.part)?;
        if self.is_earned(turn) {
            let stands = self
                .own_round(turn, turn.part)
                .is_some_and(|round| *round.before == *given);
            return Ok(match (given.is_discrete(), stands) {
                _ if *given != *self.asked[turn.part].after => Pass::plain(),
                (_, true) => Pass::plain().remarking(
                    "Nothing split, so the rounds stop: states that share a group are equivalent.",
                ),
                (true, false) => {
                    Pass::plain().remarking("Every state is alone: no two are equivalent.")
                }
                (false, false) => Pass::plain(),
            });
        }
        let round = self.own_round(turn, turn.part);
        if let Some((mistake, _)) = round.and_then(|round| groups::compare_groups(&round, &given)) {
            return mistake.fail();
        }
        let reason = "This round builds on the one before, which is missing or far from right. \
                      Put that right first.";
        Mistake::new(Code::EarlierPartWrong, reason).fail()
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
            groups::write_lists(&round.after.lists(), round.subject.table.states()),
            explanation,
        )
    }
}
