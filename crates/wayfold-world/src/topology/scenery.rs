//! The one set of solids: what stands near a place, whoever owns it.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, GateId, OrientedBox, Profile};
use wayfold_navmesh::internal::{Scenery, Shadow};

use super::{Topology, copies};

/// The gates that can shut one edge or link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EdgeGates {
    pub(crate) gates: [Option<GateId>; 2],
    /// A search knows two gates for an edge, so one that has more is closed.
    pub(crate) are_too_many: bool,
}

impl FromIterator<GateId> for EdgeGates {
    fn from_iter<I: IntoIterator<Item = GateId>>(all: I) -> Self {
        let mut this = Self::default();
        for gate in all {
            match this.gates.iter_mut().find(|known| known.is_none_or(|known| known == gate)) {
                Some(free) => *free = Some(gate),
                None => this.are_too_many = true,
            }
        }
        this
    }
}

impl Topology {
    /// The buildings and occluders that meet some bounds. Their order does not tell when each came.
    pub(crate) fn scenery(&self, bounds: Bounds) -> Scenery<'_> {
        let graphs = self
            .graphs
            .stored_in(bounds)
            .filter_map(|(number, it)| Some((&it.name, it.solid.as_ref()?.part(number))));
        let mut parts: Vec<_> = graphs.collect();
        parts.lean_sort_unstable_by_key(|&(name, _)| name);
        let occluders =
            self.graphs.terrain().into_iter().flat_map(|terrain| terrain.occluders_near(bounds));
        let mut boxes: Vec<_> =
            occluders.filter(|solid| solid.bounds().intersects(&bounds)).copied().collect();
        put_in_order(&mut boxes);
        Scenery {
            parts: parts.into_iter().map(|(_, part)| part).collect(),
            boxes,
            ..Scenery::default()
        }
    }

    /// The shadows of the solids within `range` of a straight walk, and perhaps of others.
    pub(crate) fn shadows(&self, line: [Vec3; 2], range: f32, profile: &Profile) -> Vec<Shadow> {
        let Bounds { min, max } = Bounds::around(line).grown(range);
        let scenery = self.scenery(Bounds { min, max: max + Vec3::Y * profile.height });
        if scenery.is_empty() { Vec::new() } else { scenery.shadows(line, range, profile) }
    }

    /// Whether a solid stops a body of this radius on a straight walk, of those whose owners count.
    pub(crate) fn is_walled(
        &self,
        line: [Vec3; 2],
        radius: f32,
        profile: &Profile,
        counts: impl Fn(u32) -> bool,
    ) -> bool {
        let stops = |line: [Vec3; 2]| {
            let walk = line.map(|end| end.xz().as_dvec2());
            self.shadows(line, radius, profile)
                .iter()
                .any(|shadow| counts(shadow.owner) && shadow.stops(walk, radius))
        };
        let shifts = copies(Bounds::around(line), self.graphs.terrain());
        stops(line)
            || shifts.into_iter().any(|(_, by)| by != Vec3::ZERO && stops(line.map(|end| end + by)))
    }

    /// The gates of the doors that a straight walk passes through.
    pub(crate) fn doors_across(&self, line: [Vec3; 2]) -> Vec<GateId> {
        let mut gates = self.doors_with_shapes_across(line);
        gates.extend(self.leaves.across(line).filter_map(|leaf| leaf.gate));
        gates.lean_sort_unstable();
        gates.dedup();
        gates
    }

    /// The same without the [leaves](super::Leaves).
    pub(super) fn doors_with_shapes_across(&self, line: [Vec3; 2]) -> Vec<GateId> {
        let (profile, around) =
            (&Profile::DEFAULT, Bounds::around(line).grown(Profile::DEFAULT.height));
        let solids = self
            .graphs
            .stored_in(around)
            .filter_map(|(number, it)| Some(it.solid.as_ref()?.part(number)));
        let parts: Vec<_> = solids.filter(|part| !part.gates.is_empty()).collect();
        if parts.is_empty() {
            Vec::new()
        } else {
            Scenery { parts, ..Scenery::default() }.doors_across(line, profile)
        }
    }
}

/// Sorts boxes by what they are, and leaves each once.
pub(crate) fn put_in_order(boxes: &mut Vec<OrientedBox>) {
    boxes.lean_sort_unstable_by_key(|solid| {
        let parts = [solid.center.extend(0.0), solid.size.extend(0.0), solid.rotation.into()];
        parts.map(|part| part.to_array().map(f32::to_bits))
    });
    boxes.dedup();
}
