//! The tasks on minimization against their definitions.

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::model::{Mealy, Partition, StateId};
use crate::tutor::blind::BlindAnswer;
use crate::tutor::course::dealt;
use crate::tutor::shapes::table::Bookkeeping;
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::{Answer, Code, Fail, Posed, Row, Verdict};

fn variants() -> impl Iterator<Item = Posed> {
    ["rounds-unaided", "split-by-targets", "moore-rounds"]
        .into_iter()
        .flat_map(|id| dealt(id, 25))
        .map(|(_, posed)| posed)
}

fn passed(posed: &Posed, answer: &Answer) -> Vec<bool> {
    let verdict = posed.check(answer, &mut Budget::default());
    verdict.parts.iter().map(Result::is_ok).collect()
}

#[test]
fn no_blind_answer_earns_any_round_of_any_variant() {
    for posed in variants() {
        assert_eq!(BlindAnswer::first_that_pays(&posed), None);
    }
}

#[test]
fn one_state_in_the_wrong_group_costs_one_round() {
    let mut slips = 0;
    for posed in variants() {
        let (first, (right, _)) = (&posed.parts()[0], posed.solution());
        let Shape::Groups(states) = &first.shape else {
            panic!("a round is a division into groups");
        };
        let right = groups::read(right.text(first), states).unwrap();
        let (moved, host) = (
            states.ids().next().unwrap(),
            *right.first_states().last().unwrap(),
        );
        let slipped = Partition::by_key(
            states
                .ids()
                .map(|s| right.class_of(if s == moved { host } else { s })),
        );
        if slipped == right || slipped.class_count() == 1 {
            continue;
        }
        let mut answer = Answer::default();
        answer.set(first, groups::write(&slipped, states));
        for (index, part) in posed.parts().iter().enumerate().skip(1) {
            answer.set(part, posed.solve_part(index, &answer).text);
        }
        let passed = passed(&posed, &answer);
        assert!(!passed[0] && passed[1..].iter().all(|&is| is), "{answer:?}");
        slips += 1;
    }
    assert!(slips > 50);
}

#[test]
fn a_later_round_does_not_show_the_answer_to_a_blank_earlier_one() {
    for posed in variants() {
        let (blank, last) = (Answer::default(), posed.parts().len() - 1);
        assert_eq!(posed.starting_text(last, &blank).matches('(').count(), 1);
        let exhibits = posed.exhibits(last, &blank);
        assert!(
            exhibits
                .iter()
                .all(|exhibit| !exhibit.title.contains("round"))
        );
    }
}

/// The length of a shortest word that tells two states apart, by trying every word.
fn shortest_apart(machine: &Mealy, one: StateId, other: StateId) -> Option<usize> {
    let mut pairs = vec![(one, other)];
    (1..=machine.states().len()).find(|_| {
        let steps = itertools::iproduct!(pairs.clone(), machine.inputs().ids())
            .map(|((one, other), input)| {
                [one, other].map(|state| machine.step(state, input).unwrap())
            })
            .collect_vec();
        pairs = steps
            .iter()
            .map(|[one, other]| (one.target, other.target))
            .collect();
        steps.iter().any(|[one, other]| one.output != other.output)
    })
}

fn code_of(posed: &Posed, text: String) -> Option<Code> {
    let mut answer = Answer::default();
    answer.set(&posed.parts()[0], text);
    match posed.check_part(0, &answer, &mut Budget::default()) {
        Ok(_) => None,
        Err(Fail::Wrong(mistake)) => Some(mistake.code),
        Err(undecided) => panic!("{undecided:?}"),
    }
}

#[test]
fn a_table_of_pairs_is_right_if_it_marks_just_the_pairs_that_some_word_tells_apart() {
    for (instance, posed) in dealt("three-passes", 15) {
        let machine = instance.mealy(0).unwrap();
        let Shape::Table(grid) = &posed.parts()[0].shape else {
            panic!("the pairs are a table");
        };
        let length = |row: usize, column| {
            shortest_apart(&machine, StateId::new(row + 1), StateId::new(column))
        };
        let table = |changed: Option<(usize, usize)>| {
            grid.filled(
                |row, column| match (length(row, column), changed == Some((row, column))) {
                    _ if column > row => String::new(),
                    (Some(pass), false) => pass.to_string(),
                    (None, true) => "2".to_owned(),
                    _ => "=".to_owned(),
                },
            )
        };
        assert_eq!(code_of(&posed, table(None)), None);
        let mut hasty = posed.solution().0;
        hasty.set(&posed.parts()[0], table(None).replace('3', "2"));
        let told = Verdict::describe(&posed.check_part(0, &hasty, &mut Budget::default()));
        assert_eq!(
            told.contains("has 3 inputs"),
            table(None).contains('3'),
            "{told}"
        );
        for (row, column) in
            (0..grid.rows.len()).flat_map(|row| (0..=row).map(move |column| (row, column)))
        {
            let expected =
                length(row, column).map_or(Code::PairMarkedTooSoon, |_| Code::PairNotMarked);
            assert_eq!(code_of(&posed, table(Some((row, column)))), Some(expected));
        }
    }
}

#[test]
fn a_table_of_rounds_must_be_right_in_every_cell_and_go_on_until_nothing_splits() {
    for (instance, posed) in dealt("all-rounds", 15) {
        let machine = instance.mealy(0).unwrap();
        let Shape::Rounds(table) = &posed.parts()[0].shape else {
            panic!("the rounds are one table");
        };
        let right = posed.solution().0.text(&posed.parts()[0]).to_owned();
        let (grid, rows) = (table.grid(&right), table.check_form(&right).unwrap());
        let (width, pitch) = (
            rows[0].cells.iter().filter(|cell| !cell.is_empty()).count(),
            machine.inputs().len() + 1,
        );
        for (round, [one, other]) in itertools::iproduct!(
            0..=width / pitch,
            machine.states().ids().array_combinations()
        ) {
            let group = |state: StateId| &rows[state.index()].cells[round * pitch];
            let are_apart =
                shortest_apart(&machine, one, other).is_some_and(|length| length <= round + 1);
            assert_eq!(group(one) != group(other), are_apart);
        }
        let changed = |change: &dyn Fn(usize, &mut Row)| {
            let mut rows = rows.clone();
            rows.iter_mut()
                .for_each(|row| row.cells.truncate(grid.columns.len()));
            rows.iter_mut()
                .enumerate()
                .for_each(|(index, row)| change(index, row));
            code_of(&posed, grid.write(&rows))
        };
        assert_eq!(changed(&|_, _| {}), None);
        assert_eq!(
            changed(&|_, row| row.cells[width - pitch..].fill(String::new())),
            Some(Code::StoppedTooSoon)
        );
        for (state, column) in itertools::iproduct!(
            0..rows.len(),
            (0..width).filter(|column| column % pitch != 0)
        ) {
            let slip = |index, row: &mut Row| {
                if index == state {
                    row.cells[column] = "9".to_owned()
                }
            };
            assert_eq!(changed(&slip), Some(Code::WrongGroupOfTarget));
        }
    }
}
