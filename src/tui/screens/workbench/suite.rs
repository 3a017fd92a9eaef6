//! A suite of the user's own: typed, opened or built; judged; run on a program; and saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::file_sync::{file_stem, typed_path};
use super::open_machine::Shared;
use super::preparing::allowance;
use super::running::{HOW_TO_NAME_IT, Running};
use crate::analysis::{
    self, JudgeOptions, Method, Model, PytestWriter, Replay, Report, Result, Status, SuiteOptions,
    TestSink, Tests, Witness,
};
use crate::draw::Role;
use crate::engine::budget::{Budget, GaveUp};
use crate::format::Encoding;
use crate::format::wording::hidden_states;
use crate::store::files::read_text;
use crate::store::machine_file::{name_of, write_text};
use crate::tui::canvas::{Canvas, padded, split_left, split_top};
use crate::tui::editors::{Edited, Editor, editor};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::{Field, Prompt};
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::prose::{self, Pager};
use crate::tutor::shapes::Shape;

/// The text is kept on disk after each key, so a larger suite is for the commands.
const MOST_BYTES: usize = 1 << 20;
const MOST_HIDDEN: usize = 2;
const WELCOME: &str = "Type a test on each line, and press Enter on an empty one to have them judged. Other views then measure this suite too.";

#[derive(Default)]
struct Finding {
    /// The title of its pane.
    verdict: Option<(&'static str, Role)>,
    text: String,
    /// The machine and a survivor, on the word that exposes it.
    run: Option<Witness>,
}

enum Done {
    Built(String),
    Judged(Finding),
}

enum Dialog {
    Method(Menu),
    Open(Prompt),
    Run(Prompt),
    Save(Prompt),
    Overwrite(Menu, PathBuf),
}

pub struct Suite {
    model: Arc<Model>,
    open_machine: Shared,
    editor: Box<dyn Editor>,
    /// The texts that were replaced as a whole, for undo.
    earlier: Vec<String>,
    extra_states: usize,
    finding: Finding,
    pager: Pager,
    job: Option<Job<Result<Done>>>,
    running: Option<Running>,
    /// What it was run on last.
    program: String,
    dialog: Option<Dialog>,
}

fn judged(model: &Model, text: &str, extra_states: usize, budget: &mut Budget) -> Result<Finding> {
    let tests = Tests::read(text, model, budget)?;
    let report = analysis::judge(
        model,
        &tests,
        &JudgeOptions {
            extra_states,
            ..JudgeOptions::default()
        },
        budget,
    )?;
    let run = report.survivor.as_ref().and_then(|survivor| {
        let both = [
            ("specification", model.machine().clone()),
            ("survivor", Arc::new(survivor.machine()?.into_owned())),
        ];
        let replays = both.map(|(label, machine)| Replay {
            label: label.to_owned(),
            machine,
            start: None,
            outputs: Vec::new(),
        });
        Some(Witness {
            replays: replays.into(),
            ..Witness::of(&survivor.word)
        })
    });
    Ok(Finding {
        verdict: Some(match report.status() {
            Status::Yes => ("Complete", Role::Good),
            Status::No => ("Not complete", Role::Bad),
            Status::GaveUp => ("Undecided", Role::Marked),
        }),
        text: report.text()?,
        run,
    })
}

impl Suite {
    pub fn new(model: Arc<Model>, inputs: Vec<String>, open_machine: Shared) -> Self {
        Self {
            editor: editor(&Shape::Words { symbols: inputs }, ""),
            finding: Finding {
                text: WELCOME.to_owned(),
                ..Finding::default()
            },
            earlier: Vec::new(),
            extra_states: 0,
            pager: Pager::default(),
            job: None,
            running: None,
            program: String::new(),
            dialog: None,
            model,
            open_machine,
        }
    }

    fn tell(&mut self, finding: Finding) {
        (self.finding, self.pager) = (finding, Pager::default());
    }

    fn complain(&mut self, why: impl ToString) {
        self.tell(Finding {
            text: why.to_string(),
            ..Finding::default()
        });
    }

    fn judge(&mut self) {
        let (model, text, extra_states) =
            (self.model.clone(), self.editor.text(), self.extra_states);
        self.job = Some(Job::start(allowance(true), move |budget| {
            match judged(&model, &text, extra_states, budget) {
                Err(analysis::Error::Read(why)) => Ok(Done::Judged(Finding {
                    text: why.render("your suite", &text),
                    ..Finding::default()
                })),
                finding => finding.map(Done::Judged),
            }
        }));
    }

    /// With `keeps`, the tests that are there stay, and only what they lack is added.
    fn build(&mut self, method: Method, keeps: bool) {
        let (model, old) = (self.model.clone(), self.editor.text());
        let options = SuiteOptions {
            method,
            extra_states: self.extra_states,
            ..SuiteOptions::default()
        };
        self.job = Some(Job::start(allowance(true), move |budget| {
            let report = match keeps {
                true => analysis::topped_up(
                    &model,
                    Tests::read(&old, &model, budget)?,
                    &options,
                    budget,
                )?,
                false => analysis::suite(&model, &options, budget)?,
            };
            if report.gave_up {
                Err(GaveUp::Work.into())
            } else {
                report.text().map(Done::Built)
            }
        }));
    }

    fn for_pytest(&self) -> Result<String> {
        let (tests, mut bytes) = (
            Tests::read(&self.editor.text(), &self.model, &mut allowance(false))?,
            Vec::new(),
        );
        let mut writer = PytestWriter::new(&self.model, &mut bytes)?;
        writer.take_all(&tests.inputs, &tests.words)?;
        writer.finish()?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn replace(&mut self, text: &str) {
        if text.len() > MOST_BYTES {
            return self.complain("This view holds a suite of up to 1 MB. The commands `suite` and `judge` take any size.");
        }
        self.earlier.push(self.editor.text());
        let tests = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        self.editor.set_text(&itertools::join(tests, "\n"));
        self.judge();
    }

    fn save(&mut self, path: PathBuf, context: &mut Context) {
        let text = if path.extension().is_some_and(|ending| ending == "py") {
            self.for_pytest()
        } else {
            Ok(self.editor.text())
        };
        match text.and_then(|text| Ok(write_text(&path, &text)?)) {
            Ok(()) => context.say(format!("Saved to {}.", path.display())),
            Err(why) => context.say(format!("Not saved: {why}.")),
        }
    }

    /// The dialogue that is open afterwards.
    fn answer(
        &mut self,
        mut dialog: Dialog,
        action: &Action,
        context: &mut Context,
    ) -> Option<Dialog> {
        match &mut dialog {
            Dialog::Method(menu) => match menu.update(action) {
                Some(Reply::Given(index)) => self.build(Method::suiting(&self.model)[index], false),
                Some(Reply::Cancelled) => {}
                None => return Some(dialog),
            },
            Dialog::Open(prompt) => match prompt.update(action) {
                Some(Reply::Given(name)) => match read_text(&typed_path(&name), Encoding::UTF_8) {
                    Ok(text) => self.replace(&text),
                    Err(why) => {
                        prompt.note = format!("Not opened: {why}.");
                        return Some(dialog);
                    }
                },
                Some(Reply::Cancelled) => {}
                None => return Some(dialog),
            },
            Dialog::Run(prompt) => match prompt.update(action) {
                Some(Reply::Given(named)) => {
                    self.running = Some(Running::start(
                        self.model.clone(),
                        self.editor.text(),
                        named.clone(),
                    ));
                    self.program = named;
                }
                Some(Reply::Cancelled) => {}
                None => return Some(dialog),
            },
            Dialog::Save(prompt) => match prompt.update(action) {
                Some(Reply::Given(name)) => match typed_path(&name) {
                    path if path.exists() => {
                        return Some(Dialog::Overwrite(
                            Menu::confirm(
                                "Save",
                                &format!("{} exists already. Overwrite it?", name_of(&path)),
                            ),
                            path,
                        ));
                    }
                    path => self.save(path, context),
                },
                Some(Reply::Cancelled) => {}
                None => return Some(dialog),
            },
            Dialog::Overwrite(menu, path) => match menu.update(action) {
                Some(Reply::Given(Menu::YES)) => self.save(path.clone(), context),
                Some(_) => {}
                None => return Some(dialog),
            },
        }
        None
    }

    fn ask_for_name(&self, title: &str) -> Prompt {
        let mut prompt = Prompt::new(
            title,
            "A test on each line. Saved with the ending .py, it is a file for pytest.",
        );
        prompt.field = Field::new(&format!("{}-tests.txt", file_stem(self.model.name())));
        prompt
    }

    fn act(&mut self, action: &Action, context: &mut Context) {
        match action {
            Action::Fresh => {
                let names = Method::suiting(&self.model)
                    .iter()
                    .map(|method| method.name());
                self.dialog = Some(Dialog::Method(Menu::new(
                    "Build",
                    "By which method? Undo brings your tests back.",
                    names.collect(),
                )));
            }
            Action::Solution => self.dialog = Some(Dialog::Open(self.ask_for_name("Open a suite"))),
            Action::Save => self.dialog = Some(Dialog::Save(self.ask_for_name("Save the suite"))),
            Action::Add => self.build(Method::Best, true),
            Action::Reset if self.running.take().is_none() && !context.locked => {
                let mut prompt = Prompt::new("Run the tests on", HOW_TO_NAME_IT);
                prompt.field = Field::new(&self.program);
                self.dialog = Some(Dialog::Run(prompt));
            }
            Action::Sheet => {
                self.extra_states = (self.extra_states + 1) % (MOST_HIDDEN + 1);
                self.judge();
            }
            Action::Undo if let Some(text) = self.earlier.pop() => {
                self.editor.set_text(&text);
                self.judge();
            }
            Action::Watch if let Some(run) = &self.finding.run => {
                context.open(Drive::watching("Specification and survivor", run))
            }
            Action::PanUp | Action::PanDown => self.pager.update(action),
            _ => {
                let before = self.editor.text();
                if self.editor.update(action) == Edited::Submit {
                    self.judge();
                } else if self.editor.text() != before {
                    // The verdict was on other tests.
                    (self.finding.verdict, self.job, self.running) = (None, None, None);
                }
            }
        }
    }
}

impl View for Suite {
    fn title(&self) -> String {
        format!("Suite › {}", hidden_states(self.extra_states))
    }

    fn offers(&self) -> Vec<Offer> {
        match &self.dialog {
            Some(Dialog::Method(menu) | Dialog::Overwrite(menu, _)) => menu.offers(),
            Some(Dialog::Open(prompt)) => prompt.offers("open"),
            Some(Dialog::Run(prompt)) => prompt.offers("run"),
            Some(Dialog::Save(prompt)) => prompt.offers("save"),
            None => {
                let (mut offers, own) = (
                    self.editor.offers(),
                    [
                        self.finding
                            .run
                            .as_ref()
                            .map(|_| Offer::new(Action::Watch, "survivor")),
                        Some(Offer::new(Action::Fresh, "build")),
                        Some(Offer::new(
                            Action::Reset,
                            if self.running.is_some() {
                                "stop"
                            } else {
                                "run"
                            },
                        )),
                        Some(Offer::new(Action::Solution, "open")),
                        Some(Offer::new(Action::Save, "save")),
                        (!self.model.is_nondeterministic())
                            .then(|| Offer::new(Action::Sheet, "hidden states")),
                        (!self.earlier.is_empty()).then(|| Offer::new(Action::Undo, "undo")),
                        self.pager.overflows().then(Offer::pan),
                        (!self.model.is_nondeterministic())
                            .then(|| Offer::new(Action::Add, "top up")),
                    ],
                );
                offers.splice(1..1, own.into_iter().flatten());
                offers
            }
        }
    }

    fn typing(&self) -> bool {
        !matches!(self.dialog, Some(Dialog::Method(_) | Dialog::Overwrite(..)))
    }

    fn poll_every(&self) -> Option<Duration> {
        (self.job.is_some() || self.running.is_some()).then_some(POLL)
    }

    fn shown(&mut self, context: &mut Context) {
        if self.editor.text().is_empty() {
            self.editor
                .set_text(self.open_machine.borrow_mut().suite(context));
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match self.dialog.take() {
            dialog if action == Action::Tick => self.dialog = dialog,
            Some(dialog) => self.dialog = self.answer(dialog, &action, context),
            None => self.act(&action, context),
        }
        if let Some(ran) = self.running.as_ref().and_then(Running::poll) {
            self.running = None;
            match ran {
                Ok((passed, text)) => self.tell(Finding {
                    verdict: Some(if passed {
                        ("Passed", Role::Good)
                    } else {
                        ("Failed", Role::Bad)
                    }),
                    text,
                    run: None,
                }),
                Err(why) => self.complain(format_args!("{why:#}")),
            }
        }
        if let Some(done) = self.job.as_ref().and_then(Job::poll) {
            self.job = None;
            match done {
                Ok(Done::Built(text)) => self.replace(&text),
                Ok(Done::Judged(finding)) => self.tell(finding),
                Err(why) => self.complain(why),
            }
        }
        self.open_machine
            .borrow_mut()
            .set_suite(self.editor.text(), context);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (tests, verdict) = if area.width >= 110 {
            split_left(area, area.width * 2 / 5)
        } else {
            split_top(area, area.height * 2 / 5)
        };
        let inside = canvas.pane(tests, "Your tests");
        canvas.with_keys(self.dialog.is_none(), |canvas| {
            self.editor.draw(inside, &[], canvas)
        });
        let (title, role) = match self.finding.verdict {
            _ if self.job.is_some() || self.running.is_some() => ("Working", Role::Dim),
            verdict => verdict.unwrap_or(("Not judged yet", Role::Title)),
        };
        let inside = padded(canvas.pane_as(verdict, title, role));
        self.pager.draw(
            inside,
            &prose::wrap_text(self.finding.text.trim_end(), inside.width, canvas.charset),
            canvas,
        );
        match &self.dialog {
            Some(Dialog::Method(menu) | Dialog::Overwrite(menu, _)) => menu.draw(area, canvas),
            Some(Dialog::Open(prompt) | Dialog::Run(prompt) | Dialog::Save(prompt)) => {
                prompt.draw(area, canvas)
            }
            None => {}
        }
    }
}
