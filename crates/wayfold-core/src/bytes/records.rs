//! A whole world as many small values, each under a name that lasts through edits.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io};

use super::{Reader, Store, Writer};
use crate::InvalidValue;
use crate::sort::lean_map;

/// The name of a section: the records of one kind.
pub type Tag = [u8; 4];

/// Bytes under a tag and a key, in the order of both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records<'a>(BTreeMap<(Tag, u64), Cow<'a, [u8]>>);

/// What turns some [`Records`] into others: the new bytes of each record, or none if it goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch(Vec<(Tag, u64, Option<Vec<u8>>)>);

crate::store_fields!(Patch { 0 });

/// A section that is too large to hold. Its records are made again each time that they are written.
pub struct LazySection<'a> {
    /// Its name.
    pub tag: Tag,
    /// The keys of its records, rising.
    pub keys: Vec<u64>,
    /// Writes the record of a key.
    pub write: Box<WriteRecord<'a>>,
}

type WriteRecord<'a> = dyn Fn(u64, &mut dyn io::Write) -> io::Result<()> + 'a;

impl fmt::Debug for LazySection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazySection").field("tag", &self.tag).finish_non_exhaustive()
    }
}

impl<'a> Records<'a> {
    /// Sets a record to what `write` writes.
    pub fn add(&mut self, tag: Tag, key: u64, write: impl FnOnce(&mut Writer)) {
        self.set(tag, key, Writer::collect(write));
    }

    /// As [`Self::add`], under the key after the section's last, which it returns.
    pub fn push(&mut self, tag: Tag, write: impl FnOnce(&mut Writer)) -> u64 {
        let last = self.0.range((tag, 0)..=(tag, u64::MAX)).next_back();
        let key = last.map_or(0, |((_, key), _)| key + 1);
        self.add(tag, key, write);
        key
    }

    /// Sets a record to one value.
    pub fn put(&mut self, tag: Tag, key: u64, value: &impl Store) {
        self.add(tag, key, |out| value.write(out));
    }

    /// Sets a record to these bytes.
    pub fn set(&mut self, tag: Tag, key: u64, bytes: impl Into<Cow<'a, [u8]>>) {
        self.0.insert((tag, key), bytes.into());
    }

    /// Takes out every record whose tag is not `kept`.
    pub fn retain(&mut self, kept: impl Fn(Tag) -> bool) {
        self.0.retain(|&(tag, _), _| kept(tag));
    }

    /// A record's bytes.
    pub fn get(&self, tag: Tag, key: u64) -> Option<&[u8]> {
        self.0.get(&(tag, key)).map(|bytes| &**bytes)
    }

    /// Every record.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64, &[u8])> {
        self.0.iter().map(|(&(tag, key), bytes)| (tag, key, &**bytes))
    }

    /// The keys of a section.
    pub fn keys(&self, tag: Tag) -> impl Iterator<Item = u64> {
        self.0.range((tag, 0)..=(tag, u64::MAX)).map(|(&(_, key), _)| key)
    }

    /// Reads all of a record, which must be there. An error says which it was.
    pub fn read<'s, T>(
        &'s self,
        tag: Tag,
        key: u64,
        read: impl FnOnce(&mut Reader<'s>) -> Result<T, InvalidValue>,
    ) -> Result<T, InvalidValue> {
        let place = format_args!("record {key} in section {}", tag.escape_ascii());
        let bytes = self.get(tag, key).ok_or_else(|| InvalidValue::new(place, "missing", "there"));
        Reader::whole(bytes?, read).map_err(|error| error.of(place))
    }

    /// Reads all of a section, whose keys must count from 0.
    pub fn read_all<'s, T>(
        &'s self,
        tag: Tag,
        mut read: impl FnMut(u64, &mut Reader<'s>) -> Result<T, InvalidValue>,
    ) -> Result<Vec<T>, InvalidValue> {
        let keys = 0..self.keys(tag).count() as u64;
        keys.map(|key| self.read(tag, key, |input| read(key, input))).collect()
    }

    /// What turns these into `other`.
    pub fn patch_to(&self, other: &Records<'_>) -> Patch {
        let gone = self.iter().filter(|&(tag, key, _)| other.get(tag, key).is_none());
        let set = other.iter().filter(|&(tag, key, bytes)| self.get(tag, key) != Some(bytes));
        let set = set.map(|(tag, key, bytes)| (tag, key, Some(bytes.to_vec())));
        Patch(gone.map(|(tag, key, _)| (tag, key, None)).chain(set).collect())
    }

    /// These with a patch applied. No bytes are copied.
    pub fn patched<'s>(&'s self, patch: &'s Patch) -> Records<'s> {
        let mut records =
            Records(lean_map(self.iter().map(|(tag, key, bytes)| ((tag, key), bytes.into()))));
        for (tag, key, bytes) in &patch.0 {
            match bytes {
                Some(bytes) => records.set(*tag, *key, &bytes[..]),
                None => _ = records.0.remove(&(*tag, *key)),
            }
        }
        records
    }
}

impl Patch {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys of the records that it changes in a section.
    pub fn keys(&self, tag: Tag) -> impl Iterator<Item = u64> {
        self.0.iter().filter(move |change| change.0 == tag).map(|change| change.1)
    }

    /// Leaves out the changes to a section.
    pub fn leave_out(&mut self, tag: Tag) {
        self.0.retain(|change| change.0 != tag);
    }
}
