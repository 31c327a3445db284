//! The grid itself: its settings, what it knows, and the questions that it answers.

use std::task::Poll;

use glam::{DVec2, UVec2, Vec2};
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;

use super::layout::{Layout, Line, Quad};
use super::quadtree::Quadtree;
use super::scout::{Notes, Patch, Scout};
use super::{Budget, LiveAnswer, LiveError, LiveQuery, LiveRequest, LiveRoute, Rect, stub};
use crate::Wrap;

/// How many times a line that is tested may go round a grid that wraps.
const MOST_LAPS: f64 = 16.0;

/// A rectangle of the world, cut into cells that are blocked or free, as the game says.
///
/// # The game's closure
///
/// A method that may need to know takes `is_blocked`, which says whether anything solid is in a
/// rectangle. That is always inside the grid's area. It is made of whole cells, except near an
/// end that has to be moved, where it may be any part of one. A rectangle must be called blocked if
/// any part of it would be; in a world that wraps, that includes by what reaches in over a seam. An
/// answer about whole cells is trusted until it is [invalidated](Self::invalidate), or its
/// [lifetime](Self::with_lifetime) is over.
#[derive(Clone, Debug)]
pub struct LiveGrid {
    layout: Layout,
    tree: Quadtree,
    largest_query: u32,
    version: u64,
    queries: u64,
}

impl LiveGrid {
    /// The greatest depth: 4,096 cells each way.
    pub const MAX_DEPTH: u32 = 12;

    /// A grid whose quadtree has this many levels below its root, so 2^depth cells each way.
    pub fn new(area: Rect, depth: u32) -> Result<Self, InvalidValue> {
        let expected = format_args!("at most {}", Self::MAX_DEPTH);
        check::that(depth <= Self::MAX_DEPTH, "depth", depth, expected)?;
        Self::from_cells(area, 1 << depth, 1 << depth)
    }

    /// A grid of any number of columns and rows, which lets a long area have square cells.
    pub fn from_cells(area: Rect, columns: u32, rows: u32) -> Result<Self, InvalidValue> {
        let most = 1 << Self::MAX_DEPTH;
        for (name, count) in [("columns", columns), ("rows", rows)] {
            check::that(
                (1..=most).contains(&count),
                name,
                count,
                format_args!("from 1 to {most}"),
            )?;
        }
        let layout = Layout::new(area, UVec2::new(columns, rows))?;
        Ok(Self { layout, tree: Quadtree::default(), largest_query: most, version: 0, queries: 0 })
    }

    /// Joins opposite edges.
    #[must_use]
    pub fn with_wrap(mut self, wrap: Wrap) -> Self {
        self.layout.wrap = wrap;
        self
    }

    /// Sets what going straight over a seam costs extra. It is charged by the metre in the first and
    /// the last line of cells. A high one makes wrapping a last resort.
    pub fn with_border_cost(mut self, cost: f32) -> Result<Self, InvalidValue> {
        check::not_negative("border_cost", cost)?;
        self.layout.border_cost = cost.into();
        Ok(self)
    }

    /// Forgets each answer once [`Self::advance`] has counted this many ticks since it was given.
    pub fn with_lifetime(mut self, ticks: u64) -> Result<Self, InvalidValue> {
        check::that(ticks > 0, "the lifetime", ticks, "at least 1 tick")?;
        self.tree.lifetime = Some(ticks);
        self.invalidate_all();
        Ok(self)
    }

    /// Never asks about a rectangle of more than this many cells each way, for a game in which
    /// large ones are dear. With 1, it asks cell by cell.
    #[must_use]
    pub fn with_largest_query(self, cells: u32) -> Self {
        Self { largest_query: cells.max(1), ..self }
    }

    /// Finds the route that a request asks for, however many queries that takes.
    pub fn route(
        &mut self,
        request: &LiveRequest,
        mut is_blocked: impl FnMut(Rect) -> bool,
    ) -> Result<LiveAnswer, LiveError> {
        let mut query = self.query(request.clone())?;
        loop {
            if let Poll::Ready(end) =
                query.resume(self, &mut { Budget::UNLIMITED }, &mut is_blocked)
            {
                return end;
            }
        }
    }

    /// As [`Self::route`], as a search to be run a slice at a time.
    pub fn query(&self, request: LiveRequest) -> Result<LiveQuery, LiveError> {
        request.validate()?;
        Ok(LiveQuery::new(&self.layout, request))
    }

    /// Whether an agent of this radius can go straight from one point to another, which may be
    /// beyond an edge that wraps. For the short way round, add [`Self::offset`] to `from`.
    pub fn is_clear(
        &mut self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        mut is_blocked: impl FnMut(Rect) -> bool,
    ) -> Result<bool, InvalidValue> {
        check::not_negative("radius", radius)?;
        let line = self.line(from.into(), to.into())?;
        Ok(self.scout(&mut is_blocked, |scout| scout.is_clear(line, radius.into())))
    }

    /// As [`Self::is_clear`], for a line that may cross blocked cells, such as that from a start to
    /// where it was [moved](LiveRequest::with_snap). The line must enter no solid, and keep as much
    /// of the radius as its ends do. If it starts in a solid, it must leave by a near side.
    ///
    /// It asks about parts of the blocked cells beside the line, and does not keep those answers.
    pub fn is_clear_of_solids(
        &mut self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
        mut is_blocked: impl FnMut(Rect) -> bool,
    ) -> Result<bool, InvalidValue> {
        check::not_negative("radius", radius)?;
        let line = self.line(from.into(), to.into())?;
        Ok(self.scout(&mut is_blocked, |scout| stub::is_clear(scout, line, radius.into())))
    }

    /// Whether a route has become blocked for its agent. It asks only about what has been
    /// forgotten, so an invalidation elsewhere costs no query.
    pub fn is_stale(&mut self, route: &LiveRoute, is_blocked: impl FnMut(Rect) -> bool) -> bool {
        self.first_blocked(route, 0, is_blocked).is_some()
    }

    /// As [`Self::is_stale`], for the part of a route from its point of index `from`. It gives the
    /// index of the point at which the first blocked line starts.
    pub fn first_blocked(
        &mut self,
        route: &LiveRoute,
        from: usize,
        mut is_blocked: impl FnMut(Rect) -> bool,
    ) -> Option<usize> {
        self.scout(&mut is_blocked, |scout| first_blocked(scout, route, from))
    }

    /// Forgets every cell that a rectangle touches, over a seam too. When an obstacle moves, pass
    /// both where it was and where it is.
    pub fn invalidate(&mut self, rect: Rect) -> Result<(), InvalidValue> {
        let (layout, min, max) = (&self.layout, finite(rect.min)?, finite(rect.max)?);
        check::that(min.cmple(max).all(), "the rectangle's size", rect.size(), "0 or more")?;
        let pad = layout.slack() + layout.rounding();
        let (min, max) = (layout.position(min) - pad, layout.position(max) + pad);
        let size = DVec2::select(layout.wraps(), (max - min).min(layout.size), max - min);
        let min = layout.wrapped(min);
        let max = DVec2::select(layout.wraps(), min + size, max);
        for shift in layout.images([min, max], 0.0) {
            let first = ((min + shift) / layout.cell).as_uvec2();
            let end = ((max + shift) / layout.cell).ceil().as_uvec2();
            self.tree.forget(layout, first, end);
        }
        self.version += 1;
        Ok(())
    }

    /// Forgets everything.
    pub fn invalidate_all(&mut self) {
        self.tree.clear();
        self.version += 1;
    }

    /// Counts ticks of the game's own clock. It matters only to a grid with a lifetime.
    pub fn advance(&mut self, ticks: u64) {
        self.tree.now = self.tree.now.saturating_add(ticks);
        self.version += u64::from(ticks > 0 && self.tree.lifetime.is_some());
    }

    /// A number that grows whenever something may have been forgotten. While it stays the same, no
    /// route needs checking again.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// How many times it has asked the game.
    pub fn queries(&self) -> u64 {
        self.queries
    }

    /// The rectangle that it covers.
    pub fn area(&self) -> Rect {
        self.layout.area
    }

    /// How many columns and rows it has.
    pub fn cells(&self) -> UVec2 {
        self.layout.cells
    }

    /// The size of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.layout.cell.as_vec2()
    }

    /// Which of its edges are joined.
    pub fn wrap(&self) -> Wrap {
        self.layout.wrap
    }

    /// The same place on the grid, for a point beyond an edge that wraps.
    pub fn wrapped(&self, point: Vec2) -> Vec2 {
        self.layout.point(self.layout.wrapped(self.layout.position(point)))
    }

    /// The shortest vector from one point to another, which may go over a seam.
    pub fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.layout.offset(from.as_dvec2(), to.as_dvec2()).as_vec2()
    }

    /// The leaves of the quadtree, each with whether it is blocked. What they leave out is unknown.
    pub fn known(&self) -> impl Iterator<Item = (Rect, bool)> + '_ {
        let leaves = self.tree.leaves(&self.layout);
        leaves.map(|(quad, is_blocked)| (self.layout.rect(quad), is_blocked))
    }

    /// The distance from a point to the nearest unwrapped edge or cell that is known to be blocked,
    /// or `within` if that is less. It asks nothing.
    pub fn known_distance(&self, point: Vec2, within: f32) -> f32 {
        let position = self.layout.wrapped(self.layout.position(point));
        self.scout_known(|scout| scout.distance(position, within.into())) as f32
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The line between two points, shifted to start on the grid.
    fn line(&self, from: Vec2, to: Vec2) -> Result<Line, InvalidValue> {
        let layout = &self.layout;
        let (from, to) = (layout.position(finite(from)?), layout.position(finite(to)?));
        let is_short = ((to - from).abs().cmple(MOST_LAPS * layout.size) | !layout.wraps()).all();
        check::that(is_short, "the line", to - from, format_args!("within {MOST_LAPS} laps"))?;
        Ok([layout.wrapped(from), layout.wrapped(from) + (to - from)])
    }

    /// Whether a patch is blocked: from the tree, or else from the game, for one of `queries`.
    pub(super) fn ask(
        &mut self,
        patch: Patch,
        queries: &mut usize,
        is_blocked: &mut dyn FnMut(Rect) -> bool,
    ) -> Poll<bool> {
        match patch {
            Patch::Cells(quad) => self.ask_about_cells(quad, queries, is_blocked),
            Patch::Part(rect) => self.spend_query(queries).map(|()| is_blocked(rect)),
        }
    }

    fn spend_query(&mut self, queries: &mut usize) -> Poll<()> {
        let Some(left) = queries.checked_sub(1) else { return Poll::Pending };
        (*queries, self.queries) = (left, self.queries + 1);
        Poll::Ready(())
    }

    fn ask_about_cells(
        &mut self,
        quad: Quad,
        queries: &mut usize,
        is_blocked: &mut dyn FnMut(Rect) -> bool,
    ) -> Poll<bool> {
        let too_large = (quad.side() > self.largest_query).then_some(true);
        if let Some(answer) = self.tree.recall(&self.layout, quad).or(too_large) {
            return Poll::Ready(answer);
        }
        std::task::ready!(self.spend_query(queries));
        let answer = is_blocked(self.layout.rect(quad));
        self.tree.record(&self.layout, quad, answer);
        Poll::Ready(answer)
    }

    pub(super) fn is_known_to_block(&self, route: &LiveRoute) -> bool {
        self.scout_known(|scout| first_blocked(scout, route, 0)).is_some()
    }

    /// Puts a question with no budget.
    fn scout<T>(
        &mut self,
        is_blocked: &mut dyn FnMut(Rect) -> bool,
        question: impl FnMut(&mut Scout<'_>) -> Poll<T>,
    ) -> T {
        let layout = self.layout;
        settle(&layout, &mut |patch| self.ask(patch, &mut { usize::MAX }, is_blocked), question)
    }

    /// Puts a question in which all that is unknown counts as free.
    fn scout_known<T>(&self, question: impl FnMut(&mut Scout<'_>) -> Poll<T>) -> T {
        let source = &mut |patch| match patch {
            Patch::Cells(quad) => Poll::Ready(self.tree.may_hold_blocked(&self.layout, quad)),
            Patch::Part(_) => Poll::Ready(false),
        };
        settle(&self.layout, source, question)
    }
}

fn settle<T>(
    layout: &Layout,
    source: &mut dyn FnMut(Patch) -> Poll<bool>,
    mut question: impl FnMut(&mut Scout<'_>) -> Poll<T>,
) -> T {
    let mut scout = Scout { layout, notes: &mut Notes::default(), source };
    loop {
        if let Poll::Ready(answer) = question(&mut scout) {
            return answer;
        }
    }
}

fn first_blocked(scout: &mut Scout<'_>, route: &LiveRoute, from: usize) -> Poll<Option<usize>> {
    for &(point, line) in route.needs.iter().filter(|need| need.0 >= from) {
        if !std::task::ready!(scout.is_clear(line, route.radius)) {
            return Poll::Ready(Some(point));
        }
    }
    Poll::Ready(None)
}

fn finite(point: Vec2) -> Result<Vec2, InvalidValue> {
    check::that(point.is_finite(), "a point", point, "finite").map(|()| point)
}
