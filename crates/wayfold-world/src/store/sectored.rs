//! The records by which a world is streamed. They add to its others, from which it is still loaded whole.
//!
//! The ground, the levels and the sectors are most of a file. They are never held: the levels are built into a spool, and
//! each of those records is made as it is written.

use std::io::{self, Write};

use glam::DVec2;
use wayfold_core::internal::bytes::{LazySection, Records, Writer};
use wayfold_core::internal::paged::Pages;
use wayfold_core::internal::{Cancelled, Reporter, check};
use wayfold_core::{InvalidValue, NodeId, Sector, Spool, Stage};
use wayfold_navmesh::internal::Role;
use wayfold_region::internal::{Sectored, SectorsExt, SpooledLevels};
use wayfold_terrain::internal::{lazy_ground, store_counts};

use super::sectors::GRAPH_FLOORS;
use super::{GraphTypes, Ground, resident, settings};
use crate::layer::Update;
use crate::topology::{StoredGraph, Topology};
use crate::{Layer, Snapshot};

/// The cap on the tables of a world that has none of its own. Tables that regions kept would never go.
const TABLE_CAP: usize = 16_000_000;

/// A whole world that is being written with sectors.
#[derive(Debug)]
pub struct SectoredWorld {
    pages: Pages,
    /// For each named profile.
    hierarchies: Vec<Sectored>,
}

impl Snapshot {
    /// As [`Self::store`], but without the [ground](Self::lazy_ground), and with a cap on the tables unless there is one. A
    /// streamed world needs that, and a search must go alike when it is loaded whole.
    ///
    /// The landmarks must have been measured since the last edit.
    pub fn store_for_sectors(
        &self,
        types: &dyn GraphTypes,
    ) -> Result<Records<'static>, InvalidValue> {
        self.check_is_whole()?;
        let is_dense = self.terrain().is_none_or(|terrain| !terrain.is_sparse());
        let name = "the terrain of a streamed world";
        check::that(is_dense, name, "one that started out empty", "made from heights")?;
        let mut records = self.store_with(types, None, Ground::LeftOut)?;
        settings::store_with_cap(
            self,
            self.topology.tuning().table_cap.or(Some(TABLE_CAP)),
            &mut records,
        );
        Ok(records)
    }

    /// The records that [`Self::store_for_sectors`] leaves out.
    pub fn lazy_ground(&self) -> Option<LazySection<'_>> {
        self.terrain().map(lazy_ground)
    }
}

impl SectoredWorld {
    /// Cuts a world into sectors of so many cells a side, or without a terrain metres. It builds the levels that the
    /// world lacks, and adds what stays in memory to `records`.
    pub fn new<E: From<io::Error> + From<Cancelled> + From<InvalidValue>>(
        world: &Snapshot,
        side: u32,
        spool: &Spool,
        reporter: &Reporter<'_>,
        records: &mut Records<'_>,
    ) -> Result<Self, E> {
        let bare = Vec::from_iter(world.profiles.named.iter().map(|(_, layer)| layer.bare()));
        let pages = pages_of(&world.topology, side);
        records.add(Snapshot::RESIDENT, 0, |out| write_head(&bare[0].topology, &pages, out));
        store_smallest(&bare, records)?;

        let mut hierarchies = Vec::new();
        for (key, (bare, (_, layer))) in (1..).zip(bare.iter().zip(&world.profiles.named)) {
            let mut levels = SpooledLevels::new(&bare.hierarchy, &layer.hierarchy, spool);
            reporter.begin(Stage::Levels, levels.zones_left())?;
            while levels.zones_left() > 0 {
                reporter.advance(levels.finish_batch()?)?;
            }
            let (hierarchy, mut out) = (Sectored::new(levels, &pages), Writer::default());
            bare.store_resident(&mut out);
            hierarchy.store_resident(&|node| bare.position(node), &mut out)?;
            records.set(Snapshot::RESIDENT, key, out.into_bytes());
            records.put(Snapshot::RESIDENT, GRAPH_FLOORS + key, &bare.graph_floors());
            hierarchies.push(hierarchy);
        }
        let home = |region| hierarchies[0].sector_of(region);
        resident::store(&bare[0].topology, pages.grid(), home, records)?;
        Ok(Self { pages, hierarchies })
    }

    /// The levels and the sectors.
    pub fn sections(&self) -> [LazySection<'_>; 2] {
        let sectors = Vec::from_iter(self.pages.grid().sectors());
        [
            LazySection {
                tag: Snapshot::LEVELS,
                keys: (0..self.hierarchies.len() as u64).collect(),
                write: Box::new(|key, out| self.hierarchies[key as usize].levels().write(out)),
            },
            LazySection {
                tag: Snapshot::SECTORS,
                keys: (0..sectors.len() as u64).collect(),
                write: Box::new(move |key, out| self.write_sector(sectors[key as usize], out)),
            },
        ]
    }

    fn write_sector(&self, sector: Sector, out: &mut dyn Write) -> io::Result<()> {
        let mut record = Writer::default();
        record.put(&(self.hierarchies.len() as u32));
        for hierarchy in &self.hierarchies {
            record.blob(&hierarchy.share_of(sector)?);
        }
        out.write_all(&record.into_bytes())
    }
}

fn pages_of(topology: &Topology, side: u32) -> Pages {
    let (corner, cell) = topology.graphs.terrain().map_or((DVec2::ZERO, DVec2::ONE), |terrain| {
        let cell = terrain.cell_size().as_dvec2();
        (terrain.site(NodeId(0)) - 0.5 * cell, cell)
    });
    Pages::new(Pages::grid_over(topology.graphs.bounds(), corner, cell * f64::from(side)))
}

/// Writes a [`Head`](super::sectors::Head).
fn write_head(bare: &Topology, pages: &Pages, out: &mut Writer) {
    let is_sunken =
        |stored: &&StoredGraph| stored.solid.as_ref().is_some_and(|it| it.role == Role::Sunken);
    let sunken = bare.graphs.all_stored().map(|(_, stored)| stored).filter(is_sunken);
    out.put(pages.grid())
        .nested(|out| bare.graphs.terrain().into_iter().for_each(|it| store_counts(it, out)));
    out.put(&Vec::from_iter(sunken.map(|stored| stored.id)));
    out.put(&Vec::from_iter(bare.leaves.all.iter().map(|(_, leaf)| **leaf)));
}

/// Adds the layer of the smallest agent like each named one, unless another layer is that already.
fn store_smallest(named: &[Layer], records: &mut Records<'_>) -> Result<(), InvalidValue> {
    let mut known = Vec::from_iter(named.iter().map(|layer| (*layer.profile).clone()));
    for (key, like) in (1 + named.len() as u64..).zip(named) {
        let profile = like.smallest_profile();
        if !known.contains(&profile) {
            known.push(profile.clone());
            let layer = Update::afresh(&like.topology, profile, None)?.finish().layer;
            records.add(Snapshot::RESIDENT, key, |out| {
                layer.store_resident(out);
                layer.hierarchy.store_variant(&like.hierarchy, out);
            });
            records.put(Snapshot::RESIDENT, GRAPH_FLOORS + key, &layer.graph_floors());
        }
    }
    Ok(())
}
