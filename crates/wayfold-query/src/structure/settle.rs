//! From structures and a terrain to blocked cells, alleys and links.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hashbrown::HashSet;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayfold_core::{Graph, GraphId, InvalidValue, NodeId, Profile};
use wayfold_link::{Link, LinkEnd};
use wayfold_terrain::Terrain;

use super::gaps::{self, FLANK_SPACING, Gap};
use super::gauge::Gauge;
use super::ground::{Ground, Source};
use super::indoors::{self, Outlets};
use super::joins::{Join, Openings};
use super::web::Web;
use super::{Alleys, Structure, entrances, road, seals};

/// A join stands in for another whose node is within this many metres of its own.
const JOIN_SPACING: f32 = 3.0;

/// What joins the structures to the terrain.
pub(crate) struct Settlement {
    pub(crate) alleys: Alleys,
    /// Links that start at these nodes of the alleys, whose id is not known yet.
    pub(crate) alley_links: Vec<(NodeId, Link)>,
    /// The links between other graphs and the terrain.
    pub(crate) links: Vec<Link>,
}

/// A waypoint from which agents up to this radius go on to the grid, on the side that it faces.
struct Exit {
    node: NodeId,
    facing: Vec2,
    radius: f32,
}

/// Blocks the terrain's cells, and joins the structures to those that are left. `guarded` has the
/// ends of the user's doors, which no alley may lead past. `profiles` are the world's named ones.
pub(crate) fn settle(
    (terrain_id, terrain): &mut (GraphId, Terrain),
    structures: &[Structure],
    guarded: &[[Vec3; 2]],
    profiles: &[Profile],
) -> Result<Settlement, InvalidValue> {
    let mut ground = Ground::new(terrain, structures, Gauge::new(terrain, profiles))?;
    structures.iter().try_for_each(|structure| structure.block(terrain))?;
    seals::seal(&mut ground, terrain, structures, guarded)?;
    let mut openings = Openings::new(terrain, profiles, &ground.gauge)?;

    let mut web = Web::new(&ground);
    let mut exits = place_doorsteps(&mut web, &ground, structures);
    for gap in open_gaps(&ground, &mut openings, structures) {
        place_in_gap(&mut web, &ground, gap, &mut exits);
    }
    web.knit();

    join_exits(&mut web, &ground, &mut openings, exits, *terrain_id);
    let (edges, alley_links) = web.finish()?;
    let (outlets, mut links) =
        (Outlets::new(&edges, &alley_links, &ground, *terrain_id), Vec::new());
    for structure in structures {
        links.extend(road_links(&ground, &mut openings, structure, *terrain_id));
        links.extend(indoors::links(structure, &ground, &mut openings, &outlets, *terrain_id));
    }
    Ok(Settlement { alleys: Alleys::new(edges, ground), alley_links, links })
}

fn place_doorsteps(web: &mut Web<'_>, ground: &Ground, structures: &[Structure]) -> Vec<Exit> {
    let mut exits = Vec::new();
    for structure in structures {
        for entrance in structure.building.entrances() {
            for doorstep in entrances::doorsteps(ground, structure, entrance) {
                let radius = 0.5 * doorstep.link.limits.width;
                let node = web.place(doorstep.feet, radius, 0.0);
                web.tie(node, doorstep.link, true);
                exits.push(Exit { node, facing: entrance.outward.xz(), radius });
            }
        }
    }
    exits
}

/// The gaps on walkable ground that neither the grid nor a building's own waypoints serve.
fn open_gaps(ground: &Ground, openings: &mut Openings, structures: &[Structure]) -> Vec<Gap> {
    let furnished =
        structures.iter().filter(|structure| structure.building.graph().node_count() > 0);
    let furnished: HashSet<_> = furnished.map(|structure| structure.id).collect();
    let is_indoors = |at: Vec2| {
        let mut floors = ground.floors_under([at; 2]);
        floors.any(|floor| matches!(floor.source, Source::Solid(id) if furnished.contains(&id)))
    };
    gaps::find(ground, |at| ground.feet(at).is_some() && !is_indoors(at) && !openings.serves(at))
}

/// A waypoint in the middle of a gap, and where it lies at a corner, one to either side: far
/// enough along its axis for the widest agent to turn.
fn place_in_gap(web: &mut Web<'_>, ground: &Ground, gap: Gap, exits: &mut Vec<Exit>) {
    let Some(feet) = ground.feet(gap.middle) else { return };
    let radius = gap.clearance.min(ground.gauge.most_radius);
    if gap.is_flank && web.near(feet, radius, 0.6 * FLANK_SPACING).is_some() {
        return;
    }
    let tolerance = 0.4 * gap.clearance;
    let middle = web.place(feet, radius, tolerance);
    let is_tight = !gap.is_flank && gap.clearance < 1.5 * radius;
    for facing in [gap.axis, -gap.axis] {
        let is_as_wide = |to: &Vec2| {
            let limits = ground.measure([gap.middle, *to], radius);
            limits.is_some_and(|limits| limits.width >= 2.0 * radius - 1e-3)
        };
        let ahead = [1.0, 0.75, 0.5].map(|share| gap.middle + facing * (share * radius));
        let approach = is_tight.then(|| ground.feet(ahead.into_iter().find(is_as_wide)?)).flatten();
        let node = approach.map_or(middle, |feet| web.place(feet, radius, 0.5 * tolerance));
        exits.push(Exit { node, facing, radius });
    }
}

/// Each link's end is a portal of its tile, so a join is left out if one close by serves the same
/// agents. The widest come first, to serve the most.
fn join_exits(
    web: &mut Web<'_>,
    ground: &Ground,
    openings: &mut Openings,
    mut exits: Vec<Exit>,
    terrain: GraphId,
) {
    exits.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut made = RTree::<GeomWithData<[f32; 2], (NodeId, Join)>>::new();
    for Exit { node, facing, radius } in exits {
        for join in openings.joins(ground, web.point(node).xz(), facing, radius).iter().rev() {
            let (site, takers) = (join.position.xz().to_array(), join.takers());
            let near = made.locate_within_distance(site, JOIN_SPACING * JOIN_SPACING);
            let is_served = near.map(|entry| entry.data).any(|(start, other)| {
                let budget = JOIN_SPACING + web.point(node).distance(web.point(start));
                (other.leads_on || !join.leads_on)
                    && other.takers().is_no_worse_than(&takers)
                    && openings.lie_together(join, &other)
                    && (start == node || web.has_way_round([node, start], budget, &takers))
            });
            if !is_served {
                made.insert(GeomWithData::new(site, (node, *join)));
                let last = web.lay(node, join.position, join.limits);
                let point = web.point(last);
                web.tie(last, join.link(point.into(), point, 0.0, terrain), join.leads_on);
            }
        }
    }
}

fn road_links(
    ground: &Ground,
    openings: &mut Openings,
    road: &Structure,
    terrain: GraphId,
) -> Vec<Link> {
    let (graph, mut links) = (road.building.graph().edge_list(), Vec::new());
    let Some(spacing) = road.join_spacing else { return links };
    road::space_out(graph, spacing, |node| {
        let (point, before) = (graph.position(node), links.len());
        let Some(rise) = ground.rise(point) else { return false };
        let joins = openings.joins(ground, point.xz(), Vec2::ZERO, ground.gauge.most_radius);
        let from = LinkEnd::Node(road.id, node);
        links.extend(joins.iter().map(|join| join.link(from, point, rise, terrain)));
        links.len() > before
    });
    links
}
