mod chart;
mod efsm;
mod identify;
mod nondet;
mod suites;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use crate::draw::Charset;
use crate::format::{self, Format};
use crate::store::machine_file::Reader;
use crate::tui::Opened;
use crate::tui::testing::Tutor;

const DOOR: &str = r#"# A door.
kind = "mealy"
initial = "shut"
transitions = [
  "shut -> open : push / creak", # oil it
  "shut -> shut : pull / none",
  "open -> open : push / none",
  "open -> shut : pull / bang",
]
"#;

const EDIT: &str = "<shift-tab>";
const COMPARE: &str = "<shift-tab><shift-tab>";
const GRAPH: &str = "<shift-tab><shift-tab><shift-tab>";

/// A machine file, and a data folder that outlasts each tutor.
struct Bench {
    folder: TempDir,
    data: Arc<TempDir>,
    path: PathBuf,
}

impl Bench {
    fn new(name: &str, text: &str) -> Self {
        let (folder, data) = (TempDir::new().unwrap(), Arc::new(TempDir::new().unwrap()));
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        Self { folder, data, path }
    }

    fn open(&self) -> Tutor {
        self.open_by(|text| {
            format::read(&text, None)
                .map_err(|error| anyhow::anyhow!(error.render("door.toml", &text)))
        })
    }

    fn open_by(&self, read: fn(String) -> anyhow::Result<format::Loaded>) -> Tutor {
        let opened = Opened {
            path: Some(self.path.clone()),
            loaded: read(self.text()).unwrap(),
            reader: Some(Reader {
                encoding: format::Encoding::UTF_8,
                interpret: Arc::new(move |_, text| read(text)),
            }),
        };
        Tutor::start(self.data.clone(), Some(opened), Charset::Unicode)
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn beside(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn change_outside(&self, text: &str, tutor: &mut Tutor) {
        fs::write(&self.path, text).unwrap();
        tutor.tick();
        tutor.settle();
    }
}

/// Replaces the text of a prompt, and confirms it.
fn answer<'a>(tutor: &'a mut Tutor, text: &str) -> &'a mut Tutor {
    tutor.perform(vec![crate::tui::keys::Action::Backspace; 100]);
    tutor.press(text).press("<enter>")
}

fn table_of(text: &str) -> String {
    let machine = format::read(text, None).unwrap().machine;
    format::to_text(&machine, Format::Csv).unwrap()
}

#[test]
fn an_edit_is_saved_in_place_with_the_comments_kept() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = bench.open();
    tutor
        .press(EDIT)
        .press("↓→<enter>shut/click<enter>")
        .expect("(unsaved)");
    assert_eq!(bench.text(), DOOR);
    tutor.press("<^S>").expect("Saved to");
    assert!(!tutor.shows("(unsaved)"));
    let saved = bench.text();
    assert!(
        saved.contains("# A door.") && saved.contains("# oil it"),
        "{saved}"
    );
    assert!(saved.contains("open -> shut : pull / click"), "{saved}");
}

#[test]
fn every_kind_of_change_reaches_the_file_and_can_be_undone() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = bench.open();
    tutor
        .press(EDIT)
        .press("+ajar<tab>open/typo<enter><enter>\"a,b\"/none, shut/none<enter> ");
    tutor.press("ikick<enter>←<^D>↓<^D><^S>");
    let expected = r#"initial = "ajar"
        transitions = ["open -> open : push / none", 'ajar -> "a,b" : push / none']
        inputs = { push = {}, kick = {} }
        outputs = { creak = {}, none = {}, bang = {} }
        states = { open = {}, ajar = {}, "a,b" = {} }"#;
    assert_eq!(
        table_of(&bench.text()),
        table_of(expected),
        "{}",
        bench.text()
    );
    assert!(!bench.text().contains("typo"));
    tutor.press(&"u".repeat(12)).press("<^S>");
    assert_eq!(table_of(&bench.text()), table_of(DOOR));
}

#[test]
fn a_bad_cell_or_name_is_explained_and_stays_open() {
    let mut tutor = Tutor::workbench(DOOR);
    tutor
        .press(EDIT)
        .press("<enter>open<enter>")
        .expect("write open as target/output");
    tutor
        .press("<esc>←<enter>open<enter>")
        .expect("the name open is taken");
    assert!(!tutor.shows("(unsaved)"));
}

#[test]
fn unsaved_edits_come_back_until_they_are_given_up() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = bench.open();
    tutor.press(EDIT).press("<enter>open/squeak<enter>");
    tutor.restarted().press("m").expect("unsaved edits to");
    let mut tutor = bench.open();
    tutor
        .expect("Your unsaved edits are back")
        .expect("open/squeak");
    tutor.press("r").expect("open/creak");
    assert!(!tutor.restarted().press("m").shows("unsaved edits"));
    assert!(!bench.open().shows("(unsaved)"));
}

#[test]
fn two_tutors_keep_their_edits_to_one_file_apart() {
    let bench = Bench::new("door.toml", DOOR);
    let (mut one, mut other) = (bench.open(), bench.open());
    one.press(EDIT).press("<enter>open/one<enter>");
    other.press(EDIT).press("<enter>open/other<enter><^S>");
    drop((one.restarted(), other.restarted()));
    let mut tutor = bench.open();
    tutor
        .expect("open/one")
        .expect("The file has changed since");
    tutor.press("<^S>").expect("was changed outside");
    assert!(bench.text().contains("other"));
}

#[test]
fn a_new_machine_outlasts_the_tutor_and_is_saved_under_a_name() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = Tutor::home(Charset::Unicode);
    tutor.press("mnew acc<enter><enter>s1<enter>↓→→<enter>");
    let mut tutor = tutor.restarted();
    tutor
        .press("m<enter>")
        .expect("These edits have no file yet")
        .press("<^S>");
    answer(&mut tutor, &bench.beside("door.toml"))
        .expect("exists already")
        .press("<enter>");
    answer(&mut tutor, &bench.beside("new")).expect("new.toml › Edit");
    let saved = fs::read_to_string(bench.beside("new.toml")).unwrap();
    assert!(
        saved.contains("s0 -> s1 : a") && saved.contains("accepting = [\"s1\"]"),
        "{saved}"
    );
    assert_eq!(bench.text(), DOOR);
    assert!(!tutor.restarted().press("m").shows("unsaved edits"));
}

#[test]
fn saving_asks_before_it_drops_what_the_file_held() {
    let dot = "digraph g { // the model\n a [color=red]; a -> a [label=\"x/0\"]; __start0 -> a }";
    let bench = Bench::new("model.dot", dot);
    let mut tutor = bench.open();
    tutor
        .press(EDIT)
        .press("<enter>a/1<enter><^S>")
        .expect("Saving to model.dot loses");
    assert_eq!(bench.text(), dot);
    tutor.press("o").expect("Saved to");
    assert!(table_of(&bench.text()).contains("a/1"));
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_respects_a_read_only_file() {
    let mut bench = Bench::new("door.toml", DOOR);
    let real = std::mem::replace(&mut bench.path, bench.folder.path().join("link.toml"));
    std::os::unix::fs::symlink(&real, &bench.path).unwrap();
    let mut tutor = bench.open();
    tutor.press(EDIT).press("<enter>open/one<enter><^S>");
    assert!(bench.path.is_symlink() && bench.text().contains("/ one"));
    fs::set_permissions(&real, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    tutor
        .press("<enter>open/two<enter><^S>")
        .expect("read-only")
        .expect("(unsaved)");
    assert!(bench.text().contains("/ one"));
}

#[test]
fn a_changed_file_reloads_but_never_over_edits() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = bench.open();
    bench.change_outside(&DOOR.replace("creak", "whine!"), &mut tutor);
    tutor.expect("was read again").expect("open/whine!");
    bench.change_outside("transitions = [\"shut -> \"]", &mut tutor);
    tutor.expect("the file has an error").expect("door.toml:1");
    bench.change_outside(DOOR, &mut tutor);
    tutor.press(EDIT).press("<enter>open/mine<enter>");
    bench.change_outside(&DOOR.replace("creak", "theirs"), &mut tutor);
    tutor.expect("the file has changed too").expect("open/mine");
    tutor
        .press("<^S>l")
        .expect("open/theirs")
        .press("u")
        .expect("open/mine");
}

#[test]
fn the_home_screen_opens_examples_random_machines_and_files() {
    let bench = Bench::new("door.toml", DOOR);
    fs::write(bench.beside("bad.toml"), "transitions = [\"a -> \"]").unwrap();
    let mut tutor = Tutor::home(Charset::Unicode);
    tutor
        .press("mthesis<enter>")
        .expect("thesis › Drive")
        .expect("not minimal");
    answer(tutor.press("<esc>random<enter>"), "7 3 2 1").expect("7 states");
    answer(tutor.press("<esc>random<enter>"), "7 x").expect("x is not a number");
    answer(&mut tutor, &bench.beside("bad")).expect("bad.toml:1");
    answer(&mut tutor, &bench.beside("DO")).expect("door.toml › Drive");
}

#[test]
fn two_machines_are_driven_to_their_first_difference() {
    let mut tutor = Tutor::workbench(DOOR);
    tutor
        .press(EDIT)
        .press("↓→<enter>shut/click<enter><shift-tab><enter><enter>");
    tutor
        .expect("A shortest word that shows it: push pull")
        .expect("[bang]");
    tutor
        .press("<tab>u<shift-tab>")
        .expect("They are equivalent");
    let mut tutor = Tutor::workbench("thesis");
    tutor
        .press(COMPARE)
        .press("<enter><esc><enter>thesis<enter>")
        .expect("They are equivalent");
}

#[test]
fn a_state_is_found_in_a_large_machine() {
    let mut tutor = Tutor::home(Charset::Unicode);
    answer(tutor.press("mrandom<enter>"), "3000 3 2 1");
    tutor
        .press("/S271<enter>")
        .expect("s271 is state 272 of 3000")
        .expect("║ s271 ");
    tutor.press("<enter>").expect("Drive from s271");
    tutor
        .press("<esc><tab><tab>/nothing")
        .expect("No state has that");
    answer(&mut tutor, "s2999").expect("[ s2999]");
}

#[test]
fn groups_a_tree_and_a_path_are_laid_over_the_graph() {
    let mut tutor = Tutor::workbench("thesis");
    tutor
        .press("/s24<enter>g")
        .expect("4 groups.")
        .expect("with 1 other state");
    tutor
        .press("←")
        .expect("Groups after round 1")
        .expect("with 2 other states");
    tutor.press("a").expect("To s24: t86");
    tutor
        .press(":t80 t64 t64<enter>")
        .expect("Step 3 of 3: t64/0")
        .expect(" 2,3 ");
    tutor.press("←←").expect("Step 1 of 3: t80/1");
}

#[test]
fn exports_hold_the_overlay_and_all_that_scrolls() {
    let bench = Bench::new("door.toml", DOOR);
    let exported = |name| fs::read_to_string(bench.beside(name)).unwrap();
    let mut tutor = bench.open();
    answer(
        tutor.press(GRAPH).press("gE<enter>"),
        &bench.beside("a.svg"),
    )
    .expect("Exported");
    roxmltree::Document::parse(&exported("a.svg")).unwrap();
    assert!(exported("a.svg").contains(">II<"));
    answer(tutor.press("E<enter>"), &bench.beside("door.toml")).expect("exists already");
    assert_eq!(bench.text(), DOOR);

    answer(tutor.press("<esc>Orandom<enter>"), "40 20 2 1").press(EDIT);
    answer(tutor.press("E<enter>"), &bench.beside("b.txt")).expect("Exported");
    let text = exported("b.txt");
    assert!(
        text.contains(" s39 ") && text.contains(" t ") && !text.contains(" more "),
        "{text}"
    );
}

#[test]
fn one_step_is_exported_in_colour_with_the_panes_in_sight() {
    let bench = Bench::new(
        "thesis.toml",
        include_str!("../../../../../machines/thesis.toml"),
    );
    let mut tutor = bench.open();
    let before = tutor.press("<tab>→→→").screen();
    tutor
        .press("E<end>↑<enter>")
        .expect("thesis-step.svg")
        .press("<^U>");
    tutor
        .press(&bench.beside("step.svg"))
        .press("<enter>")
        .expect("Exported");
    let slide = fs::read_to_string(bench.beside("step.svg")).unwrap();
    let document = roxmltree::Document::parse(&slide).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    let words = itertools::join(texts.filter_map(|node| node.text()), " ");
    assert!(
        words.contains("Group II splits") && !words.contains("unreachable"),
        "{words}"
    );
    for pane in ["Machine", "Graph", "Splits", "Pairs, with words"] {
        assert_eq!(
            words.contains(pane),
            before.contains(&format!("┌ {pane} ")),
            "{pane}"
        );
    }
    assert!(
        slide
            .split("fill=\"#")
            .skip(1)
            .map(|rest| &rest[..6])
            .collect::<std::collections::HashSet<_>>()
            .len()
            > 5
    );
}

#[test]
fn no_view_or_box_panics_in_a_small_window() {
    for keys in [
        "/",
        "E",
        "S",
        "O",
        "<shift-tab><enter>",
        "<shift-tab><enter>x<enter>",
        "<shift-tab>+",
        "<shift-tab><shift-tab><enter>",
        "/<enter>g:",
    ] {
        let mut tutor = Tutor::workbench("thesis");
        tutor.press(keys);
        for (width, height) in [(40, 12), (41, 13), (200, 12), (40, 60)] {
            tutor.size = ratatui::layout::Size::new(width, height);
            assert_eq!(tutor.screen().lines().count(), usize::from(height));
        }
    }
}

#[test]
fn flags_outlast_a_reload_and_are_not_saved_unasked() {
    let bench = Bench::new("door.toml", DOOR);
    let mut tutor = bench.open_by(|text| Ok(format::read(&text, None)?.starting_at("open")?));
    bench.change_outside(&DOOR.replace("creak", "whine!"), &mut tutor);
    tutor.press(EDIT).expect("open/whine!").expect("►open");
    tutor.press("<^S>").expect("no changes to save");
    tutor
        .press("<enter>open/one<enter><^S>")
        .expect("Saving to door.toml loses");
}

#[test]
fn nondeterministic_machines_are_compared_by_their_answers() {
    let mut tutor = Tutor::workbench(DOOR);
    tutor
        .press(EDIT)
        .press("↓→<enter>→, open/stuck<enter><shift-tab><enter><enter>");
    tutor.expect("may answer creak stuck");
}

#[test]
fn a_machine_without_outputs_shows_its_states_and_is_saved_without_any() {
    for (name, text) in [
        (
            "door.toml",
            "transitions = ['shut -> open : push', 'open -> shut : pull']",
        ),
        (
            "door.dot",
            "digraph { shut -> open [label=push]; open -> shut [label=pull] }",
        ),
    ] {
        let bench = Bench::new(name, text);
        let mut tutor = bench.open();
        tutor.expect("2 states · partial · minimal");
        tutor.press(EDIT).press("→<enter>shut<enter><^S>");
        if !tutor.shows("Saved to") {
            tutor.press("o").expect("Saved to");
        }
        let saved = format::read(&bench.text(), None).unwrap().machine;
        assert!(saved.lacks_outputs(), "{}", bench.text());
        assert_eq!(saved.as_plain().unwrap().transitions().len(), 3);
    }
}

#[test]
fn the_subsets_come_row_by_row_and_end_side_by_side() {
    let mut tutor = Tutor::workbench("ends-with-ab");
    tutor.press("<tab>").expect("row 1 of 3");
    insta::assert_snapshot!(tutor.press("→").screen());
    tutor.press("<end>→").expect("Before and after");
}
