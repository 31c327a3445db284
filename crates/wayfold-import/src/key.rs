//! Places in a scene, and the lines that they were written on.

use std::fmt::{self, Display};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::lenient_toml::tables;

/// The way to a value from the top of a scene. It reads as `graphs[2].mesh`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Key(Vec<Step>);

#[derive(Clone, Debug)]
enum Step {
    Name(String),
    Index(usize),
}

impl Key {
    pub(crate) fn top(name: &str) -> Self {
        Self::default().dot(name)
    }

    pub(crate) fn dot(&self, name: &str) -> Self {
        Self([&self.0[..], &[Step::Name(name.into())]].concat())
    }

    pub(crate) fn item(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    /// Each of `items`, with its key within this array.
    pub(crate) fn items<T>(self, items: &[T]) -> impl Iterator<Item = (Self, &T)> {
        items.iter().enumerate().map(move |(index, item)| (self.item(index), item))
    }

    /// The line of the value, or if it was left out, of the table that it would be in.
    ///
    /// A message from the library starts with the name of the value at fault, and `cause` is
    /// tried as one last step, so that the line is that value's own.
    pub(crate) fn line_in(&self, text: &str, cause: &str) -> Option<usize> {
        let top = tables(text).ok()?;
        let top = Spanned::new(top.span(), DeValue::Table(top.into_inner()));
        let culprit = Step::Name(cause.split(' ').next().unwrap_or_default().into());
        let mut value = &top;
        for step in self.0.iter().chain([&culprit]) {
            let inner = match step {
                Step::Name(name) => value.get_ref().get(name.as_str()),
                Step::Index(index) => value.get_ref().get(*index),
            };
            let Some(inner) = inner else { break };
            value = inner;
        }
        (!std::ptr::eq(value, &top)).then(|| line_at(text, value.span().start))
    }

    /// The key of the first NaN or infinity in `value`, which has this key, and its spelling.
    fn first_non_finite(&self, value: &DeValue<'_>) -> Option<(Self, String)> {
        match value {
            DeValue::Float(number) => {
                let is_finite = number.as_str().parse().is_ok_and(f64::is_finite);
                (!is_finite).then(|| (self.clone(), number.as_str().into()))
            }
            DeValue::Array(items) => (items.iter().enumerate())
                .find_map(|(index, item)| self.item(index).first_non_finite(item.get_ref())),
            DeValue::Table(table) => self.first_non_finite_in(table),
            _ => None,
        }
    }

    /// As [`Self::first_non_finite`], in a table.
    pub(crate) fn first_non_finite_in(&self, table: &DeTable<'_>) -> Option<(Self, String)> {
        table
            .iter()
            .find_map(|(name, item)| self.dot(name.get_ref()).first_non_finite(item.get_ref()))
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Name(name) if depth == 0 => f.write_str(name),
            Step::Name(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
