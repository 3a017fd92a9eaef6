//! The black-box games, on any machine.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::{Rect, Size};

use crate::draw::{Columns, Role, TransitionTable};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{Game, Position, Subject, best_strategy};
use crate::engine::model::{Automaton, StateId};
use crate::engine::random::Random;
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_left, split_top};
use crate::tui::editors::{Edited, Editor, editor};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::prose;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::game::BlackBox;
use crate::tutor::{Checked, Fail, Verdict, Witness};

const OTHER_GAME: char = 'm';

/// What the foot of the screen says.
enum Said {
    Nothing,
    Hint(String),
    Verdict(Checked),
}

pub struct Games {
    black_box: Arc<BlackBox>,
    random: Random,
    editor: Box<dyn Editor>,
    finding_par: Option<Job<Outcome<usize>>>,
    par: Option<Outcome<usize>>,
    said: Said,
    shown: Automaton,
    columns: Columns,
    table: Grid,
}

impl Games {
    pub fn new(subject: Subject) -> Self {
        let shown = subject.machine.to_automaton();
        let black_box = Arc::new(BlackBox {
            machine: subject.machine,
            game: Game::NameCurrent,
            hidden: None,
        });
        // Only the hidden state rests on this, and it should differ from one sitting to the next.
        let seed = if cfg!(test) { 0 } else { std::process::id() };
        let mut games = Self {
            editor: editor(&Shape::Game(black_box.clone()), ""),
            random: Random::new(seed.into()),
            finding_par: None,
            par: None,
            said: Said::Nothing,
            columns: Columns::of(&shown),
            shown,
            table: Grid::default(),
            black_box,
        };
        games.start(Game::NameCurrent);
        games
    }

    /// Hides the machine in a new state.
    fn start(&mut self, game: Game) {
        let has_par =
            game == self.black_box.game && (self.par.is_some() || self.finding_par.is_some());
        let machine = self.black_box.machine.clone();
        let hidden = StateId::new(self.random.below(machine.states().len()));
        self.black_box = Arc::new(BlackBox {
            machine,
            game,
            hidden: Some(hidden),
        });
        self.editor = editor(&Shape::Game(self.black_box.clone()), "");
        self.said = Said::Nothing;
        if !has_par {
            let black_box = self.black_box.clone();
            self.par = None;
            self.finding_par = Some(Job::start(
                Budget::new(Budget::DEFAULT_WORK / 8),
                move |budget| {
                    let machine = &black_box.machine;
                    best_strategy(machine, game, &Position::start(machine), budget)
                        .map(|t| t.height())
                },
            ));
        }
    }

    fn next_game(&self) -> Game {
        match self.black_box.game {
            Game::NameCurrent => Game::NameStart,
            Game::NameStart => Game::Reach(self.black_box.machine.initial()),
            Game::Reach(_) => Game::Blindfold,
            Game::Blindfold => Game::NameCurrent,
        }
    }

    /// First what may still be, then a best input too.
    fn hint(&self) -> String {
        let position = self.black_box.position(&self.editor.text());
        let mut hint = self.black_box.uncertainty(&position);
        if let Said::Hint(_) = self.said {
            let advice = self.black_box.advice(&position);
            hint = format!("{hint} {advice}");
        }
        hint
    }

    fn witness(&self) -> Option<&Witness> {
        match &self.said {
            Said::Verdict(Err(Fail::Wrong(mistake))) => mistake.witness.as_ref(),
            _ => None,
        }
    }
}

impl View for Games {
    fn title(&self) -> String {
        "Black box".to_owned()
    }

    fn status(&self) -> String {
        match &self.par {
            None => "working out par".to_owned(),
            Some(Outcome::Found(par)) => format!("par {par}"),
            Some(Outcome::Absent(())) => "no sure win".to_owned(),
            Some(Outcome::GaveUp(_)) => "par unknown".to_owned(),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.editor.offers();
        if offers.iter().all(|offer| offer.actions != [Action::Back]) {
            let mut early =
                Vec::from_iter(self.witness().map(|_| Offer::new(Action::Watch, "watch")));
            early.push(Offer::new(Action::Hint, "hint"));
            early.push(Offer::letter(OTHER_GAME, "other game"));
            early.push(Offer::new(Action::Reset, "hide anew"));
            offers.splice(2..2, early);
            offers.push(Offer::new(Action::Undo, "take back").quiet());
            offers.extend(self.table.overflows().then(Offer::pan));
        }
        offers
    }

    fn poll_every(&self) -> Option<Duration> {
        self.finding_par.as_ref().map(|_| POLL)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        use Action::{PageDown, PageUp, PanDown, PanLeft, PanRight, PanUp};
        if let Some(par) = self.finding_par.as_ref().and_then(Job::poll) {
            (self.par, self.finding_par) = (Some(par), None);
        }
        match action {
            Action::Tick => {}
            Action::Text(OTHER_GAME) => self.start(self.next_game()),
            Action::Reset => self.start(self.black_box.game),
            Action::Hint => self.said = Said::Hint(self.hint()),
            Action::Watch => {
                if let Some(witness) = self.witness() {
                    context.open(Drive::watching("Watch it run", witness));
                }
            }
            PanUp | PanDown | PanLeft | PanRight | PageUp | PageDown => self.table.update(&action),
            _ => {
                let action = if action == Action::Undo {
                    Action::Backspace
                } else {
                    action
                };
                let before = self.editor.text();
                if self.editor.update(&action) == Edited::Submit {
                    let par = self.par.clone().and_then(Outcome::found);
                    self.said = Said::Verdict(self.black_box.check(&self.editor.text(), par));
                } else if self.editor.text() != before {
                    self.said = Said::Nothing;
                }
            }
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let goal = [span(self.black_box.goal(), Role::Text)];
        let rows = prose::draw(split_top(padded(area), area.height / 3).0, &goal, canvas);
        let mut rest = split_top(area, cells(rows).min(area.height / 3)).1;
        let said = match &self.said {
            Said::Nothing => None,
            Said::Hint(hint) => Some(("Hint", Role::Marked, hint.clone())),
            Said::Verdict(right @ Ok(_)) => Some(("Won", Role::Good, Verdict::describe(right))),
            Said::Verdict(wrong) => Some(("Not yet", Role::Bad, Verdict::describe(wrong))),
        };
        if let Some((title, role, text)) = said {
            let mut lines = prose::wrap_text(&text, rest.width.saturating_sub(4), canvas.charset);
            lines.extend(
                self.witness()
                    .iter()
                    .flat_map(|w| prose::verbatim(&w.table())),
            );
            let foot;
            (rest, foot) = split_bottom(rest, cells(lines.len() + 2).min(rest.height / 2));
            let inside = padded(canvas.pane_as(foot, title, role));
            (lines.iter().enumerate()).for_each(|(row, line)| canvas.line(inside, row, line));
        }
        let cells = TransitionTable {
            machine: &self.shown,
            columns: self.columns,
        };
        let Size { width, .. } = self.table.size(&cells, rest.width, canvas.charset);
        let (table, play) = split_left(rest, (width + 2).clamp(rest.width / 3, rest.width / 2));
        let inside = canvas.pane(table, "Table");
        self.table.draw(inside, &cells, None, canvas);
        let inside = canvas.pane(play, "The box");
        self.editor.draw(inside, &[], canvas);
    }
}
