//! The one error for a value that makes no sense.

use std::fmt::{self, Debug, Display};

/// A value that makes no sense where it was given.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} is {}, but must be {}", .words.name, .words.value, .words.expected)]
pub struct InvalidValue {
    /// Boxed, so that a `Result` with this error is small, and takes little code to pass on.
    words: Box<Words>,
}

#[derive(Clone, PartialEq, Eq)]
struct Words {
    name: String,
    value: String,
    expected: String,
}

impl InvalidValue {
    /// Reads as "`name` is `value`, but must be `expected`".
    pub fn new(name: impl Display, value: impl Display, expected: impl Display) -> Self {
        Self::worded(&name, &value, &expected)
    }

    #[cold]
    #[inline(never)]
    fn worded(name: &dyn Display, value: &dyn Display, expected: &dyn Display) -> Self {
        let [name, value, expected] = [name, value, expected].map(ToString::to_string);
        Self { words: Box::new(Words { name, value, expected }) }
    }

    /// Says whose value it is: `radius` becomes `radius of profile "ogre"`.
    #[must_use]
    pub fn of(mut self, owner: impl Display) -> Self {
        self.words.name = format!("{} of {owner}", self.words.name);
        self
    }
}

impl Debug for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Words { name, value, expected } = &*self.words;
        let mut out = f.debug_struct("InvalidValue");
        out.field("name", name).field("value", value).field("expected", expected).finish()
    }
}
