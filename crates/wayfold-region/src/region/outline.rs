//! A region's portals: which they are, which regions share them, and where they lie.

use glam::IVec2;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::partition::{Border, Joint, Local};
use wayfold_core::internal::table::{Block, LANES, Lanes};

/// Nothing in an outline depends on where its region is, so nearly all the tiles of a terrain
/// share one, and it stays in the processor's nearest cache.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Outline {
    /// With the ends of crossings added, and padded to whole blocks.
    pub(crate) border: Border,
    /// Each portal's column and row on the lattice, from the region's own origin.
    pub(crate) columns: Vec<Block>,
    pub(crate) rows: Vec<Block>,
    /// For each block, the lanes that have joints.
    pub(crate) jointed: Vec<u16>,
    /// Where each slot's joints start in the border's sorted list.
    first_joints: Vec<u16>,
    /// The most that rounding a portal to the lattice can add to an estimate.
    pub(crate) slack: i32,
}

wayfold_core::internal::store_fields!(Outline {
    border,
    columns,
    rows,
    jointed,
    first_joints,
    slack
});

impl Outline {
    /// The outline of a region with this border and these ends of crossings, and its origin.
    /// `place` gives a node's point on the lattice, and its slack.
    pub(crate) fn new(
        mut border: Border,
        ends: impl Iterator<Item = Local>,
        place: impl Fn(Local) -> (IVec2, i32),
    ) -> (Self, IVec2) {
        for end in ends {
            if !border.portals.contains(&end) {
                border.portals.push(end);
            }
        }
        let blocks = border.portals.len().div_ceil(LANES);
        border.portals.resize(blocks * LANES, Local::NONE);

        let (mut columns, mut rows) = (vec![Block::ZERO; blocks], vec![Block::ZERO; blocks]);
        let (mut origin, mut slack) = (None, 0);
        for (slot, &portal) in border.portals.iter().enumerate() {
            if portal != Local::NONE {
                let (point, rounding) = place(portal);
                let offset = point - *origin.get_or_insert(point);
                (*columns.lane_mut(slot), *rows.lane_mut(slot)) = (offset.x, offset.y);
                slack = slack.max(rounding);
            }
        }

        border.joints.lean_sort_by_key(|joint| joint.slot);
        let used = border.joints.last().map_or(0, |joint| usize::from(joint.slot) + 1);
        let mut jointed = vec![0; used.div_ceil(LANES)];
        for slot in border.joints.iter().map(|joint| usize::from(joint.slot)) {
            jointed[slot / LANES] |= 1 << (slot % LANES);
        }
        let first = |slot| border.joints.partition_point(|joint| joint.slot < slot as u16) as u16;
        let first_joints = (0..=used).map(first).collect();
        (Self { border, columns, rows, jointed, first_joints, slack }, origin.unwrap_or_default())
    }

    /// The joints of a slot that has some.
    #[inline(always)]
    pub(crate) fn joints_at(&self, slot: usize) -> &[Joint] {
        &self.border.joints[self.first_joints[slot].into()..self.first_joints[slot + 1].into()]
    }

    #[inline]
    pub(crate) fn portals(&self) -> &[Local] {
        &self.border.portals
    }

    #[inline]
    pub(crate) fn blocks(&self) -> usize {
        self.columns.len()
    }

    pub(crate) fn slot_of(&self, node: Local) -> Option<usize> {
        self.portals().iter().position(|&portal| portal == node)
    }

    /// For each portal and each region that shares it: the offset of that region's id, the
    /// portal's slot here, and its slot there.
    pub(crate) fn shared(&self) -> impl Iterator<Item = (i32, usize, usize)> + '_ {
        let sides = self.border.sides.iter().flat_map(|side| {
            let [here, there] =
                [side.block, side.far_block].map(|block| usize::from(block) * LANES);
            let lanes = (0..LANES).filter(|lane| side.lanes >> lane & 1 != 0);
            lanes.map(move |lane| (side.neighbour, here + lane, there + lane))
        });
        let joints = self.border.joints.iter();
        sides.chain(joints.map(|joint| (joint.neighbour, joint.slot.into(), joint.far_slot.into())))
    }

    pub(crate) fn bytes(&self) -> usize {
        let Border { portals, sides, joints } = &self.border;
        let border = size_of_val(&portals[..]) + size_of_val(&sides[..]) + size_of_val(&joints[..]);
        let index = size_of_val(&self.jointed[..]) + size_of_val(&self.first_joints[..]);
        size_of::<Self>() + border + index + 2 * size_of_val(&self.columns[..])
    }
}
