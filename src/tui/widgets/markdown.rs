//! A lesson's Markdown as wrapped lines.

use itertools::Itertools;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::prose::wrap;
use crate::draw::{Charset, Role, aligned};
use crate::tui::canvas::{Line, span};

pub fn render(markdown: &str, width: u16, charset: Charset) -> Vec<Line> {
    let mut page = Page {
        width: width.into(),
        charset,
        ..Page::default()
    };
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    while let Some(event) = events.next() {
        match event {
            // The image is the live machine, which has a pane of its own.
            Event::Start(Tag::Image { .. }) => {
                events.find(|event| *event == Event::End(TagEnd::Image));
            }
            Event::Start(tag) => page.start(&tag),
            Event::End(tag) => page.end(tag),
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                page.write(&text, None)
            }
            Event::Code(text) => page.write(&text, Some(Role::Code)),
            Event::SoftBreak => page.write(" ", None),
            Event::HardBreak => page.write("\n", None),
            _ => {}
        }
    }
    page.lines.pop_if(|last| last.is_empty());
    page.lines
}

#[derive(Default)]
struct Page {
    width: usize,
    charset: Charset,
    lines: Vec<Line>,
    /// The text of the block that is being read.
    pending: Line,
    roles: Vec<Role>,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    /// Of the open link. It follows the text, since a terminal has no other place for it.
    address: Option<String>,
    table: Vec<Vec<String>>,
}

impl Page {
    fn write(&mut self, text: &str, role: Option<Role>) {
        let role = role.or(self.roles.last().copied()).unwrap_or(Role::Text);
        self.pending.push(span(text, role));
    }

    fn start(&mut self, tag: &Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::Emphasis => self.roles.push(Role::Title),
            Tag::BlockQuote(_) => self.roles.push(Role::Marked),
            Tag::Link {
                dest_url,
                link_type,
                ..
            } => {
                self.roles.push(if &**dest_url == "#run" {
                    Role::Code
                } else {
                    Role::Text
                });
                let is_spelled_out = matches!(link_type, LinkType::Autolink | LinkType::Email);
                self.address =
                    (!is_spelled_out && !dest_url.starts_with('#')).then(|| dest_url.to_string());
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(*first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                self.bullet = Some(number.map_or(" • ".to_owned(), |n| format!("{n}. ")));
            }
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::BlockQuote(_) | TagEnd::Link => {
                self.roles.pop();
                if let Some(address) = self.address.take_if(|_| tag == TagEnd::Link) {
                    self.write(&format!(" <{address}>"), Some(Role::Code));
                }
            }
            TagEnd::Heading(_) => {
                self.roles.pop();
                self.flush();
            }
            TagEnd::Item => self.flush(),
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.gap();
                }
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.gap(),
            TagEnd::CodeBlock => {
                let text = self.take_text();
                self.verbatim(&text, |_| Role::Code);
            }
            TagEnd::TableCell => {
                let cell = self.take_text();
                if let Some(row) = self.table.last_mut() {
                    row.push(self.charset.spell(&cell).into_owned());
                }
            }
            TagEnd::Table => {
                let text = aligned(std::mem::take(&mut self.table));
                self.verbatim(&text, |row| if row == 0 { Role::Title } else { Role::Text });
            }
            _ => {}
        }
    }

    fn take_text(&mut self) -> String {
        self.pending.drain(..).map(|(text, _)| text).join("")
    }

    /// A line that is too wide is wrapped all the same, since no text may be cut off.
    fn verbatim(&mut self, text: &str, role: impl Fn(usize) -> Role) {
        for (row, line) in text.lines().enumerate() {
            let line = [span(format!(" {line}"), role(row))];
            self.lines.extend(wrap(&line, self.width, self.charset));
        }
        self.gap();
    }

    fn flush(&mut self) {
        let indent = 3 * self.lists.len();
        let text = std::mem::take(&mut self.pending);
        for mut line in wrap(&text, self.width.saturating_sub(indent), self.charset) {
            let bullet = self.bullet.take().unwrap_or_default();
            line.insert(0, span(format!("{bullet:>indent$}"), Role::Text));
            self.lines.push(line);
        }
    }

    fn gap(&mut self) {
        self.flush();
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(Line::new());
        }
    }
}
