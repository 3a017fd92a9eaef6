//! Random keys and window sizes on every screen. `FSMTUTOR_MONKEY=N` makes it N times as long.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Size;
use rayon::prelude::*;

use crate::draw::width;
use crate::engine::random::Random;
use crate::tui::testing::Tutor;
use crate::tutor::course::{Course, bundled_machines};

fn random_event(random: &mut Random, size: Size) -> Event {
    use KeyCode::*;
    const SPECIAL: &[KeyCode] = &[
        Enter, Enter, Enter, Tab, BackTab, Backspace, Delete, Home, End, PageUp, PageDown, Left,
        Right, Right, Up, Down, Down,
    ];
    const PASTED: &[&str] = &[
        "",
        "a b\nb",
        "状態 \"",
        "A | B/0 | \n\n|",
        "((\u{1b}\u{301}",
        "99999999999999999999",
    ];
    // Without the keys that write files, or that leave the screen under test for good.
    let letters: Vec<_> = "abcdefghijklmorstuvwxyzABU0123456789 /:+-(),|\"ε"
        .chars()
        .collect();
    let controls: Vec<_> = "adfgortuwxy".chars().collect();
    let key = |code, modifiers| Event::Key(KeyEvent::new(code, modifiers));
    match random.below(20) {
        0..8 => key(*random.pick(SPECIAL).unwrap(), KeyModifiers::NONE),
        8..15 => key(Char(*random.pick(&letters).unwrap()), KeyModifiers::NONE),
        15 => key(
            Char(*random.pick(&controls).unwrap()),
            KeyModifiers::CONTROL,
        ),
        16 => key(*random.pick(SPECIAL).unwrap(), KeyModifiers::SHIFT),
        17 => Event::Paste((*random.pick(PASTED).unwrap()).to_owned()),
        18 => key(Esc, KeyModifiers::NONE),
        _ => Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: random.below(size.width.into()) as u16,
            row: random.below(size.height.saturating_sub(1).into()) as u16,
            modifiers: KeyModifiers::NONE,
        }),
    }
}

fn monkey(name: &str, keys: usize, start: impl Fn() -> Tutor) {
    let rounds = std::env::var("FSMTUTOR_MONKEY").map_or(1, |times| times.parse().unwrap());
    for seed in 0..rounds {
        let (mut tutor, random) = (start(), &mut Random::named(seed, name));
        for _ in 0..keys {
            if random.one_in(15) {
                let (width, height) = (random.between(30, 170), random.between(8, 45));
                let sizes = [
                    (0, 0),
                    (1, 1),
                    (40, 12),
                    (80, 24),
                    (width as u16, height as u16),
                ];
                tutor.size = Size::from(*random.pick(&sizes).unwrap());
            }
            let event = random_event(random, tutor.size);
            // Esc only closes what is open, so that the screen under test gets most of the keys.
            if event != Event::Key(KeyCode::Esc.into()) || tutor.shows("esc cancel") {
                tutor.send(event);
            }
            tutor.tick();
            let screen = tutor.screen();
            let fits = |line: &str| {
                width(line) <= tutor.size.width.into() && !line.contains(char::is_control)
            };
            assert!(screen.lines().all(fits), "{name}, seed {seed}:\n{screen}");
        }
    }
}

#[test]
fn no_key_or_size_breaks_a_lesson_or_an_exercise() {
    let course = Course::built_in().unwrap();
    (course.items.par_iter()).for_each(|item| monkey(&item.id, 40, || Tutor::at(&item.id)));
}

#[test]
fn no_key_or_size_breaks_a_view_of_the_workbench() {
    const MOST_VIEWS: usize = 20;
    let odd = [
        "initial = 'A'",
        "transitions = ['A -> A : a / 0']",
        "transitions = ['A -> B : a / 0']",
    ];
    let examples = bundled_machines().map(|(name, _)| name).chain(odd);
    examples.collect::<Vec<_>>().par_iter().for_each(|source| {
        let mut titles = Vec::new();
        for view in 0..MOST_VIEWS {
            let start = || {
                let mut tutor = Tutor::workbench(source);
                tutor.press(&format!("v{}<enter>", "↓".repeat(view)));
                tutor
            };
            let title = start().screen().lines().next().map(str::to_owned);
            if titles.contains(&title) {
                break;
            }
            titles.push(title);
            monkey(&format!("{source} {view}"), 15, start);
        }
    });
}
