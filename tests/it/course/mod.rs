//! The commands on courses, answers and progress.

mod authoring;
mod experiments;
mod mastery;

use serde_json::Value;

use crate::support::Sandbox;

fn status_of(sandbox: &Sandbox, id: &str) -> Value {
    let listed = sandbox.run(&["course", "list", "--json"]).json();
    let mut exercises = listed["exercises"].as_array().unwrap().iter();
    exercises.find(|entry| entry["id"] == id).unwrap()["status"].clone()
}

fn solve_turnstile(sandbox: &Sandbox) {
    let answer = "Outputs: no, ok, ok, no\r\nLast state: locked\r\n";
    let ran = sandbox.run_with_input(&["answer", "predict-turnstile", "-"], answer);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn the_built_in_course_passes_its_check_in_100_variants() {
    let ran = Sandbox::new().run(&["course", "check"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.contains("100 variants: 0 faults"));
}

#[test]
fn an_answer_is_right_wrong_or_unreadable() {
    let sandbox = Sandbox::new();
    let answer = |text: &str| {
        sandbox
            .write("mine.txt", text)
            .run(&["answer", "split-by-targets", "mine.txt", "--json"])
    };

    let wrong = answer("round 2: (s7)(s3 s24)(s26)(s40)");
    assert_eq!(
        (wrong.status, &wrong.json()["correct"]),
        (1, &Value::Bool(false))
    );
    assert!(
        wrong.json()["reason"]
            .as_str()
            .unwrap()
            .starts_with("s3 and s24 cannot stay together")
    );
    assert_eq!(
        wrong.json()["parts"][0]["word"],
        serde_json::json!(["t80", "t80"])
    );
    assert_eq!(status_of(&sandbox, "split-by-targets"), "started");

    let unreadable = answer("# mine\nround-2:\n(s7)\n(s3 s42)");
    assert_eq!(unreadable.status, 2);
    assert!(
        unreadable.stderr.contains("mine.txt:4:5"),
        "{}",
        unreadable.stderr
    );

    let right = answer("round-2: (s7)(s3)(s24 s26)(s40)\nround-3: {s40}, {s26, s24}, {s3}, {s7}");
    assert_eq!(right.status, 0, "{}", right.stdout);
    answer("round-2: (s7 s3 s24 s26 s40)");
    assert_eq!(status_of(&sandbox, "split-by-targets"), "solved");
}

#[test]
fn a_later_round_is_checked_against_the_students_own_earlier_one() {
    let answer = "round-2: (s7)(s3 s24 s26)(s40)\nround-3: (s7)(s3)(s24 s26)(s40)";
    let ran = Sandbox::new().run_with_input(&["answer", "split-by-targets", "-", "--json"], answer);
    let parts = ran.json()["parts"].clone();
    assert_eq!([&parts[0]["correct"], &parts[1]["correct"]], [false, true]);
}

#[test]
fn any_minimal_machine_passes_and_a_larger_one_is_told_why_not() {
    let sandbox = Sandbox::new();
    let answer = |text: &str| sandbox.run_with_input(&["answer", "merge-groups", "-"], text);
    let renamed = "w x/0 y/1 x/1\nz z/0 z/0 z/1\nx x/0 z/1 x/0\ny x/0 y/1 y/0";
    assert_eq!(answer(renamed).status, 0);
    assert!(
        answer(&renamed.replace("z/1 x/0", "z/1 y/0"))
            .stdout
            .contains("differently")
    );
    let given = sandbox
        .run(&["course", "show", "merge-groups", "--machine"])
        .stdout;
    assert!(answer(&given).stdout.contains("s24 and s26 behave alike"));
}

#[test]
fn a_solution_that_was_printed_counts_as_revealed_for_that_variant_only() {
    let sandbox = Sandbox::new();
    let with = |command: &[&str], input: &str| {
        sandbox.run_with_input(&[command, &["--variant", "7"]].concat(), input)
    };
    let solution = with(&["course", "show", "all-rounds", "--solution"], "").stdout;
    assert_eq!(with(&["answer", "all-rounds", "-"], &solution).status, 0);
    assert_eq!(status_of(&sandbox, "all-rounds"), "revealed");
    assert_ne!(
        with(&["course", "show", "all-rounds"], "").stdout,
        sandbox.run(&["course", "show", "all-rounds"]).stdout
    );
}

#[test]
fn progress_moves_between_computers_and_a_reset_can_be_taken_back() {
    let (home, lab) = (Sandbox::new(), Sandbox::new());
    solve_turnstile(&home);
    lab.run(&["course", "show", "degrees", "--solution"]);
    let exported = home.run(&["progress", "export"]).stdout;
    assert_eq!(
        lab.run_with_input(&["progress", "import"], &exported)
            .status,
        0
    );
    let counts =
        || ["solved", "revealed"].map(|key| lab.run(&["progress", "--json"]).json()[key].clone());
    assert_eq!(counts(), [1, 1]);

    assert_eq!(lab.run(&["progress", "reset"]).status, 2);
    assert_eq!(lab.run(&["progress", "reset", "--yes"]).status, 0);
    assert_eq!(counts(), [0, 0]);
    assert_eq!(lab.run(&["progress", "reset", "--undo"]).status, 0);
    assert_eq!(counts(), [1, 1]);

    let astray = exported.replace("\"fsmtutor\"", "\"../../x\"");
    assert_eq!(
        lab.run_with_input(&["progress", "import"], &astray).status,
        2
    );
}

#[test]
fn profiles_keep_students_apart_and_inside_the_data_folder() {
    let sandbox = Sandbox::new();
    sandbox.run(&[
        "--profile",
        "one",
        "course",
        "show",
        "degrees",
        "--solution",
    ]);
    let progress = |name| sandbox.run(&["progress", "--json", "--profile", name]);
    assert_eq!(progress("one").json()["revealed"], 1);
    assert_eq!(progress("two").json()["revealed"], 0);
    for name in ["..", "../one", "/tmp/x", "a/b", "a\\b", ""] {
        assert_eq!(progress(name).status, 2, "{name}");
    }
}

#[test]
fn generate_meets_its_profile_and_repeats_itself() {
    let sandbox = Sandbox::new();
    let arguments =
        "generate --states 9 --inputs 2 --outputs 2 --seed 4 --merges 2 --unreachable 1";
    let generate = || {
        sandbox
            .run(&arguments.split(' ').collect::<Vec<_>>())
            .stdout
    };
    assert_eq!(generate(), generate());
    let classes = sandbox
        .run_with_input(&["minimize", "-", "--json"], &generate())
        .json();
    assert_eq!(classes["classes"].as_array().unwrap().len(), 6);
    assert_eq!(
        sandbox
            .run(&["generate", "--states", "3", "--rounds", "5"])
            .status,
        2
    );
}

#[test]
fn without_a_terminal_the_tutor_says_what_works() {
    let ran = Sandbox::new().run(&[]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("needs a terminal") && ran.stderr.contains("`answer`"));
}

#[cfg(unix)]
#[test]
fn an_export_goes_through_a_link_and_leaves_it_a_link() {
    let sandbox = Sandbox::new();
    let link = sandbox.path().join("link");
    std::os::unix::fs::symlink("/dev/stdout", &link).unwrap();
    assert!(
        sandbox
            .run(&["progress", "export", "link"])
            .stdout
            .contains("\"version\"")
    );
    assert!(link.is_symlink());
}
