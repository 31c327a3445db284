//! `wayfold bake`

use std::io::Write;
use std::path::PathBuf;

use wayfold_core::internal::check;
use wayfold_file::{BakedWorld, spool_beside};
use wayfold_query::World;

use super::table::TableFlags;
use crate::outcome::{Failure, Outcome};
use crate::progress;
use crate::world::{HUGE, WorldArgs, is_baked};

/// The bytes of tables that a world with sectors keeps, unless it is given a cap.
const TABLE_CAP: usize = 16_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Bake {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write, which ends in .wayfold
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// Cut it into sectors of so many cells, for --resident-mb to read as they are needed [default: 256]
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, help_heading = HUGE)]
    #[arg(value_parser = sector_side)]
    sectors: Option<Option<u32>>,
    /// Also bake a route table, and keep it in the file under this name
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten, next_help_heading = "With --table")]
    flags: TableFlags,
}

impl Bake {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        // It could not be opened by another name, and a slip might replace the scene.
        check::that(
            is_baked(&self.out),
            "--out",
            self.out.display(),
            "a name that ends in .wayfold",
        )?;
        let order = self.flags.order()?;
        let is_used = self.table.is_some() || order.is_default();
        check::that(is_used, "--table", "missing", "given with the flags of a route table")?;
        let mut baked = match self.world.baked()? {
            Some(baked) => baked,
            None if self.sectors.is_some() => BakedWorld::new(self.build_for_sectors()?),
            None => BakedWorld::new(self.world.load()?),
        };
        baked = match self.sectors {
            Some(Some(side)) => baked.with_sector_side(side)?,
            Some(None) => baked.with_sectors(),
            None => baked,
        };
        if let Some(name) = self.table {
            let table = order.bake(baked.world())?;
            baked = baked.with_table(name, &table);
        }
        baked.save_with_progress(&self.out, progress::bar())?;
        writeln!(out, "Wrote {}: {} bytes.", self.out.display(), self.out.metadata()?.len())?;
        baked
            .table_names()
            .try_for_each(|name| writeln!(out, "It has the route table {name:?}."))?;
        Ok(Outcome::Done)
    }

    /// Such a world never has all its heights, its tables or its levels in memory.
    fn build_for_sectors(&self) -> Result<World, Failure> {
        let scene = self.world.scene()?.with_spool(spool_beside(&self.out)?);
        self.world.build(&scene, |builder| {
            if scene.scene().regions.table_cap_mb.is_none() {
                builder.set_table_cap(TABLE_CAP);
            }
        })
    }
}

/// A side that the library would refuse is found here, before a world takes its time to build.
fn sector_side(text: &str) -> Result<u32, &'static str> {
    let is_side = |side: &u32| (32..=4096).contains(side) && side.is_multiple_of(32);
    text.parse().ok().filter(is_side).ok_or("expected a multiple of 32, up to 4096")
}
