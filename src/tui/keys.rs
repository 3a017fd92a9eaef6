//! The one table of keys. It drives dispatch, the key bar, the help screen and the manual.

use std::borrow::Cow;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use itertools::Itertools;
use ratatui::layout::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Home,
    End,
    PanUp,
    PanDown,
    PanLeft,
    PanRight,
    Confirm,
    Back,
    Next,
    Previous,
    Backspace,
    Delete,
    Toggle,
    Undo,
    Redo,
    Reset,
    Hint,
    Solution,
    Fresh,
    Watch,
    Lesson,
    Sheet,
    NextItem,
    PreviousItem,
    Swap,
    Maximize,
    Neighbours,
    TypeWord,
    Find,
    Views,
    Add,
    Remove,
    Save,
    Export,
    Theme,
    Help,
    Quit,
    Suspend,
    Redraw,
    /// A character that is text, or a key that means something in one view only.
    Text(char),
    Paste(String),
    Click(Position),
    /// The wait that [`View::poll_every`](super::view::View::poll_every) asked for is over.
    Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// It is text while a field is being typed in, so commands needed there have a second key.
    Char(char),
    Control(char),
    Special(KeyCode),
    Shifted(KeyCode),
}

use Key::{Char, Control, Shifted, Special};

#[rustfmt::skip]
const TABLE: &[(Action, &[Key], &str)] = &[
    (Action::Up, &[Special(KeyCode::Up)], "move up"),
    (Action::Down, &[Special(KeyCode::Down)], "move down"),
    (Action::Left, &[Special(KeyCode::Left)], "move left, or step back"),
    (Action::Right, &[Special(KeyCode::Right)], "move right, or step forward"),
    (Action::PageUp, &[Special(KeyCode::PageUp)], "scroll up a page"),
    (Action::PageDown, &[Special(KeyCode::PageDown)], "scroll down a page"),
    (Action::Home, &[Special(KeyCode::Home)], "go to the start"),
    (Action::End, &[Special(KeyCode::End)], "go to the end"),
    (Action::PanUp, &[Shifted(KeyCode::Up)], "pan a graph or table up"),
    (Action::PanDown, &[Shifted(KeyCode::Down)], "pan it down"),
    (Action::PanLeft, &[Shifted(KeyCode::Left)], "pan it left"),
    (Action::PanRight, &[Shifted(KeyCode::Right)], "pan it right"),
    (Action::Confirm, &[Special(KeyCode::Enter)], "open, fire or check what is selected"),
    (Action::Back, &[Special(KeyCode::Esc)], "go back; nothing is lost"),
    (Action::Next, &[Special(KeyCode::Tab)], "go to the next part, view or cell"),
    (Action::Previous, &[Special(KeyCode::BackTab)], "go to the previous part, view or cell"),
    (Action::Backspace, &[Special(KeyCode::Backspace), Control('h')], "erase to the left"),
    (Action::Delete, &[Special(KeyCode::Delete)], "erase to the right"),
    (Action::Toggle, &[Char(' ')], "pick, unpick, fold or turn the page"),
    (Action::Undo, &[Char('u'), Control('u')], "undo"),
    (Action::Redo, &[Char('U'), Control('y')], "redo"),
    (Action::Reset, &[Char('r'), Control('r')], "start again; undo takes it back"),
    (Action::Hint, &[Control('t')], "get a hint"),
    (Action::Solution, &[Control('o')], "reveal the solution"),
    (Action::Fresh, &[Control('f')], "deal a fresh variant"),
    (Action::Watch, &[Char('w'), Control('w')], "watch a run, or step through a solution"),
    (Action::Lesson, &[Control('e')], "read the lesson of this exercise"),
    (Action::Sheet, &[Control('k')], "go to a working sheet, or to the next"),
    (Action::NextItem, &[Char('n'), Control('n')], "go to the next lesson or exercise"),
    (Action::PreviousItem, &[Char('p'), Control('p')], "go to the previous one"),
    (Action::Swap, &[Char('t'), Control('g')], "show the other picture: table or graph"),
    (Action::Maximize, &[Char('z'), Control('x')], "maximize each pane in turn"),
    (Action::Neighbours, &[Char('o'), Control('v')], "show one state with its neighbours, or all"),
    (Action::TypeWord, &[Char(':')], "type a whole word to run"),
    (Action::Find, &[Char('/')], "find a state by name"),
    (Action::Views, &[Char('v')], "list the workbench's views"),
    (Action::Add, &[Char('+'), Control('a')], "add a row"),
    (Action::Remove, &[Control('d')], "delete a row"),
    (Action::Save, &[Control('s')], "save the machine"),
    (Action::Export, &[Char('E')], "export the view"),
    (Action::Theme, &[Char('T')], "change the colours"),
    (Action::Help, &[Char('?'), Special(KeyCode::F(1))], "list the keys and the terms"),
    (Action::Quit, &[Char('q'), Control('c'), Control('q')], "quit; your work is saved"),
    (Action::Suspend, &[Control('z')], "suspend to the shell"),
    (Action::Redraw, &[Control('l')], "draw the screen again"),
];

impl Key {
    /// `None` for a release, which Windows reports too.
    pub fn of(event: KeyEvent) -> Option<Key> {
        let held = |modifier| event.modifiers.contains(modifier);
        let is_arrow = matches!(
            event.code,
            KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right
        );
        (event.kind != KeyEventKind::Release).then_some(match event.code {
            // Control with Alt is how Windows reports AltGr, which types text.
            KeyCode::Char(c) if held(KeyModifiers::CONTROL) && !held(KeyModifiers::ALT) => {
                match c {
                    'j' => Special(KeyCode::Enter),
                    _ => Control(c.to_ascii_lowercase()),
                }
            }
            KeyCode::Char(c) => Char(c),
            code if is_arrow && !event.modifiers.is_empty() => Shifted(code),
            code => Special(code),
        })
    }

    pub fn name(self) -> String {
        let special = |code| match code {
            KeyCode::Up => "↑".to_owned(),
            KeyCode::Down => "↓".to_owned(),
            KeyCode::Left => "←".to_owned(),
            KeyCode::Right => "→".to_owned(),
            KeyCode::PageUp => "pgup".to_owned(),
            KeyCode::PageDown => "pgdn".to_owned(),
            KeyCode::BackTab => "shift-tab".to_owned(),
            other => format!("{other:?}").to_lowercase().replace(['(', ')'], ""),
        };
        match self {
            Char(' ') => "space".to_owned(),
            Char(c) => c.to_string(),
            Control(c) => format!("^{}", c.to_ascii_uppercase()),
            Special(code) => special(code),
            Shifted(code) => format!("shift-{}", special(code)),
        }
    }

    /// Whether the key can be a command. Help stays one key away even in a field.
    fn commands(self, typing: bool) -> bool {
        !typing || !matches!(self, Char(c) if c != '?')
    }

    /// Keys that only move and erase always arrive; commands arrive where they are offered.
    pub fn action(self, offers: &[Offer], typing: bool) -> Option<Action> {
        let row = TABLE.iter().find(|(_, keys, _)| keys.contains(&self));
        let command = row.map(|(action, ..)| action).filter(|&action| {
            let always = matches!(self, Special(_) | Shifted(_)) || *action == Action::Backspace;
            self.commands(typing) && (always || is_offered(offers, action))
        });
        match (command, self) {
            (Some(action), _) => Some(action.clone()),
            (None, Char(c)) => Some(Action::Text(c)),
            (None, _) => None,
        }
    }
}

pub fn is_offered(offers: &[Offer], action: &Action) -> bool {
    offers.iter().any(|offer| offer.actions.contains(action))
}

/// Whether some view could take this character as a command.
pub fn is_command(character: char) -> bool {
    TABLE.iter().any(|row| row.1.contains(&Char(character)))
}

/// Each row of the table: its keys, and what they do.
pub fn key_table() -> impl Iterator<Item = (String, &'static str)> {
    let names = |keys: &[Key]| keys.iter().map(|key| key.name()).join("  ");
    TABLE.iter().map(move |row| (names(row.1), row.2))
}

impl Action {
    /// For a maximized pane, where the plain arrows pan: some terminals cannot send shifted ones.
    pub fn into_pan(self) -> Self {
        match self {
            Action::Up => Action::PanUp,
            Action::Down => Action::PanDown,
            Action::Left => Action::PanLeft,
            Action::Right => Action::PanRight,
            other => other,
        }
    }

    /// The key that gives this action now.
    pub fn key(&self, typing: bool) -> Option<Key> {
        if let Action::Text(character) = self {
            return Some(Char(*character));
        }
        let (_, keys, _) = TABLE.iter().find(|(action, ..)| action == self)?;
        keys.iter().copied().find(|key| key.commands(typing))
    }
}

/// Something that a view can do now. Earlier offers get the room in the key bar first.
#[derive(Clone, Debug)]
pub struct Offer {
    pub actions: Vec<Action>,
    pub label: Cow<'static, str>,
    /// Otherwise only the help screen lists it.
    pub in_bar: bool,
}

impl Offer {
    pub fn all(actions: impl Into<Vec<Action>>, label: impl Into<Cow<'static, str>>) -> Self {
        Self {
            actions: actions.into(),
            label: label.into(),
            in_bar: true,
        }
    }

    pub fn new(action: Action, label: impl Into<Cow<'static, str>>) -> Self {
        Self::all([action], label)
    }

    /// A key of this view alone, which arrives as [`Action::Text`]. Take one that the table lacks.
    pub fn letter(letter: char, label: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Action::Text(letter), label)
    }

    pub fn vertical(label: &'static str) -> Self {
        Self::all([Action::Up, Action::Down], label)
    }

    pub fn horizontal(label: &'static str) -> Self {
        Self::all([Action::Left, Action::Right], label)
    }

    pub fn arrows(label: &'static str) -> Self {
        Self::all(
            [Action::Left, Action::Up, Action::Down, Action::Right],
            label,
        )
    }

    pub fn pan() -> Self {
        use Action::{PanDown, PanLeft, PanRight, PanUp};
        Self::all([PanLeft, PanUp, PanDown, PanRight], "pan")
    }

    pub fn quiet(mut self) -> Self {
        self.in_bar = false;
        self
    }

    /// Its keys as the key bar shows them; empty if none of them works now.
    pub fn keys(&self, typing: bool, ascii: bool) -> String {
        let keys = self.actions.iter().filter_map(|action| action.key(typing));
        let names = keys
            .map(Key::name)
            .join("/")
            .replace("1/2/3/4/5/6/7/8/9", "1-9");
        let arrows = names.replace("/shift-", "").replace('/', "");
        let Some(start) = arrows.find(['←', '↑', '↓', '→']) else {
            return names;
        };
        let (shift, arrows) = arrows.split_at(start);
        let spelled = match arrows {
            _ if !ascii => arrows,
            "←" => "left",
            "→" => "right",
            "↑" => "up",
            "↓" => "down",
            "←→" => "left/right",
            "↑↓" => "up/down",
            _ => "arrows",
        };
        format!("{shift}{spelled}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_means_two_things() {
        let keys = TABLE.iter().flat_map(|row| row.1).map(|key| key.name());
        assert_eq!(keys.duplicates().collect_vec(), [""; 0]);
    }

    #[test]
    fn releases_are_ignored_and_altgr_types_text() {
        let altgr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        let mut event = KeyEvent::new(KeyCode::Char('@'), altgr);
        assert_eq!(Key::of(event), Some(Char('@')));
        event.kind = KeyEventKind::Release;
        assert_eq!(Key::of(event), None);
    }

    #[test]
    fn letters_are_text_in_a_field_where_control_keys_still_work() {
        let offers = [Offer::new(Action::Undo, "undo")];
        assert_eq!(Char('u').action(&offers, false), Some(Action::Undo));
        assert_eq!(Char('u').action(&offers, true), Some(Action::Text('u')));
        assert_eq!(Control('u').action(&offers, true), Some(Action::Undo));
        assert_eq!(Control('h').action(&[], true), Some(Action::Backspace));
        assert_eq!(offers[0].keys(true, false), "^U");
    }
}
