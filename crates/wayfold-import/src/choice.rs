//! Settings that are one of a few words.

use wayfold_core::InvalidValue;
use wayfold_core::internal::spelling::suggestion;

use crate::text::quoted;

/// The choice that `word` names, in either case and with `_` or a space for `-`.
pub(crate) fn choose<T: Copy>(
    key: &str,
    word: &str,
    choices: &[(&str, T)],
) -> Result<T, InvalidValue> {
    let plain = word.trim().to_ascii_lowercase().replace(['_', ' '], "-");
    choices.iter().find(|choice| choice.0 == plain).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        let expected = format!("one of {}{}", names.join(", "), suggestion(word, names.clone()));
        InvalidValue::new(key, quoted(word), expected)
    })
}
