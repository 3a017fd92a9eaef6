use super::round_trip::odd_machine;
use crate::engine::model::Machine;
use crate::format::{Format, losses, read, rewrite, to_text};

const FILE: &str = r#"# A door.
kind = "mealy"
initial = "shut"  # at night
transitions = [
  # Closed.
  "shut -> open : push / creak",  # loudly
  "shut -> shut : pull / none",
  "open -> shut : pull / click",  # softly
]
"#;

fn changed_to(other: &str) -> String {
    rewrite(FILE, Format::Toml, &read(other, None).unwrap().machine).unwrap()
}

#[test]
fn toml_changes_only_where_the_machine_did() {
    assert_eq!(changed_to(FILE), FILE);
    for (old, new) in [
        ("creak", "bang"),
        ("initial = \"shut\"", "initial = \"open\""),
        (
            "# softly\n",
            "# softly\n  \"open -> open : push / none\",\n",
        ),
        ("  \"shut -> shut : pull / none\",\n", ""),
    ] {
        let edited = FILE.replace(old, new);
        assert_eq!(changed_to(&edited), edited);
    }
}

#[test]
fn toml_keeps_every_comment_whatever_the_machine_becomes() {
    for seed in 0..150 {
        let plain = to_text(&Machine::Plain(odd_machine(seed)), Format::Toml).unwrap();
        let lines = plain.lines().enumerate();
        let original: String = lines
            .map(|(at, line)| format!("{line} # note {at}.\n"))
            .collect();
        let machine = Machine::Plain(odd_machine(seed + seed % 2));
        let text = rewrite(&original, Format::Toml, &machine).unwrap();
        assert_eq!(
            read(&text, None).map(|loaded| loaded.machine),
            Ok(machine),
            "{text}"
        );
        for at in 0..original.lines().count() {
            assert_eq!(
                text.matches(&format!("# note {at}.")).count(),
                1,
                "{original}\n{text}"
            );
        }
    }
}

#[test]
fn losses_are_named_before_they_happen() {
    let machine = read(FILE, None).unwrap().machine;
    for &format in Format::WRITTEN
        .iter()
        .filter(|format| Format::READ.contains(format))
    {
        assert_eq!(losses(&to_text(&machine, format).unwrap(), format), [""; 0]);
    }
    assert_eq!(losses(FILE, Format::Toml), [""; 0]);
    assert_eq!(
        losses(
            "digraph door { A [label=Shut color=red] A -> A [label=\"a/0\"] } // old",
            Format::Dot
        ),
        [
            "the graph's name",
            "its comments",
            "the nodes' own labels",
            "its attributes color"
        ]
    );
    assert_eq!(losses("Door\n,a\nA,A/0", Format::Csv).len(), 1);
    assert_eq!(losses("A -- a / 0 -> A", Format::Arrow).len(), 1);
}
