//! Choosing the nodes of the grid that a waypoint on the ground is linked to.
//!
//! A link is unusable while its node is too tight, and a node may lie in a pocket of the grid. So a
//! waypoint gets several: the nearest, and then farther ones for wider agents.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use hashbrown::{HashMap, HashSet};
use wayfold_core::{Bounds, GraphId, Limits, LinkKind, NodeId};
use wayfold_link::{Link, LinkEnd};
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::Blockers;

use super::gauge::Gauge;
use super::ground::Ground;

/// Radii that differ by less than this, in metres, are the same.
const SAME: f32 = 1e-4;
/// Between the nearest link and the widest, one is kept only if it is this many times as wide as
/// the one before.
const WIDER: f32 = 1.5;

/// A straight walk from a waypoint to a node of the grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Join {
    pub(super) node: NodeId,
    pub(super) position: Vec3,
    pub(super) limits: Limits,
    /// Whether the grid leads on from the node, and is not just a pocket.
    pub(super) leads_on: bool,
    /// That of the widest agent that can take the walk, and stand at the node.
    radius: f32,
}

impl Join {
    /// The agents that can both take the walk and stand at the node.
    pub(super) fn takers(&self) -> Limits {
        self.limits.and(Limits::new(2.0 * self.radius, f32::INFINITY, 0.0, 0.0))
    }

    /// The link from a waypoint at `point`, which is `rise` off the ground. The whole walk is the
    /// stub of its terrain end, so that it costs that cell's area.
    pub(super) fn link(&self, from: LinkEnd, point: Vec3, rise: f32, terrain: GraphId) -> Link {
        let limits = self.limits.and(Limits::new(f32::INFINITY, f32::INFINITY, rise, 0.0));
        Link::new(LinkKind::Walk, from, LinkEnd::Via(terrain, self.node, point)).with_limits(limits)
    }
}

/// The blocked terrain, as each named profile's height and slope limit make it.
pub(super) struct Openings<'a>(Vec<Rooms<'a>>);

impl<'a> Openings<'a> {
    pub(super) fn new(terrain: &'a Terrain, gauge: &'a Gauge) -> Self {
        let rooms = |blockers| Rooms {
            cells: Cells { terrain, blockers },
            most: gauge.most_radius,
            known: HashMap::new(),
        };
        Self(gauge.named.iter().map(rooms).collect())
    }

    /// The cells that are open to the default profile, were it of no width.
    pub(super) fn cells(&self) -> Cells<'a> {
        self.0[0].cells
    }

    /// Whether the grid around a place is open to every agent.
    pub(super) fn serves(&mut self, at: Vec2) -> bool {
        self.0.iter_mut().all(|rooms| {
            let terrain = rooms.cells.terrain;
            let measured =
                (at.as_dvec2() - terrain.site(NodeId(0))) / terrain.cell_size().as_dvec2();
            let (first, most) = (measured.floor().as_ivec2(), rooms.most);
            let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            around.into_iter().all(|step| rooms.at(first + step) >= most - SAME)
        })
    }

    /// Whether all who can take `join` can walk from its node to that of `other`.
    pub(super) fn lie_together(&mut self, join: &Join, other: &Join) -> bool {
        let cell = |node| UVec2::from(self.cells().terrain.column_and_row(node)).as_ivec2();
        let (a, b) = (cell(join.node), cell(other.node));
        let (min, max) = (a.min(b), a.max(b));
        let mut cells =
            (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z)));
        a == b || cells.all(|cell| self.0.iter_mut().all(|rooms| rooms.at(cell) >= join.radius))
    }

    /// The joins from `at` for agents up to this radius, on the side that it is `facing`, or on any
    /// if that is zero.
    pub(super) fn joins(
        &mut self,
        ground: Ground<'_>,
        at: Vec2,
        facing: Vec2,
        radius: f32,
    ) -> Vec<Join> {
        let (mut joins, radius) = (Vec::<Join>::new(), ground.clearance(at, radius));
        if radius < ground.gauge.least_radius {
            return joins;
        }
        for join in self.0.iter_mut().flat_map(|rooms| rooms.joins(ground, at, facing, radius)) {
            if joins.iter().all(|known| known.node != join.node) {
                joins.push(join);
            }
        }
        joins
    }
}

/// The cells that are open to an agent of no width, each worked out when it is asked for.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    terrain: &'a Terrain,
    blockers: &'a Blockers,
}

impl Cells<'_> {
    pub(super) fn is_open(self, column: u32, row: u32) -> bool {
        self.blockers.leave_open(self.terrain, column, row)
    }
}

/// For each cell, the radius of the widest agent to which it is open, up to `most`.
struct Rooms<'a> {
    cells: Cells<'a>,
    most: f32,
    known: HashMap<IVec2, f32>,
}

impl Rooms<'_> {
    fn joins(&mut self, ground: Ground<'_>, at: Vec2, facing: Vec2, wanted: f32) -> Vec<Join> {
        let reach = ground.gauge.longest_join();
        let (mut onward, mut pockets) = (Vec::<Join>::new(), Vec::<Join>::new());
        let widest = |joins: &[Join]| joins.last().map_or(0.0, |join| join.radius);
        for (cell, position) in self.cells_ahead(at, facing, reach) {
            let (room, least) = (self.at(cell).min(wanted), widest(&onward) + SAME);
            let measure = || ground.measure([at, position.xz()], wanted);
            let Some(limits) = (room > least).then(measure).flatten() else { continue };
            let radius = room.min(0.5 * limits.width);
            if radius <= least {
                continue;
            }
            let node = self.cells.terrain.node(cell.x as u32, cell.y as u32);
            let leads_on = self.leads_on(cell, radius, reach);
            let join = Join { node, position, limits, leads_on, radius };
            if !leads_on {
                pockets.extend((radius > WIDER * widest(&pockets)).then_some(join));
                continue;
            }
            if let [.., before, last] = onward[..]
                && last.radius < WIDER * before.radius
            {
                onward.pop();
            }
            onward.push(join);
            if radius >= wanted - SAME {
                break;
            }
        }
        onward.append(&mut pockets);
        onward
    }

    /// The open cells and their samples, nearest first.
    fn cells_ahead(&self, at: Vec2, facing: Vec2, reach: f32) -> Vec<(IVec2, Vec3)> {
        let terrain = self.cells.terrain;
        let [columns, rows] =
            terrain.cells_under(Bounds::around([Vec3::new(at.x, 0.0, at.y)]).grown(reach));
        let cells = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
        let mut cells: Vec<_> = (cells.filter(|&(column, row)| self.cells.is_open(column, row)))
            .filter_map(|(column, row)| {
                Some((IVec2::new(column as i32, row as i32), terrain.sample(column, row)?))
            })
            .filter(|(_, sample)| {
                at.distance(sample.xz()) <= reach && (sample.xz() - at).dot(facing) >= 0.0
            })
            .collect();
        cells.sort_by(|a, b| {
            at.distance_squared(a.1.xz()).total_cmp(&at.distance_squared(b.1.xz()))
        });
        cells
    }

    /// Whether an agent of this radius gets farther than `reach` from a cell, over the grid.
    fn leads_on(&mut self, first: IVec2, radius: f32, reach: f32) -> bool {
        let size = self.cells.terrain.cell_size();
        let (mut due, mut seen) = (vec![first], HashSet::<IVec2>::from([first]));
        while let Some(cell) = due.pop() {
            if ((cell - first).as_vec2() * size).length() > reach {
                return true;
            }
            // A diagonal step needs the cells beside it, so it leads nowhere new.
            let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step);
            due.extend(
                beside
                    .into_iter()
                    .filter(|&next| self.at(next) >= radius - SAME && seen.insert(next)),
            );
        }
        false
    }

    fn at(&mut self, cell: IVec2) -> f32 {
        let Self { cells, most, known } = self;
        *known.entry(cell).or_insert_with(|| {
            let size = cells.terrain.cell_size();
            let span = (*most / size + 0.5).ceil().as_ivec2() - 1;
            let steps =
                (-span.y..=span.y).flat_map(|z| (-span.x..=span.x).map(move |x| IVec2::new(x, z)));
            let blocked = steps
                .filter(|&step| !cells.is_open((cell + step).x as u32, (cell + step).y as u32));
            let gap = |step: IVec2| ((step.abs().as_vec2() - 0.5).max(Vec2::ZERO) * size).length();
            blocked.map(gap).fold(*most, f32::min)
        })
    }
}
