//! Distances to blocked cells, found by asking about as few quads as will tell.

use std::task::{Poll, ready};

use glam::DVec2;

use super::layout::{Layout, Line, Quad};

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
pub(super) struct Notes(Vec<Note>);

impl Default for Notes {
    fn default() -> Self {
        Self(vec![Note::Unknown])
    }
}

/// Measures distances for one search or one check. Each of its questions may pause, and loses nothing that it had learned when it is put again.
pub(super) struct Scout<'a> {
    pub(super) layout: &'a Layout,
    pub(super) notes: &'a mut Notes,
    /// Whether a quad is blocked; pending when the game may not be asked any more.
    pub(super) source: &'a mut dyn FnMut(Quad) -> Poll<bool>,
}

impl Scout<'_> {
    /// The distance to the nearest blocked cell or unwrapped edge, or `reach` if that is less.
    pub(super) fn distance(&mut self, position: DVec2, reach: f64) -> Poll<f64> {
        let reach = reach.min(self.layout.margin(position)).max(0.0);
        let mut least = reach * reach;
        for shift in self.layout.images([position; 2], reach) {
            let gap = |corners| gap_to_point(corners, position + shift);
            ready!(self.lower(&gap, &mut least, false));
        }
        Poll::Ready(least.sqrt().min(reach))
    }

    /// Whether an agent of this radius can follow a line.
    pub(super) fn is_clear(&mut self, line: Line, radius: f64) -> Poll<bool> {
        let radius = radius - self.layout.slack();
        if line.iter().any(|&end| self.layout.margin(end) < radius) {
            return Poll::Ready(false);
        }
        self.keeps_away(line, radius)
    }

    /// Whether a line stays this far from every blocked cell, and does not so much as touch one.
    pub(super) fn keeps_away(&mut self, line: Line, distance: f64) -> Poll<bool> {
        let distance = distance.max(self.layout.slack());
        let mut least = distance * distance;
        for shift in self.layout.images(line, distance) {
            let gap = |corners| gap_to_line(corners, line.map(|end| end + shift));
            ready!(self.lower(&gap, &mut least, true));
        }
        Poll::Ready(least > 0.0)
    }

    /// Lowers `least` to the least `gap` of a blocked cell; or if `any_will_do`, to 0 at the first
    /// cell that is nearer.
    fn lower(
        &mut self,
        gap: &impl Fn([DVec2; 2]) -> f64,
        least: &mut f64,
        any_will_do: bool,
    ) -> Poll<()> {
        let root = self.layout.root();
        self.descend((gap(self.layout.corners(root)), 0, root), gap, least, any_will_do)
    }

    /// Takes a quad with its gap and its note. The nearest child goes first, since what it holds
    /// may spare asking about the others.
    fn descend(
        &mut self,
        (own_gap, at, quad): (f64, usize, Quad),
        gap: &impl Fn([DVec2; 2]) -> f64,
        least: &mut f64,
        any_will_do: bool,
    ) -> Poll<()> {
        if own_gap >= *least {
            return Poll::Ready(());
        }
        match ready!(self.note(at, quad)) {
            Note::Unknown | Note::Free => {}
            Note::Blocked => *least = if any_will_do { 0.0 } else { own_gap },
            Note::Parent(first) => {
                let mut children = [0, 1, 2, 3].map(|index| {
                    let child = quad.child(index);
                    let corners = self.layout.has(child).then(|| self.layout.corners(child));
                    (corners.map_or(f64::INFINITY, gap), first as usize + index, child)
                });
                children.sort_by(|a, b| a.0.total_cmp(&b.0));
                for child in children {
                    ready!(self.descend(child, gap, least, any_will_do));
                }
            }
        }
        Poll::Ready(())
    }

    fn note(&mut self, at: usize, quad: Quad) -> Poll<Note> {
        let notes = &mut self.notes.0;
        if let Note::Unknown = notes[at] {
            notes[at] = match (ready!((self.source)(quad)), quad.level) {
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
