//! Doors that have no shape: a door link or a gated edge through a bare gap in a wall. The gap is
//! taken to be the door, lest an alley lead past it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{GraphId, OrientedBox};
use wayfold_terrain::Terrain;

use super::Structure;
use super::ground::{GroundMap, Outline, Source, cross};

/// How many of the walls nearest to a door are tried as its posts.
const MOST_POSTS: usize = 48;

/// Makes a wall of each such gap, and returns the leaves with which the block's own doors block the
/// cells in theirs. `guarded` has the ends of the other ways that must not be walked around.
pub(super) fn seal(
    map: &mut GroundMap,
    terrain: &Terrain,
    structures: &[(&Structure, bool)],
    guarded: &[[Vec3; 2]],
) -> Vec<OrientedBox> {
    let mut leaves = Vec::new();
    for &(structure, is_own) in structures {
        let source = if is_own { Source::Door(structure.id) } else { Source::Occluder };
        for way in structure.doorways() {
            let posts = close(map, terrain, way, |_| source).filter(|_| is_own);
            leaves.extend(posts.map(|posts| leaf(posts, way, map.gauge.head)));
        }
        for way in structure.gated_edges().filter(|_| !structure.may_sprawl()) {
            close(map, terrain, way, |_| source);
        }
    }
    let source =
        |is_built| if is_built { Source::Door(GraphId::default()) } else { Source::Occluder };
    for &way in guarded {
        close(map, terrain, way, source);
    }
    leaves
}

/// Walls up the narrowest gap that a way over the ground passes through, and returns its posts.
/// `source` is told whether either of them belongs to the block.
fn close(
    map: &mut GroundMap,
    terrain: &Terrain,
    whole: [Vec3; 2],
    source: impl Fn(bool) -> Source,
) -> Option<[Vec2; 2]> {
    let way = map.known.clip(whole)?;
    let is_on_ground = |end: Vec3| {
        // Between its ends, a long way need not keep to the ground.
        let most = if whole.contains(&end) { map.gauge.step } else { map.gauge.head };
        terrain.height_at(end.x, end.z).is_some_and(|ground| (end.y - ground).abs() <= most + 1e-3)
    };
    way.into_iter().any(is_on_ground).then_some(())?;

    let (way, widest) = (way.map(Vec3::xz), map.gauge.widest_gap());
    let walls = map.walls_near(&way, widest).filter(|wall| wall.source != Source::Shore);
    let mut walls: Vec<_> = walls.map(|wall| (wall.outline.distance(way), wall)).collect();
    // A way through a wall, or through a door that has a shape, needs no gap.
    walls.iter().all(|&(distance, _)| distance > 0.0).then_some(())?;
    walls.sort_by(|a, b| a.0.total_cmp(&b.0));
    walls.truncate(MOST_POSTS);

    let corners = (walls.iter())
        .flat_map(|(_, wall)| wall.outline.corners().iter().map(|&post| (post, wall.is_built())));
    let spans = corners.flat_map(|(post, is_built)| {
        walls
            .iter()
            .map(move |(_, far)| ([post, far.outline.nearest(post)], is_built || far.is_built()))
    });
    let width = |[a, b]: [Vec2; 2]| a.distance(b);
    let spans = spans.filter(|&(span, _)| width(span) <= widest && cross(span, way));
    let (posts, is_built) = spans.min_by(|a, b| width(a.0).total_cmp(&width(b.0)))?;
    map.add_wall(Outline::segment(posts[0], posts[1]), source(is_built));
    Some(posts)
}

fn leaf([a, b]: [Vec2; 2], [from, to]: [Vec3; 2], height: f32) -> OrientedBox {
    let (middle, rise) = (a.midpoint(b), (to.y - from.y).abs());
    let center = Vec3::new(middle.x, from.y.midpoint(to.y) + 0.25 * height, middle.y);
    let yaw = f64::from(a.y - b.y).atan2(f64::from(b.x - a.x)).to_degrees() as f32;
    OrientedBox::new(center, [a.distance(b), 1.5 * height + rise, 0.01]).with_yaw(yaw)
}
