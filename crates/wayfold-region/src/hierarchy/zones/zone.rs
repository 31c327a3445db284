//! What is kept of one zone: the portals at which its runs start and end, and the runs.

use std::ops::Range;

use glam::IVec2;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{LeanSort, store_fields};
use wayfold_core::{InvalidValue, NodeId, RegionId, Vec3};

use super::{Home, Levels};
use crate::crossing::Address;
use crate::hierarchy::Hierarchy;

/// A portal's address as one number, which is the same in each region that shares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Key(pub(crate) u64);

impl Store for Key {
    fn write(&self, out: &mut Writer) {
        out.put(&{ self.0 });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.get().map(Self)
    }
}

impl Key {
    pub(crate) fn address(self) -> Address {
        Address::new((self.0 >> 32) as u32, NodeId(self.0 as u32))
    }
}

impl Hierarchy {
    #[inline]
    pub(crate) fn key_at(&self, region: RegionId, slot: usize) -> Key {
        let region = self.region(region);
        let Address { graph, node } = self.address(region, region.outline.portals()[slot]);
        Key(u64::from(graph) << 32 | u64::from(node.0))
    }

    /// The home region of a node, and its slot there, if it is an open portal.
    pub(crate) fn find_portal(&self, key: Key) -> Option<(RegionId, usize)> {
        let (id, node) = self.has_node(key.address()).then(|| self.locate(key.address()))?;
        let region = self.region(id);
        Some((id, region.parts.of(node).and(region.outline.slot_of(node))?))
    }

    pub(crate) fn portal_of(&self, key: Key) -> (RegionId, usize) {
        self.find_portal(key).expect("steps and runs are between open portals")
    }
}

/// A step, or a run of the level below, between two nodes of a list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) ends: [u32; 2],
    pub(crate) cost: i32,
    pub(crate) tie: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Zone {
    /// By rising key.
    pub(crate) entries: Box<[Entry]>,
    /// Entry by entry.
    pub(crate) runs: Box<[Run]>,
    pub(crate) exits: Box<[Exit]>,
    /// The most that rounding an exit to the lattice can add to an estimate.
    pub(crate) slack: i32,
    /// Each run's tie, and its way. A search reads neither.
    pub(crate) ways: Box<[u8]>,
    pub(crate) strides: Box<[i32]>,
    /// In a streamed world, the narrowest zones that stay in memory have one.
    pub(crate) outlook: Option<Outlook>,
}

/// What lets a plan take a zone's runs without the zones below, whose sectors may not be loaded.
#[derive(Clone, Debug)]
pub(crate) struct Outlook {
    /// Where each exit is.
    pub(crate) points: Box<[Vec3]>,
    /// Whether each run has a guarded crossing.
    pub(crate) are_guarded: Box<[bool]>,
}

store_fields!(Entry { key, end });
store_fields!(Run { cost, exit, way });
store_fields!(Exit { key, point, region, home, slot, has_twin });
store_fields!(Outlook { points, are_guarded });

/// A portal at which runs start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) key: Key,
    /// One more than the number of its last run.
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) cost: i32,
    /// The first of the exits for the portal that it ends at.
    pub(crate) exit: u32,
    /// Where it starts in [`Zone::ways`].
    pub(crate) way: u32,
}

/// A portal at which runs end, in one of the regions outside the zone that have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub(crate) key: Key,
    /// Where it is on the lattice.
    pub(crate) point: IVec2,
    pub(crate) region: RegionId,
    pub(crate) home: Home,
    pub(crate) slot: u16,
    /// Whether the next exit is the same portal.
    pub(crate) has_twin: bool,
}

impl Zone {
    /// The zone at a place of a level, with runs between these portals. They are in order, and each has its cost and
    /// the start of its way. It is `None` if one does not lead out of the zone.
    pub(crate) fn new(
        levels: &Levels,
        (level, at): (usize, IVec2),
        runs: &[([Key; 2], i32, u32)],
        ways: Vec<u8>,
        strides: Vec<i32>,
    ) -> Option<Self> {
        let (basis, mut exits, mut slack) = (&levels.basis, Vec::new(), 0);
        let mut ends: Vec<_> = runs.iter().map(|run| run.0[1]).collect();
        ends.lean_sort_unstable();
        ends.dedup();
        for key in ends {
            let (id, slot) = basis.find_portal(key)?;
            let point = basis.region(id).point(slot);
            slack = slack.max(basis.region(id).outline.slack);
            let copies = basis.region(id).copies(id, slot).filter_map(|(region, slot)| {
                let home = levels.home(region).filter(|home| home.at() >> level as i32 != at)?;
                Some(Exit { key, point, region, home, slot: slot as u16, has_twin: true })
            });
            exits.extend(copies);
            exits.last_mut().filter(|last| last.key == key)?.has_twin = false;
        }

        let (mut entries, mut end) = (Vec::new(), 0);
        for own in runs.chunk_by(|a, b| a.0[0] == b.0[0]) {
            end += own.len() as u32;
            entries
                .push(Entry { key: basis.find_portal(own[0].0[0]).and(Some(own[0].0[0]))?, end });
        }
        let run = |&([_, to], cost, way): &([Key; 2], _, _)| Run {
            cost,
            exit: exits.partition_point(|exit| exit.key < to) as u32,
            way,
        };
        let runs = runs.iter().map(run).collect();
        Some(Self {
            entries: entries.into(),
            runs,
            exits: exits.into(),
            slack,
            ways: ways.into(),
            strides: strides.into(),
            outlook: None,
        })
    }

    #[inline]
    pub(crate) fn entry(&self, key: Key) -> Option<usize> {
        self.entries.binary_search_by_key(&key, |entry| entry.key).ok()
    }

    #[inline]
    pub(crate) fn runs_from(&self, entry: usize) -> Range<usize> {
        entry.checked_sub(1).map_or(0, |before| self.entries[before].end as usize)
            ..self.entries[entry].end as usize
    }

    /// The entries and then the exits.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Key> + '_ {
        self.entries.iter().map(|entry| entry.key).chain(self.exits.iter().map(|exit| exit.key))
    }

    /// The runs, between those nodes.
    pub(crate) fn links(&self) -> impl Iterator<Item = Link> + '_ {
        let runs = (0..self.entries.len())
            .flat_map(|entry| self.runs_from(entry).map(move |run| (entry, run)));
        runs.map(|(entry, run)| {
            let Run { cost, exit, .. } = self.runs[run];
            Link {
                ends: [entry as u32, self.entries.len() as u32 + exit],
                cost,
                tie: self.tie(run),
            }
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        let lists =
            size_of_val(&*self.entries) + size_of_val(&*self.runs) + size_of_val(&*self.exits);
        let outlook =
            self.outlook.as_ref().map_or(0, |it| size_of_val(&*it.points) + it.are_guarded.len());
        size_of::<Self>() + lists + outlook + self.ways.len() + size_of_val(&*self.strides)
    }
}
