//! The leaves of doors that have no shape.
//!
//! A door link, or a gated edge, shuts the opening that it passes through. So a thin wall is hung across
//! that opening, which only the link or the edge leads through. If the link asks for no more than a gate, its
//! leaf is a door of the navmesh, and any part of the opening can be taken in the link's name. Leaves follow from the rest of a
//! topology, and are not stored.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::{ChunkMap, distance_to_segment};
use wayfold_core::{Bounds, GateId, OrientedBox, Profile};
use wayfold_navmesh::internal::Shadow;
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::set_leaf;

use super::Topology;
use crate::spatial_hash::SpatialHash;

/// How many of the walls nearest to a way are tried as the posts of its leaf.
const MOST_POSTS: usize = 48;

/// Two ways whose ends are this near, in metres, are two ways to pass one door.
const SAME_DOOR: f32 = 1.0;

slotmap::new_key_type! {
    pub(crate) struct LeafId;
}

/// A straight walk that nobody may go past, in the opening that it leads through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GuardedWay {
    pub(crate) ends: [Vec3; 2],
    pub(crate) gate: Option<GateId>,
    /// The widest opening that it shuts, in metres.
    pub(crate) widest: f32,
    /// Whether any other line through the opening, either way, would do as well.
    pub(crate) is_door: bool,
}

impl GuardedWay {
    /// The widest opening that is taken for a door, in metres.
    pub(crate) const DOOR: f32 = 10.0;
    /// The same for a toll bar on a road or a turnstile, which may just stand between two houses.
    pub(crate) const TURNSTILE: f32 = 3.0;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub(crate) way: [Vec3; 2],
    pub(crate) gate: Option<GateId>,
    pub(crate) solid: OrientedBox,
    pub(crate) is_door: bool,
}

impl Leaf {
    /// What the navmesh has for the gate of a door that has none.
    pub(crate) const NO_GATE: GateId = GateId(u32::MAX);

    /// The gate under which the navmesh has it, if it is a door there.
    pub(crate) fn door_gate(&self) -> Option<GateId> {
        self.is_door.then(|| self.gate.unwrap_or(Self::NO_GATE))
    }

    /// The leaf across the narrowest opening that a way passes through, if there is one.
    pub(crate) fn new(
        topology: &Topology,
        GuardedWay { ends, gate, widest, is_door }: GuardedWay,
    ) -> Option<Self> {
        let (shadows, height) =
            (topology.shadows(ends, widest, &Profile::DEFAULT), Profile::DEFAULT.height);
        // A way through a wall, or through a door that has a shape, needs no opening.
        shadows
            .iter()
            .all(|wall| wall.distance(ends.map(|end| end.xz().as_dvec2())) > 0.0)
            .then_some(())?;
        topology.doors_with_shapes_across(ends).is_empty().then_some(())?;
        let [a, b] = narrowest_span(&shadows, ends, widest)?;
        let (site, rise) = (a.midpoint(b).as_vec2(), (ends[1].y - ends[0].y).abs());
        let center = Vec3::new(site.x, ends[0].y.midpoint(ends[1].y) + 0.25 * height, site.y);
        let solid = OrientedBox::new(center, [a.distance(b) as f32, 1.5 * height + rise, 0.01]);
        Some(Self {
            way: ends,
            gate,
            is_door,
            solid: solid.with_yaw((a.y - b.y).atan2(b.x - a.x).to_degrees() as f32),
        })
    }

    fn bounds(&self) -> Bounds {
        self.solid.bounds().union(Bounds::around(self.way))
    }
}

/// The shortest line from a wall on one side of a way to a wall on the other, up to `widest`.
fn narrowest_span(shadows: &[Shadow], way: [Vec3; 2], widest: f32) -> Option<[DVec2; 2]> {
    let walk = way.map(|end| end.xz().as_dvec2());
    let mut walls: Vec<_> = shadows.iter().map(|wall| (wall.distance(walk), wall)).collect();
    walls.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [left, right] = [1.0, -1.0].map(|side: f64| {
        let is_beside = |wall: &&Shadow| {
            wall.corners().iter().any(|&at| side * (walk[1] - walk[0]).perp_dot(at - walk[0]) > 0.0)
        };
        Vec::from_iter(walls.iter().map(|&(_, wall)| wall).filter(is_beside).take(MOST_POSTS))
    });
    let spans = [[&left, &right], [&right, &left]].into_iter().flat_map(|[near, far]| {
        let posts = near.iter().flat_map(|wall| wall.corners());
        posts.flat_map(move |&post| far.iter().map(move |wall| [post, wall.nearest(post)]))
    });
    // Along a passage there is no corner near the way.
    let middle = walk[0].midpoint(walk[1]);
    let abreast =
        left.first().zip(right.first()).map(|(a, b)| [a.nearest(middle), b.nearest(middle)]);
    let width = |[a, b]: [DVec2; 2]| a.distance(b);
    let spans = abreast
        .into_iter()
        .chain(spans)
        .filter(|&span| width(span) <= widest.into() && parts(span, walk) && parts(walk, span));
    spans.min_by(|&a, &b| width(a).total_cmp(&width(b)))
}

/// Whether the line through one segment has an end of the other on each side, or on it.
pub(crate) fn parts([from, to]: [DVec2; 2], ends: [DVec2; 2]) -> bool {
    let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
    a * b <= 0.0 && a != b
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Leaves {
    pub(crate) all: ChunkMap<LeafId, Leaf>,
    index: SpatialHash<LeafId>,
}

impl Leaves {
    /// Those whose ways or sheets may meet some bounds.
    pub(crate) fn near(&self, bounds: Bounds) -> impl Iterator<Item = (LeafId, &Leaf)> {
        self.index.near(bounds).map(|id| (id, &self.all[id]))
    }

    /// Those that a straight walk passes through, unless it is another way through the same door.
    pub(crate) fn across(&self, [from, to]: [Vec3; 2]) -> impl Iterator<Item = &Leaf> {
        let is_twin = move |[a, b]: [Vec3; 2]| a.distance(from).max(b.distance(to)) <= SAME_DOOR;
        let near = self.near(Bounds::around([from, to]).grown(1.0)).map(|(_, leaf)| leaf);
        near.filter(move |&&Leaf { way: [a, b], solid, .. }| {
            !is_twin([a, b])
                && !is_twin([b, a])
                && solid.clip_segment(from + Vec3::Y * 0.5, to + Vec3::Y * 0.5).is_some()
        })
    }

    /// The leaf of a way.
    pub(crate) fn on(&self, way: [Vec3; 2]) -> Option<&Leaf> {
        self.near(Bounds::around(way)).map(|(_, leaf)| leaf).find(|leaf| leaf.way == way)
    }

    /// How far a way has to keep from walls for an agent, if that fits the opening. The only way through, if it is off
    /// the middle of its opening may be as near to any wall as it is to the post.
    pub(crate) fn room_on(&self, way: [Vec3; 2], radius: f32) -> Option<f32> {
        let Some(Leaf { solid, .. }) = self.on(way).filter(|leaf| !leaf.is_door) else {
            return Some(radius);
        };
        let posts =
            [-0.5, 0.5].map(|side| solid.center + solid.rotation * Vec3::X * side * solid.size.x);
        let room = posts.map(|post| distance_to_segment(post.xz(), way.map(Vec3::xz)));
        (solid.size.x >= 2.0 * radius - 0.01).then(|| radius.min(room[0]).min(room[1]))
    }

    pub(crate) fn hang(&mut self, leaf: Leaf, terrain: Option<&mut Terrain>) {
        let id = self.all.insert(leaf);
        self.index.insert(leaf.bounds(), id);
        terrain
            .into_iter()
            .for_each(|it| set_leaf(it, ChunkMap::<_, ()>::slot_of(id), leaf.solid, true));
    }

    pub(crate) fn take_down(&mut self, id: LeafId, terrain: Option<&mut Terrain>) {
        let Some(leaf) = self.all.remove(id) else { return };
        self.index.remove(leaf.bounds(), id);
        terrain
            .into_iter()
            .for_each(|it| set_leaf(it, ChunkMap::<_, ()>::slot_of(id), leaf.solid, false));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.all.bytes() + self.index.bytes()
    }
}
