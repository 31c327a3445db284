//! Trees, which are too small for the terrain's grid, and steering round them.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use rstar::{AABB, RTree, RTreeObject};
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;

/// An upright cylinder that followers walk round, though routes know nothing of it: a tree, a
/// post, a barrel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The middle of its base.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// In metres. A follower on a floor above its top takes no notice of it.
    pub height: f32,
}

impl Tree {
    /// A tree 2 m high.
    pub fn new(position: impl Into<Vec3>, radius: f32) -> Self {
        Self { position: position.into(), radius, height: 2.0 }
    }

    /// Sets [`height`](Self::height).
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check::point("position", self.position)?;
        let is_radius = self.radius > 0.0 && self.radius <= check::MAX_COORDINATE;
        check::that(is_radius, "radius", self.radius, "above 0, and at most 10,000 km")?;
        check::positive("height", self.height)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Entry(Tree);

impl RTreeObject for Entry {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        square(self.0.position.xz(), self.0.radius)
    }
}

fn square(middle: Vec2, half: f32) -> AABB<[f32; 2]> {
    AABB::from_corners((middle - half).into(), (middle + half).into())
}

/// An index of [`Tree`]s. Its clones share it until one of them changes.
#[derive(Clone, Debug, Default)]
pub struct Trees(Arc<RTree<Entry>>);

impl Trees {
    /// Indexes the trees all at once, which makes a better index than one by one.
    pub fn new(trees: impl IntoIterator<Item = Tree>) -> Result<Self, InvalidValue> {
        let entry = |(at, tree): (usize, Tree)| match tree.validate() {
            Ok(()) => Ok(Entry(tree)),
            Err(error) => Err(error.of(format_args!("tree {at}"))),
        };
        let entries = trees.into_iter().enumerate().map(entry).collect::<Result<_, _>>()?;
        Ok(Self(Arc::new(RTree::bulk_load(entries))))
    }

    /// Adds a tree.
    pub fn insert(&mut self, tree: Tree) -> Result<(), InvalidValue> {
        tree.validate()?;
        Arc::make_mut(&mut self.0).insert(Entry(tree));
        Ok(())
    }

    /// Removes a tree that equals `tree`, and returns whether there was one.
    pub fn remove(&mut self, tree: Tree) -> bool {
        tree.validate().is_ok() && Arc::make_mut(&mut self.0).remove(&Entry(tree)).is_some()
    }

    /// The number of trees.
    pub fn len(&self) -> usize {
        self.0.size()
    }

    /// Whether there are no trees.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the trees, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Tree> {
        self.0.iter().map(|entry| &entry.0)
    }

    /// The trees whose rim is at most `within` metres from a point, ignoring height.
    pub fn near(&self, point: Vec3, within: f32) -> impl Iterator<Item = &Tree> {
        let found = self.0.locate_in_envelope_intersecting(square(point.xz(), within));
        let is_near = move |tree: &&Tree| {
            tree.position.xz().distance_squared(point.xz()) <= (within + tree.radius).powi(2)
        };
        found.map(|entry| &entry.0).filter(is_near)
    }

    /// Appends a disc for each tree that overlaps a body in height, with a gap of less than
    /// `within` metres. `body` is a radius and a height.
    pub(crate) fn collect_discs(
        &self,
        feet: DVec3,
        body: [f32; 2],
        within: f32,
        discs: &mut Vec<Disc>,
    ) {
        let ([radius, height], at) = (body, feet.as_vec3());
        let around = square(at.xz(), within + radius);
        let _ = self.0.locate_in_envelope_intersecting_int(around, |Entry(tree)| {
            let offset = (tree.position.as_dvec3() - feet).as_vec3();
            let (position, radius_sum) = (tree.position, tree.radius + radius);
            let disc = Disc { position, offset: offset.xz(), radius_sum, sentry: None };
            if offset.y < height && -offset.y < tree.height && disc.gap() < within {
                discs.push(disc);
            }
            std::ops::ControlFlow::<()>::Continue(())
        });
    }
}

/// A tree or a standing follower that will not move aside, as a circle relative to one follower.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub(crate) position: Vec3,
    /// From the follower to the centre.
    pub(crate) offset: Vec2,
    /// The sum of the disc's radius and the follower's.
    pub(crate) radius_sum: f32,
    /// The index of the member that it is, unless it is a tree.
    pub(crate) sentry: Option<usize>,
}

impl Disc {
    pub(crate) fn gap(&self) -> f32 {
        self.offset.length() - self.radius_sum
    }

    /// Whether the follower would hit the disc within `range` metres along `heading`.
    pub(crate) fn blocks(&self, heading: Vec2, range: f32) -> bool {
        let ahead = self.offset.dot(heading);
        let miss_squared = (self.offset - heading * ahead.min(range)).length_squared();
        ahead > 0.0 && miss_squared < self.radius_sum * self.radius_sum
    }

    /// The heading that passes just outside the disc.
    fn tangent(&self, side: Side) -> Vec2 {
        /// In metres.
        const MARGIN: f32 = 0.02;
        let radius_sum = self.radius_sum + MARGIN;
        let along = (self.offset.length_squared() - radius_sum * radius_sum).max(0.0).sqrt();
        let along = if along > 0.0 { along } else { -0.02 * radius_sum };
        (self.offset * along + self.offset.perp() * side.sign() * radius_sum).normalize_or(Vec2::X)
    }
}

/// Which way a follower turns to get round something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Right,
    Left,
}

impl Side {
    /// What to multiply `Vec2::perp` by. With y up, that turns a heading in x and z to the right.
    pub(crate) fn sign(self) -> f32 {
        match self {
            Self::Right => 1.0,
            Self::Left => -1.0,
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Left => Self::Right,
        }
    }
}

impl Store for Side {
    fn write(&self, out: &mut Writer) {
        out.put(&(*self == Self::Left));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(if input.get()? { Self::Left } else { Self::Right })
    }
}

/// The heading nearest to `heading` that meets no disc within `range`, and the side that it turns
/// to. It is `None` if `heading` is clear, or if no heading is. Discs too close to pass between
/// count as one. The `kept` side is preferred, so a follower goes round a clump without dithering.
pub(crate) fn steer_round(
    discs: &[Disc],
    heading: Vec2,
    range: f32,
    kept: Option<Side>,
) -> Option<(Vec2, Side)> {
    let in_the_way = |heading| discs.iter().find(|disc| disc.blocks(heading, range));
    in_the_way(heading)?;
    let turned = |side| {
        let mut heading = heading;
        for _ in 0..=discs.len() {
            let Some(disc) = in_the_way(heading) else { return Some((heading, side)) };
            heading = disc.tangent(side);
        }
        None
    };
    let first = kept.unwrap_or(Side::Right);
    match (turned(first), turned(first.other())) {
        (Some(a), Some(b)) if kept.is_none() && b.0.dot(heading) > a.0.dot(heading) => Some(b),
        (a, b) => a.or(b),
    }
}
