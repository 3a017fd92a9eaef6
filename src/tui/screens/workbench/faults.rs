//! A grid of a suite's tests against the single faults. Tests can be left out, to see what comes alive.

use ratatui::layout::Rect;

use crate::analysis::FaultGrid;
use crate::draw::{Cells, Place, Role};
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::list;
use crate::tui::widgets::prose::explain;

const NEXT_ALIVE: char = 'a';
/// The columns before the tests': the fault, and how many tests kill it.
const LEADING: usize = 2;

pub struct Faults {
    trial: FaultGrid,
    /// By test.
    left_out: Vec<bool>,
    /// By fault, how many of the tests that are kept kill it.
    killers: Vec<usize>,
    alive: usize,
    fault: usize,
    test: usize,
    grid: Grid,
}

impl Faults {
    pub fn new(trial: FaultGrid) -> Self {
        let mut killers = vec![0; trial.fault_count()];
        trial
            .killed
            .iter()
            .flatten()
            .for_each(|&fault| killers[fault as usize] += 1);
        Self {
            left_out: vec![false; trial.killed.len()],
            alive: killers.iter().filter(|&&count| count == 0).count(),
            killers,
            fault: 0,
            test: 0,
            grid: Grid::default(),
            trial,
        }
    }

    fn toggle(&mut self) {
        let left_out = &mut self.left_out[self.test];
        *left_out = !*left_out;
        for &fault in &self.trial.killed[self.test] {
            let killers = &mut self.killers[fault as usize];
            self.alive -= usize::from(*killers == 0);
            *killers = if *left_out {
                *killers - 1
            } else {
                *killers + 1
            };
            self.alive += usize::from(*killers == 0);
        }
    }

    fn go_to_next_alive(&mut self) {
        let mut onward = (self.fault + 1..self.killers.len()).chain(0..self.fault);
        self.fault = onward
            .find(|&fault| self.killers[fault] == 0)
            .unwrap_or(self.fault);
    }

    fn why(&self) -> String {
        let (killed, is_kept) = (&self.trial.killed[self.test], !self.left_out[self.test]);
        let alone = killed
            .iter()
            .filter(|&&fault| self.killers[fault as usize] == usize::from(is_kept));
        format!(
            "{}\n{} In all it kills {}, {} of them alone.",
            write_word(&self.trial.tests.words[self.test], &self.trial.tests.inputs),
            self.trial.outcome(self.test, self.fault),
            counted(killed.len(), "fault"),
            alone.count()
        )
    }

    fn cursor(&self) -> Place {
        (self.fault + 1, self.test + LEADING)
    }
}

impl Cells for Faults {
    fn shape(&self) -> Place {
        (self.killers.len() + 1, self.left_out.len() + LEADING)
    }

    fn text(&self, (row, column): Place) -> String {
        match (row.checked_sub(1), column.checked_sub(LEADING)) {
            (None, None) => ["fault", "killers"][column].into(),
            (None, Some(test)) => (test + 1).to_string(),
            (Some(fault), None) if column == 0 => self.trial.describe(fault),
            (Some(fault), None) if self.killers[fault] == 0 => "alive".into(),
            (Some(fault), None) => self.killers[fault].to_string(),
            (Some(_), Some(test)) if self.left_out[test] => " ".into(),
            (Some(fault), Some(test)) => if self.trial.kills(test, fault) {
                "x"
            } else {
                "·"
            }
            .into(),
        }
    }

    fn role(&self, place: Place) -> Role {
        match place {
            _ if place == self.cursor() => Role::Selected,
            (row @ 1.., 1) if self.killers[row - 1] == 0 => Role::Bad,
            (row @ 1.., column @ LEADING..) if !self.trial.kills(column - LEADING, row - 1) => {
                Role::Dim
            }
            _ => Role::Text,
        }
    }
}

impl View for Faults {
    fn title(&self) -> String {
        format!("Faults › {}", self.trial.name)
    }

    fn status(&self) -> String {
        format!(
            "{} of {} alive",
            self.alive,
            counted(self.killers.len(), "fault")
        )
    }

    fn offers(&self) -> Vec<Offer> {
        let toggle = if self.left_out[self.test] {
            "put back"
        } else {
            "leave out"
        };
        let mut offers = vec![Offer::arrows("cell"), Offer::new(Action::Toggle, toggle)];
        offers.extend((self.alive > 0).then(|| Offer::letter(NEXT_ALIVE, "next alive")));
        offers
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        match action {
            Action::Left => self.test = self.test.saturating_sub(1),
            Action::Right => self.test = (self.test + 1).min(self.left_out.len() - 1),
            Action::Toggle => self.toggle(),
            Action::Text(NEXT_ALIVE) => self.go_to_next_alive(),
            Action::Click(at) => {
                let (row, column) = self.grid.place_at(at).unwrap_or_default();
                self.fault = row.checked_sub(1).unwrap_or(self.fault);
                self.test = column.checked_sub(LEADING).unwrap_or(self.test);
            }
            action => {
                match list::moved(self.fault, self.killers.len(), self.grid.page(), &action) {
                    Some(fault) => self.fault = fault,
                    None => self.grid.update(&action),
                }
            }
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let state = if self.left_out[self.test] {
            ", left out"
        } else {
            ""
        };
        let above = explain(
            area,
            3,
            &format!("Test {}{state}", self.test + 1),
            &self.why(),
            canvas,
        );
        let title = format!(
            "Single faults against {}",
            counted(self.left_out.len(), "test")
        );
        let inside = canvas.pane(above, &title);
        self.grid.draw(inside, self, Some(self.cursor()), canvas);
    }
}
