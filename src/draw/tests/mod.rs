mod reader;

use itertools::{Itertools, iproduct};

use super::*;
use crate::engine::generate::{ring, uniform};
use crate::engine::model::{ACCEPT, Automaton, Builder, InputId, Kind, StateId};
use crate::engine::random::Random;
use crate::engine::testing;
use reader::{Reading, read};

const CHARSETS: [Charset; 2] = [Charset::Unicode, Charset::Ascii];

fn fit(width: usize, height: usize) -> Fit {
    let charset = Charset::Unicode;
    Fit {
        width,
        height,
        charset,
    }
}

fn fits(picture: &Picture, fit: Fit) -> bool {
    picture.width() <= fit.width && picture.height() <= fit.height
}

fn random_machine(states: usize, inputs: usize, seed: u64) -> Automaton {
    let machine = uniform(states, inputs, 2, &mut Random::new(seed));
    machine.unwrap().to_automaton()
}

/// Any shape, with odd names, notes, several initial states, and labels of every length.
fn odd_diagram(random: &mut Random, states: usize, edges: usize) -> Diagram {
    let names = [
        "q",
        "状態",
        "e\u{323}",
        "a\tb\u{1b}",
        "long_state_name",
        "\u{323}",
        "لا",
        "two words",
    ];
    let words = [
        "a",
        "b",
        "入力",
        "Hello",
        "x y",
        "ClientKeyExchange & Finished, then more; and more",
    ];
    let (names, words) = (
        &names[..random.between(1, 8)],
        &words[..random.between(1, 6)],
    );
    let nodes = (0..states).map(|index| Node {
        name: format!("{}{index}", random.pick(names).unwrap()),
        note: random.one_in(5).then(|| "II".to_owned()),
        initial: index == 0 || random.one_in(9),
        accepting: random.one_in(5),
    });
    let nodes = nodes.collect();
    let edges = (0..edges).map(|index| Edge {
        source: random.below(states),
        target: random.below(states),
        label: format!("{}{index}/{}", random.pick(words).unwrap(), random.below(2)),
    });
    Diagram::new(nodes, edges.collect())
}

fn random_tree(random: &mut Random, states: usize) -> Diagram {
    let mut tree = odd_diagram(random, states, states - 1);
    for (edge, target) in tree.edges.iter_mut().zip(1..) {
        (edge.source, edge.target) = (random.below(target), target);
        tree.nodes[target].initial = false;
    }
    tree
}

/// What a picture of these nodes and edges must say.
fn table_of(
    diagram: &Diagram,
    charset: Charset,
    shows: impl Fn(&Edge) -> bool,
    shows_node: impl Fn(usize) -> bool,
) -> Reading {
    let name = |node: usize| match &diagram.nodes[node] {
        Node {
            name,
            accepting: true,
            ..
        } => format!("(({}))", charset.spell(name)),
        Node { name, .. } => charset.spell(name).into_owned(),
    };
    let nodes = diagram
        .nodes
        .iter()
        .enumerate()
        .filter(|&(index, _)| shows_node(index));
    let states = nodes.map(|(index, node)| {
        (
            [name(index)].into_iter().chain(node.note.clone()).collect(),
            node.initial,
        )
    });
    let transitions = diagram.edges.iter().filter(|edge| shows(edge)).map(|edge| {
        (
            name(edge.source),
            charset.spell(&edge.label).replace(' ', ""),
            name(edge.target),
        )
    });
    Reading {
        states: states.sorted().collect(),
        transitions: transitions.sorted().collect(),
    }
}

fn assert_reads(picture: &Picture, charset: Charset, expected: &Reading) {
    let text = picture.to_string();
    assert!(charset == Charset::Unicode || text.is_ascii());
    let reading = std::panic::catch_unwind(|| read(&text));
    assert_eq!(reading.as_ref().ok(), Some(expected), "\n{text}");
}

fn assert_truthful(diagram: &Diagram, room: Fit) {
    for charset in CHARSETS {
        let picture = graph(diagram, Fit { charset, ..room });
        assert_reads(
            &picture,
            charset,
            &table_of(diagram, charset, |_| true, |_| true),
        );
    }
}

fn any_fit(random: &mut Random) -> Fit {
    *random
        .pick(&[
            fit(0, 0),
            fit(38, 12),
            fit(78, 11),
            fit(78, 20),
            fit(200, 60),
            fit(usize::MAX, usize::MAX),
        ])
        .unwrap()
}

#[test]
fn machines_of_every_size_read_back() {
    for (states, inputs) in (1..=30).zip([3, 1, 2].into_iter().cycle()).chain([(30, 3)]) {
        let diagram = Diagram::of(&random_machine(states, inputs, 0));
        assert_truthful(&diagram, any_fit(&mut Random::new(states as u64)));
    }
    assert_truthful(&Diagram::of(&random_machine(12, 21, 0)), fit(78, 20));
}

#[test]
fn odd_diagrams_read_back() {
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let states = random.between(1, 8);
        let edges = random.below(4 * states);
        assert_truthful(&odd_diagram(random, states, edges), any_fit(random));
    }
}

#[test]
fn a_tree_reads_back_and_grows_away_from_its_root() {
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let states = random.between(3, 25);
        let (tree, room) = (random_tree(random, states), any_fit(random));
        assert_truthful(&tree, room);
        let picture = graph(&tree, room);
        let place = |node| picture.node_bounds(node).unwrap();
        let all = |axis: fn(Bounds) -> usize| {
            tree.edges
                .iter()
                .all(|e| axis(place(e.source)) < axis(place(e.target)))
        };
        let is_chain = tree.edges.iter().map(|edge| edge.source).all_unique();
        assert!(is_chain || all(|b| b.x) || all(|b| b.y), "\n{picture}");
    }
}

#[test]
fn a_neighbourhood_reads_back_as_the_transitions_of_its_state() {
    for (seed, charset) in iproduct!(0..40, CHARSETS) {
        let random = &mut Random::new(seed);
        let (diagram, width) = (odd_diagram(random, 8, 30), any_fit(random).width);
        let picture = diagram.neighbourhood(
            1,
            Fit {
                width,
                height: 60,
                charset,
            },
        );
        let touches = |edge: &Edge| edge.source == 1 || edge.target == 1;
        let is_near = |node| {
            node == 1
                || diagram
                    .edges
                    .iter()
                    .any(|e| touches(e) && [e.source, e.target].contains(&node))
        };
        assert_reads(
            &picture,
            charset,
            &table_of(&diagram, charset, touches, is_near),
        );
    }
}

#[test]
fn a_neighbourhood_counts_what_it_leaves_out() {
    let mut builder = Builder::new(Kind::Mealy);
    for state in 0..3000 {
        builder.add(&format!("s{state}"), Some("a"), "0", "sink");
    }
    let machine = builder.build();
    let sink = machine.states().find("sink").unwrap();
    let picture = neighbourhood(&machine, sink, fit(78, 15));
    let text = picture.to_string();
    assert!(fits(&picture, fit(78, 15)), "\n{text}");
    assert!(
        text.contains(&format!(" {} more ", 3000 - text.matches("a/0").count())),
        "\n{text}"
    );
    assert_eq!(
        picture,
        Diagram::of(&machine).neighbourhood(sink.index(), fit(78, 15))
    );
}

#[test]
fn most_random_machines_fit_their_panes() {
    for (states, inputs, room) in [
        (6, 3, fit(78, 20)),
        (5, 2, fit(78, 11)),
        (4, 2, fit(38, 12)),
    ] {
        let machines = (1000..1020).map(|seed| Diagram::of(&random_machine(states, inputs, seed)));
        let fitting = machines
            .filter(|diagram| fits(&graph(diagram, room), room))
            .count();
        assert!(fitting >= 19, "{fitting} of 20 with {states} states");
    }
}

#[test]
fn the_textbook_machines_fit_above_a_table() {
    for machine in [
        testing::thesis(),
        testing::seven(),
        testing::mathur(),
        testing::trees(),
        testing::no_distinguishing(),
        testing::trap(),
    ] {
        let picture = graph(&Diagram::of(&machine.to_automaton()), fit(78, 11));
        assert!(fits(&picture, fit(78, 11)), "\n{picture}");
    }
}

#[test]
fn marks_change_characters_but_move_nothing() {
    let diagram = Diagram::of(&testing::thesis().to_automaton());
    for (charset, (edge, Edge { target, label, .. })) in
        iproduct!(CHARSETS, diagram.edges.iter().enumerate())
    {
        let picture = graph(
            &diagram,
            Fit {
                charset,
                ..fit(78, 11)
            },
        );
        let outline = |text: String| {
            text.replace(|c: char| c != '\n' && c != ' ' && !c.is_ascii_digit(), "#")
        };
        for (nodes, edges) in [(vec![*target], vec![]), (vec![], vec![edge])] {
            let marked = picture.marked_text(&Marks::lit(nodes, edges));
            assert_ne!(marked, picture.to_string());
            assert_eq!(outline(marked), outline(picture.to_string()));
        }
        let marks = Marks::lit(vec![], vec![edge]);
        let runs = (0..picture.height()).flat_map(|y| picture.row(y, 0..78, &marks));
        let lit: String = runs
            .filter(|run| run.1 == Ink::LitEdge)
            .map(|run| run.0)
            .collect();
        assert!(
            lit.contains(label) && lit.matches('/').count() == 1,
            "{lit}"
        );
    }
}

#[test]
fn a_slice_of_a_row_is_as_wide_as_asked_even_through_a_wide_character() {
    let mut diagram = Diagram::of(&ring(2, 1).unwrap().to_automaton());
    diagram.nodes[0].name = "状態".to_owned();
    let picture = graph(&diagram, fit(78, 20));
    let place = picture.node_bounds(0).unwrap();
    assert_eq!(picture.node_at(place.x + 2, place.y + 1), Some(0));
    assert_eq!(picture.node_at(0, 0), None);
    for (start, length) in iproduct!(0..picture.width() - 3, 0..4) {
        let runs = picture.row(place.y + 1, start..start + length, &Marks::default());
        assert_eq!(runs.iter().map(|run| width(&run.0)).sum::<usize>(), length);
    }
}

#[test]
fn empty_broken_and_huge_diagrams_are_harmless() {
    assert_eq!(graph(&Diagram::default(), fit(78, 20)).to_string(), "");
    let mut diagram = Diagram::new(vec![Node::default(); 2], Vec::new());
    diagram.edges = [0, 1, 1, 7]
        .map(|target| Edge {
            target,
            ..Edge::default()
        })
        .to_vec();
    assert!(graph(&diagram, fit(78, 20)).node_bounds(1).is_some());
    assert_eq!(diagram.neighbourhood(7, fit(78, 20)).height(), 0);
    let huge = Diagram::of(&random_machine(5000, 2, 0));
    assert!(
        graph(&huge, fit(78, 20))
            .to_string()
            .starts_with("Too large")
    );
}

#[test]
fn an_svg_holds_each_name_and_label_as_text() {
    for seed in 0..20 {
        let mut diagram = odd_diagram(&mut Random::new(seed), 4, 7);
        diagram.nodes[0].name = "</text><script>&".to_owned();
        diagram.nodes[1].note = Some("\u{ffff}".to_owned());
        let text = slide(&diagram, &Marks::default()).svg();
        let document = roxmltree::Document::parse(&text).unwrap();
        let texts = document
            .descendants()
            .filter(|node| node.has_tag_name("text"));
        let all = texts
            .filter_map(|node| node.text())
            .join("")
            .replace(' ', "");
        let names = diagram.nodes.iter().map(|node| &node.name);
        for wanted in names.chain(diagram.edges.iter().map(|edge| &edge.label)) {
            assert!(
                all.contains(&Charset::Unicode.spell(wanted).replace(' ', "")),
                "{wanted} in {all}"
            );
        }
    }
}

#[test]
fn a_table_shows_choices_gaps_and_empty_moves() {
    let mut builder = Builder::new(Kind::Acceptor);
    for (input, target) in [(Some("a"), "p"), (Some("a"), "状"), (None, "状")] {
        builder.add("p", input, "", target);
    }
    builder.set_state_output(StateId::new(1), ACCEPT);
    let machine = builder.build();
    assert_eq!(
        cell_text(&machine, StateId::new(1), Some(InputId::new(0))),
        "-"
    );
    let lines = [
        "     a      ε   accepts",
        "►p   p, 状  状  no",
        " 状  -      -   yes",
        "",
    ];
    assert_eq!(table(&machine, Charset::Unicode), lines.join("\n"));
    assert!(table(&machine, Charset::Ascii).is_ascii());
}

#[test]
fn the_locale_chooses_the_charset() {
    for (locale, charset) in [
        ("cs_CZ.UTF-8", 0),
        ("C.utf8", 0),
        ("C", 1),
        ("cs_CZ.ISO-8859-2", 1),
    ] {
        assert_eq!(Charset::for_locale(Some(locale)), CHARSETS[charset]);
    }
}

#[test]
fn ascii_has_stand_ins_for_signs_and_escapes_for_letters() {
    let spelled = Charset::Ascii.spell("╭─ R¹² › log₂ ≠ ε čá ж");
    assert_eq!(spelled, "+- R^12 > log2 != eps c<a' \\u{436}");
}

#[test]
fn groups_have_roman_numerals() {
    assert_eq!(
        [0, 3, 13, 1993, 3999].map(numeral),
        ["I", "IV", "XIV", "MCMXCIV", "4000"]
    );
}

#[test]
fn a_graph_that_is_placed_like_another_keeps_its_places_unless_an_arrow_finds_no_way() {
    let mut kept = 0;
    for seed in 0..20 {
        let model = Diagram::of(&random_machine(6, 2, seed));
        let mut merged = model.clone();
        merged.nodes.pop();
        merged.edges.retain(|edge| edge.source < 5);
        merged.edges.iter_mut().for_each(|edge| edge.target %= 5);
        let before = graph(&model, fit(100, 40));
        merged.placed_like = Some(model.into());
        let after = graph(&merged, fit(100, 40));
        let corner = |picture: &Picture, node| picture.node_bounds(node).map(|at| (at.x, at.y));
        kept += usize::from((0..5).all(|node| corner(&before, node) == corner(&after, node)));
    }
    assert!(kept >= 16, "{kept}");
}
