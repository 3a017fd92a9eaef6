//! Causes of failures, connections, logs, and living with a suite.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use fsmtutor::analysis::{Model, Oracle, SuiteOptions, suite};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::compare::shortest_difference;
use fsmtutor::engine::fault::single_faults;
use fsmtutor::engine::generate::uniform;
use fsmtutor::engine::model::InputId;
use fsmtutor::engine::random::Random;
use fsmtutor::runner::{Failure, Inquiry, Results, Seen, TestResult};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, example};

const LOCK: &str = "transitions = ['shut -> shut : pull / no', 'shut -> open : key / click', 'open -> shut : key / clack', 'open -> open : pull / yes']";
/// Its second turn of the key leaves it open.
const FAULTY_LOCK: &str = r#"open=0; while read -r line; do case $line$open in
    pull0) echo no;; pull1) echo yes;; key0) open=1; echo click;; key1) echo clack;; esac; done"#;

fn lock(suite: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lock.toml", LOCK).write("suite", suite);
    sandbox
}

fn run(sandbox: &Sandbox, more: &[&str]) -> Ran {
    sandbox.run(&[&["run", "lock.toml", "suite"], more].concat())
}

#[test]
fn long_failures_are_shrunk_and_put_down_to_one_transition() {
    let sandbox =
        lock("pull pull key pull pull key pull\nkey pull pull pull key key\npull key pull\n");
    for jobs in ["1", "3"] {
        let report = run(
            &sandbox,
            &["--json", "--jobs", jobs, "--", "sh", "-c", FAULTY_LOCK],
        )
        .json();
        assert_eq!(
            (&report["passed"], &report["failed"]),
            (&json!(1), &json!(2))
        );
        for failure in report["failures"].as_array().unwrap() {
            assert_eq!(
                (
                    &failure["cause"],
                    failure["shrunk"].as_array().unwrap().len(),
                    &failure["flaky"]
                ),
                (&json!(1), 3, &json!(false))
            );
        }
        assert_eq!(
            report["suspects"],
            json!([{ "state": "open", "input": "key", "fault": "open on key goes to open, not shut" }])
        );
    }
    let text = run(&sandbox, &["--", "sh", "-c", FAULTY_LOCK]).stdout;
    assert!(
        text.contains("and 1 other, at key key pull")
            && text.contains("shut   pull   no        yes"),
        "{text}"
    );
}

#[test]
fn a_failure_that_no_single_fault_explains_is_cut_down() {
    let tired = r#"n=0; while read -r line; do case $line in key) n=$((n + 1)); [ $n = 3 ] && echo stuck || { [ $((n % 2)) = 1 ] && echo click || echo clack; };;
        *) [ $((n % 2)) = 1 ] && echo yes || echo no;; esac; done"#;
    let report = run(
        &lock("pull key pull pull key pull pull pull key\nkey key pull\n"),
        &["--json", "--", "sh", "-c", tired],
    )
    .json();
    assert_eq!(
        (&report["failures"][0]["shrunk"], &report["suspects"]),
        (&json!(["key", "key", "key"]), &json!([]))
    );
}

#[test]
fn a_program_that_fails_only_once_is_flaky() {
    let once = "read -r line; if [ -e seen ]; then echo no; else touch seen; echo what; fi";
    let ran = run(&lock("pull\n"), &["--", "sh", "-c", once]);
    assert!(
        ran.status == 1
            && ran.stdout.starts_with("FLAKY test 1")
            && !ran.stdout.contains("suspect"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_single_fault_is_among_the_suspects_and_its_word_is_shrunk_to_the_shortest() {
    let (random, budget, mut excess) = (&mut Random::new(5), &mut Budget::default(), Vec::new());
    for _ in 0..15 {
        let machine = uniform(12, 3, 3, random).unwrap();
        let model = Model::from(machine.to_automaton());
        let (_, tests) = Oracle::for_tests(
            &model,
            &suite(&model, &SuiteOptions::default(), budget)
                .unwrap()
                .tests,
            budget,
        )
        .unwrap();
        for fault in single_faults(&machine).step_by(23) {
            let mutant = fault.apply(&machine);
            let Some(shortest) = shortest_difference(&machine, &mutant) else {
                continue;
            };
            let fails = |word: &[InputId]| {
                let [right, wrong] = [&machine, &mutant].map(|machine| {
                    machine
                        .outputs()
                        .spell_owned(&machine.run(machine.initial(), word).outputs)
                });
                let at = (0..word.len()).find(|&at| right[at] != wrong[at])?;
                Some(Failure {
                    word: word[..=at].to_vec(),
                    accepted: right[..at].to_vec(),
                    expected: vec![right[at].clone()],
                    seen: Seen::Line(wrong[at].clone()),
                    errors: String::new(),
                })
            };
            let results = tests
                .iter()
                .map(|test| TestResult {
                    time: Default::default(),
                    failure: fails(test).map(Box::new),
                })
                .collect();
            let mut inquiry = Inquiry {
                table: Some(machine.clone()),
                probe: Some(&mut |word| Ok(fails(word))),
                retries: 1,
            };
            let cause = inquiry
                .causes(
                    &tests,
                    &Results {
                        results,
                        skipped: 0,
                    },
                )
                .unwrap()
                .into_iter()
                .exactly_one()
                .unwrap();
            assert!(
                cause
                    .suspects
                    .iter()
                    .any(|suspect| suspect.state == machine.states()[fault.state]
                        && suspect.input == machine.inputs()[fault.input])
            );
            excess.push(cause.shrunk.word.len() - shortest.word.len());
        }
    }
    assert!(
        excess.len() > 200 && 10 * excess.iter().sum::<usize>() < excess.len(),
        "{excess:?}"
    );
}

/// A server on the loopback address, which greets and then answers each message as `answer` says.
fn server(answer: fn(&str) -> Option<&'static str>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(stream.try_clone().unwrap())
                .lines()
                .map_while(Result::ok);
            let texts = ["220 hello\r\n"]
                .into_iter()
                .chain(lines.map_while(|line| answer(&line)));
            drop(
                texts
                    .into_iter()
                    .try_for_each(|text| stream.write_all(text.as_bytes())),
            );
        }
    });
    address
}

#[test]
fn a_closed_connection_and_a_silence_can_be_outputs_and_a_group_must_exist() {
    let address = server(|line| match line {
        "quit" => None,
        "hush" => Some(""),
        _ => Some("250 ok\r\n"),
    });
    let learn = |protocol: &str, inputs: &str| {
        let flags = format!(
            "learn --inputs {inputs} -k 1 --patience 0.5 --protocol p.toml --connect {address}"
        );
        Sandbox::new()
            .write("p.toml", format!("banner = 1\n{protocol}"))
            .run(&flags.split(' ').collect::<Vec<_>>())
    };
    let broken = learn("", "noop,quit");
    assert!(
        broken.status == 3 && broken.stderr.contains("quit, the server dropped"),
        "{}",
        broken.stderr
    );
    let closing = learn("closed = 'gone'", "noop,quit");
    assert!(
        closing.status == 0 && closing.stdout.contains("q1 -> q1 : noop / gone"),
        "{}",
        closing.stdout
    );
    assert!(
        learn("silent = 'none'", "hush")
            .stdout
            .contains("q0 -> q0 : hush / none")
    );
    let unknown = learn("answers = [{ pattern = '(2)', output = '$1_ok' }]", "noop");
    assert!(unknown.status == 2 && unknown.stderr.contains("no group `1_ok`"));
}

#[test]
fn a_connection_follows_its_protocol_and_says_how_it_broke() {
    let sandbox = lock("pull pull\n");
    sandbox.write("protocol.toml", "banner = 1\ninputs.pull = 'PULL now'\nanswers = [{ pattern = '^1' }, { pattern = '^5.. (\\w+) (\\d)', output = '$1', more = '$2' }]");
    let kind = |address: &str| -> Value {
        let report = run(
            &sandbox,
            &[
                "--json",
                "--timeout",
                "0.3",
                "--connect",
                address,
                "--protocol",
                "protocol.toml",
            ],
        )
        .json();
        report["failures"][0]["kind"].clone()
    };
    assert_eq!(
        kind(&server(
            |line| (line == "PULL now").then_some("100 wait\r\n550 no 1\r\nbecause\r\n")
        )),
        Value::Null
    );
    assert_eq!(kind(&server(|_| None)), "dropped");
    assert_eq!(kind(&server(|_| Some(""))), "silent");

    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string();
    let ran = run(&sandbox, &["--connect", &closed]);
    assert!(
        ran.status == 2 && ran.stderr.contains("refused"),
        "{}",
        ran.stderr
    );
    sandbox.write("protocol.toml", "\n[[answers]]\npattern = '('");
    assert!(
        run(
            &sandbox,
            &["--connect", &closed, "--protocol", "protocol.toml"]
        )
        .stderr
        .contains("protocol.toml:3")
    );
}

#[test]
fn a_log_is_checked_run_by_run() {
    let report = run(
        &lock("# Monday\nkey / click\npull\tyes\n\nkey/click\r\nkey/clack\r\npull/yes\r\n"),
        &["--log", "--json"],
    )
    .json();
    assert_eq!(
        (&report["passed"], &report["failures"][0]["word"]),
        (&json!(1), &json!(["key", "key", "pull"]))
    );
    assert!(
        run(&lock("key / click\npull\n"), &["--log"])
            .stderr
            .contains("suite:2")
    );
}

#[test]
fn expected_outputs_are_those_of_a_trace() {
    for name in ["thesis", "connection", "kiosk"] {
        let (sandbox, file) = (Sandbox::new(), example(name));
        let report = sandbox
            .run(&["suite", &file, "--method", "transitions", "--json"])
            .json();
        for (test, expected) in report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .zip_eq(report["expected"].as_array().unwrap())
        {
            let inputs = test.as_array().unwrap().iter().filter_map(Value::as_str);
            assert_eq!(
                &sandbox
                    .run(
                        &["trace", &file, "--json"]
                            .into_iter()
                            .chain(inputs)
                            .collect_vec()
                    )
                    .json()["outputs"],
                expected
            );
        }
    }
    assert_eq!(
        Sandbox::new()
            .run(&["suite", &example("tree"), "--json"])
            .json()["expected"],
        Value::Null
    );
}

#[test]
fn an_old_suite_is_kept_and_made_complete_again() {
    let sandbox = Sandbox::new();
    let machine = sandbox
        .run(&[
            "generate", "--states", "12", "--inputs", "3", "--seed", "2", "--to", "dot",
        ])
        .stdout;
    let old = sandbox
        .write("old.dot", &machine)
        .run(&["suite", "old.dot"])
        .stdout;
    let target = machine
        .lines()
        .find_map(|line| line.split_once(" -> ").filter(|_| line.contains('/')))
        .unwrap();
    let changed = machine.replacen(
        &format!(" -> {}", target.1),
        &format!(
            " -> {} [{}",
            target.0.trim(),
            target.1.split_once('[').unwrap().1
        ),
        1,
    );
    assert_ne!(changed, machine);
    let new = sandbox
        .write("new.dot", changed)
        .write("old", &old)
        .run(&["suite", "new.dot", "--keep", "old"])
        .stdout;
    assert!(new.starts_with(&old), "{new}");
    assert_eq!(
        sandbox
            .write("new", &new)
            .run(&["judge", "new.dot", "new"])
            .status,
        0
    );
    assert_eq!(
        sandbox.run(&["suite", "old.dot", "--keep", "old"]).stdout,
        old
    );

    let shallow = sandbox
        .run(&["suite", "old.dot", "--method", "wp", "--shallow-first"])
        .stdout;
    assert!(
        shallow
            .lines()
            .map(|test| test.split(' ').count())
            .is_sorted()
    );
    assert!(
        shallow.lines().sorted().eq(sandbox
            .run(&["suite", "old.dot", "--method", "wp"])
            .stdout
            .lines()
            .sorted())
    );
}

#[test]
fn all_differences_can_overlook_a_spelling_and_an_input() {
    let sandbox = lock("");
    sandbox.write(
        "other.toml",
        LOCK.replace("/ no", "/ NO")
            .replace("/ clack", "/ click")
            .replace("]", ", 'shut -> shut : kick / no']"),
    );
    let words = |more: &[&str]| {
        let report = sandbox
            .run(
                &[
                    &["compare", "lock.toml", "other.toml", "--all", "--json"],
                    more,
                ]
                .concat(),
            )
            .json();
        report["differences"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| found["word"].clone())
            .collect::<Value>()
    };
    assert_eq!(words(&[]), json!([["pull"], ["kick"], ["key", "key"]]));
    assert_eq!(
        words(&["--common-inputs", "--rename", "NO=no"]),
        json!([["key", "key"]])
    );
}

#[test]
fn an_overview_counts_what_it_folds() {
    let sandbox = Sandbox::new();
    let inputs = ["ClientHello", "KeyExchange", "Finished", "Data", "Alert"];
    let cell = |(state, (input, name)): (usize, (usize, &&str))| match (state, input) {
        (0..3, _) if input == state => format!("'s{state} -> s{} : {name} / ok'", state + 1),
        (0..4, 3) => format!("'s{state} -> s{state} : {name} / quiet'"),
        _ => format!("'s{state} -> s4 : {name} / closed'"),
    };
    sandbox.write(
        "tls.toml",
        format!(
            "transitions = [{}]",
            itertools::iproduct!(0..5, inputs.iter().enumerate())
                .map(cell)
                .join(",")
        ),
    );
    let text = sandbox.run(&["show", "tls.toml"]).stdout;
    assert_eq!(
        (
            text.matches("1 stay, 3 to sink").count(),
            text.matches("1 stay, 4 to sink").count()
        ),
        (3, 1),
        "{text}"
    );
    assert!(
        text.contains("CH/ok") && text.contains("CH  ClientHello") && !text.contains("closed"),
        "{text}"
    );
    assert!(
        sandbox
            .run(&["show", "tls.toml", "--as", "overview", "--svg"])
            .stdout
            .contains("ClientHello/ok")
    );
}

#[test]
#[ignore = "needs pytest"]
fn the_file_for_pytest_needs_only_a_fixture() {
    let sandbox = lock("");
    sandbox.write("lock.toml", LOCK.replace("/ yes", r#"/ "y\"es""#));
    sandbox.write(
        "test_lock.py",
        sandbox
            .run(&["suite", "lock.toml", "--to", "pytest"])
            .stdout,
    );
    let fixture = "import pytest\n@pytest.fixture\ndef system():\n    keys = []\n    def step(symbol):\n        is_open = len(keys) % 2\n        keys.extend([1] * (symbol == 'key'))\n        return {'key': ['click', 'clack'], 'pull': ['no', 'y\"es']}[symbol][is_open]\n    return step\n";
    for (fixture, passes) in [
        (fixture.to_owned(), true),
        (fixture.replace("len(keys) % 2", "bool(keys)"), false),
    ] {
        let ran = Command::new("python3")
            .args(["-B", "-m", "pytest", "-q"])
            .current_dir(sandbox.write("conftest.py", fixture).path())
            .output()
            .unwrap();
        assert_eq!(
            ran.status.code(),
            Some(i32::from(!passes)),
            "{}",
            String::from_utf8_lossy(&ran.stdout)
        );
    }
}

#[test]
#[ignore = "needs redis-server"]
fn the_redis_example_passes() {
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let mut script = Command::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/redis/run.sh"
    ));
    let ran = script
        .env("FSMTUTOR", env!("CARGO_BIN_EXE_fsmtutor"))
        .env("PORT", port.to_string())
        .output()
        .unwrap();
    assert!(
        ran.status.success() && ran.stdout.ends_with(b" passed, 0 failed\nequivalent\n"),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
}
