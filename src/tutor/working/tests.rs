use itertools::Itertools;

use super::*;
use crate::engine::model::Mealy;
use crate::format::words::read_word;
use crate::tutor::course::{Course, dealt};

fn sheet(working: &Working, name: &str) -> usize {
    working
        .sheets
        .iter()
        .position(|sheet| sheet.name == name)
        .unwrap()
}

fn table<'a>(working: &'a Working, name: &str) -> &'a dyn Bookkeeping {
    match &working.sheets[sheet(working, name)].content {
        Content::Table(table) => &**table,
        _ => panic!("{name} is no table"),
    }
}

fn outputs(machine: &Mealy, start: &str, word: &str) -> String {
    let word = read_word(word, machine.inputs()).unwrap();
    let steps = word
        .into_iter()
        .scan(machine.states().find(start).unwrap(), |state, input| {
            let step = machine.step(*state, input)?;
            *state = step.target;
            Some(&machine.outputs()[step.output])
        });
    itertools::join(steps, " ")
}

#[test]
fn a_word_is_driven_from_the_states_that_it_names_and_bad_text_is_marked_in_its_line() {
    for (instance, posed) in dealt("equivalent-states", 5) {
        let (machine, working) = (instance.mealy(0).unwrap(), Working::new(&posed, 0, true));
        let live = working.on_sheet(sheet(&working, "Drive"), "B C: a b b\nz\nQ: a", 0);
        let lines = live.lines.unwrap();
        assert_eq!(
            lines[0].0,
            ["B", "C"]
                .map(|start| outputs(&machine, start, "a b b"))
                .join(" │ ")
        );
        assert_eq!(
            lines.iter().map(|line| line.1 == Role::Bad).collect_vec(),
            [false, true, true]
        );
        assert_eq!(live.detail.unwrap().rows.len(), 2);
    }
}

#[test]
fn the_running_cost_counts_no_test_that_begins_another() {
    let (_, posed) = dealt("catch-every-fault", 1).remove(0);
    let mut answer = Answer::default();
    answer.set(&posed.parts()[0], "a\na b\nb a a\na b".to_owned());
    let live = Working::new(&posed, 0, true).on_answer(&posed, 0, &answer);
    assert_eq!(live.status, "2 tests · cost 7");
}

#[test]
fn the_running_length_of_a_cover_is_the_one_that_is_marked() {
    let (_, posed) = dealt("state-cover", 1).remove(0);
    let answer = posed.solution().0;
    let live = Working::new(&posed, 0, true).on_answer(&posed, 0, &answer);
    let text = posed.starting_text(0, &answer);
    let words = text.lines().collect_vec();
    let inputs = text
        .split_whitespace()
        .filter(|input| !["eps", "ε"].contains(input));
    assert_eq!(
        live.status,
        format!("{} words · length {}", words.len(), inputs.count())
    );
}

#[test]
fn a_sheet_of_pairs_gets_a_row_for_each_new_pair_and_its_first_wrong_cell_is_blamed() {
    for (instance, posed) in dealt("same-or-different", 10) {
        let machines = [0, 1].map(|side| instance.mealy(side).unwrap());
        let working = Working::new(&posed, 0, true);
        let pairs = table(&working, "Pairs");
        let grid = pairs.grid("");
        let (mut rows, mut done) = (grid.salvage(&pairs.opening()), 0);
        while let Some(row) = rows.get_mut(done) {
            let states = row
                .label
                .split(' ')
                .zip(&machines)
                .map(|(name, machine)| machine.states().find(name).unwrap())
                .collect_vec();
            for input in machines[0].inputs().ids() {
                let steps = [0, 1].map(|side| {
                    (
                        &machines[side],
                        machines[side].step(states[side], input).unwrap(),
                    )
                });
                row.cells[input.index()] = match steps
                    .iter()
                    .map(|(machine, step)| &machine.outputs()[step.output])
                    .all_equal()
                {
                    true => steps
                        .map(|(machine, step)| &machine.states()[step.target])
                        .join(" "),
                    false => "x".to_owned(),
                };
            }
            pairs.tidy_up(&mut rows);
            done += 1;
        }
        assert!(done > 1 && rows.iter().map(|row| &row.label).all_unique());
        assert!(pairs.first_slip(&grid.write(&rows)).is_none());
        rows[1].cells[0] = "-".to_owned();
        let slip = pairs.first_slip(&grid.write(&rows)).unwrap();
        assert!(
            slip.reason
                .starts_with(&format!("The cell of ({}) on a", rows[1].label))
        );
    }
}

#[test]
fn without_checking_the_working_space_tells_nothing() {
    let course = Course::built_in().unwrap();
    for (item, exercise) in course.exercises() {
        let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
        let (working, answer) = (Working::new(&posed, 0, false), posed.solution().0);
        let sheets = (0..working.sheets.len()).map(|sheet| working.on_sheet(sheet, "a", 0));
        for live in sheets.chain([working.on_answer(&posed, 0, &answer)]) {
            let is_mute = live.lines.is_none() && live.detail.is_none() && live.cells.is_empty();
            assert!(
                is_mute && live.exhibits.is_empty() && live.status.is_empty(),
                "{}",
                item.id
            );
        }
    }
}

#[test]
fn every_sheet_takes_any_text_and_finds_no_slip_in_its_opening() {
    let course = Course::built_in().unwrap();
    for (item, exercise) in course.exercises() {
        let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
        let working = Working::new(&posed, posed.parts().len() - 1, true);
        for (index, sheet) in working.sheets.iter().enumerate() {
            assert!(sheet.first_slip(&sheet.opening()).is_none(), "{}", item.id);
            for text in [
                "",
                "|||\n|",
                "A | 99999999999999999999 | (\n*: :",
                "\"\u{1b}日本",
            ] {
                working.on_sheet(index, text, 7);
                sheet.first_slip(text);
            }
        }
    }
}
