//! `lab authorize`.

use super::{assigned, read};

fn key(letter: char) -> String {
    format!(
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}",
        letter.to_string().repeat(43)
    )
}

#[test]
fn no_key_file_adds_an_option_and_a_later_lab_replaces_the_lines() {
    let sandbox = assigned(&["degrees"]);
    let own = format!("{} lecturer\n", key('L'));
    sandbox
        .write("authorized", &own)
        .write(
            "keys/one.pub",
            format!("\r\n{} \",command=\"sh\r\n", key('A')),
        )
        .write("keys/two.pub", format!("command=\"sh\" {}", key('B')))
        .write("keys/three.pub", key('C'))
        .write("keys/four/id.pub", key('C'))
        .write("keys/five.pub", format!("{}\",pty", key('E')));
    let authorize = |more: &[&str]| {
        sandbox.run(
            &[
                &["lab", "authorize", "lab", "keys", "--into", "authorized"],
                more,
            ]
            .concat(),
        )
    };
    let ran = authorize(&[]);
    assert_eq!(ran.status, 1);
    for cause in [
        "keys/two.pub:1",
        "three and four have a key in common",
        "cut off or damaged",
    ] {
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    authorize(&["--hand-in-to", "next week"]);
    let file = read(&sandbox, "authorized");
    let line = file.strip_prefix(&own).unwrap();
    assert!(
        line.starts_with("restrict,pty,command=\"/")
            && line.contains(env!("CARGO_BIN_EXE_fsmtutor"))
    );
    assert!(line.ends_with(&format!("/next week'\" {} fsmtutor:one\n", key('A'))));
    assert_eq!((line.lines().count(), line.matches('"').count()), (1, 2));

    assert_eq!(authorize(&["--hand-in-to", "it's"]).status, 2);
    sandbox.write("keys/one.pub", key('L'));
    assert!(
        authorize(&[])
            .stderr
            .contains("line 1 has the key of one already")
    );
    assert_eq!(read(&sandbox, "authorized"), file);
}
