//! The ways through doors.
//!
//! The strip of floor under a door has no nodes. Each layer finds where its own agent can cross that
//! strip, and a gate shuts those crossings.

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::GateId;
use wayfold_core::internal::LeanSort;

use crate::bake::Doorway;
use crate::layer::Tile;
use crate::plan::nearest_on;
use crate::tile::HALF_DEPTH;
use crate::{Layer, Place, PolygonId};

/// A way ends a radius to each side of its door, so that an agent who waits there does not touch the leaf.
/// Where there is less room, it ends this far, in metres.
const PORCHES: [f64; 2] = [0.15, 0.03];

/// How far apart the ways through a wide door are, in metres.
const SPACING: f64 = 1.0;

/// How far a way keeps from the ends of its opening, in metres.
const INSET: f64 = 0.01;

/// A straight walk through a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Way {
    pub(super) ends: [Place; 2],

    /// The door's gate, and that of a second leaf which the agent's body passes too.
    pub(super) gates: (GateId, Option<GateId>),
}

/// The ways whose middles are in one tile of a layer whose doors are open.
pub(super) fn ways(layer: &Layer, slot: usize) -> Vec<Way> {
    let (tile, mut ways) = (&*layer.tiles[slot], Vec::<Way>::new());
    for door in &tile.mesh.ground.doors {
        let sill =
            Sill { layer, tile, slot, door, along: (door.ends[1] - door.ends[0]).normalize() };
        for middle in sill.middles() {
            let Some(ends) = sill.cross(middle) else { continue };
            let way = Way { ends, gates: (door.gate, sill.other_leaf(middle)) };
            let is_twin = |known: &Way| {
                known.gates.1 == Some(door.gate)
                    && known.ends.iter().any(|it| it.point.distance(ends[0].point) < 0.1)
            };
            ways.extend((!ways.iter().any(is_twin)).then_some(way));
        }
    }
    ways
}

/// The line under a door, in the frame of a tile. Distances along it are from the door's first end.
struct Sill<'a> {
    layer: &'a Layer,
    tile: &'a Tile,
    slot: usize,
    door: &'a Doorway,
    along: DVec2,
}

impl Sill<'_> {
    fn passes(&self, door: &Doorway, site: DVec2, height: f64) -> bool {
        nearest_on(door.ends, site).distance(site) <= 3.0 * HALF_DEPTH
            && door.bars(height, &self.layer.agent)
    }

    /// Each polygon under the door, with the stretch that it spans, in order.
    fn polygons(&self) -> Vec<(usize, [f64; 2])> {
        let mesh = &self.tile.mesh;
        let span = |polygon: usize| {
            let corners = || mesh.corners(polygon).iter().map(|corner| corner.as_dvec2());
            let middle = corners().sum::<DVec2>() / corners().len() as f64;
            let distances = corners().map(|corner| self.along.dot(corner - self.door.ends[0]));
            let span =
                distances.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]);
            self.passes(self.door, middle, mesh.relief(polygon).height(middle))
                .then_some((polygon, span))
        };
        let gated =
            (0..mesh.polygons.len()).filter(|&polygon| mesh.polygons[polygon].gate.is_some());
        let mut spans: Vec<_> = gated.filter_map(span).collect();
        spans.lean_sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        spans
    }

    /// Where ways cross it: at both ends of each opening, and evenly between.
    fn middles(&self) -> Vec<Place> {
        let (polygons, mut openings) = (self.polygons(), Vec::<(Option<GateId>, [f64; 2])>::new());
        let site = |at: f64| self.door.ends[0] + self.along * at;
        let place = |at: f64| {
            let under = polygons.iter().filter(|(_, span)| (span[0]..=span[1]).contains(&at));
            let &(polygon, _) = under.min_by_key(|&&(polygon, _)| {
                !self.tile.holds(polygon, self.tile.lift(polygon, site(at)))
            })?;
            Some(Place {
                point: self.tile.lift(polygon, site(at)),
                polygon: PolygonId::new(self.slot, polygon),
            })
        };
        for &(_, [first, last]) in &polygons {
            let leaf = place(first.midpoint(last)).and_then(|middle| self.other_leaf(middle));
            match openings.last_mut() {
                Some((own, [_, end])) if *own == leaf && first <= *end + INSET => {
                    *end = end.max(last);
                }
                _ => openings.push((leaf, [first, last])),
            }
        }
        let spread = |(_, [first, last]): (_, [f64; 2])| {
            let span = last - first - 2.0 * INSET;
            let gaps = if span < 0.3 * SPACING {
                0
            } else {
                ((span / SPACING) as u32 + 1).next_multiple_of(2)
            };
            (0..=gaps).map(move |at| {
                first + INSET + span * if gaps == 0 { 0.5 } else { f64::from(at) / f64::from(gaps) }
            })
        };
        openings.into_iter().flat_map(spread).filter_map(place).collect()
    }

    /// The gate of another door that reaches a place on the sill.
    fn other_leaf(&self, Place { point, .. }: Place) -> Option<GateId> {
        let others =
            self.tile.mesh.ground.doors.iter().filter(|other| other.gate != self.door.gate);
        let site = self.tile.local(point);
        // Its ends are square.
        let is_abreast =
            |[a, b]: [DVec2; 2]| (0.0..=a.distance_squared(b)).contains(&(site - a).dot(b - a));
        let mut leaves = others
            .filter(|other| is_abreast(other.ends) && self.passes(other, site, point.y.into()));
        leaves.next().map(|other| other.gate)
    }

    /// The ends of the walk straight across, if it leaves the strip on each side and meets no other.
    fn cross(&self, middle: Place) -> Option<[Place; 2]> {
        let is_gated = |polygon: PolygonId| {
            self.layer.tile(polygon).mesh.polygons[polygon.index()].gate.is_some()
        };
        let end = |out: f64| {
            let goal = middle.point + (self.along.perp() * out).extend(0.0).xzy().as_vec3();
            let (mut has_left, mut is_back) = (false, false);
            let walk = self.layer.walk_through(middle, goal, |portal| {
                is_back |= has_left && is_gated(portal.to);
                has_left |= !is_gated(portal.to);
            });
            (walk.arrives && has_left && !is_back).then_some(walk.end)
        };
        let side = |sign: f64| {
            [self.layer.agent.radius.max(PORCHES[0]) + HALF_DEPTH]
                .into_iter()
                .chain(PORCHES)
                .find_map(|porch| end(sign * porch))
        };
        Some([side(-1.0)?, side(1.0)?])
    }
}

/// A place, moved to the nearer side if it is right under a shut door.
#[inline]
pub(super) fn off_the_sill(layer: &Layer, place: Place) -> Option<Place> {
    if !layer.is_barred(place.polygon) {
        return Some(place);
    }
    let site = place.point.xz().as_dvec2();
    let beside = layer.portals(place.polygon).iter().filter(|portal| !layer.is_barred(portal.to));
    let places = beside.map(|portal| (nearest_on(portal.segment(), site), portal.to));
    let (site, polygon) =
        places.min_by(|a, b| a.0.distance(site).total_cmp(&b.0.distance(site)))?;
    let tile = layer.tile(polygon);
    Some(Place { point: tile.lift(polygon.index(), site - tile.corner), polygon })
}
