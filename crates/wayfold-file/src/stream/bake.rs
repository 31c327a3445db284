//! Giving a baked world sectors.

use std::io::Cursor;
use std::path::Path;

use wayfold_core::Spool;
use wayfold_core::internal::bytes::Records;
use wayfold_core::internal::check;
use wayfold_query::World;
use wayfold_query::internal::snapshot;
use wayfold_query::terrain::internal::GROUND;
use wayfold_world::SectoredWorld;

use crate::baked::{Output, Sectors};
use crate::container::{NAME, Record};
use crate::origin::fingerprint_of;
use crate::{BakedWorld, Fault, FileError, whole_file};

impl BakedWorld {
    /// Adds what it takes to [stream](crate::SectorFile) the file, in sectors of 256 cells, or without a terrain of 256 m.
    ///
    /// The world gets new landmarks now if it has been edited. The file's world has levels, and a table cap of 16 MB unless
    /// it has another. Levels that this world lacks are built as the file is written, and [`Self::save`] never holds them whole.
    pub fn with_sectors(self) -> Self {
        self.in_sectors(256)
    }

    /// As [`Self::with_sectors`], with another side: a multiple of 32, up to 4,096.
    pub fn with_sector_side(self, side: u32) -> Result<Self, FileError> {
        let holds = (32..=4096).contains(&side) && side.is_multiple_of(32);
        check::that(holds, "the side of a sector", side, "a multiple of 32, up to 4,096")?;
        Ok(self.in_sectors(side))
    }

    fn in_sectors(mut self, side: u32) -> Self {
        (self.world, self.sectors) = (prepare(self.world), Some(Sectors { side, prepare, write }));
        self
    }
}

/// A spool on the disk that a file is to be saved to, for the heights of a terrain that does not fit in memory. It leaves that
/// file alone, and is gone once it has been dropped.
pub fn spool_beside(path: impl AsRef<Path>) -> Result<Spool, FileError> {
    whole_file::spool_beside(path.as_ref())
        .map_err(|error| FileError::from(error).at(path.as_ref()))
}

/// A world whose landmarks were measured on it as it is.
fn prepare(mut world: World) -> World {
    let is_edited = world.version() > 0;
    if world.needs_refresh() {
        world = world.refreshed();
    }
    if is_edited { world.refreshed() } else { world }
}

fn write(baked: &BakedWorld, side: u32, out: Output<'_, '_>) -> Result<(), Fault> {
    let world = snapshot(&baked.world);
    let (mut records, ground) = (world.store_for_sectors(&baked.registry)?, world.lazy_ground());
    // The few that lie after the ground are repeated, so that a file which is cut short there still opens.
    let mut last = Records::default();
    records
        .iter()
        .filter(|record| record.0 > GROUND)
        .for_each(|(tag, key, bytes)| last.set(tag, key, bytes.to_vec()));
    let name = fingerprint_of(&Record::all(&records, ground.as_slice()))?;
    records.put(NAME, 0, &(name, Records::default().patch_to(&last)));

    let spool = out
        .path
        .map_or_else(|| Ok(Spool::new(Cursor::new(Vec::new()))), whole_file::spool_beside)?;
    let sectored = SectoredWorld::new::<Fault>(world, side, &spool, out.reporter, &mut records)?;
    baked.write_with(records, ground.into_iter().chain(sectored.sections()).collect(), out.bytes)
}
