//! Distances to blocked cells, found by asking about as few quads as will tell.

use std::task::{Poll, ready};

use glam::DVec2;
use hashbrown::HashMap;
use wayfold_core::internal::LeanSort;

use super::Rect;
use super::layout::{Layout, Line, Quad};

/// A part of a cell counts as solid once it is this many times smaller than its distance from the
/// focus. So a close look costs queries in proportion to the logarithm of its precision.
const PARTS_PER_DISTANCE: f64 = 8.0;
/// However far from the focus, a cell is cut into at least this many parts each way.
const PARTS_PER_CELL: f64 = 16.0;

/// What the game may be asked about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Patch {
    Cells(Quad),
    /// Less than a cell.
    Part(Rect),
}

/// What counts as solid.
#[derive(Clone, Copy, Debug)]
pub(super) enum Detail {
    /// All of each blocked cell.
    Cells,
    /// The blocked parts of those cells, which are smaller the nearer they are to this focus.
    Around(DVec2),
}

/// A search for the nearest solid, on one image of the grid.
struct Look<G> {
    /// The square of the distance to a rectangle.
    gap: G,
    detail: Detail,
    /// What brings the focus onto this image.
    shift: DVec2,
    /// Whether to stop at the first solid that is near enough, and call its gap 0.
    any_will_do: bool,
}

#[derive(Clone, Copy, Debug)]
enum Note {
    Unknown,
    Free,
    Blocked,
    /// The index of the first of its four children.
    Parent(u32),
}

/// The answers that one search has used, as a quadtree of its own. Nothing is ever taken out, so
/// the search sees one world, and gets on however often the grid forgets.
#[derive(Debug)]
pub(super) struct Notes {
    quads: Vec<Note>,
    /// Whether a part of a cell is blocked, by the bits of its corners.
    parts: HashMap<[u32; 4], bool>,
}

impl Default for Notes {
    fn default() -> Self {
        Self { quads: vec![Note::Unknown], parts: HashMap::new() }
    }
}

/// Measures distances for one search or one check. Each of its questions may pause, and loses
/// nothing that it had learned when it is put again.
pub(super) struct Scout<'a> {
    pub(super) layout: &'a Layout,
    pub(super) notes: &'a mut Notes,
    /// Whether a patch is blocked; pending when the game may not be asked any more.
    pub(super) source: &'a mut dyn FnMut(Patch) -> Poll<bool>,
}

impl Scout<'_> {
    /// The distance to the nearest blocked cell or unwrapped edge, or `reach` if that is less.
    pub(super) fn distance(&mut self, position: DVec2, reach: f64) -> Poll<f64> {
        let reach = reach.min(self.layout.margin(position)).max(0.0);
        self.distance_to_solid(position, reach, Detail::Cells)
    }

    /// The distance to the nearest solid, or `reach` if that is less.
    pub(super) fn distance_to_solid(
        &mut self,
        position: DVec2,
        reach: f64,
        detail: Detail,
    ) -> Poll<f64> {
        let mut least = reach * reach;
        for shift in self.layout.images([position; 2], reach) {
            let gap = |corners| gap_to_point(corners, position + shift);
            ready!(self.lower(&Look { gap, detail, shift, any_will_do: false }, &mut least));
        }
        Poll::Ready(least.sqrt().min(reach))
    }

    /// Whether an agent of this radius can follow a line.
    pub(super) fn is_clear(&mut self, line: Line, radius: f64) -> Poll<bool> {
        let radius = radius - self.layout.slack();
        if line.iter().any(|&end| self.layout.margin(end) < radius) {
            return Poll::Ready(false);
        }
        self.keeps_away(line, radius, Detail::Cells)
    }

    /// Whether a line stays this far from every solid, and does not so much as touch one.
    pub(super) fn keeps_away(&mut self, line: Line, distance: f64, detail: Detail) -> Poll<bool> {
        let distance = distance.max(self.layout.slack());
        let mut least = distance * distance;
        for shift in self.layout.images(line, distance) {
            let gap = |corners| gap_to_line(corners, line.map(|end| end + shift));
            ready!(self.lower(&Look { gap, detail, shift, any_will_do: true }, &mut least));
        }
        Poll::Ready(least > 0.0)
    }

    /// Whether a position is in a solid, or too near one to tell.
    pub(super) fn is_solid(&mut self, position: DVec2) -> Poll<bool> {
        let (layout, pad) = (self.layout, 2.0 * self.layout.finest());
        if layout.margin(position) < 0.0
            || ready!(self.keeps_away([position; 2], pad, Detail::Cells))
        {
            return Poll::Ready(false);
        }
        let at = layout.wrapped(position);
        self.is_part_blocked([(at - pad).max(DVec2::ZERO), (at + pad).min(layout.size)])
    }

    /// Lowers `least` to the least gap of a solid.
    fn lower(&mut self, look: &Look<impl Fn([DVec2; 2]) -> f64>, least: &mut f64) -> Poll<()> {
        let root = self.layout.root();
        self.descend(((look.gap)(self.layout.corners(root)), 0, root), look, least)
    }

    /// Takes a quad with its gap and its note. The nearest child goes first, since what it holds
    /// may spare asking about the others.
    fn descend(
        &mut self,
        (own_gap, at, quad): (f64, usize, Quad),
        look: &Look<impl Fn([DVec2; 2]) -> f64>,
        least: &mut f64,
    ) -> Poll<()> {
        if own_gap >= *least {
            return Poll::Ready(());
        }
        match ready!(self.note(at, quad)) {
            Note::Unknown | Note::Free => {}
            Note::Blocked => ready!(self.narrow((own_gap, self.layout.corners(quad)), look, least)),
            Note::Parent(first) => {
                let mut children = [0, 1, 2, 3].map(|index| {
                    let child = quad.child(index);
                    let corners = self.layout.has(child).then(|| self.layout.corners(child));
                    (corners.map_or(f64::INFINITY, &look.gap), first as usize + index, child)
                });
                children.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
                for child in children {
                    ready!(self.descend(child, look, least));
                }
            }
        }
        Poll::Ready(())
    }

    /// Takes a blocked cell, or a blocked part of one, with its gap. It either counts as solid or
    /// is cut in two.
    fn narrow(
        &mut self,
        (own_gap, corners): (f64, [DVec2; 2]),
        look: &Look<impl Fn([DVec2; 2]) -> f64>,
        least: &mut f64,
    ) -> Poll<()> {
        if look.is_small_enough(self.layout, corners) {
            *least = if look.any_will_do { 0.0 } else { own_gap };
            return Poll::Ready(());
        }
        let mut halves = halves(corners).map(|half| ((look.gap)(half), half));
        halves.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
        for half in halves {
            if half.0 < *least && ready!(self.is_part_blocked(half.1)) {
                ready!(self.narrow(half, look, least));
            }
        }
        Poll::Ready(())
    }

    fn is_part_blocked(&mut self, corners: [DVec2; 2]) -> Poll<bool> {
        let rect = self.layout.rect_between(corners);
        let key = [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f32::to_bits);
        if let Some(&is_blocked) = self.notes.parts.get(&key) {
            return Poll::Ready(is_blocked);
        }
        let is_blocked = ready!((self.source)(Patch::Part(rect)));
        self.notes.parts.insert(key, is_blocked);
        Poll::Ready(is_blocked)
    }

    fn note(&mut self, at: usize, quad: Quad) -> Poll<Note> {
        let notes = &mut self.notes.quads;
        if let Note::Unknown = notes[at] {
            notes[at] = match (ready!((self.source)(Patch::Cells(quad))), quad.level) {
                (false, _) => Note::Free,
                (true, 0) => Note::Blocked,
                (true, _) => {
                    notes.extend([Note::Unknown; 4]);
                    Note::Parent(notes.len() as u32 - 4)
                }
            };
        }
        Poll::Ready(notes[at])
    }
}

impl<G> Look<G> {
    /// Whether a blocked rectangle counts as solid all through.
    fn is_small_enough(&self, layout: &Layout, [min, max]: [DVec2; 2]) -> bool {
        let Detail::Around(focus) = self.detail else { return true };
        let by_distance = gap_to_point([min, max], focus + self.shift).sqrt() / PARTS_PER_DISTANCE;
        let by_cell = layout.cell.max_element() / PARTS_PER_CELL;
        (max - min).max_element() <= by_distance.min(by_cell).max(layout.finest())
    }
}

/// A rectangle cut across its longer side.
fn halves([min, max]: [DVec2; 2]) -> [[DVec2; 2]; 2] {
    let (size, middle) = (max - min, min.midpoint(max));
    if size.x >= size.y {
        [[min, max.with_x(middle.x)], [min.with_x(middle.x), max]]
    } else {
        [[min, max.with_y(middle.y)], [min.with_y(middle.y), max]]
    }
}

/// The square of the distance from a rectangle to a point.
fn gap_to_point([min, max]: [DVec2; 2], point: DVec2) -> f64 {
    (min - point).max(point - max).max(DVec2::ZERO).length_squared()
}

/// The square of the distance from a rectangle to a line.
fn gap_to_line([min, max]: [DVec2; 2], [from, to]: Line) -> f64 {
    let (along, half) = (to - from, 0.5 * (max - min));
    // They meet unless an axis, or the line's normal, separates them.
    let boxes_meet = from.min(to).cmple(max).all() && from.max(to).cmpge(min).all();
    if boxes_meet && along.perp_dot(min + half - from).abs() <= along.perp().abs().dot(half) {
        return 0.0;
    }
    let length_squared = along.length_squared().max(f64::MIN_POSITIVE);
    let to_corner = |corner: DVec2| {
        let share = ((corner - from).dot(along) / length_squared).clamp(0.0, 1.0);
        corner.distance_squared(from + share * along)
    };
    let corners = [min, max, min.with_y(max.y), max.with_y(min.y)].map(to_corner);
    let ends = gap_to_point([min, max], from).min(gap_to_point([min, max], to));
    corners.into_iter().fold(ends, f64::min)
}
