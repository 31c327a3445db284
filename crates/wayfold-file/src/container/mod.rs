//! Records in a file: a header, an index of sections, and in each a directory of its records. One
//! checksum covers each byte. `FORMAT.md` has the layout.

mod seek;
mod write;

pub(crate) use seek::Directory;
pub(crate) use write::Record;

use crc32fast::hash as checksum;
use wayfold_query::core::InvalidValue;
use wayfold_query::core::internal::bytes::{Reader, Records, Tag};
use wayfold_query::core::internal::paged::PARCELS;
use wayfold_world::Snapshot;

use crate::Fault;

const VERSION: u32 = 1;
/// The flag of a section without which the file would give wrong answers.
const REQUIRED: u32 = 1;
/// The bytes of an entry of the index, and of a directory.
const INDEX_ENTRY: usize = 36;
const DIRECTORY_ENTRY: usize = 20;

/// A kind of file.
pub(crate) struct Format {
    name: &'static str,
    magic: [u8; 8],
    /// Those that this version knows.
    sections: &'static [Section],
}

/// A tag, the version of its records, and its flags.
type Section = (Tag, u32, u32);

pub(crate) const AGENTS: Tag = *b"AGNT";
pub(crate) const NAME: Tag = *b"NAME";
pub(crate) const ORIGINS: Tag = *b"ORIG";
pub(crate) const TABLES: Tag = *b"TABL";

pub(crate) const WORLD: Format = Format {
    name: "baked world",
    magic: *b"WAYFOLD\n",
    sections: &[
        (AGENTS, 1, 0),
        (*b"BLOK", 1, REQUIRED),
        (*b"EDIT", 1, REQUIRED),
        (*b"FLOR", 1, REQUIRED),
        (*b"GARD", 1, REQUIRED),
        (*b"GATE", 1, REQUIRED),
        (*b"GEOM", 1, REQUIRED),
        (Snapshot::GRAPHS, 1, REQUIRED),
        (Snapshot::LEVELS, 1, 0),
        (*b"LINK", 1, REQUIRED),
        (Snapshot::LANDMARKS, 2, 0),
        (*b"OBST", 1, REQUIRED),
        (*b"OCCL", 1, REQUIRED),
        (NAME, 1, 0),
        (ORIGINS, 1, 0),
        (*b"PAST", 1, REQUIRED),
        (PARCELS, 1, 0),
        (*b"PROF", 1, REQUIRED),
        (*b"RGNS", 1, 0),
        (Snapshot::RESIDENT_GRAPHS, 1, 0),
        (Snapshot::RESIDENT, 1, 0),
        (Snapshot::SECTORS, 1, 0),
        (*b"SECT", 1, REQUIRED),
        (*b"SETS", 1, REQUIRED),
        (TABLES, 1, 0),
        (*b"TERR", 1, REQUIRED),
    ],
};

pub(crate) const STATE: Format = Format {
    name: "saved state",
    magic: *b"WAYSAVE\n",
    sections: &[
        (*b"AREA", 1, 0),
        (*b"CHNG", 1, REQUIRED),
        (*b"CRWD", 1, REQUIRED),
        (*b"DIFF", 1, 0),
        (*b"FLOR", 1, REQUIRED),
        (*b"GEOM", 1, REQUIRED),
    ],
};

impl Format {
    /// The magic, the version, the number of sections, the file's length and a checksum.
    pub(crate) const HEADER: usize = 28;

    /// The length of the file that starts with these bytes.
    pub(crate) fn length(&self, bytes: &[u8]) -> Result<u64, Fault> {
        self.header(&mut Reader::new(bytes)).map(|(_, length)| length)
    }

    /// Checks every byte, and returns the records of the sections that this version knows.
    pub(crate) fn unpack<'a>(&self, bytes: &'a [u8]) -> Result<Records<'a>, Fault> {
        let mut input = Reader::new(bytes);
        let (count, length) = self.header(&mut input)?;
        if bytes.len() as u64 != length {
            let more =
                if bytes.len() as u64 > length { "more".into() } else { bytes.len().to_string() };
            return Err(Fault::Damaged(format!("it should have {length} bytes, and has {more}")));
        }
        let index = input.raw((count as usize).saturating_mul(INDEX_ENTRY)).map_err(cut_short)?;
        verify(index, input.get().map_err(cut_short)?, format_args!("the index"))?;

        let mut offset = Self::HEADER + index.len() + 4;
        let (mut index, mut records, mut last) = (Reader::new(index), Records::default(), None);
        while !index.is_empty() {
            let (section, (count, start, len, sum)): (Section, (u32, usize, usize, _)) =
                index.get()?;
            sound(start == offset && last < Some(section.0), "its sections are out of order")?;
            let mut body = Reader::new(input.raw(len).map_err(cut_short)?);
            let directory =
                body.raw((count as usize).saturating_mul(DIRECTORY_ENTRY)).map_err(cut_short)?;
            verify(directory, sum, format_args!("section {}", section.0.escape_ascii()))?;
            let is_known = self.knows(section)?;
            unpack_section(section.0, directory, body, |key, bytes| {
                if is_known {
                    records.set(section.0, key, bytes);
                }
            })?;
            (offset, last) = (offset + len, Some(section.0));
        }
        sound(input.is_empty(), "something follows its last section").map(|()| records)
    }

    /// The number of sections, and the file's length.
    fn header(&self, input: &mut Reader<'_>) -> Result<(u32, u64), Fault> {
        let mut fields = input.clone();
        if fields.get().ok() != Some(self.magic) {
            return Err(Fault::OtherKind(self.name));
        }
        match fields.get::<u32>().map_err(cut_short)? {
            VERSION => {}
            version => return Err(Fault::TooNew(format!("format {version}"))),
        }
        let header = input.raw(Self::HEADER - 4).map_err(cut_short)?;
        verify(header, input.get().map_err(cut_short)?, format_args!("the header"))?;
        Ok(fields.get()?)
    }

    /// A section that is not known is passed over, unless it is required.
    fn knows(&self, (tag, version, flags): Section) -> Result<bool, Fault> {
        let is_known = self.sections.iter().any(|known| (known.0, known.1) == (tag, version));
        if !is_known && flags & REQUIRED != 0 {
            return Err(Fault::TooNew(format!(
                "version {version} of section {}",
                tag.escape_ascii()
            )));
        }
        Ok(is_known)
    }
}

fn unpack_section<'a>(
    tag: Tag,
    directory: &[u8],
    mut body: Reader<'a>,
    mut take: impl FnMut(u64, &'a [u8]),
) -> Result<(), Fault> {
    let (mut directory, mut last) = (Reader::new(directory), None);
    while !directory.is_empty() {
        let (key, len, sum) = directory.get()?;
        sound(last.replace(key) < Some(key), "its records are out of order")?;
        let bytes = body.raw(len).map_err(cut_short)?;
        verify(bytes, sum, format_args!("record {key} in section {}", tag.escape_ascii()))?;
        take(key, bytes);
    }
    sound(body.is_empty(), "something follows the last record of a section")
}

fn verify(bytes: &[u8], sum: u32, what: std::fmt::Arguments<'_>) -> Result<(), Fault> {
    sound(checksum(bytes) == sum, format_args!("the checksum of {what} is wrong"))
}

fn sound(holds: bool, fault: impl std::fmt::Display) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Damaged(fault.to_string())) }
}

fn cut_short(_: InvalidValue) -> Fault {
    Fault::Damaged("it ends too soon".into())
}
