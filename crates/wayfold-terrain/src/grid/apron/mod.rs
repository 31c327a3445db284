//! Where the grid is too coarse, and a world has to mesh the ground as an *apron*.
//!
//! A solid closes whole cells. Around a lone convex one that costs a short detour. It loses a way only
//!
//! - at a building, or the leaf of a door link, whose shape may be anything;
//! - at an occluder that is low enough to step over;
//! - where the closed cells of two solids touch, or of a solid and blocked ground, though the agent
//!   fits between them. Blocked ground alone keeps the grid's rules.
//!
//! The apron joins the grid at open cells beside those, a few metres apart.

mod cells;
mod gaps;
mod ground;

pub use ground::{Ground, ground_under, is_open_without_obstacles};

use glam::{DVec2, IVec2, Vec3};
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, NodeId, OrientedBox};

use self::cells::{Cells, WIDEST};
use self::gaps::Plan;
use crate::Grid;
use crate::chunk::SIDE;
use crate::chunk::footprint::{Blocker, BlockerId, Footprint};
use crate::rect::Rect;

/// An open cell needs no join of its own if it is within this many metres of one, by open cells.
const JOIN_RANGE: f64 = 3.0;

/// The most cells by which an apron reaches past a gap.
const MOST_REACH: i32 = 12;

/// What the grid needs in some area: without obstacles, and what they add to that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// Whether an apron reaches into it.
    pub has_apron: [bool; 2],
    /// The closed cells on which a place belongs to the apron, in order.
    pub cells: [Vec<NodeId>; 2],
    /// The open cells at which the apron joins the grid.
    pub joins: [Vec<NodeId>; 2],
}

impl Grid {
    /// How many cells past a gap its apron reaches. A place on the far side of a thin wall is in the
    /// gap's cells too, and needs a join on its own side.
    fn apron_reach(&self) -> i32 {
        (1 + 2 * self.rules.reach.cells().max_element()).min(MOST_REACH)
    }

    /// The most cells over which a solid bears on a survey.
    fn survey_margin(&self) -> i32 {
        self.rules.reach.cells().max_element() + self.apron_reach() + 2
    }
}

/// Boxes outside which a [`survey`] finds nothing: around each thing that stands on the terrain.
pub fn crowded_areas(grid: &Grid) -> impl Iterator<Item = Bounds> + '_ {
    let terrain = &grid.terrain;
    terrain.chunks_from(0).flat_map(move |index| {
        let own = Rect::new(terrain.chunk_corner(index), IVec2::splat(SIDE));
        let cells = terrain.chunks[index]
            .cover
            .footprints
            .iter()
            .flat_map(|print| terrain.cells_near(print.blocker.bounds()));
        cells.filter_map(move |(_, cells)| {
            Some(
                terrain
                    .lattice
                    .bounds(cells.intersection(own)?, [-1e9, 1e9])
                    .grown(survey_range(grid)),
            )
        })
    })
}

/// How far from itself a change bears on a [`survey`], in metres.
pub fn survey_range(grid: &Grid) -> f32 {
    (grid.survey_margin() + 1) as f32 * grid.terrain.cell_size().max_element()
}

/// Surveys the cells over or under a box. A join's sample is inside it, and not on its greater sides.
pub fn survey(grid: &Grid, bounds: Bounds) -> Survey {
    let (lattice, margin, mut survey) =
        (&grid.terrain.lattice, grid.survey_margin(), Survey::default());
    let Some(cells) = lattice.cells_under(lattice.extent(bounds)) else { return survey };
    let [first, end] = lattice.extent(bounds).map(|corner| corner.ceil().as_ivec2());
    let (samples, side) = (Rect { min: first, max: end - 1 }, WIDEST - 2 * margin);
    for part in Rect::new(IVec2::ZERO, (cells.size() + side - 1) / side).iter() {
        let part = Rect::new(cells.min + part * side, IVec2::splat(side)).intersection(cells);
        if let Some((part, window)) =
            part.and_then(|it| Some((it, Window::new(grid, it.grown(IVec2::splat(margin)))?)))
        {
            window.survey(part, samples, &mut survey);
        }
    }
    survey.cells.iter_mut().for_each(|cells| cells.lean_sort_unstable());
    survey
}

/// One solid in a window.
struct Solid<'a> {
    print: &'a Footprint,
    /// The cells that it closes.
    closed: Cells,
}

/// The solids on some cells.
struct Window<'a> {
    grid: &'a Grid,
    rect: Rect,
    /// The cells that are blocked by their ground, or by a solid of unknown shape.
    faults: Cells,
    /// The fixed ones come first.
    solids: Vec<Solid<'a>>,
}

impl<'a> Window<'a> {
    /// It is `None` if it has no solids.
    fn new(grid: &'a Grid, rect: Rect) -> Option<Self> {
        let (terrain, inside) = (&grid.terrain, rect.intersection(grid.terrain.lattice.cells())?);
        inside
            .chunk_corners()
            .any(|corner| !terrain.chunk(corner).cover.footprints.is_empty())
            .then_some(())?;
        let mut faults = Cells::of(rect, rect) - &Cells::of(rect, inside);
        let (mut solids, all) = (Vec::<Solid<'a>>::new(), Cells::of(rect, inside));
        for corner in inside.chunk_corners() {
            faults.add_rows(corner, &grid.chunks[terrain.chunk_index(corner)].faults);
            for print in &terrain.chunk(corner).cover.footprints {
                if terrain
                    .cells_near(print.blocker.bounds())
                    .all(|(_, cells)| cells.intersection(rect).is_none())
                {
                    continue;
                }
                let mut rows = [0; SIDE as usize];
                print.headroom.mark_blocked(grid.rules.headroom, &mut rows);
                let known = solids
                    .iter()
                    .position(|it| (it.print.id, it.print.copy) == (print.id, print.copy));
                let at = known.unwrap_or(solids.len());
                solids.extend(known.is_none().then(|| Solid { print, closed: Cells::none(rect) }));
                let cells = if matches!(print.blocker, Blocker::Solid(..)) {
                    &mut faults
                } else {
                    &mut solids[at].closed
                };
                cells.add_rows(corner, &rows);
            }
        }
        solids.retain(|solid| solid.closed.meets(&all));
        solids.iter_mut().for_each(|it| {
            it.closed = (it.closed.clone() & &all).spread(grid.rules.reach.widths());
        });
        solids.lean_sort_by_key(Solid::is_obstacle);
        (!solids.is_empty()).then_some(Self { grid, rect, faults, solids })
    }

    /// Adds what it finds for the cells of `part`, and for those of its samples that are in `samples`.
    fn survey(&self, part: Rect, samples: Rect, survey: &mut Survey) {
        let own = Cells::of(self.rect, part);
        let inside = own.clone() & &Cells::of(self.rect, samples);
        let barred = self.faults.spread(self.grid.rules.reach.widths());
        let (mut closed, mut apron, mut lost, mut joins) =
            (barred.clone(), Cells::none(self.rect), Cells::none(self.rect), Vec::new());
        let fixed = self.solids.partition_point(|solid| !solid.is_obstacle());
        for (stage, new) in [0..fixed, fixed..self.solids.len()]
            .into_iter()
            .enumerate()
            .filter(|it| !it.1.is_empty())
        {
            let (mut whole, mut gaps) = (Cells::none(self.rect), Cells::none(self.rect));
            for at in new {
                let solid = &self.solids[at];
                closed = closed | &solid.closed;
                gaps = gaps | &self.gaps_beside(at, &barred);
                whole = if self.is_meshed_whole(solid) { whole | &solid.closed } else { whole };
            }
            if whole.is_empty() && gaps.is_empty() && apron.is_empty() {
                continue;
            }
            let shut = closed.clone() - &self.faults;
            let newly_lost = ((gaps.grown(1) | &whole) & &shut) - &lost;
            apron = apron | &whole | &(gaps.grown(self.grid.apron_reach()) & &shut);
            let around = apron.grown(1);
            survey.has_apron[stage] |= around.meets(&own);
            survey.cells[stage]
                .extend((newly_lost.clone() & &own).iter().map(|cell| self.node(cell)));
            lost = lost | &newly_lost;
            let known = joins.len();
            self.pick_joins(&(inside.clone() - &closed), &around, &mut joins);
            survey.joins[stage].extend(joins[known..].iter().map(|&cell| self.node(cell)));
        }
    }

    fn node(&self, cell: IVec2) -> NodeId {
        self.grid.terrain.lattice.node(cell)
    }

    /// Adds open cells that are `beside` the apron, until each of those is near a join.
    fn pick_joins(&self, open: &Cells, beside: &Cells, joins: &mut Vec<IVec2>) {
        let steps = (JOIN_RANGE / self.grid.terrain.lattice.cell.max_element()) as i32;
        let served_by = |join: IVec2| {
            let start = Cells::of(self.rect, Rect { min: join, max: join }) & open;
            (0..steps).fold(start, |cells, _| cells.spread(&[1, 0]) & open)
        };
        let mut due = joins.iter().fold(open.clone() & beside, |due, &join| due - &served_by(join));
        while let Some(join) = { due.iter().next() } {
            joins.push(join);
            due = due - &served_by(join);
        }
    }

    /// Whether a solid needs an apron by itself.
    fn is_meshed_whole(&self, solid: &Solid<'_>) -> bool {
        matches!(solid.print.blocker, Blocker::Walls(..))
            || solid.print.occluder.is_some_and(|it| self.is_low(&it, &solid.closed))
    }

    /// Whether some of an occluder may be within a step of the ground of these cells.
    fn is_low(&self, occluder: &OrientedBox, cells: &Cells) -> bool {
        let mut heights = occluder.corners().map(|corner| corner.y);
        heights.lean_sort_by(f32::total_cmp);
        let (terrain, lowest_top) =
            (&self.grid.terrain, heights[4] - self.grid.profile().max_step - 1e-3);
        let is_reached = |cell: IVec2| {
            terrain.sample(cell.x as u32, cell.y as u32).is_some_and(|at| at.y >= lowest_top)
        };
        terrain.bounds().max.y >= lowest_top && cells.iter().any(is_reached)
    }

    /// The closed cells in the gaps between a solid and those before it, or the `barred` ground.
    fn gaps_beside(&self, at: usize, barred: &Cells) -> Cells {
        let (solid, mut gaps) = (&self.solids[at], Cells::none(self.rect));
        if matches!(solid.print.blocker, Blocker::Walls(..)) {
            // Its apron has to reach round whatever stands against it.
            let against = self.solids[..at]
                .iter()
                .filter(|it| !matches!(it.print.blocker, Blocker::Walls(..)));
            return against
                .fold(gaps, |gaps, other| gaps | &touching(&solid.closed, &other.closed));
        }
        let (around, lattice) = (solid.closed.grown(1), &self.grid.terrain.lattice);
        let own = std::cell::LazyCell::new(|| self.plan(solid));
        for other in self.solids[..at].iter().filter(|other| other.closed.meets(&around)) {
            if own
                .as_ref()
                .zip(self.plan(other))
                .is_none_or(|(own, other)| self.has_gap([own, &other]))
            {
                gaps = gaps | &touching(&solid.closed, &other.closed);
            }
        }
        if barred.meets(&around) {
            let widths = self.grid.rules.reach.widths();
            for cell in (around.spread(widths) & &self.faults).iter() {
                let square = Plan::rectangle(lattice.site(cell), lattice.cell);
                if own.as_ref().is_none_or(|own| self.has_gap([own, &square])) {
                    let closed = Cells::of(self.rect, Rect { min: cell, max: cell }).spread(widths);
                    gaps = gaps | &touching(&solid.closed, &closed);
                }
            }
        }
        gaps
    }

    fn middle(&self) -> DVec2 {
        let lattice = &self.grid.terrain.lattice;
        lattice.site(self.rect.min).midpoint(lattice.site(self.rect.max))
    }

    /// A solid's plan, if that is convex and all in the way.
    fn plan(&self, solid: &Solid<'_>) -> Option<Plan> {
        match &solid.print.blocker {
            Blocker::Obstacle(obstacle) => {
                let middle = self.middle().as_vec2();
                let center = self
                    .grid
                    .terrain
                    .nearest_copy(obstacle.center(), Vec3::new(middle.x, 0.0, middle.y));
                Plan::of_obstacle(obstacle, center)
            }
            _ => Plan::of_box(solid.print.occluder.as_ref()?),
        }
    }

    fn has_gap(&self, plans: [&Plan; 2]) -> bool {
        let (lattice, width) =
            (&self.grid.terrain.lattice, 2.0 * f64::from(self.grid.profile().radius));
        let range = 0.5 * (self.rect.size().as_dvec2() * lattice.cell).length();
        let widths = [width.max(0.01), width + 4.0 * lattice.cell.max_element()];
        let mut middles =
            Plan::gaps(plans, widths, (self.middle(), range, 0.5 * lattice.cell.min_element()));
        middles.any(|middle| {
            !self.faults.has(((middle - lattice.origin) / lattice.cell).round().as_ivec2())
        })
    }
}

impl Solid<'_> {
    fn is_obstacle(&self) -> bool {
        matches!(self.print.id, BlockerId::Movable(_))
    }
}

/// The cells of each set that are in the other, or beside it.
fn touching(a: &Cells, b: &Cells) -> Cells {
    (a.grown(1) & b) | &(b.grown(1) & a)
}
