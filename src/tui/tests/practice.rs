//! Predictions, missions, practice, mistakes and the mock exam.

use crate::draw::Charset;
use crate::store::Stamp;
use crate::store::practice::Purpose;
use crate::tui::testing::Tutor;

#[test]
fn a_lesson_holds_back_its_answer_until_the_machine_has_given_it() {
    let mut tutor = Tutor::at("mealy-machines");
    tutor.press(" ").expect("Decide, and then press space.");
    assert!(!tutor.shows("ok no ok"));
    tutor
        .press(" ")
        .expect("output ok no ok")
        .expect("has answered");
}

#[test]
fn a_build_tells_its_story_only_once_it_is_caught() {
    let mut tutor = Tutor::at("first-bugs");
    assert!(!tutor.expect("0 of 3 bugs").shows("swallows"));
    tutor
        .press("coin coin<enter>")
        .expect("1 of 3 bugs · cost 3 · par 6")
        .expect("swallows");
    assert!(!tutor.shows("queue"));
}

#[test]
fn practice_deals_what_went_wrong_and_leaves_the_work_and_the_place_alone() {
    let mut tutor = Tutor::at("predict-longer");
    tutor
        .press("0<enter><esc>")
        .open("steer-to-state")
        .press("<esc>x<enter><enter>");
    tutor
        .expect("Practice 1/5 › Run a longer word")
        .press("1 1 1");
    let mut tutor = tutor.restarted();
    tutor
        .expect("Machines › Reach a state")
        .press("<esc>x")
        .expect("Go on at question 1 of 5");
    tutor
        .press("<enter>")
        .expect("> 1 1 1")
        .press("<esc>")
        .expect("0 of 5 right");
    tutor.press("<esc>").open("predict-longer").expect("> 0");
    assert!(!tutor.shows("variant"));
}

#[test]
fn a_question_with_one_answer_is_dealt_once_in_a_sitting() {
    let mut tutor = Tutor::at("first-bugs");
    tutor
        .press("coin<enter><enter><esc>x<enter><enter>")
        .expect("Practice 1/1");
}

#[test]
fn a_mistake_is_named_and_leads_to_a_drill() {
    let mut tutor = Tutor::at("predict-longer");
    tutor
        .press("0<enter><esc>y")
        .expect("Loses track of the state");
    tutor
        .press("<enter>")
        .expect("Drill 1/3 › Run a longer word");
}

#[test]
fn an_exam_gives_no_feedback_until_it_is_handed_in_or_the_time_is_up() {
    for is_handed_in in [true, false] {
        let mut tutor = Tutor::home(Charset::Unicode);
        tutor.press("e<enter>").expect("40 min left");
        tutor.student().change_sitting(Purpose::Exam, |exam| {
            exam.questions.truncate(1);
            exam.questions[0].exercise = "predict-longer".into();
        });
        tutor.press("<enter>0<^T><^O><enter>");
        assert!(!tutor.shows("Hint") && !tutor.shows("Not yet") && !tutor.shows("Reveal"));
        tutor.press("<esc>").expect("begun");
        if is_handed_in {
            tutor.press("iy");
        } else {
            tutor
                .press("<esc>")
                .student()
                .change_sitting(Purpose::Exam, |exam| exam.ends = Some(Stamp::now()));
            tutor.press("e");
        }
        tutor
            .expect("0 of 1 right")
            .expect("0/1 Machines")
            .expect("wrong");
    }
}
