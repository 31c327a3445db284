//! `wayfold table`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wayfold_core::internal::check;
use wayfold_file::internal::whole_file;
use wayfold_protocol::internal::{BadRequest, take_agent, take_places};
use wayfold_query::{Agent, Place, World};
use wayfold_table::TableBuilder;

use super::write_figures;
use crate::flags::{AgentFlags, Numbers, point};
use crate::outcome::{Failure, Outcome, note};
use crate::progress;
use crate::world::{WorldArgs, is_baked, is_scene};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Table {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write: JSON if it ends in .json, and otherwise bytes for the library
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    flags: TableFlags,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Table {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        // A slip would replace a world with the table alone.
        let is_world = is_baked(&self.out) || is_scene(&self.out);
        let expected = "no world's name; `bake --table` puts a table in a baked world";
        check::that(!is_world, "--out", self.out.display(), expected)?;
        let order = self.flags.order()?;
        let world = self.world.load()?;
        // Opened first, so that a bake is not lost for want of a folder.
        let mut file = whole_file::open(&self.out).map_err(|cause| about(&self.out, cause))?;
        let table = order.bake(&world)?;
        self.write(&table, &mut file)
            .and_then(|()| file.commit())
            .map_err(|cause| about(&self.out, cause))?;

        let routes = || pairs(&table).map(|(from, to)| table.alternatives(from, to).len());
        let figures = [
            ("places", table.places().len()),
            ("routes", routes().sum()),
            ("no_route", routes().filter(|&routes| routes == 0).count()),
            ("capped", capped(&table)),
            ("bytes", table.bytes()),
        ];
        write_figures(out, &figures.map(|(name, figure)| (name, figure as f64)), self.json)?;
        Ok(Outcome::Done)
    }

    fn write(&self, table: &wayfold_table::Table, file: &mut impl Write) -> io::Result<()> {
        if self.out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
            let mut buffer = BufWriter::new(file);
            table.write_json(&mut buffer)?;
            buffer.flush()
        } else {
            file.write_all(&table.to_bytes())
        }
    }
}

/// What a table is of, and for whom.
#[derive(clap::Args)]
pub(super) struct TableFlags {
    /// A place to bake routes between; give several [default: every waypoint]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    place: Vec<Numbers>,
    /// A JSON array of such places
    #[arg(long, value_name = "FILE", conflicts_with = "place")]
    places: Option<PathBuf>,
    /// The most alternatives to keep for a pair
    #[arg(long, value_name = "N", default_value_t = TableBuilder::MAX_ALTERNATIVES)]
    max_alternatives: usize,
    /// Refuse a table whose routes take more memory than this
    #[arg(long, value_name = "N", default_value_t = TableBuilder::MAX_BYTES)]
    max_bytes: u64,
    #[command(flatten)]
    agent: AgentFlags,
}

/// The same, read and checked before any long work.
#[derive(PartialEq)]
pub(super) struct Order {
    agent: Agent,
    places: Option<Vec<Place>>,
    max_alternatives: usize,
    max_bytes: u64,
}

impl TableFlags {
    pub(super) fn order(&self) -> Result<Order, Failure> {
        let (agent, places) = (take_agent(&mut self.agent.fields())?, self.places()?);
        Ok(Order {
            agent,
            places,
            max_alternatives: self.max_alternatives,
            max_bytes: self.max_bytes,
        })
    }

    fn places(&self) -> Result<Option<Vec<Place>>, Failure> {
        let list: Value = match &self.places {
            Some(file) => {
                let text = std::fs::read(file).map_err(|cause| about(file, cause))?;
                let bad = |cause| BadRequest(format!("{}: {cause}", file.display()));
                serde_json::from_slice(&text).map_err(bad)?
            }
            None if self.place.is_empty() => return Ok(None),
            None => json!(self.place),
        };
        Ok(Some(take_places("places", list)?))
    }
}

impl Order {
    /// Whether it is what no flags give.
    pub(super) fn is_default(&self) -> bool {
        let (max_alternatives, max_bytes) =
            (TableBuilder::MAX_ALTERNATIVES, TableBuilder::MAX_BYTES);
        *self == Self { agent: Agent::new(), places: None, max_alternatives, max_bytes }
    }

    pub(super) fn bake(self, world: &World) -> Result<wayfold_table::Table, Failure> {
        let builder = (wayfold_table::Table::builder(world).agent(self.agent))
            .max_alternatives(self.max_alternatives)
            .max_bytes(self.max_bytes);
        let builder = self.places.into_iter().fold(builder, TableBuilder::places);
        let table = builder.bake_with_progress(progress::bar())?;
        if let capped @ 1.. = capped(&table) {
            note(format_args!("{capped} pairs may have more alternatives; see --max-alternatives"));
        }
        Ok(table)
    }
}

fn pairs(table: &wayfold_table::Table) -> impl Iterator<Item = (usize, usize)> {
    let count = table.places().len();
    (0..count).flat_map(move |to| (0..count).map(move |from| (from, to)))
}

fn capped(table: &wayfold_table::Table) -> usize {
    pairs(table).filter(|&(from, to)| table.is_capped(from, to)).count()
}

fn about(file: &Path, cause: io::Error) -> io::Error {
    io::Error::other(format!("{}: {cause}", file.display()))
}
