//! The live grid as a graph: which cells are open to an agent, and what they cost it.

use std::cell::RefCell;
use std::task::{Poll, ready};

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3};
use hashbrown::HashMap;
use wayfold_core::{
    Cost, CostFloor, CostScale, Direction, Edge, Graph, NodeId, Probe, Profile, Snap,
};

use super::layout::{Layout, Line};
use super::scout::Scout;

/// Round the compass, so that each diagonal lies between two that follow each other.
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// One cell, as one agent finds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub(super) is_open: bool,
    /// What a metre costs. A closed cell has one too, since a clear line may cut across it.
    pub(super) rate: f64,
}

/// The cells that one search has met.
#[derive(Debug)]
pub(super) struct Footings {
    profile: Profile,
    known: HashMap<NodeId, Footing>,
}

impl Footings {
    pub(super) fn new(profile: Profile) -> Self {
        Self { profile, known: HashMap::new() }
    }

    pub(super) fn radius(&self) -> f64 {
        self.profile.radius.into()
    }

    pub(super) fn get(&mut self, scout: &mut Scout<'_>, cell: UVec2) -> Poll<Footing> {
        let layout = scout.layout;
        if let Some(&footing) = self.known.get(&layout.node(cell)) {
            return Poll::Ready(footing);
        }
        let reach = self.radius().max(self.shyness()).max(2.0 * layout.slack());
        let distance = ready!(scout.distance(layout.center(cell), reach));
        let footing = Footing {
            is_open: distance > 0.0 && distance >= self.radius() - layout.slack(),
            rate: 1.0 + self.profile.proximity_cost(distance) + layout.border_rate(cell),
        };
        self.known.insert(layout.node(cell), footing);
        Poll::Ready(footing)
    }

    /// The integral of the rate along a line. For a step, that is its length times the mean rate.
    pub(super) fn cost(&mut self, scout: &mut Scout<'_>, [from, to]: Line) -> Poll<f64> {
        let (layout, along) = (scout.layout, to - from);
        if self.shyness() == 0.0 && layout.border_cost == 0.0 {
            return Poll::Ready(along.length());
        }
        // In shares of the line: the way from one side of a cell to the next, and to the first.
        let stride = (layout.cell / along).abs();
        let behind = (from / layout.cell).fract_gl();
        let ahead = DVec2::select(along.cmplt(DVec2::ZERO), behind, 1.0 - behind);
        let mut next = DVec2::select(stride.is_finite_mask(), ahead * stride, DVec2::INFINITY);
        let (mut done, mut sum) = (0.0, 0.0);
        while done < 1.0 {
            let until = next.min_element().min(1.0);
            // Rounding leaves a sliver of a third cell where a line goes through a corner.
            if until - done > 1e-12 {
                let cell = layout.cell_at(from + along * (0.5 * (done + until)));
                sum += (until - done) * ready!(self.get(scout, cell)).rate;
            }
            next = DVec2::select(next.cmple(DVec2::splat(until)), next + stride, next);
            done = until;
        }
        Poll::Ready(sum * along.length())
    }

    /// The distance within which blocked cells cost something.
    fn shyness(&self) -> f64 {
        if self.profile.clearance_cost > 0.0 { self.profile.clearance.into() } else { 0.0 }
    }

    /// Room for a long way round that is hard against obstacles and crosses seams, as far as that
    /// leaves a step 70 units.
    fn cost_scale(&self, layout: &Layout) -> CostScale {
        let (cell, across) = (layout.cell.min_element(), layout.size.length());
        let proximity = if self.shyness() > 0.0 { self.profile.clearance_cost.into() } else { 0.0 };
        let wanted = (256.0 + 8.0 * proximity) * across + 16.0 * layout.border_cost;
        let most = f64::from(Cost::INFINITE.units()) / 71.0 * cell;
        CostScale::new(wanted.clamp(1e5 * cell, most), cell)
    }
}

/// The expanded cell that is nearest to a goal in a straight line. Of equals, the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closest {
    pub(super) goal: DVec2,
    pub(super) node: NodeId,
    pub(super) distance_squared: f64,
}

/// The graph, for the length of one slice. A search holds it by `&`, but each look may learn.
pub(super) struct Steps<'a, 'b> {
    layout: &'b Layout,
    floor: CostFloor,
    state: RefCell<(&'a mut Scout<'b>, &'a mut Footings, &'a mut Closest)>,
}

impl<'a, 'b> Steps<'a, 'b> {
    pub(super) fn new(
        scout: &'a mut Scout<'b>,
        footings: &'a mut Footings,
        closest: &'a mut Closest,
    ) -> Self {
        let (layout, floor) = (scout.layout, CostFloor::on_grid(scout.layout.cell, 1.0));
        Self { layout, floor, state: RefCell::new((scout, footings, closest)) }
    }

    fn center(&self, node: NodeId) -> DVec2 {
        self.layout.center(self.layout.cell_of(node))
    }
}

impl Graph for Steps<'_, '_> {
    fn node_count(&self) -> usize {
        self.layout.cells.element_product() as usize
    }

    fn position(&self, node: NodeId) -> Vec3 {
        let point = self.layout.point(self.center(node));
        Vec3::new(point.x, 0.0, point.y)
    }

    /// A step between open cells keeps the radius all the way: the distance to a cell is least at
    /// one of the centres around the step, and those are all open.
    fn neighbours(&self, node: NodeId, _: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        let (scout, footings, closest) = &mut *self.state.borrow_mut();
        let (layout, cell) = (self.layout, self.layout.cell_of(node));
        let here = ready!(footings.get(scout, cell));
        let mut try_step = |step: IVec2| {
            let Some(next) = layout.neighbour(cell, step) else { return Poll::Ready(false) };
            let there = ready!(footings.get(scout, next));
            if there.is_open {
                let length = (step.as_dvec2() * layout.cell).length();
                visit(Edge::new(layout.node(next), length * 0.5 * (here.rate + there.rate)));
            }
            Poll::Ready(there.is_open)
        };
        let mut is_open = [false; 4];
        for side in 0..4 {
            is_open[side] = ready!(try_step(SIDES[side]));
        }
        for side in (0..4).filter(|&side| is_open[side] && is_open[(side + 1) % 4]) {
            ready!(try_step(SIDES[side] + SIDES[(side + 1) % 4]));
        }
        let distance_squared = layout.offset(layout.center(cell), closest.goal).length_squared();
        if distance_squared < closest.distance_squared {
            (closest.node, closest.distance_squared) = (node, distance_squared);
        }
        Poll::Ready(())
    }

    /// Snapping may have to pause, so it is done before the search.
    fn nearest(&self, _: &Probe<'_>) -> Option<Snap> {
        None
    }

    fn cost_floor(&self) -> CostFloor {
        self.floor
    }

    fn cost_scale(&self) -> CostScale {
        self.state.borrow().1.cost_scale(self.layout)
    }

    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        let offset = self.layout.offset(self.center(from), self.center(to));
        DVec3::new(offset.x, 0.0, offset.y)
    }
}
