//! The marks in words: a page for each student, and a summary of the class.

use std::cmp::Reverse;

use itertools::Itertools;

use super::marking::{MarkedPart, Standing};
use super::{Marked, Marking, Set};
use crate::draw::{Charset, Fit, aligned, printable_lines};
use crate::tutor::wording::counted;
use crate::tutor::{Fail, Verdict, rounded};

const PAGE: Fit = Fit {
    width: 100,
    height: 60,
    charset: Charset::Unicode,
};

pub(super) fn finding(part: &MarkedPart) -> String {
    let points = format!(
        "{} of {}",
        rounded(part.points.total()),
        rounded(part.worth)
    );
    let points = match part.standing {
        Standing::Checked => points,
        Standing::Pending => "pending".to_owned(),
        Standing::Overridden => format!("{points}, set by the lecturer"),
        Standing::Dropped => "not counted".to_owned(),
    };
    let is_cut = part.standing == Standing::Checked && part.points.total() < part.worth;
    let unscored = part.checked.as_ref().ok().and_then(|pass| pass.size);
    let size = unscored
        .filter(|size| is_cut && !size.is_scored)
        .map(|size| {
            format!(
                " But its {} is {}, where {} is enough.",
                size.measure, size.yours, size.par
            )
        });
    let comment = part
        .comment
        .iter()
        .map(|text| format!("\n    The lecturer: {text}"));
    let (name, found) = match part.is_marked_by_hand && !part.text.is_empty() {
        true => (&part.part, "This is marked by hand.".to_owned()),
        false => (&part.part, Verdict::describe_fully(&part.checked)),
    };
    format!(
        "{name} ({points}): {found}{}{}",
        size.unwrap_or_default(),
        comment.format("")
    )
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "    ")
}

/// The question with its machine, each answer with its finding, and perhaps the worked solution.
fn on_exercise(set: &Set, parts: &[MarkedPart], with_solution: bool) -> String {
    let answered = parts.iter().map(|part| match part.text.trim() {
        "" => finding(part),
        _ => format!("You wrote:\n{}\n{}", indented(&part.text), finding(part)),
    });
    let posed = set.pose().ok();
    let question = posed.as_ref().map(|posed| posed.in_brief(PAGE));
    let solution = posed.filter(|_| with_solution).map(|posed| {
        let (solution, explanations) = posed.solution();
        format!(
            "A worked solution:\n{}",
            indented(&posed.explained(&solution, &explanations))
        )
    });
    format!(
        "== {} ==\n{}",
        set.title,
        question
            .into_iter()
            .chain(answered)
            .chain(solution)
            .format("\n\n")
    )
}

/// The answers that wait for the lecturer, each with the command that marks it.
pub fn to_mark(marking: &Marking) -> String {
    let all = marking.students.iter().flat_map(|marked| {
        marked
            .parts
            .iter()
            .map(move |part| (&marked.assignment.student.key, part))
    });
    let waiting = all
        .filter(|(_, part)| part.standing == Standing::Pending)
        .sorted_by_key(|(_, part)| part.label());
    let mut blocks = waiting.map(|(key, part)| {
        format!(
            "fsmtutor lab override LAB {key} {} POINTS    # of {}\n{}\n",
            part.label(),
            rounded(part.worth),
            textwrap::indent(part.text.trim(), "#   ")
        )
    });
    printable_lines(&blocks.join("\n")).into_owned()
}

/// One student's page: each part's points and finding, with the run that shows a mistake.
/// Once it is released it has the solutions, but for those of the questions that are still `open`.
pub fn feedback(marked: &Marked, is_released: bool, open: &[&Set]) -> String {
    let (terms, student) = (&marked.assignment.terms, &marked.assignment.student);
    let mut head = format!(
        "{}\n{} ({}): {} of {}",
        terms.title,
        student.name,
        student.id,
        rounded(marked.score()),
        rounded(marked.most())
    );
    if marked.pending() > 0.0 {
        head += &format!(", with {} pending", rounded(marked.pending()));
    }
    head.extend(
        marked
            .file
            .map(|file| format!("\nReceipt: {}", file.receipt())),
    );
    let mut blocks = vec![head];
    blocks.extend((marked.flags.iter()).map(|flag| format!("{}: {}", flag.word, flag.details)));
    let by_exercise = marked
        .parts
        .chunk_by(|one, other| one.exercise == other.exercise);
    for (set, parts) in marked.assignment.exercises.iter().zip(by_exercise) {
        if is_released
            || marked.file.is_some()
            || parts.iter().any(|part| part.standing != Standing::Checked)
        {
            let is_same =
                |other: &&Set| other.id == set.id && other.instance.asks_the_same_as(&set.instance);
            let is_held_back = is_released && open.iter().any(is_same);
            blocks.push(on_exercise(set, parts, is_released && !is_held_back));
            blocks.extend(
                is_held_back.then(|| "The solution comes once everyone's time is up.".to_owned()),
            );
        }
    }
    blocks.push(textwrap::fill(&marked.assignment.rubric_statement(), 78));
    printable_lines(&blocks.join("\n\n")).into_owned() + "\n"
}

fn by_part(handed_in: &[&Marked]) -> String {
    let parts = || {
        let all = handed_in.iter().flat_map(|marked| &marked.parts);
        all.filter(|part| part.counts())
    };
    let by_label = parts().into_group_map_by(|part| part.label());
    let rows = parts().map(MarkedPart::label).unique().map(|label| {
        let alike = &by_label[&label];
        let right = alike.iter().filter(|part| part.checked.is_ok()).count();
        let sum: f64 = alike.iter().map(|part| part.points.total()).sum();
        [
            label,
            format!("{right} of {}", alike.len()),
            rounded(sum / alike.len() as f64),
        ]
    });
    aligned(
        [["part", "right", "mean"].map(String::from)]
            .into_iter()
            .chain(rows),
    )
}

fn commonest_mistakes(handed_in: &[&Marked]) -> String {
    const MOST: usize = 10;
    let parts = handed_in.iter().flat_map(|marked| &marked.parts);
    let counting = parts.filter(|part| part.standing == Standing::Checked);
    let mistakes = counting.filter_map(|part| match &part.checked {
        Err(Fail::Wrong(mistake)) => Some(((part.label(), mistake.code.name()), &mistake.reason)),
        Ok(_) | Err(Fail::Undecided(_)) => None,
    });
    let kinds = mistakes.into_group_map().into_iter();
    let kinds = kinds.sorted_by_key(|(kind, reasons)| (Reverse(reasons.len()), kind.clone()));
    let mut lines = kinds.take(MOST).map(|((label, code), reasons)| {
        format!(
            "{:>4}  {label}: {code}\n      such as: {}\n",
            reasons.len(),
            reasons[0]
        )
    });
    lines.join("")
}

pub fn summary(marking: &Marking) -> String {
    let handed_in = marking
        .students
        .iter()
        .filter(|marked| marked.file.is_some())
        .collect_vec();
    let class = counted(marking.students.len(), "student");
    let mut blocks = vec![format!("{} of {class} handed in.\n", handed_in.len())];
    let scores = handed_in
        .iter()
        .map(|marked| marked.score())
        .sorted_by(f64::total_cmp)
        .collect_vec();
    if let Some((lowest, highest)) = scores.first().zip(scores.last()) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let median = f64::midpoint(scores[(scores.len() - 1) / 2], scores[scores.len() / 2]);
        let [lowest, median, mean, highest] = [*lowest, median, mean, *highest].map(rounded);
        blocks[0] += &format!(
            "Their scores: lowest {lowest}, median {median}, mean {mean}, highest {highest}.\n"
        );
        blocks.push(by_part(&handed_in));
    }
    let waiting = handed_in
        .iter()
        .filter(|marked| marked.pending() > 0.0)
        .count();
    if waiting > 0 {
        let scores = counted(waiting, "score");
        blocks[0] += &format!(
            "Not final: {scores} with parts pending. They are in to-mark.txt, and `lab override` decides them.\n"
        );
    }
    let flagged = marking.students.iter().flat_map(|marked| {
        let key = &marked.assignment.student.key;
        (marked.flags.iter()).map(move |flag| format!("{key}, {}: {}\n", flag.word, flag.details))
    });
    let strays = marking
        .strays
        .iter()
        .map(|why| format!("not marked: {why}\n"));
    for (heading, text) in [
        ("The commonest mistakes", commonest_mistakes(&handed_in)),
        ("To look at", flagged.chain(strays).join("")),
    ] {
        blocks.extend((!text.is_empty()).then(|| format!("{heading}\n{text}")));
    }
    printable_lines(&blocks.join("\n")).into_owned()
}
