//! What is wrong with a scene, and at which key.

use std::fmt::Display;

use wayfold_core::internal::Cancelled;
use wayfold_core::internal::spelling::suggestion;
use wayfold_query::BuildError;

use crate::key::Key;
use crate::{ErrorKind, ImportError};

pub(crate) struct Fault {
    pub(crate) key: Key,
    pub(crate) cause: Cause,
}

pub(crate) enum Cause {
    Here(ErrorKind, String),
    /// In the file that the key names.
    InFile(Box<ImportError>),
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        let cause = Cause::Here(ErrorKind::Cancelled, BuildError::Cancelled.to_string());
        Self { key: Key::default(), cause }
    }
}

impl Key {
    pub(crate) fn invalid(&self, cause: impl Display) -> Fault {
        Fault { key: self.clone(), cause: Cause::Here(ErrorKind::Invalid, cause.to_string()) }
    }

    pub(super) fn in_file(&self, error: ImportError) -> Fault {
        Fault { key: self.clone(), cause: Cause::InFile(error.into()) }
    }

    /// The fault of a name that is not among the `known` names of its `kind`.
    pub(super) fn unknown<'a>(
        &self,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Fault {
        const LISTED: usize = 12;
        let known: Vec<_> = known.collect();
        let guess = suggestion(name, known.iter().copied());
        let mut known: Vec<_> =
            known.iter().take(LISTED + 1).map(|name| format!("{name:?}")).collect();
        if let Some(last) = known.get_mut(LISTED) {
            *last = "...".into();
        }
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        self.invalid(format_args!("there is no {kind} {name:?}; the scene has {known}{guess}"))
    }

    /// Refuses the first of these keys of a table that was given, since it would have no effect.
    pub(super) fn refuse(&self, keys: &[(&str, bool)], reason: &str) -> Result<(), Fault> {
        let given = keys.iter().find(|(_, is_given)| *is_given);
        given.map_or(Ok(()), |(name, _)| Err(self.dot(name).invalid(reason)))
    }
}

/// Lays the blame for an error of the library on a key.
pub(super) trait Blame<T> {
    fn at(self, key: &Key) -> Result<T, Fault>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn at(self, key: &Key) -> Result<T, Fault> {
        self.map_err(|cause| key.invalid(cause))
    }
}
