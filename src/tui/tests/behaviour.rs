//! How the tutor behaves from key to key.

use std::time::Duration;

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Size;

use crate::draw::{Charset, width};
use crate::tui::app::Next;
use crate::tui::testing::Tutor;

const RIGHT_OUTPUTS: &str = "no ok ok no";

fn solve_turnstile(tutor: &mut Tutor) -> &mut Tutor {
    tutor
        .press(RIGHT_OUTPUTS)
        .press("<enter><enter>")
        .expect(" Solved ")
}

fn click_on(tutor: &mut Tutor, text: &str) {
    let screen = tutor.screen();
    let mut rows = screen.lines().zip(0..);
    let (before, row) = rows
        .find_map(|(line, row)| Some((line.split_once(text)?.0, row)))
        .unwrap();
    tutor.send(Event::Mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column: width(before) as u16,
        row,
        modifiers: KeyModifiers::NONE,
    }));
    tutor.settle();
}

#[test]
fn the_tutor_opens_where_it_was_left_with_the_half_done_answer() {
    let mut tutor = Tutor::at("predict-longer");
    tutor.press("<^F>0 1 1");
    let left = tutor.screen();
    let mut tutor = tutor.restarted();
    let body = |screen: &str| screen.lines().take(23).collect::<Vec<_>>().join("\n");
    assert_eq!(body(&tutor.screen()), body(&left));
    tutor.expect("variant 1").expect("> 0 1 1");
}

#[test]
fn progress_tells_the_kinds_of_success_apart_and_keeps_the_best() {
    let mut tutor = Tutor::at("predict-turnstile");
    tutor
        .press("<^O>y")
        .expect(RIGHT_OUTPUTS)
        .press("<enter><esc>")
        .expect("shown     Run the turnstile");
    // Undoing the solution does not make it unseen.
    let mut tutor = Tutor::at("predict-turnstile");
    tutor
        .press("<^O>y<^U>")
        .press(RIGHT_OUTPUTS)
        .press("<enter><enter>")
        .expect("A fresh variant");

    let mut tutor = Tutor::at("predict-turnstile");
    solve_turnstile(tutor.press("<^T>").expect("Hint 1 of 3"))
        .press("<esc>")
        .expect("helped    Run");
    let mut tutor = Tutor::at("predict-turnstile");
    solve_turnstile(&mut tutor)
        .press("f<^O>y<esc>")
        .expect("solved    Run");
}

#[test]
fn checking_one_wrong_answer_again_is_no_new_mistake() {
    let mut tutor = Tutor::at("predict-turnstile");
    let wrong = RIGHT_OUTPUTS.replacen("ok", "no", 1);
    tutor
        .press(&wrong)
        .press("<enter><enter><enter>")
        .expect("Not yet");
    tutor.press("<^R>y");
    solve_turnstile(&mut tutor)
        .press("<esc>")
        .expect("solved    Run");
}

#[test]
fn tab_goes_through_the_cells_of_a_table_and_on_to_the_next_row() {
    let mut tutor = Tutor::at("moore-to-mealy");
    tutor.press("A<tab>C/0<tab>C/0<tab>B<tab>x<shift-tab><shift-tab>C/1");
    tutor.expect("A      C/0   >C/1").expect("B      x");
}

#[test]
fn being_told_to_go_on_gives_its_room_back_to_the_machine() {
    let mut tutor = Tutor::at("all-rounds");
    for cell in "111121 111 111 213 213 112 213".replace(' ', "").chars() {
        tutor.press(&format!("{cell}<enter>"));
    }
    tutor.press("<enter>").expect("Right so far");
    assert!(!tutor.press("3").expect("F  E/1  C/1").shows("Right so far"));
}

#[test]
fn one_round_is_checked_without_opening_another() {
    let mut tutor = Tutor::at("write-the-targets");
    tutor.press(&"1<enter>".repeat(15)).expect("enter check");
    assert!(!tutor.shows("round 3"));
}

#[test]
fn clearing_an_answer_is_confirmed_and_can_be_taken_back_as_can_a_fresh_variant() {
    let mut tutor = Tutor::at("predict-turnstile");
    tutor.press("no ok<^R><enter>").expect("> no ok");
    assert!(!tutor.press("<^R>y").shows("> no"));
    tutor.press("<^U>").expect("> no ok");
    assert!(!tutor.press("<^F>").shows("> no"));
    let mut tutor = tutor.restarted();
    tutor.press("<^U>").expect("> no ok");
    tutor.press("<^Y>").expect("variant 1");
}

#[test]
fn resetting_all_progress_can_be_taken_back() {
    let mut tutor = Tutor::at("predict-turnstile");
    solve_turnstile(&mut tutor).press("<esc>").expect(" 1 of ");
    tutor
        .press("ry")
        .expect(" 0 of ")
        .press("u")
        .expect(" 1 of ");
}

#[test]
fn an_arrow_key_split_by_a_slow_link_moves_the_cursor_and_nothing_else() {
    let mut tutor = Tutor::at("predict-turnstile");
    tutor.pace = Duration::from_millis(200);
    tutor.press("no<esc>[Dx").expect("> nxo");
    tutor.pace = Duration::from_secs(5);
    tutor
        .press("<esc><esc><esc>")
        .expect("Chapters")
        .press("<enter>")
        .expect("> nxo");
}

#[test]
fn pasted_text_is_text_and_shown_escaped() {
    let mut tutor = Tutor::at("predict-turnstile");
    assert_eq!(tutor.send(Event::Paste("q\x1b[2J\r\n".into())), Next::GoOn);
    tutor.press("q").expect("> q\\u{1b}[2Jq");
}

#[test]
fn driving_has_undo_reset_and_typed_words_and_the_picture_stays_put() {
    let mut tutor = Tutor::workbench("thesis");
    let names_at = |screen: String| {
        let graph = screen.lines().take_while(|line| !line.contains("Table"));
        graph
            .map(|line| line.split_once("s40").map(|(before, _)| width(before)))
            .collect::<Vec<_>>()
    };
    let before = names_at(tutor.screen());
    tutor.press(":t80 t64 t80<enter>").expect("s7 s3 s24 s40");
    assert_eq!(names_at(tutor.screen()), before);
    assert!(!tutor.press("r").shows("s3 s24 s40"));
    tutor
        .press("u")
        .expect("s7 s3 s24 s40")
        .press("u→→<enter>")
        .expect("s7 s3 s24 s24");
    tutor
        .press(":t81<enter>")
        .expect("t81")
        .expect("Run a word");
}

#[test]
fn inputs_are_their_own_keys_unless_one_is_a_command() {
    let machine = |input| format!("transitions = ['A -> B : a / x', 'A -> C : {input} / y']");
    Tutor::workbench(&machine("b"))
        .press("b")
        .expect("A C")
        .press("a")
        .expect("No transition leaves C");
    Tutor::workbench(&machine("q")).press("2").expect("A C");
}

#[test]
fn a_nondeterministic_machine_asks_for_its_output() {
    let machine = "transitions = ['A -> B : a / 0', 'A -> C : a / 0', 'A -> A : a / 1']";
    Tutor::workbench(machine)
        .press("a")
        .expect("What does it give?")
        .press("0")
        .expect("{B C}");
}

#[test]
fn a_long_table_scrolls_under_its_headings_and_wide_names_stay_aligned() {
    let rows = (0..60).map(|n| format!("'状態{n} -> 状態{} : go / e\u{301}'", (n + 1) % 60));
    let mut tutor = Tutor::workbench(&format!("transitions = [{}]", itertools::join(rows, ",")));
    tutor
        .press(&"1".repeat(40))
        .expect("*状態40")
        .press("zz")
        .expect(" go");
    assert!(!tutor.shows("状態0 "));
    assert!(
        tutor
            .screen()
            .lines()
            .skip(1)
            .take(22)
            .all(|line| width(line) == 80)
    );
}

#[test]
fn help_is_searched_by_typing_and_reaches_the_glossary() {
    let mut tutor = Tutor::at("predict-turnstile");
    tutor
        .press("?")
        .expect("^T hint")
        .press("isolated")
        .expect("Unreachable although");
    assert!(!tutor.shows("^T hint"));
    tutor.press("<esc>").expect("Which outputs");
}

#[test]
fn the_mouse_opens_items_and_presses_keys() {
    let mut tutor = Tutor::home(Charset::Unicode);
    click_on(&mut tutor, "Run the turnstile");
    click_on(&mut tutor, "hint");
    tutor.expect("Hint 1 of 3");
}

#[test]
fn the_theme_is_remembered_and_a_tiny_window_gets_a_note() {
    let mut tutor = Tutor::home(Charset::Unicode);
    tutor.press("T↓↓<enter>");
    let mut tutor = tutor.restarted();
    tutor.press("T").expect(">dark");
    tutor.size = Size::new(30, 5);
    tutor.expect("too small");
}
