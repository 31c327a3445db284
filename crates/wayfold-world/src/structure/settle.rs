//! From a block and the terrain around it to alleys and links.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use hashbrown::HashSet;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayfold_core::{Graph, GraphId, InvalidValue, NodeId};
use wayfold_link::{Link, LinkEnd};
use wayfold_terrain::Terrain;

use super::gaps::{self, FLANK_SPACING, Gap};
use super::ground::{Ground, GroundMap, Source};
use super::indoors::{self, Outlets};
use super::joins::{Join, Openings};
use super::plot::Plot;
use super::web::Web;
use super::{Alleys, Structure, entrances};

/// A join stands in for another whose node is within this many metres of its own.
const JOIN_SPACING: f32 = 3.0;

/// What joins one block to the terrain.
pub(crate) struct Settlement {
    /// With their name, unless they have no waypoints.
    pub(crate) alleys: Option<(String, Alleys)>,
    /// Links that start at these nodes of the alleys, whose id is not known yet.
    alley_links: Vec<(NodeId, Link)>,
    /// The links between other graphs and the terrain.
    links: Vec<Link>,
}

impl Settlement {
    pub(super) fn of_links(links: Vec<Link>) -> Self {
        Self { alleys: None, alley_links: Vec::new(), links }
    }

    /// All its links, given the id that its alleys got.
    pub(crate) fn links(self, alleys: Option<GraphId>) -> impl Iterator<Item = Link> {
        self.links.into_iter().chain(self.alley_links.into_iter().filter_map(
            move |(node, mut link)| {
                link.from = LinkEnd::Node(alleys?, node);
                Some(link)
            },
        ))
    }
}

/// A waypoint from which agents up to this radius go on to the grid, on the side that it faces.
struct Exit {
    node: NodeId,
    facing: Vec2,
    radius: f32,
}

/// Joins a block's structures, which lie in `plot`, to the cells that are left open around them.
pub(super) fn settle(
    (terrain_id, terrain): (GraphId, &Terrain),
    map: GroundMap,
    structures: &[Arc<Structure>],
    plot: Plot,
) -> Result<Settlement, InvalidValue> {
    let ground = Ground { map: &map, terrain };
    let mut openings = Openings::new(terrain, &map.gauge);

    let mut web = Web::new(ground);
    let mut exits = place_doorsteps(&mut web, ground, structures);
    for gap in open_gaps(ground, &mut openings, structures, plot) {
        place_in_gap(&mut web, ground, gap, &mut exits);
    }
    web.knit();

    join_exits(&mut web, ground, &mut openings, exits, terrain_id);
    let (edges, alley_links) = web.finish()?;
    let outlets = Outlets::new(&edges, &alley_links, ground, terrain_id);
    let links = (structures.iter())
        .flat_map(|inside| indoors::links(inside, ground, &mut openings, &outlets, terrain_id))
        .collect();
    let alleys = (edges.node_count() > 0).then(|| {
        (format!("{}{}", Alleys::PREFIX, structures[0].name), Alleys::new(edges, map, terrain))
    });
    Ok(Settlement { alleys, alley_links, links })
}

fn place_doorsteps(
    web: &mut Web<'_>,
    ground: Ground<'_>,
    structures: &[Arc<Structure>],
) -> Vec<Exit> {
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
fn open_gaps(
    ground: Ground<'_>,
    openings: &mut Openings<'_>,
    structures: &[Arc<Structure>],
    plot: Plot,
) -> Vec<Gap> {
    let furnished =
        structures.iter().filter(|structure| structure.building.graph().node_count() > 0);
    let furnished: HashSet<_> = furnished.map(|structure| structure.id).collect();
    let is_indoors = |at: Vec2| {
        let mut floors = ground.floors_under([at; 2]);
        floors.any(|floor| matches!(floor.source, Source::Solid(id) if furnished.contains(&id)))
    };
    let is_wanted = |at| ground.feet(at).is_some() && !is_indoors(at) && !openings.serves(at);
    gaps::find(ground, plot, is_wanted)
}

/// A waypoint in the middle of a gap, and where it lies at a corner, one to either side: far
/// enough along its axis for the widest agent to turn.
fn place_in_gap(web: &mut Web<'_>, ground: Ground<'_>, gap: Gap, exits: &mut Vec<Exit>) {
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
    ground: Ground<'_>,
    openings: &mut Openings<'_>,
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
