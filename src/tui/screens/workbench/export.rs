//! Writing the current view, the whole graph, the whole table or a method's steps to a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::file_sync::{file_stem, typed_path};
use super::open_machine::{Laid, OpenMachine};
use super::overlay;
use crate::analysis::Error;
use crate::analysis::walkthrough::DocumentFormat;
use crate::draw::{self, Charset, Diagram, Fit, Marks};
use crate::engine::model::Machine;
use crate::format::{self, Format};
use crate::store::machine_file::{name_of, write_text};
use crate::tui::canvas::{Canvas, lines_of};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Theme;
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::{Field, Prompt};
use crate::tui::widgets::menu::{Menu, Reply};

/// A view grows until it shows everything, but no further than this.
const LARGEST: Size = Size::new(1280, 5000);
const MOST_CELLS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    View,
    Steps,
    Step,
    Graph,
    Table,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    Svg,
    Html,
    Tex,
}

impl Form {
    /// Its name, and the ending of its files.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Form::Text => ("text", "txt"),
            Form::Svg => ("SVG", "svg"),
            Form::Html => ("a web page", "html"),
            Form::Tex => ("LaTeX", "tex"),
        }
    }

    fn document(self) -> Option<DocumentFormat> {
        match self {
            Form::Text => None,
            Form::Svg => Some(DocumentFormat::Svg),
            Form::Html => Some(DocumentFormat::Html),
            Form::Tex => Some(DocumentFormat::Tex),
        }
    }
}

enum Stage {
    What(Menu),
    Name(Prompt),
    Overwrite(Menu, PathBuf),
}

pub struct Export {
    machine: Arc<Machine>,
    laid: Option<Laid>,
    stem: String,
    view_name: &'static str,
    size: Size,
    charset: Charset,
    options: Vec<(Subject, Form)>,
    picked: usize,
    stage: Stage,
}

impl Export {
    pub fn new(
        open_machine: &OpenMachine,
        (view_name, has_steps): (&'static str, bool),
        (size, charset): (Size, Charset),
    ) -> Self {
        let (machine, laid) = (
            open_machine.machine().clone(),
            open_machine
                .laid
                .clone()
                .filter(|_| view_name == overlay::name(open_machine.machine())),
        );
        let mut options = vec![(Subject::View, Form::Text), (Subject::View, Form::Svg)];
        let is_plain = machine.as_plain().is_some();
        // In the graph view, the graph is what the user has come for.
        let place = if laid.is_some() { 0 } else { options.len() };
        let graphs = [(Subject::Graph, Form::Svg), (Subject::Graph, Form::Text)];
        options.splice(
            place..place,
            graphs
                .into_iter()
                .take(if is_plain || laid.is_some() { 2 } else { 1 }),
        );
        options.extend(
            [(Subject::Table, Form::Text), (Subject::Table, Form::Svg)]
                .into_iter()
                .filter(|_| is_plain),
        );
        options.extend(
            [Form::Text, Form::Svg, Form::Html, Form::Tex]
                .map(|form| (Subject::Steps, form))
                .into_iter()
                .chain([Form::Svg, Form::Tex].map(|form| (Subject::Step, form)))
                .filter(|_| has_steps),
        );
        let names = options.iter().map(|&(subject, form)| {
            let subject = match subject {
                Subject::View => "This view",
                Subject::Steps => "All steps",
                Subject::Step => "This step",
                Subject::Graph => "The whole graph",
                Subject::Table => "The whole table",
            };
            format!("{subject} as {}", form.names().0)
        });
        let stage = Stage::What(Menu::new("Export", "", names.collect()));
        Self {
            machine,
            laid,
            stem: file_stem(&open_machine.name),
            view_name,
            size,
            charset,
            options,
            picked: 0,
            stage,
        }
    }

    fn ask_for_name(&mut self, text: &str, note: impl Into<String>) {
        let mut prompt = Prompt::new("Export to", note);
        prompt.field = Field::new(text);
        self.stage = Stage::Name(prompt);
    }

    fn suggestion(&self) -> String {
        let (subject, form) = self.options[self.picked];
        let part = match subject {
            Subject::View => &file_stem(&self.view_name.to_lowercase()),
            Subject::Steps => "steps",
            Subject::Step => "step",
            Subject::Graph => "graph",
            Subject::Table => "table",
        };
        format!("{}-{part}.{}", self.stem, form.names().1)
    }

    fn content(&self, view: &mut dyn View, theme: &Theme) -> Result<String> {
        let (subject, form) = self.options[self.picked];
        let bare = || {
            self.machine
                .as_plain()
                .map(|plain| (Diagram::of(plain), Marks::default()))
        };
        let graph = || {
            self.laid
                .as_ref()
                .map(|laid| (laid.diagram(), laid.marks.clone()))
                .or_else(bare)
        };
        let text = match (subject, self.machine.as_plain()) {
            (Subject::Table, Some(plain)) => draw::table(plain, self.charset),
            (Subject::Steps, _) if let Some(stepper) = view.stepper() => {
                return match stepper.all_steps(form.document(), MOST_CELLS) {
                    Err(Error::GaveUp { .. }) => bail!("the steps have more than a million cells"),
                    steps => Ok(steps?),
                };
            }
            (Subject::Step, _)
                if let Some((stepper, format)) = view.stepper().zip(form.document()) =>
            {
                return Ok(stepper.this_step(format)?);
            }
            (Subject::Graph, _) => {
                let Some((diagram, marks)) = graph() else {
                    return Ok(format::to_text(&self.machine, Format::Svg)?);
                };
                if let Some(reason) = draw::refusal(&diagram) {
                    bail!(reason);
                } else if form == Form::Svg {
                    return Ok(draw::slide(&diagram, &marks).svg());
                }
                let (width, height, charset) = (self.size.width.into(), usize::MAX, self.charset);
                draw::graph(
                    &diagram,
                    Fit {
                        width,
                        height,
                        charset,
                    },
                )
                .marked_text(&marks)
            }
            _ => whole_view(view, self.size, theme, self.charset),
        };
        Ok(if form == Form::Svg {
            draw::Figure::of_text(&text, draw::Font::PLAIN).svg()
        } else {
            text
        })
    }

    /// Says whether it worked. If not, it asks again.
    fn write(&mut self, path: &Path, view: &mut dyn View, context: &mut Context) -> bool {
        let written = self
            .content(view, &context.theme)
            .and_then(|text| Ok(write_text(path, &text)?));
        match &written {
            Ok(()) => context.say(format!("Exported to {}.", path.display())),
            Err(why) => {
                self.ask_for_name(&path.to_string_lossy(), format!("Not exported: {why:#}"))
            }
        }
        written.is_ok()
    }

    /// Says whether the dialogue is over.
    pub fn update(&mut self, action: &Action, view: &mut dyn View, context: &mut Context) -> bool {
        match &mut self.stage {
            _ if *action == Action::Back => return true,
            Stage::What(menu) => {
                if let Some(Reply::Given(picked)) = menu.update(action) {
                    self.picked = picked;
                    self.ask_for_name(&self.suggestion(), "");
                }
            }
            Stage::Name(prompt) => match prompt.update(action) {
                Some(Reply::Given(text)) if typed_path(&text).exists() => {
                    let path = typed_path(&text);
                    let question = format!("{} exists already. Overwrite it?", name_of(&path));
                    self.stage = Stage::Overwrite(Menu::confirm("Export", &question), path);
                }
                Some(Reply::Given(text)) => return self.write(&typed_path(&text), view, context),
                _ => {}
            },
            Stage::Overwrite(menu, path) => match (menu.update(action), path.clone()) {
                (Some(Reply::Given(Menu::YES)), path) => return self.write(&path, view, context),
                (Some(_), path) => self.ask_for_name(&path.to_string_lossy(), ""),
                (None, _) => {}
            },
        }
        false
    }

    pub fn typing(&self) -> bool {
        matches!(self.stage, Stage::Name(_))
    }

    pub fn offers(&self) -> Vec<Offer> {
        match &self.stage {
            Stage::What(menu) | Stage::Overwrite(menu, _) => menu.offers(),
            Stage::Name(prompt) => prompt.offers("export"),
        }
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        match &self.stage {
            Stage::What(menu) | Stage::Overwrite(menu, _) => menu.draw(area, canvas),
            Stage::Name(prompt) => prompt.draw(area, canvas),
        }
    }
}

/// The view as text, drawn large enough that nothing has to scroll.
fn whole_view(view: &dyn View, mut size: Size, theme: &Theme, charset: Charset) -> String {
    let lines = loop {
        let mut buffer = Buffer::empty(Rect::from((Position::ORIGIN, size)));
        let mut canvas = Canvas::new(&mut buffer, theme, charset);
        view.draw(Rect::from((Position::ORIGIN, size)), &mut canvas);
        let [left, above, below, right] = canvas.out_of_sight;
        let grown = |length: u16, most: u16, wanted: bool| {
            if wanted {
                length.saturating_mul(2).min(most).max(length)
            } else {
                length
            }
        };
        let width = grown(size.width, LARGEST.width, left || right);
        let next = Size::new(width, grown(size.height, LARGEST.height, above || below));
        if next == size || usize::from(next.width) * usize::from(next.height) > MOST_CELLS {
            break lines_of(&buffer);
        }
        size = next;
    };
    // Of the empty rows that fill a pane, one is enough.
    let is_filler = |line: &str| line.chars().all(|c| " │|".contains(c));
    let lines = lines.into_iter().dedup_by(|a, b| a == b && is_filler(a));
    lines.map(|line| line + "\n").collect()
}
