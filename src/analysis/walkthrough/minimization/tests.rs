use super::*;
use crate::analysis::walkthrough::printed;
use crate::engine::generate::uniform;
use crate::engine::identify::{all_pairs, separated_after};
use crate::engine::random::Random;
use crate::engine::testing::{mealy, thesis};

fn steps(machine: Automaton, completion: Option<Completion>) -> Minimizing {
    Minimizing::new(Arc::new(machine), completion).unwrap()
}

fn text(walkthrough: &mut dyn Walkthrough) -> String {
    let budget = &mut Budget::default();
    printed(walkthrough, budget)
        .map(|step| format!("{}\n", step.unwrap()))
        .collect()
}

#[test]
fn the_thesis_example_step_by_step() {
    insta::assert_snapshot!(text(&mut steps(thesis().to_automaton(), None)));
}

#[test]
fn dropping_and_completing_are_marked() {
    let machine = mealy("A a 0 B, A b 0 A, B a 1 A, C a 0 A").to_automaton();
    insta::assert_snapshot!(text(&mut steps(machine, Some(Completion::Sink))));
}

#[test]
fn two_states_are_walked_back_to_their_word_or_proved_equivalent() {
    let minimizing = steps(thesis().to_automaton(), None);
    let answers = ["s3 s24", "s24 s26"].map(|pair| text(&mut *minimizing.enquire(pair).unwrap()));
    insta::assert_snapshot!(answers.concat());
    assert!(
        ["s3", "s3 s3", "s3 s4"]
            .iter()
            .all(|pair| minimizing.enquire(pair).is_err())
    );
}

#[test]
fn each_step_splits_one_group_and_the_others_keep_their_numbers() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let machine = uniform(random.between(2, 30), 2, 2, random).unwrap();
        let mut minimizing = steps(machine.to_automaton(), None).split_by_split();
        let machine = minimizing.machine.subject.table.clone();
        let (mut before, mut index) = (vec![0; machine.states().len()], FIRST_ROUND);
        while index + 1 < minimizing.step_count() {
            let numbers = |minimizing: &Minimizing| {
                let progress = minimizing.page.rounds.last().unwrap();
                machine
                    .states()
                    .ids()
                    .map(|state| progress.number(state))
                    .collect_vec()
            };
            assert!(minimizing.prepare_question(index));
            assert_eq!(numbers(&minimizing), before);
            minimizing.prepare(index);
            let (now, round) = (
                numbers(&minimizing),
                minimizing.page.rounds.last().unwrap().round.number,
            );
            let changed = before.iter().zip(&now).filter(|(old, new)| old != new);
            assert!(changed.clone().map(|(old, _)| old).all_equal());
            assert!(changed.clone().all(|(_, new)| !before.contains(new)));
            for (one, other) in all_pairs(&machine) {
                let is_apart = |numbers: &[usize]| numbers[one.index()] != numbers[other.index()];
                if is_apart(&now) && !is_apart(&before) {
                    let word = minimizing
                        .machine
                        .subject
                        .separating_word(one, other)
                        .unwrap();
                    assert_eq!(separated_after(&machine, &word, one, other), Some(round));
                }
            }
            (before, index) = (now, index + 1);
        }
        assert_eq!(*Groups::numbered(&before), minimizing.machine.classes);
    }
}

#[test]
fn a_large_round_counts_every_group_that_splits_and_its_columns_tell_the_parts_apart() {
    let machine = uniform(6000, 2, 2, &mut Random::new(1)).unwrap();
    let mut minimizing = steps(machine.to_automaton(), None);
    let mut most = 0;
    for index in FIRST_ROUND + 2..FIRST_ROUND + 4 {
        (FIRST_ROUND..=index).for_each(|index| minimizing.prepare(index));
        let progress = minimizing.page.rounds.last().unwrap();
        let round = &progress.round;
        let splits = |group: &&Vec<StateId>| {
            let after = group.iter().map(|&state| round.after.class_of(state));
            after.unique().count() > 1
        };
        let count = round.before.classes().iter().filter(splits).count();
        let why = progress.why();
        assert!(
            why.ends_with(&format!("and {} more split.", count - 8)),
            "{why}"
        );
        for split in &progress.splits {
            let cells = |part: &Vec<StateId>| {
                let columns = split.columns.iter();
                columns
                    .map(|&column| round.cell(part[0], column))
                    .collect_vec()
            };
            assert!(split.parts.iter().map(cells).all_unique());
        }
        most = most.max(progress.untold_splits);
    }
    assert!(most > 0, "no round had more splits than a step tells of");
}
