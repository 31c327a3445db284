//! The text of a scene file, as people type it.

use serde::Deserialize;
use wayfold_core::internal::spelling::suggestion;

use crate::ImportError;
use crate::key::{Key, line_at};
use crate::lenient_toml::tables;
use crate::scene::Scene;
use crate::text::Text;

pub(crate) fn parse(text: &Text<'_>) -> Result<Scene, ImportError> {
    let line_of = |error: &toml::de::Error| error.span().map(|at| line_at(&text.content, at.start));
    let table = tables(&text.content).map_err(|error| {
        let line = line_of(&error);
        let written = line.and_then(|line| text.content.lines().nth(line - 1)).unwrap_or_default();
        text.error(format_args!("{}{}", error.message(), advice(written))).on_line(line)
    })?;
    if let Some((key, number)) = Key::default().first_non_finite_in(table.get_ref()) {
        let error = text.error(format_args!("{key} is {number}, but must be a finite number"));
        return Err(error.on_line(key.line_in(&text.content, "")));
    }
    Scene::deserialize(toml::de::Deserializer::from(table))
        .map_err(|error| text.error(in_plain_words(error.message())).on_line(line_of(&error)))
}

/// What is likely wrong with a line that is not TOML.
fn advice(line: &str) -> &'static str {
    let is_decimal = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    let value = line.split_once('=').unwrap_or_default().1.trim();
    if line.contains(['\u{201c}', '\u{201d}', '\u{201e}', '\u{2018}', '\u{2019}']) {
        "; TOML takes only straight quotes"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space, which TOML does not take for a space"
    } else if line.contains('\\') {
        "; write a file's name with / or in 'single quotes'"
    } else if !value.starts_with('[') && value.as_bytes().windows(3).any(is_decimal) {
        "; TOML takes a decimal point, and no comma in a number"
    } else if ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word)) {
        "; TOML takes true and false in lower case"
    } else if line.trim_start().starts_with(['/', ';']) {
        "; a comment starts with #"
    } else {
        ""
    }
}

/// Serde speaks of Rust's types, which a level designer need not know.
fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 9] = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("expected struct", "expected a table for the"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        (
            "map, expected a sequence",
            "one table, expected an array, or [[tables]] in double brackets",
        ),
        ("expected a sequence", "expected an array"),
    ];
    if let Some((key, known)) =
        (message.strip_prefix("unknown field `")).and_then(|rest| rest.split_once("`, expected"))
        && let guess = suggestion(key, known.split('`').skip(1).step_by(2))
        && !guess.is_empty()
    {
        return format!("unknown key `{key}`{guess}");
    }
    WORDS.iter().fold(message.into(), |text, (theirs, ours)| text.replace(theirs, ours))
}
