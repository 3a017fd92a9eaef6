//! Every command on every kind of machine ends in the same way.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Ran, Sandbox, example};

const PARTIAL: &str = "state,a,b\n>p,q/0,-\nq,r/1,p/0\nr,-,q/1";
const MOORE: &str = "kind = 'moore'\ntransitions = ['p -> q : a', 'q -> r : a', 'r -> p : a']\n\
                     [states]\np = { output = '0' }\nq = { output = '0' }\nr = { output = '1' }";

/// `M` stands for the machine, and `WORD` for its first input.
const COMMANDS: [&str; 45] = [
    "info M",
    "show M",
    "show M --as graph",
    "show M --as overview",
    "trace M WORD",
    "convert M --to csv",
    "convert M --to dot",
    "convert M --kind moore",
    "convert M --determinize",
    "convert M --observable",
    "minimize M",
    "minimize M --steps",
    "minimize M --steps --to html",
    "find homing M --tree --to tex",
    "compare M M",
    "learn -k 0 --simulate M",
    "compare M M --all --common-inputs",
    "compare M M --reduction",
    "separate M M",
    "find distinguishing M",
    "find homing M",
    "find synchronizing M",
    "find uio M",
    "find adaptive M",
    "find characterizing M",
    "find identifiers M",
    "find state-cover M",
    "find transition-cover M",
    "find tour M",
    "suite M --method hsi",
    "suite M --method h",
    "suite M --method states",
    "suite M --method transitions",
    "suite M --method mutation",
    "suite M --method slices",
    "suite M --method all-uses",
    "judge M tests.txt",
    "judge M tests.txt --kills",
    "paths M --cheapest",
    "flatten M",
    "configurations M",
    "pairs M",
    "unfold M",
    "slice M --keep fsm",
    "codegen M",
];

const LIMITS: [&str; 3] = ["--budget 1", "--budget 3000", "--timeout 0"];

/// A sandbox for each kind, with the machine as `M`, and the machine's first input.
fn machines() -> Vec<(&'static str, Sandbox, String)> {
    let bundled = ["trap", "ends-with-ab", "lossy", "cash", "kiosk"]
        .map(|name| (name, std::fs::read_to_string(example(name)).unwrap()));
    let written = [("partial", PARTIAL), ("moore", MOORE)].map(|(name, text)| (name, text.into()));
    let prepare = |(name, text)| {
        let sandbox = Sandbox::new();
        sandbox.write("M", text);
        let tour = sandbox.run(&["suite", "M", "--method", "transitions"]);
        let word = tour
            .stdout
            .split_whitespace()
            .next()
            .unwrap_or("a")
            .to_owned();
        sandbox.write("tests.txt", &word);
        (name, sandbox, word)
    };
    bundled.into_iter().chain(written).map(prepare).collect()
}

/// What is wrong with a run under a limit, given the run without one.
fn breach(command: &str, whole: &Ran, limited: &Ran, as_text: &Ran) -> Option<String> {
    if limited.status != as_text.status {
        return Some(format!(
            "{} with JSON, {} without",
            limited.status, as_text.status
        ));
    }
    if limited.status == 2 || whole.status == 2 {
        let is_refused_alike = whole.status == 2 && limited.status >= 2;
        return (!is_refused_alike).then(|| format!("refused: {}", limited.stderr));
    }
    let (full, json) = (whole.json(), limited.json());
    if (limited.status == 3) != (json["status"] == "gave_up") {
        return Some(format!("status {} with {}", limited.status, json["status"]));
    }
    // With less work these may give a longer answer, which is as right.
    let may_differ = ["suite", "find characterizing", "judge"]
        .iter()
        .any(|c| command.starts_with(c));
    // A mutation suite lists its classes after a colon, and less work may prove smaller ones.
    let verdict = |json: &Value| {
        let text = |key| json[key].to_string().split(": (").next().map(String::from);
        ["status", "guarantee", "complete"].map(text)
    };
    let is_same = json == full || may_differ && verdict(&json) == verdict(&full);
    (limited.status != 3 && !(is_same && limited.status == whole.status))
        .then(|| format!("another result: {json}"))
}

#[test]
fn a_limit_changes_no_result_but_to_gave_up_with_status_3() {
    let machines = machines();
    let cases = iproduct!(COMMANDS, &machines).collect_vec();
    let tried = cases
        .par_iter()
        .flat_map_iter(|&(command, (name, sandbox, word))| {
            let run = move |flags: &str| {
                let line = format!("{} {flags}", command.replace("WORD", word));
                sandbox.run(&line.split_whitespace().collect_vec())
            };
            let whole = run("--json");
            LIMITS.map(|limit| {
                let limited = run(&format!("{limit} --json"));
                let breach = breach(command, &whole, &limited, &run(limit));
                let told = breach.map(|breach| format!("{command} {limit} on {name}: {breach}"));
                (command, whole.status, limited.status, told)
            })
        });
    let tried: Vec<_> = tried.collect();
    let breaches = tried.iter().filter_map(|case| case.3.as_ref()).join("\n");
    assert!(breaches.is_empty(), "{breaches}");
    for command in COMMANDS {
        let runs = || tried.iter().filter(|case| case.0 == command);
        assert!(
            runs().any(|case| case.1 <= 1),
            "`{command}` ran on no machine"
        );
        let needs_no_search = ["show", "trace", "codegen", "slice"]
            .iter()
            .any(|c| command.starts_with(c));
        assert!(
            needs_no_search || runs().any(|case| case.2 == 3),
            "`{command}` ignores every limit"
        );
    }
}

#[test]
fn a_flag_that_does_not_apply_is_refused_and_is_not_in_the_help() {
    let sandbox = Sandbox::new();
    sandbox.write("M", std::fs::read(example("trap")).unwrap());
    let run = |line: String| sandbox.run(&line.split(' ').collect_vec());
    for (command, flag) in [
        ("info M", "--profile x"),
        ("minimize M", "--course x"),
        ("suite M", "--locked"),
        ("course list", "--budget 5"),
        ("progress", "--timeout 1"),
        ("completions bash", "--json"),
        ("generate --states 3", "--encoding latin1"),
    ] {
        let name = flag.split(' ').next().unwrap();
        assert_eq!(run(command.into()).status, 0, "{command}");
        let refused = run(format!("{command} {flag}"));
        assert!(
            refused.status == 2 && refused.stderr.contains(name),
            "{command} {flag}"
        );
        assert!(
            !run(format!("{command} --help"))
                .stdout
                .contains(&format!("  {name}")),
            "{command}"
        );
    }
    for line in [
        "suite M --method w --effort thorough",
        "suite M --method transitions --extra-states 1",
        "suite M --order depth",
        "find homing M --ascii",
    ] {
        assert_eq!(run(line.into()).status, 2, "{line}");
    }
}

#[test]
fn a_chart_and_an_extended_machine_read_arguments_alike() {
    let machine = "transitions = ['a -> b : go(n, t) [t] / ok(n)', 'b -> a : back / done']\n\
                   [inputs]\ngo = { n = [0, 3], t = 'bool' }\nback = {}";
    let [extended, chart] = ["efsm", "statechart"].map(|kind| {
        let trace = ["trace", "-", "go(1, true) back", "--json"];
        let ran = Sandbox::new().run_with_input(&trace, &format!("kind = '{kind}'\n{machine}"));
        ran.json()["outputs"].clone()
    });
    assert_eq!(extended, serde_json::json!(["ok(1)", "done"]));
    assert_eq!(chart, extended);
}
