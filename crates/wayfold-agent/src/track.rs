//! The part of a route that a follower holds in detail.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{GraphId, InvalidValue, LinkId, LinkKind};
use wayfold_query::{LegKind, Route};

use crate::save::check_sane;

/// How a mark is reached from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    /// On foot, on a graph if the route came from a world.
    Walk(Option<GraphId>),
    Link(LinkId, LinkKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(crate) point: DVec3,
    /// The metres from the first mark that there ever was.
    pub(crate) along: f64,
    pub(crate) way: Way,
}

/// Marks joined by straight lines. Wraps are unrolled, so the lines run on past the edge of the
/// world, and all of them are shifted when the follower goes over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track {
    pub(crate) marks: Vec<Mark>,
    /// The mark that the follower is bound for. If there are any, it is one of them, and not the first.
    pub(crate) next: usize,
    /// The first mark that it may be bound for: it is never pushed back over a link.
    pub(crate) first: usize,
    /// What is added to the points of a route to make marks of them.
    pub(crate) offset: DVec3,
    /// The mark from which an edit has blocked the way on.
    pub(crate) barred: Option<usize>,
    /// Whether that mark is no point of a route, but was put in where a line meets the blockage.
    pub(crate) is_cut: bool,
}

impl Track {
    pub(crate) fn clear(&mut self) {
        self.marks.clear();
        (self.next, self.first, self.barred, self.is_cut) = (0, 0, None, false);
        self.offset = DVec3::ZERO;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// Starts again, with a walk from where the follower is to where a route begins.
    pub(crate) fn begin(&mut self, from: DVec3, start: DVec3, graph: Option<GraphId>) {
        self.clear();
        self.marks.push(Mark { point: from, along: 0.0, way: Way::Walk(graph) });
        self.push(start, Way::Walk(graph));
        self.next = 1;
    }

    pub(crate) fn push(&mut self, point: DVec3, way: Way) {
        let last = self.last();
        self.marks.push(Mark { point, along: last.along + last.point.distance(point), way });
    }

    /// Adds a mark for each point of a route but the first, which the last mark stands for.
    pub(crate) fn extend(&mut self, route: &Route) {
        let points = route.points();
        for leg in route.legs() {
            let way = match leg.kind {
                LegKind::Walk { graph, .. } => Way::Walk(Some(graph)),
                LegKind::Link { link, kind, .. } => Way::Link(link, kind),
                _ => {
                    let [beyond, inside] =
                        [leg.points.start(), leg.points.end()].map(|&at| points[at].as_dvec3());
                    self.offset += (beyond - inside).with_y(0.0);
                    Way::Walk(self.last().graph())
                }
            };
            for point in &points[leg.points.clone()][1..] {
                self.push(point.as_dvec3() + self.offset, way);
            }
        }
    }

    /// Bars the line that starts at a mark, from a point of it on.
    pub(crate) fn cut(&mut self, from: usize, point: DVec3) {
        let along = self.marks[from].along + self.marks[from].point.distance(point);
        self.marks.insert(from + 1, Mark { point, along, way: self.marks[from + 1].way });
        (self.barred, self.is_cut) = (Some(from + 1), true);
    }

    pub(crate) fn unbar(&mut self) {
        if let Some(cut) = self.barred.take().filter(|_| std::mem::take(&mut self.is_cut)) {
            self.marks.remove(cut);
        }
    }

    /// Forgets the first marks.
    pub(crate) fn forget(&mut self, count: usize) {
        self.marks.drain(..count);
        self.next -= count;
        self.first = self.first.saturating_sub(count);
        self.barred = self.barred.map(|at| at.saturating_sub(count));
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.marks.iter_mut().for_each(|mark| mark.point += by);
        self.offset += by;
    }

    pub(crate) fn last(&self) -> Mark {
        self.marks[self.marks.len() - 1]
    }

    /// The ends of the line that leads to a mark.
    pub(crate) fn line(&self, to: usize) -> [DVec3; 2] {
        [self.marks[to - 1].point, self.marks[to].point]
    }

    /// Whether the follower may walk on from a mark, and need not stop there.
    pub(crate) fn walks_on(&self, from: usize) -> bool {
        self.barred.is_none_or(|barred| from < barred)
            && self.marks.get(from + 1).is_some_and(|mark| matches!(mark.way, Way::Walk(_)))
    }

    /// The kind of the link that starts at a mark, unless the way is barred there.
    pub(crate) fn link_from(&self, from: usize) -> Option<LinkKind> {
        let Way::Link(_, kind) = self.marks.get(from + 1)?.way else { return None };
        self.barred.is_none_or(|barred| from < barred).then_some(kind)
    }

    /// The first mark ahead at which it must stop, or that is `most` metres from `position`, and the
    /// metres to that.
    pub(crate) fn next_stop(&self, position: DVec3, most: f32) -> Option<(usize, f32)> {
        let mut ahead =
            (self.next..self.marks.len()).map(|at| (at, self.distance_to(position, at)));
        ahead.find(|&(at, distance)| !self.walks_on(at) || distance >= most)
    }

    /// Whether the line to a mark goes all but straight up or down, by more than a stair does.
    pub(crate) fn is_climb(&self, to: usize) -> bool {
        let [from, to] = self.line(to);
        let rise = (to.y - from.y).abs();
        rise > 1.0 && rise > 4.0 * from.xz().distance(to.xz())
    }

    /// The metres from `position` to a mark, by way of the next.
    pub(crate) fn distance_to(&self, position: DVec3, mark: usize) -> f32 {
        let next = &self.marks[self.next];
        (position.distance(next.point) + (self.marks[mark].along - next.along)) as f32
    }

    pub(crate) fn left(&self, position: DVec3) -> f32 {
        self.distance_to(position, self.marks.len() - 1)
    }

    /// The length of the change in a unit heading at a mark: 0 straight on, and 2 straight back.
    pub(crate) fn bend(&self, at: usize) -> f32 {
        let heading = |to| {
            let [from, to] = self.line(to);
            (to - from).xz().as_vec2().try_normalize()
        };
        heading(at).zip(heading(at + 1)).map_or(0.0, |(before, after)| before.distance(after))
    }

    /// How far along the line to a mark `position` is on the level, from 0 to 1.
    pub(crate) fn share(&self, to: usize, position: DVec3) -> f64 {
        let [from, to] = self.line(to).map(DVec3::xz);
        let squared = from.distance_squared(to);
        if squared > 0.0 {
            ((position.xz() - from).dot(to - from) / squared).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }

    /// The point of the line to a mark that is some metres past the one nearest to `position`.
    pub(crate) fn ahead(&self, to: usize, position: DVec3, metres: f32) -> DVec3 {
        let [start, end] = self.line(to);
        let length = self.marks[to].along - self.marks[to - 1].along;
        let share = self.share(to, position) + f64::from(metres) / length;
        if share < 1.0 { start.lerp(end, share) } else { end }
    }

    pub(crate) fn points_ahead(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.marks[self.next..].iter().map(|mark| mark.point.as_vec3())
    }
}

impl Mark {
    pub(crate) fn graph(&self) -> Option<GraphId> {
        match self.way {
            Way::Walk(graph) => graph,
            Way::Link(..) => None,
        }
    }
}

impl Store for Way {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Walk(graph) => out.put(&0u8).put(graph),
            Self::Link(link, kind) => out.put(&1u8).put(link).put(kind),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the way to a mark", 2)? {
            0 => Self::Walk(input.get()?),
            _ => Self::Link(input.get()?, input.get()?),
        })
    }
}

store_fields!(Mark { point, along, way }, |it: &Self| {
    check_sane("a mark", it.point.extend(it.along).to_array())
});

store_fields!(Track { marks, next, first, offset, barred, is_cut }, |it: &Self| {
    let len = it.marks.len();
    let is_on_it = if len == 0 { it.next == 0 } else { (1..len).contains(&it.next) };
    let bars = match it.barred {
        Some(at) if it.is_cut => (it.next..len.saturating_sub(1)).contains(&at),
        Some(at) => at < len,
        None => !it.is_cut,
    };
    check::that(is_on_it && it.first <= it.next && bars, "a track's place", it.next, "on it")?;
    check_sane("a track's offset", it.offset.to_array())
});
