//! Doors that have no shape: a door link or a gated edge through a bare gap in a wall. The gap is
//! taken to be the door, lest an alley lead past it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Graph, GraphId, InvalidValue, LinkKind, OrientedBox};
use wayfold_terrain::Terrain;

use super::Structure;
use super::entrances::threshold;
use super::ground::{Ground, Outline, Source, cross};

/// How many of the walls nearest to a door are tried as its posts.
const MOST_POSTS: usize = 48;

/// Makes a wall of each such gap. A building's own doors block the cells in theirs too.
/// `guarded` has the ends of the user's links that must not be walked around.
pub(super) fn seal(
    ground: &mut Ground,
    terrain: &mut Terrain,
    structures: &[Structure],
    guarded: &[[Vec3; 2]],
) -> Result<(), InvalidValue> {
    for Structure { id, building, .. } in structures {
        let at = |node| building.graph().position(node);
        let inner = building.connections().iter().filter(|way| way.kind == LinkKind::Door);
        let outer = building.entrances().iter().filter(|way| way.door.is_some());
        let inner = inner.map(|way| [at(way.from), at(way.to)]);
        for way in inner.chain(outer.map(|way| threshold(building, way))) {
            if let Some(posts) = close(ground, way, *id) {
                terrain.block_under_box(leaf(posts, way, ground.gauge.head))?;
            }
        }
        for (from, edge) in building.graph().edge_list().edges() {
            if edge.gate.is_some() {
                close(ground, [at(*from), at(edge.node)], *id);
            }
        }
    }
    for &way in guarded {
        close(ground, way, GraphId::default());
    }
    Ok(())
}

/// Walls up the narrowest gap that a way over the ground passes through, and returns its posts.
fn close(ground: &mut Ground, way: [Vec3; 2], owner: GraphId) -> Option<[Vec2; 2]> {
    let rise = |end: Vec3| Some(end.y - ground.terrain().height_at(end.x, end.z)?);
    way.into_iter().filter_map(rise).find(|rise| rise.abs() <= ground.gauge.step + 1e-3)?;

    let (way, widest) = (way.map(Vec3::xz), ground.gauge.widest_gap());
    let walls = ground.walls_near(&way, widest).filter(|wall| wall.source != Source::Shore);
    let mut walls: Vec<_> = walls.map(|wall| (wall.outline.distance(way), wall)).collect();
    // A way through a wall, or through a door that has a shape, needs no gap.
    walls.iter().all(|&(distance, _)| distance > 0.0).then_some(())?;
    walls.sort_by(|a, b| a.0.total_cmp(&b.0));
    walls.truncate(MOST_POSTS);

    let corners = walls.iter().flat_map(|(_, wall)| wall.outline.corners());
    let spans = corners
        .flat_map(|&post| walls.iter().map(move |(_, far)| [post, far.outline.nearest(post)]));
    let width = |[a, b]: &[Vec2; 2]| a.distance(*b);
    let spans = spans.filter(|span| width(span) <= widest && cross(*span, way));
    let posts = spans.min_by(|a, b| width(a).total_cmp(&width(b)))?;
    ground.add_wall(Outline::segment(posts[0], posts[1]), Source::Door(owner));
    Some(posts)
}

fn leaf([a, b]: [Vec2; 2], [from, to]: [Vec3; 2], height: f32) -> OrientedBox {
    let (middle, rise) = (a.midpoint(b), (to.y - from.y).abs());
    let center = Vec3::new(middle.x, from.y.midpoint(to.y) + 0.25 * height, middle.y);
    let yaw = f64::from(a.y - b.y).atan2(f64::from(b.x - a.x)).to_degrees() as f32;
    OrientedBox::new(center, [a.distance(b), 1.5 * height + rise, 0.01]).with_yaw(yaw)
}
