//! `--budget` and `--timeout` reach the work that a command does on the way to its result.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Sandbox, example};

const COUNTER: &str = "kind = 'efsm'\ntransitions = ['a -> a : up [x < 90000] / ok; x = x + 1']\n\
                       [variables]\nx = { range = [0, 90000] }";

/// A chart of ten switches side by side.
fn switches() -> String {
    let each = |line: fn(usize) -> String, separator| (0..10).map(line).join(separator);
    format!(
        "kind = 'statechart'\ninitial = 'all'\ntransitions = [{}]\n[states]\n\
         all = {{ parallel = [{}] }}\n{}",
        each(|n| format!("'off{n} -> on{n} : flip{n} / click'"), ", "),
        each(|n| format!("'s{n}'"), ", "),
        each(
            |n| format!("s{n} = {{ children = ['off{n}', 'on{n}'] }}"),
            "\n"
        ),
    )
}

#[test]
fn a_conversion_that_must_flatten_or_unfold_gives_up_at_the_limit() {
    let sandbox = Sandbox::new();
    for (machine, format) in [(COUNTER, "csv"), (&switches(), "dot"), (&switches(), "csv")] {
        let convert = ["convert", "-", "--to", format, "--json"];
        assert_eq!(sandbox.run_with_input(&convert, machine).status, 0);
        for limit in [["--budget", "10"], ["--timeout", "0"]] {
            let ran = sandbox.run_with_input(&[&convert[..], &limit].concat(), machine);
            let json = ran.json();
            assert_eq!(
                (ran.status, &json["status"], &json["machine"]),
                (3, &"gave_up".into(), &Value::Null)
            );
        }
    }
}

#[test]
fn info_on_a_chart_leaves_open_what_the_limit_kept_it_from_finding() {
    let reachable = |limit: &[&str]| {
        let arguments = [&["info", "-", "--json"], limit].concat();
        let ran = Sandbox::new().run_with_input(&arguments, &switches());
        ran.json()["reachable_configurations"].clone()
    };
    assert_eq!(reachable(&[]), 1024);
    assert_eq!(reachable(&["--budget", "10"]), Value::Null);
    assert_eq!(reachable(&["--timeout", "0"]), Value::Null);
}

#[test]
fn a_streamed_suite_that_the_clock_stops_promises_nothing() {
    let machine = example("turnstile");
    for method in ["w", "wp", "hsi"] {
        let suite = ["suite", &machine, "--method", method, "-k", "60"];
        let ran = Sandbox::new().run(&[&suite[..], &["--timeout", "0.02", "--json"]].concat());
        assert_eq!((ran.status, &ran.json()["status"]), (3, &"gave_up".into()));
        assert_eq!(ran.json()["bound"], Value::Null);
    }
}
