//! `wayfold bake`

use std::io::Write;
use std::path::PathBuf;

use wayfold_core::internal::check;
use wayfold_file::BakedWorld;

use super::table::TableFlags;
use crate::outcome::{Failure, Outcome};
use crate::world::{WorldArgs, is_baked};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Bake {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write, which ends in .wayfold
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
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
            None => BakedWorld::new(self.world.load()?),
        };
        if let Some(name) = self.table {
            let table = order.bake(baked.world())?;
            baked = baked.with_table(name, &table);
        }
        baked.save(&self.out)?;
        writeln!(out, "Wrote {}: {} bytes.", self.out.display(), self.out.metadata()?.len())?;
        baked
            .table_names()
            .try_for_each(|name| writeln!(out, "It has the route table {name:?}."))?;
        Ok(Outcome::Done)
    }
}
