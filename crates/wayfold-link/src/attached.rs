//! A link whose ends have found their nodes, and what it then costs.

use wayfold_core::{Access, AreaId, Direction, GraphId, LinkKind, NodeId, Profile, Vec3};

use crate::Link;

/// Where one end of a link is attached. That is settled once, and the link is unusable while an
/// agent cannot stand at the node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Anchor {
    /// The node's graph.
    pub graph: GraphId,
    /// The node.
    pub node: NodeId,
    /// Where the node is.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub position: Vec3,
    /// Where the link's end is. The straight walk between here and the node is its *stub*.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
    /// The ground that the stub lies on.
    pub area: AreaId,
    /// The height at which an agent at `point` comes to stand, which may be below it.
    pub floor: f32,
}

impl Anchor {
    /// The node of an end that is a point of the floors or the ground, and which each profile attaches
    /// to a node of its own.
    pub const POINT: NodeId = NodeId(u32::MAX);

    /// Whether its node is [`Self::POINT`].
    #[inline]
    pub fn is_point(&self) -> bool {
        self.node == Self::POINT
    }

    /// An anchor from its parts.
    pub const fn new(
        graph: GraphId,
        node: NodeId,
        position: Vec3,
        point: Vec3,
        area: AreaId,
    ) -> Self {
        Self { graph, node, position, point, area, floor: point.y }
    }

    /// Takes in that its node has moved, or been painted. An end that is the node moves with it.
    pub fn follow(&mut self, position: Vec3, area: AreaId) {
        if self.point == self.position {
            (self.point, self.floor) = (position, position.y);
        } else {
            self.floor += position.y - self.position.y;
        }
        (self.position, self.area) = (position, area);
    }
}

/// A [`Link`] in a world.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AttachedLink {
    /// The link as it was given.
    pub link: Link,
    /// Where it starts.
    pub from: Anchor,
    /// Where it ends.
    pub to: Anchor,
}

impl AttachedLink {
    /// A link with its two anchors.
    pub const fn new(link: Link, from: Anchor, to: Anchor) -> Self {
        Self { link, from, to }
    }

    /// The ways in which it can be taken.
    pub fn directions(&self) -> &'static [Direction] {
        &[Direction::Forward, Direction::Backward][..2 - usize::from(self.link.one_way)]
    }

    /// The end where an agent going this way gets on, and the end where it gets off.
    pub fn ends(&self, direction: Direction) -> (&Anchor, &Anchor) {
        match direction {
            Direction::Forward => (&self.from, &self.to),
            Direction::Backward => (&self.to, &self.from),
        }
    }

    /// What the first stub, the link itself and the last stub cost an agent going this way, or
    /// `None` if it does not fit.
    pub fn costs(&self, direction: Direction, profile: &Profile) -> Option<[f64; 3]> {
        let (on, off) = self.ends(direction);
        self.costs_between(on, off, profile)
    }

    /// The same from one anchor to another, in place of its own.
    pub fn costs_between(&self, on: &Anchor, off: &Anchor, profile: &Profile) -> Option<[f64; 3]> {
        let walk = |from: Vec3, to: Vec3, rate: f64| {
            let along = to.as_dvec3() - from.as_dvec3();
            along.length() * rate + f64::from(profile.climb_cost) * along.y.max(0.0)
        };
        let (on_rate, off_rate) = (profile.area_cost(on.area), profile.area_cost(off.area));
        let own = self.link.cost.unwrap_or_else(|| match self.link.kind {
            LinkKind::Walk => walk(on.point, off.point, 0.5 * (on_rate + off_rate)),
            _ => on.point.as_dvec3().distance(off.point.as_dvec3()),
        });
        let costs =
            [walk(on.position, on.point, on_rate), own, walk(off.point, off.position, off_rate)];
        self.link.limits.admits(profile).then_some(costs)
    }

    /// How far a drop or a jump falls going this way; 0 for one that rises, and for other kinds.
    pub fn fall(&self, direction: Direction) -> f32 {
        let (on, off) = self.ends(direction);
        let falls = matches!(self.link.kind, LinkKind::Drop | LinkKind::Jump);
        if falls { (on.point.y - off.point.y.min(off.floor)).max(0.0) } else { 0.0 }
    }

    /// Whether an agent has the ability to take it this way. Its gate is another matter.
    pub fn suits(&self, direction: Direction, access: &Access) -> bool {
        !access.forbidden.has(self.link.kind) && self.fall(direction) <= access.max_drop + 1e-4
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ledge 3 m up, 4 m from the ground below, with a stub of 2 m over swamp at its foot.
    fn ledge(kind: LinkKind) -> AttachedLink {
        let (top, foot) = (Vec3::Y * 3.0, Vec3::X * 4.0);
        let from = Anchor::new(GraphId::default(), NodeId(0), top, top, AreaId::GROUND);
        let to = Anchor::new(GraphId::default(), NodeId(1), Vec3::X * 6.0, foot, AreaId(1));
        AttachedLink::new(Link::new(kind, top, foot).with_size(1.0, 2.0), from, to)
    }

    #[test]
    fn a_link_costs_its_length_and_its_stubs_cost_their_ground() {
        let profile = Profile::default().with_area_cost(AreaId(1), 3.0).with_climb_cost(10.0);
        let costs = |kind, way| ledge(kind).costs(way, &profile);
        assert_eq!(costs(LinkKind::Ladder, Direction::Forward), Some([0.0, 5.0, 6.0]));
        assert_eq!(costs(LinkKind::Ladder, Direction::Backward), Some([6.0, 5.0, 0.0]));
        assert_eq!(costs(LinkKind::Walk, Direction::Backward), Some([6.0, 40.0, 0.0]));
    }

    #[test]
    fn an_agent_too_wide_does_not_fit() {
        let costs = |radius| {
            ledge(LinkKind::Door).costs(Direction::Forward, &Profile::default().with_radius(radius))
        };
        assert!(costs(0.5).is_some() && costs(0.51).is_none());
    }

    #[test]
    fn the_highest_drop_limits_falls_but_not_ladders() {
        let timid = Access::default().with_max_drop(2.0);
        assert!(!ledge(LinkKind::Jump).suits(Direction::Forward, &timid));
        assert!(ledge(LinkKind::Jump).suits(Direction::Backward, &timid));
        assert!(ledge(LinkKind::Ladder).suits(Direction::Forward, &timid));
        assert!(
            !ledge(LinkKind::Ladder).suits(Direction::Forward, &timid.forbid(LinkKind::Ladder))
        );
    }
}
