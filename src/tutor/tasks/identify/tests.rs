use std::sync::Arc;

use crate::engine::budget::Budget;
use crate::engine::minimize::minimal;
use crate::engine::model::Mealy;
use crate::engine::testing::{mathur, mealy, thesis, trees};
use crate::tutor::{AnswerFile, Fail, Instance, Posed, Verdict};

fn pose(task: &str, machine: &Mealy, settings: &str) -> Posed {
    let instance = Instance {
        task: task.to_owned(),
        machines: vec![Arc::new(machine.into())],
        settings: settings.parse().unwrap(),
    };
    Posed::new(&instance).unwrap()
}

/// Each answer gets this code, or `par` or `right`, and a finding that holds these words.
#[track_caller]
fn expect(posed: &Posed, cases: &[(&str, &str, &str)]) {
    for &(text, code, words) in cases {
        let answer = AnswerFile::read(text, posed.parts()).unwrap().answer;
        let verdict = posed.check(&answer, &mut Budget::default());
        let (part, found) = match verdict.first_failure() {
            Some((part, Fail::Wrong(mistake))) => (part, mistake.code.name()),
            Some((part, Fail::Undecided(_))) => (part, "undecided"),
            None => (0, if verdict.is_at_par() { "par" } else { "right" }),
        };
        let finding = Verdict::describe_fully(&verdict.parts[part]);
        assert!(
            found == code && finding.contains(words),
            "{text}\n{found}: {finding}"
        );
    }
}

#[test]
fn a_separating_word_is_any_that_separates() {
    let posed = pose("separate-states", &mathur(), "one = 'q1'\nother = 'q2'");
    expect(
        &posed,
        &[
            ("baaa", "par", ""),
            ("b a a a b", "right", "par is 4"),
            ("a", "confuses-two-states", "merge in q1"),
            ("b", "confuses-two-states", "from q2"),
            ("none", "wrongly-none", "no proof"),
        ],
    );
    expect(
        &pose("separate-states", &thesis(), "one = 's24'\nother = 's26'"),
        &[("none", "par", "")],
    );
}

#[test]
fn groups_follow_the_given_words_only() {
    expect(
        &pose("group-by-words", &mathur(), "words = ['a']"),
        &[
            ("(q1 q2 q3)(q4 q5)", "par", ""),
            ("(q1 q2 q3 q4)(q5)", "not-split", "a separates q1 and q4"),
            ("(q1 q2)(q3)(q4 q5)", "split-too-far", "q1 and q3"),
        ],
    );
}

#[test]
fn a_sets_size_is_scored_apart_from_its_validity() {
    expect(
        &pose("characterization-set", &minimal(&thesis()), "small = true"),
        &[
            ("t86 t80 t80", "par", "cost is 4"),
            ("{t80, t86, t80 t86}", "right", "par is 4"),
            ("t80\nt86", "confuses-two-states", "s3 and s24"),
        ],
    );
}

#[test]
fn the_table_of_answers_follows_the_students_own_set() {
    let table = |row| format!("set: 1 0 0\nanswers:\nword | A | B | C | D\n{row}");
    expect(
        &pose("characterization-set", &trees(), "answers = true"),
        &[
            (&table("1 0 0 | 100 | 101 | 001 | 110"), "par", ""),
            (
                &table("1 0 0 | 100 | 101 | 001 | 111"),
                "wrong-output",
                "number 3",
            ),
            (
                &table("1 0 0 | 100 | 101 | 001 | 11"),
                "wrong-length",
                "there are 3",
            ),
            (&table("1 | 1 | 1 | 0 | 1"), "missing-row", "1 0 0"),
        ],
    );
}

#[test]
fn a_tree_is_checked_node_by_node() {
    let top = "0 = (B C C)(A) ! dead\n1 = (B)(A C D)\n";
    let with = |more: &str| format!("{top}{more}");
    let level_2 = "1 0 = (C)(B C)(A)\n1 1 = (A)(B)(C D)\n";
    let goal = "1 0 0 = (A)(A)(C)(C) ! goal";
    expect(
        &pose("grow-tree", &trees(), "sequence = 'distinguishing'"),
        &[
            (&with(&format!("{level_2}{goal}")), "par", "1 0 0"),
            (
                &with(&format!("{level_2}1 0 1 = (B)(A)(B)(D) ! GOAL")),
                "par",
                "1 0 1",
            ),
            (
                &with(&format!("1 0 = (C)(B C)(A)\n{goal}")),
                "empty-cell",
                "node 1 1",
            ),
            (top, "empty-cell", "Right so far"),
            (
                "0 = (B C)(A) ! dead",
                "wrong-vector",
                "needs C once for each state that goes there",
            ),
            ("0 = (B C)(A C)", "wrong-vector", "Blocks never join"),
            (
                "0 = (B C C)(A)",
                "leaf-not-ended",
                "takes A and B to C and C",
            ),
            (
                "0 = (B C C)(A) ! repeat",
                "wrong-reason",
                "two states merge",
            ),
            ("1 = (B)(A C D) ! goal", "ended-too-soon", "from A"),
            (&with("0 0 = (A)"), "node-without-parent", ""),
            ("0 = (B C X)", "unreadable", "no state `X`"),
            ("0 = (B C C)(A) ! deed", "unreadable", "dead"),
        ],
    );
}

#[test]
fn a_closed_tree_and_an_undefined_input_are_answers_too() {
    let partial = mealy("A a 0 B, B a 0 A, A b 0 A");
    expect(
        &pose("grow-tree", &partial, "sequence = 'synchronizing'"),
        &[
            (
                "a = (A B) ! repeat\nb = - ! undefined",
                "par",
                "there is none",
            ),
            (
                "a = (A B) ! repeat\nb = (A) ! goal",
                "wrong-reason",
                "undefined",
            ),
        ],
    );
}

#[test]
fn a_wrong_sequence_gets_the_two_states_that_it_confuses() {
    expect(
        &pose("find-sequence", &trees(), "sequence = 'homing'"),
        &[
            ("0 0", "par", ""),
            ("1 0 0", "right", ""),
            (
                "0",
                "confuses-two-states",
                "A and D answer it alike, but end in C and B",
            ),
            ("none", "wrongly-none", ""),
        ],
    );
    expect(
        &pose("find-sequence", &mathur(), "sequence = 'uio'\nstate = 'q1'"),
        &[
            ("none", "par", "dead end"),
            ("a a", "confuses-two-states", "q1 and q2"),
        ],
    );
}

#[test]
fn any_decision_tree_that_tells_the_start_passes() {
    let rest = "1 = 0\n1 1 = D\n1 0 = apply 0\n1 0 0 = A\n1 0 1 = state B";
    expect(
        &pose("adaptive-tree", &trees(), ""),
        &[
            (&format!("eps = 1\n0 = C\n{rest}"), "par", "height is 3"),
            (
                &format!("eps = 1\n0 = A\n{rest}"),
                "ruled-out",
                "A does not fit; C does",
            ),
            (
                "eps = 1\n1 = A",
                "confuses-two-states",
                "B fits as well as A",
            ),
            ("eps = 0", "merges-two-states", "A and B"),
            ("eps = 1\n0 = C", "empty-cell", "outputs 1"),
        ],
    );
}

#[test]
fn a_guess_counts_only_if_the_outputs_prove_it() {
    let game = |game| {
        pose(
            "black-box",
            &trees(),
            &format!("game = '{game}'\nhidden = 'A'"),
        )
    };
    expect(
        &game("start"),
        &[
            ("1 0 0 = A", "par", ""),
            ("1 0 = A", "not-proved", "a start in B fits as well"),
            ("1 0 = B", "not-proved", "a start in A fits as well"),
            ("1 0 0 = B", "ruled-out", "from B"),
            ("1 0", "blank", "answers 1 0"),
        ],
    );
    expect(
        &game("current"),
        &[("0 0 = A", "par", ""), ("0 = C", "not-proved", "ends in B")],
    );
    expect(
        &game("reach"),
        &[("0 0", "par", ""), ("0 0 0", "ruled-out", "not in A")],
    );
    expect(
        &game("blindfold"),
        &[("0 1 0 1 0 = C", "par", ""), ("0 0 = A", "not-proved", "")],
    );
}
