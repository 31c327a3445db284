//! Landmarks as bytes. They are tied to the order of the portals, which tuning may change, so they
//! are only ever a shortcut: stored landmarks that do not fit are ignored, and measured again.

use std::io::{self, Write};

use twox_hash::XxHash3_128;
use wayfold_core::Direction;
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::{Block, INFINITE, LANES};

use crate::hierarchy::{Hierarchy, Landmarks};

/// Two ways for each of the 64 landmarks that a world may have.
const MOST_COLUMNS: usize = 128;

impl Hierarchy {
    /// Writes the landmarks. Each block is a mask of its finite lanes, and then those.
    pub(crate) fn write_landmarks(&self, file: &mut dyn Write) -> io::Result<()> {
        let measured = self.landmarks.measured_on.as_deref().unwrap_or(self);
        file.write_all(&Writer::collect(|out| {
            _ = out.put(&measured.hash_of_portals()).put(&self.landmarks.bounds);
        }))?;
        for (id, region) in measured.occupied() {
            let mut out = Writer::default();
            // A lane without a portal is never read, and its value depends on past edits.
            let portals = region.outline.portals().chunks(LANES).cycle();
            for (Block(lanes), portals) in self.landmarks.of(id).iter().zip(portals) {
                let finite =
                    (0..LANES).filter(|&at| lanes[at] < INFINITE && portals[at] != Local::NONE);
                out.put(&finite.clone().fold(0u16, |mask, lane| mask | 1 << lane));
                finite.for_each(|lane| _ = out.put(&lanes[lane]));
            }
            file.write_all(&out.into_bytes())?;
        }
        Ok(())
    }

    /// A copy of the hierarchy with the landmarks in `bytes`, unless they were for other portals.
    pub(crate) fn read_landmarks(&self, bytes: &[u8]) -> Option<Self> {
        let mut input = Reader::new(bytes);
        let (hash, bounds): (u64, Vec<(usize, Direction)>) = input.get().ok()?;
        let is_listed =
            |count| (0..count).all(|column| bounds.iter().any(|bound| bound.0 == column));
        let count = bounds.last()?.0.saturating_add(1);
        let fits = count.max(bounds.len()) <= MOST_COLUMNS
            && bounds.is_sorted_by_key(|bound| bound.0)
            && is_listed(count);
        (fits && hash == self.hash_of_portals()).then_some(())?;
        let (mut landmarks, mut blocks) = (Landmarks::new(self, bounds.into()), Vec::new());
        for (id, region) in self.occupied() {
            blocks.clear();
            blocks.resize(region.outline.blocks() * count, Block::INFINITE);
            blocks.iter_mut().try_for_each(|block| read_block(&mut input, block))?;
            landmarks.set(id, region, &blocks);
        }
        input.is_empty().then(|| Self { landmarks: landmarks.tied_to(self), ..self.clone() })
    }

    pub(crate) fn hash_of_portals(&self) -> u64 {
        let mut out = Writer::default();
        for (id, region) in self.occupied() {
            out.put(&[id.0, region.graph, region.number]);
            region.outline.portals().iter().fold(&mut out, |out, portal| out.put(&portal.0));
        }
        XxHash3_128::oneshot(&out.into_bytes()) as u64
    }
}

#[inline]
fn read_block(input: &mut Reader<'_>, Block(lanes): &mut Block) -> Option<()> {
    let mut mask: u16 = input.get().ok()?;
    for bytes in input.raw(4 * mask.count_ones() as usize).ok()?.as_chunks().0 {
        lanes[mask.trailing_zeros() as usize % LANES] = i32::from_le_bytes(*bytes);
        mask &= mask - 1;
    }
    lanes.iter().fold(true, |all, lane| all & (0..=INFINITE).contains(lane)).then_some(())
}
