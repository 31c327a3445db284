//! Keeping the drops and jumps from floors to other ground in step with that ground.

use glam::Vec3;
use wayfold_core::{AreaId, Bounds, Caster, GraphId, Profile};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};
use wayfold_navmesh::internal::{Ledge, Surroundings, floor_heights, ledges_of};

use super::Draft;
use crate::topology::Topology;

/// No leap lands farther from its floors, in metres.
const FARTHEST: f32 = 110.0;

impl Draft {
    /// Finds again the leaps that may land over or under some bounds.
    pub(super) fn land_leaps(&mut self, bounds: Bounds) {
        let column = Bounds { min: bounds.min.with_y(-1e9), max: bounds.max.with_y(1e9) };
        let (topology, mut spare, mut new) = (&self.topology, Vec::new(), Vec::new());
        for (_, stored) in topology.graphs.stored_in(column.grown(FARTHEST)) {
            let Some(solid) = stored.floors() else { continue };
            for ledge in ledges_of(&solid.faces).filter(|it| it.reach().intersects(&column)) {
                let mut wanted = topology.leaps_from(stored.id, &ledge, solid);
                for id in topology.links.near(Bounds::around([ledge.point()]).grown(0.01)) {
                    let (known, link) = (&topology.links.all[id], &topology.links.all[id].attached);
                    let is_its = known.is_leap_of_floors()
                        && (link.from.graph, link.from.point, link.link.limits)
                            == (stored.id, ledge.point(), ledge.size())
                        && link.to.graph != stored.id;
                    match wanted.iter().position(|it| it == link) {
                        Some(at) => drop(wanted.remove(at)),
                        None => spare.extend(is_its.then_some(id)),
                    }
                }
                new.extend(wanted);
            }
        }
        spare.into_iter().for_each(|link| _ = self.remove_link(link));
        new.into_iter().for_each(|link| _ = self.add_link(link, false));
    }
}

impl Topology {
    /// The leaps from a ledge of a graph to all others. Each layer sees whether any solid but `own` is in their way.
    fn leaps_from(&self, graph: GraphId, ledge: &Ledge, own: &dyn Caster) -> Vec<AttachedLink> {
        let under = |point: Vec3| self.ground_under(point + Vec3::Y * ledge.step(), graph);
        let radius = 0.5 * ledge.size().width;
        let landing = |point: Vec3| {
            let (ground, _) = under(point)?;
            let bears = |side: Vec3| {
                under(point + side * radius)
                    .is_some_and(|it| (it.0.y - ground.y).abs() <= ledge.step() + radius)
            };
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(bears).then_some(ground)
        };
        let has_ground = |[top, bottom]: [Vec3; 2]| {
            own.ray(top, bottom).is_some()
                || self.ground_under(top, graph).is_some_and(|it| it.0.y >= bottom.y)
        };
        let leaps =
            ledge.leaps(&Surroundings { landing: &landing, has_ground: &has_ground, solids: own });
        let links = leaps.into_iter().flatten().filter_map(|leap| {
            let ends = [(graph, leap.from), (under(leap.to.with_y(leap.from.y))?.1, leap.to)];
            let [from, to] = ends.map(|(graph, end)| LinkEnd::On(graph, end));
            let link = Link::new(leap.kind, from, to).with_limits(ledge.size()).one_way();
            let [from, to] = ends
                .map(|(graph, end)| Anchor::new(graph, Anchor::POINT, end, end, AreaId::GROUND));
            Some(AttachedLink::new(link, from, to))
        });
        links.collect()
    }

    /// The highest point of the terrain, or of any floors but one graph's, that is under a point, and whose it is.
    fn ground_under(&self, point: Vec3, except: GraphId) -> Option<(Vec3, GraphId)> {
        let land = self
            .graphs
            .terrain
            .as_ref()
            .and_then(|(id, terrain)| Some((terrain.height_at(point.x, point.z)?, *id)));
        let others = self
            .graphs
            .stored_in(Bounds::around([point, point.with_y(-1e9)]))
            .filter(|(_, it)| it.id != except);
        let floors =
            others.filter_map(|(_, it)| Some((it.floors()?, it.id))).flat_map(|(solid, id)| {
                floor_heights(&solid.faces, point, &Profile::DEFAULT)
                    .map(move |height| (height, id))
            });
        let heights = land.into_iter().chain(floors).filter(|ground| ground.0 <= point.y);
        heights
            .reduce(|a, b| if b.0 > a.0 { b } else { a })
            .map(|(height, id)| (point.with_y(height), id))
    }
}
