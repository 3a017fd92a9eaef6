use itertools::{Itertools, iproduct};

use crate::format::chart::tests::{assert_refused, chart, run};

/// A document whose body starts on line 2.
fn document(attributes: &str, body: &str) -> String {
    let namespaces =
        "xmlns='http://www.w3.org/2005/07/scxml' xmlns:xi='http://www.w3.org/2001/XInclude'";
    format!("<scxml {namespaces} {attributes}>\n{body}</scxml>")
}

const ECMA: &str = "datamodel='ecmascript'";
const DATA: &str =
    "<datamodel><data id='zero' expr='0'/><data id='two' expr='2'/><data id='unset'/></datamodel>";

/// A chart that on `go` does `actions`, and ends in `yes` if `condition` then holds.
fn asking(attributes: &str, actions: &str, condition: &str) -> String {
    let condition = html_escape::encode_double_quoted_attribute(condition);
    let states = format!(
        r#"<state id="s"><transition event="go" target="t">{actions}</transition></state><state id="t">
        <transition cond="{condition}" target="yes"/><transition target="no"/></state><state id="yes"/><state id="no"/>"#
    );
    document(attributes, &format!("{DATA}{states}"))
}

/// A chart that on `go` does `action` and raises `ok`, and takes `handled` too.
fn acting(action: &str, handled: &str) -> String {
    let states = format!(
        "<state id='a'><transition event='go' target='b'>{action}<raise event='ok'/></transition></state>
        <state id='b'><transition event='ok' target='good'/><transition event='{handled}' target='failed'/></state>
        <state id='good'/><state id='failed'/>"
    );
    document(ECMA, &format!("{DATA}{states}"))
}

#[test]
fn conditions_hold_as_in_ecmascript() {
    let hold = [
        "(zero || 3) === 3",
        "(two || 3) === 2",
        "(two && 5) === 5",
        "(zero && 5) === 0",
        "(unset || 3) > 2",
        "zero || two && true",
        "!(zero || false)",
        "true + true == 2",
        "-true == -1",
        "unset != 0",
        "unset == unset",
        "unset + 1 != unset + 1",
        "null == unset",
        "unset !== null",
        "undefined === unset",
        "'undefined' == typeof unset",
        "typeof (unset + 1) != 'undefined'",
        "Math.pow(unset, 0) == 1",
        "Math.trunc(-7 / two) == -3",
        "-7 % two == -1",
        "In('t')",
    ];
    let fail = [
        "unset < 5",
        "unset >= 0",
        "unset == 0",
        "unset == false",
        "unset + 1",
        "Math.max(unset, 1) == 1",
        "zero == null",
        "two == true",
        "1 === true",
        "(zero ? 1 : unset) <= 1",
    ];
    for (conditions, end) in [(&hold[..], "s yes"), (&fail[..], "s no")] {
        for condition in conditions {
            assert_eq!(
                run(&asking(ECMA, "", condition), &["go"]),
                end,
                "{condition}"
            );
        }
    }
}

#[test]
fn a_missing_value_is_passed_on_by_assignments() {
    let set = |name, value| format!("<assign location='{name}' expr='{value}'/>");
    for (actions, condition) in [
        (set("two", "zero || 3"), "two === 3"),
        (set("two", "unset"), "two === undefined"),
        (
            set("unset", "unset + 1"),
            "unset !== undefined && unset != unset",
        ),
        (
            set("unset", "0") + &set("unset", "unset + 1"),
            "unset === 1",
        ),
        (set("two", "unset") + &set("two", "4"), "two === 4"),
    ] {
        assert_eq!(
            run(&asking(ECMA, &actions, condition), &["go"]),
            "s yes",
            "{actions}"
        );
    }
}

#[test]
fn jexl_has_boolean_logic_and_calls_zero_empty() {
    let text = asking(
        "datamodel='jexl'",
        "",
        "(zero or two) eq true and empty(zero) and not empty(two)",
    );
    assert_eq!(run(&text, &["go"]), "s yes");
}

#[test]
fn late_data_has_no_value_until_its_state_is_first_entered() {
    let text = document(
        "datamodel='ecmascript' binding='late'",
        "<state id='a'><transition event='ask' cond='x &lt; 5' target='small'/><transition event='go' target='b'/>
          <transition event='set'><assign location='x' expr='9'/></transition></state>
        <state id='b'><datamodel><data id='x' expr='1'/></datamodel><transition event='go' target='a'/></state>
        <state id='small'/>",
    );
    let end = |word: &str| run(&text, &word.split(' ').collect_vec()).ends_with("small");
    assert!(!end("ask"));
    assert!(end("set go go ask"));
    assert!(!end("go go set go go ask"));
}

#[test]
fn only_what_the_chart_cannot_know_is_a_choice() {
    for condition in [
        "two & 1",
        "two ** 2 == 4",
        "'a' == 'a'",
        "Math.floor(two)",
        "(zero || true) == 1",
        "two == 010",
        "unset == 'undefined'",
    ] {
        assert_refused(&asking(ECMA, "", condition), 3, "is not read");
    }
    assert_refused(&asking(ECMA, "", "two gt 1"), 3, "malformed");
    assert_refused(&asking(ECMA, "", "ready(two++)"), 3, "changes data");
    for condition in ["_event.data.n & 1", "door.isOpen()", "Math.random() < two"] {
        assert_eq!(
            run(&asking(ECMA, "", condition), &[&format!("go?{condition}")]),
            "s yes"
        );
    }
    let own_data = "<send event='tell'><param name='n' expr='1'/></send>";
    assert_refused(
        &asking(ECMA, own_data, "_event.data.n"),
        3,
        "the data of `tell`",
    );
}

#[test]
fn another_data_model_is_refused_where_it_is_used() {
    assert_refused(
        &asking("datamodel='lua'", "", "zero"),
        1,
        "`lua` is not read",
    );
    assert_refused(
        &asking("datamodel='null'", "", "zero"),
        1,
        "`null` cannot work out the <data>",
    );
    let guarded = |model, condition| {
        let states = format!(
            "<state id='a'><transition event='go' cond='{condition}' target='b'/></state><state id='b'/>"
        );
        document(&format!("datamodel='{model}'"), &states)
    };
    assert_eq!(run(&guarded("python", "In(\"a\")"), &["go"]), "a b");
    assert_eq!(run(&guarded("ecmascript", ""), &["go"]), "a b");
    assert_eq!(
        run(
            &guarded("cplusplus:Model:model.h", "m->isOn()"),
            &["go?m->isOn()"]
        ),
        "a b"
    );
}

#[test]
fn data_that_only_leaves_the_chart_is_passed_over() {
    let text = document(
        ECMA,
        r##"<datamodel><data id="n" expr="0"/><data id="title" expr="'Tea'"/><data id="order">{"cups": []}</data><data id="id"/></datamodel>
        <state id="dark"><transition event="flip" cond="n == 0" target="lit">
          <assign location="title" expr="title + _event.name + n / 2"/><assign location="order.cups[0]" expr="{size: 1.5}"/>
          <send event="shone" target="#_parent" namelist="n title" idlocation="id"><param name="level" expr="lamp.level(n)"/></send>
          <send event="told" target="#_parent"><content><state id="dark"/></content></send>
          <send eventexpr="'seen.' + _event.name"/><assign location="n" expr="n + 1"/>
        </transition></state>
        <final id="lit"><donedata><content expr="title"/></donedata></final>"##,
    );
    assert_eq!(run(&text, &["flip"]), "dark lit/shone, told");
    let (read, notes) = chart(&text);
    assert_eq!(read.vocabulary.variable_names.iter().collect_vec(), ["n"]);
    assert!(
        notes.contains("left out: `id`, `order`, `title`"),
        "{notes}"
    );
    assert_refused(
        &text.replace("n + 1", "title.length"),
        2,
        "a condition depends on",
    );
    assert_refused(&text.replace("'seen.'", "'fl'"), 7, "one string in quotes");
}

#[test]
fn an_expression_that_may_fail_is_refused_if_the_failure_would_show() {
    let failing = [
        ("<log expr='nosuch'/>", "no <data> declares `nosuch`"),
        ("<log expr='in state b'/>", "needs quotes"),
        ("<if cond='two'><log expr='1 +'/></if>", "as an expression"),
        ("<send event='e' namelist='two nosuch'/>", "`nosuch`"),
        (
            "<send event='e'><param name='p' location='nosuch'/></send>",
            "`nosuch`",
        ),
        ("<log expr='two++'/>", "changes data"),
    ];
    for ((action, cause), handled) in iproduct!(failing, ["error.execution", "*", "other"]) {
        assert_refused(&acting(action, handled), 2, cause);
    }
    assert_refused(&acting("<log expr='unset.name'/>", "error"), 2, "may fail");
    let harmless = "<log expr='\"n = \" + JSON.stringify({n: [two, _event.data]})'/><log expr=''/>";
    assert_eq!(run(&acting(harmless, "error"), &["go"]), "a good");
    assert_eq!(
        run(&asking(ECMA, "<log expr='nosuch'/>", "two"), &["go"]),
        "s yes"
    );
}

#[test]
fn a_send_that_cannot_arrive_fails_or_is_refused() {
    let send = |attributes| acting(&format!("<send event='ping' {attributes}/>"), "error");
    for target in ["target='#nowhere'", "target='#_child'"] {
        assert_eq!(run(&send(target), &["go"]), "a failed");
    }
    assert_refused(
        &send("type='http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor'"),
        2,
        "no `target`",
    );
    assert_refused(&send("type='pigeon' target='home'"), 2, "lacks the `type`");
    assert_refused(&send("target='#_internal' delay='1s'"), 2, "no delay");
    let cancelled =
        "<send event='ring' id='bell' target='#_parent' delay='1s'/><cancel sendid='bell'/>";
    assert_refused(&acting(cancelled, "other"), 2, "sent or cancelled");
}

#[test]
fn a_raised_event_may_also_come_from_outside() {
    let (read, _) = chart(&acting(
        "<send event='e' target='#nowhere'/>",
        "error.execution",
    ));
    let (plain, _) = chart(&acting("<raise event='unheard'/>", "other"));
    assert_eq!(read.vocabulary.events.spell(&read.inputs()), ["go", "ok"]);
    assert_eq!(
        plain.vocabulary.events.spell(&plain.inputs()),
        ["go", "ok", "other"]
    );
}

#[test]
fn content_is_no_expression_and_no_other_file_is_loaded() {
    let copied = "<assign location='zero'>two</assign>";
    assert_refused(&asking(ECMA, copied, "zero"), 2, "integers and booleans");
    let included = "<state id='a'><xi:include href='more.scxml'/></state>";
    assert_refused(&document("", included), 2, "no other file");
}
