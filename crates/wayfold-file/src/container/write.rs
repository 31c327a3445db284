//! Writing records to a stream. Its directories come first, so a lazy record is made twice: to be measured, and to be written.

use std::io::{self, BufWriter, Write};

use wayfold_core::internal::bytes::{LazySection, Records, Tag, Writer};

use super::{Format, INDEX_ENTRY, VERSION, checksum};

/// One record of a file that is being written.
pub(crate) struct Record<'a> {
    pub(crate) tag: Tag,
    pub(crate) key: u64,
    body: Body<'a>,
}

enum Body<'a> {
    Held(&'a [u8]),
    Lazy(&'a LazySection<'a>),
}

impl<'a> Record<'a> {
    /// All those of a file, in order. No section may be in both lists.
    pub(crate) fn all(records: &'a Records<'_>, lazy: &'a [LazySection<'a>]) -> Vec<Self> {
        let mut all = Vec::from_iter(records.iter().map(|(tag, key, bytes)| Self {
            tag,
            key,
            body: Body::Held(bytes),
        }));
        for section @ &LazySection { tag, .. } in lazy {
            let at = all.partition_point(|record| record.tag < tag);
            let later = all.split_off(at);
            all.extend(
                section
                    .keys
                    .iter()
                    .map(|&key| Self { tag, key, body: Body::Lazy(section) })
                    .chain(later),
            );
        }
        all
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.body {
            Body::Held(bytes) => out.write_all(bytes),
            Body::Lazy(section) => (section.write)(self.key, out),
        }
    }
}

/// The length and the checksum of what is written to it.
#[derive(Default)]
struct Measure(u64, crc32fast::Hasher);

impl Write for Measure {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        self.1.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Format {
    pub(crate) fn pack(&self, records: &Records<'_>) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&Record::all(records, &[]), &mut bytes)
            .expect("writing to memory does not fail");
        bytes
    }

    pub(crate) fn write(&self, records: &[Record<'_>], out: &mut dyn Write) -> io::Result<()> {
        let sections: Vec<_> = records.chunk_by(|a, b| a.tag == b.tag).collect();
        let mut offset = (Self::HEADER + sections.len() * INDEX_ENTRY + 4) as u64;
        let (mut index, mut directories) = (Writer::default(), Vec::new());
        for section in &sections {
            let (directory, len) = directory_of(section)?;
            let known = self.sections.iter().find(|known| known.0 == section[0].tag);
            index.put(known.expect("every section that is written is listed"));
            index.put(&(section.len() as u32, offset, len, checksum(&directory)));
            directories.push(directory);
            offset += len;
        }
        let header = Writer::collect(|out| {
            out.put(&(self.magic, VERSION, sections.len() as u32, offset));
        });

        let mut out = BufWriter::with_capacity(1 << 16, out);
        for part in [header, index.into_bytes()] {
            out.write_all(&part)?;
            out.write_all(&checksum(&part).to_le_bytes())?;
        }
        for (section, directory) in sections.iter().zip(directories) {
            out.write_all(&directory)?;
            section.iter().try_for_each(|record| record.write(&mut out))?;
        }
        out.flush()
    }
}

/// A section's directory, and the length of all the section.
fn directory_of(section: &[Record<'_>]) -> io::Result<(Vec<u8>, u64)> {
    let (mut directory, mut total) = (Writer::default(), 0);
    for record in section {
        let mut measure = Measure::default();
        record.write(&mut measure)?;
        directory.put(&(record.key, measure.0, measure.1.finalize()));
        total += measure.0;
    }
    let directory = directory.into_bytes();
    total += directory.len() as u64;
    Ok((directory, total))
}
