//! A scene's TOML, read so that the case of a key and the `.0` of a whole number do not matter.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

/// The tables whose keys are the user's own names, and so keep their case.
const OF_NAMES: [&str; 4] = ["areas", "profiles", "gates", "buildings"];

/// The TOML, with its keys in lower case and `16.0` as `16`.
pub(crate) fn tables(text: &str) -> Result<Spanned<DeTable<'_>>, toml::de::Error> {
    let mut top = DeTable::parse(text)?;
    tidy_table(top.get_mut(), false, text);
    Ok(top)
}

fn tidy_table<'a>(table: &mut DeTable<'a>, has_names: bool, text: &'a str) {
    let has_capitals =
        |key: &&Spanned<DeString<'_>>| !has_names && key.get_ref().contains(char::is_uppercase);
    for mut key in table.keys().filter(has_capitals).cloned().collect::<Vec<_>>() {
        let lower = key.get_ref().to_ascii_lowercase();
        // One that is there in both cases stays, and is refused as unknown.
        if !table.contains_key(lower.as_str())
            && let Some(value) = table.remove(&key)
        {
            *key.get_mut() = lower.into();
            table.insert(key, value);
        }
    }
    for (key, value) in table.iter_mut() {
        tidy_value(value, !has_names && OF_NAMES.contains(&&**key.get_ref()), text);
    }
}

fn tidy_value<'a>(value: &mut Spanned<DeValue<'a>>, has_names: bool, text: &'a str) {
    let written = text.get(value.span()).unwrap_or_default();
    match value.get_mut() {
        DeValue::Table(table) => tidy_table(table, has_names, text),
        DeValue::Array(items) => items.iter_mut().for_each(|item| tidy_value(item, false, text)),
        float @ DeValue::Float(_) => {
            let whole = written.trim_end_matches('0').strip_suffix('.');
            let whole = whole.filter(|whole| whole.parse::<u32>().is_ok());
            if let Some(Ok(integer)) = whole.map(DeValue::parse) {
                *float = integer.into_inner();
            }
        }
        _ => {}
    }
}
