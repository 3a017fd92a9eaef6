//! How each kind of text looks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use ratatui::style::{Color, Modifier, Style};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::draw::Role;
use crate::format::{Encoding, ReadError, did_you_mean};
use crate::store::files::read_text;
use crate::store::{Document, Latest};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");
pub const DEFAULT: &str = "terminal";
pub const COLOURLESS: &str = "mono";

#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub name: String,
    styles: [Style; Role::Group8 as usize + 1],
}

/// The name of the theme that the user picked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Picked(pub Latest<Option<String>>);

impl Picked {
    pub const DOCUMENT: &str = "theme";
}

impl Document for Picked {
    fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }
}

/// `bold yellow on blue`: attributes, a colour, and after `on` the background.
fn style(text: &str) -> Result<Style, String> {
    let (mut style, mut words) = (Style::new(), text.split_whitespace());
    let colour = |word: &str| {
        let unknown = |_| format!("`{word}` is no colour: use a name, 0 to 255, or #rrggbb");
        word.parse::<Color>().map_err(unknown)
    };
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_uppercase()) {
            Some(attribute) => style.add_modifier(attribute),
            None if word.eq_ignore_ascii_case("on") => {
                style.bg(colour(words.next().unwrap_or(""))?)
            }
            None => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

impl Theme {
    pub fn own_folder(data: &Path) -> PathBuf {
        data.join("themes")
    }

    /// The bundled themes and the user's own.
    pub fn names(data: &Path) -> Vec<String> {
        let users_files = std::fs::read_dir(Theme::own_folder(data))
            .into_iter()
            .flatten();
        let users_files = users_files.flatten().map(|entry| entry.path());
        let paths = BUNDLED
            .files()
            .map(|file| file.path().to_owned())
            .chain(users_files);
        let themes = paths.filter(|path| path.extension().is_some_and(|e| e == "toml"));
        let names = themes.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let in_order = names.sorted_by_key(|name| (name != DEFAULT, name.clone()));
        in_order.dedup().collect()
    }

    /// A role that a user's theme leaves out looks as in the default theme.
    pub fn named(name: &str, data: &Path) -> anyhow::Result<Self> {
        let names = Self::names(data);
        if !names.iter().any(|known| known == name) {
            let suggestion = did_you_mean(name, names.iter().map(String::as_str));
            anyhow::bail!(
                "there is no theme `{name}`{suggestion} ({})",
                names.join(", ")
            );
        }
        let mut theme = Self {
            name: name.to_owned(),
            ..Self::default()
        };
        for layer in [DEFAULT, name].into_iter().dedup() {
            let file = BUNDLED.get_file(format!("{layer}.toml"));
            theme.apply(file.and_then(|f| f.contents_utf8()).unwrap_or_default())?;
        }
        let users_file = Theme::own_folder(data).join(format!("{name}.toml"));
        if users_file.exists() {
            let path = users_file.display().to_string();
            let text = read_text(&users_file, Encoding::UTF_8)
                .with_context(|| format!("cannot read {path}"))?;
            (theme.apply(&text)).map_err(|error| anyhow!(error.render(&path, &text)))?;
        }
        Ok(theme)
    }

    fn apply(&mut self, text: &str) -> Result<(), ReadError> {
        for (role, look) in toml::from_str::<BTreeMap<Role, Spanned<String>>>(text)? {
            let parsed = style(look.get_ref());
            self.styles[role as usize] =
                parsed.map_err(|cause| ReadError::at(look.span(), cause))?;
        }
        Ok(())
    }

    pub fn style(&self, role: Role) -> Style {
        let text = Style::reset().patch(self.styles[Role::Text as usize]);
        text.patch(self.styles[role as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_themes_load_and_a_users_theme_is_found_or_faulted_by_line() {
        let data = tempfile::tempdir().unwrap();
        let data = data.path();
        std::fs::create_dir(Theme::own_folder(data)).unwrap();
        let write = |text| std::fs::write(Theme::own_folder(data).join("mine.toml"), text).unwrap();
        write("good = 'Bold blue on #102030'");
        let names = Theme::names(data);
        assert_eq!(
            names,
            ["terminal", "contrast", "dark", "light", "mine", "mono"]
        );
        assert!(names.iter().all(|name| Theme::named(name, data).is_ok()));

        let mine = Theme::named("mine", data).unwrap();
        assert_eq!(mine.style(Role::Good).bg, Some(Color::Rgb(16, 32, 48)));
        assert_eq!(mine.style(Role::Bad).fg, Some(Color::Red));
        write("\nbad = 'blod'");
        let error = Theme::named("mine", data).unwrap_err().to_string();
        assert!(
            error.contains("mine.toml:2") && error.contains("`blod`"),
            "{error}"
        );
    }
}
