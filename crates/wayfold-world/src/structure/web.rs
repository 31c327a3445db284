//! The waypoints on the ground while they are being placed and joined up.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayfold_core::{Edge, EdgeList, InvalidValue, Limits, NodeId};
use wayfold_link::Link;

use super::ground::Ground;

/// How many of its nearest waypoints one tries to reach.
const MOST_NEIGHBOURS: usize = 48;
/// An edge is left out if a way round is no worse for any agent, and at most this many times as
/// long.
const DETOUR: f32 = 1.25;
/// An edge is halved while the ground is farther than this above or below it, or changes its area,
/// down to this length. Both are in metres.
const SAG: f32 = 0.15;
const SHORTEST_PART: f32 = 0.5;

pub(super) type Entry = GeomWithData<[f32; 2], NodeId>;

pub(super) struct Web<'a> {
    ground: Ground<'a>,
    points: Vec<Vec3>,
    /// Of the waypoints that were placed, and not those that edges were cut at.
    index: RTree<Entry>,
    edges: Vec<(NodeId, Edge)>,
    /// The walks between the placed waypoints, before they were cut.
    beside: Vec<Vec<(NodeId, Limits)>>,
    /// The links that start at waypoints, each with whether it leads anywhere worth going.
    links: Vec<(NodeId, Link, bool)>,
}

impl<'a> Web<'a> {
    pub(super) fn new(ground: Ground<'a>) -> Self {
        Self {
            ground,
            points: Vec::new(),
            index: RTree::new(),
            edges: Vec::new(),
            beside: Vec::new(),
            links: Vec::new(),
        }
    }

    pub(super) fn point(&self, node: NodeId) -> Vec3 {
        self.points[node.index()]
    }

    /// A waypoint within `tolerance` that an agent of this radius can walk to from `feet`.
    pub(super) fn near(&self, feet: Vec3, radius: f32, tolerance: f32) -> Option<NodeId> {
        let near = self.index.nearest_neighbor_iter_with_distance_2(feet.xz().into());
        let mut near = near.take_while(|&(_, squared)| squared <= tolerance * tolerance);
        let fits = |to: Vec2| {
            let limits = self.ground.measure([feet.xz(), to], radius);
            limits.is_some_and(|limits| limits.width >= 2.0 * radius - 1e-3)
        };
        near.find(|(entry, _)| fits(Vec2::from(*entry.geom()))).map(|(entry, _)| entry.data)
    }

    /// As [`Self::near`], or else a new waypoint at `feet`.
    pub(super) fn place(&mut self, feet: Vec3, radius: f32, tolerance: f32) -> NodeId {
        self.near(feet, radius, tolerance).unwrap_or_else(|| {
            let node = self.push(feet);
            self.index.insert(Entry::new(feet.xz().into(), node));
            node
        })
    }

    /// Gives `link` its start. It is kept if any link that can be walked to from there `counts`.
    pub(super) fn tie(&mut self, node: NodeId, link: Link, counts: bool) {
        self.links.push((node, link, counts));
    }

    /// Joins the placed waypoints by straight walks, shortest first.
    pub(super) fn knit(&mut self) {
        self.beside = vec![Vec::new(); self.points.len()];
        for (length, [from, to]) in self.pairs() {
            let walk = [from, to].map(|end| self.point(end).xz());
            if let Some(limits) = self.ground.measure(walk, self.ground.gauge.most_radius)
                && !self.has_way_round([from, to], DETOUR * length, &limits)
            {
                self.beside[from.index()].push((to, limits));
                self.beside[to.index()].push((from, limits));
                let last = self.lay(from, self.point(to), limits);
                self.add_edge(last, to, limits);
            }
        }
    }

    /// Follows the ground from a waypoint toward `to`, and returns the waypoint from which the
    /// rest is straight and of one area.
    pub(super) fn lay(&mut self, from: NodeId, to: Vec3, limits: Limits) -> NodeId {
        let (ground, start) = (self.ground, self.point(from));
        let is_even = |(share, at): (f32, Vec2)| {
            ground.feet(at).is_none_or(|feet| {
                (feet.y - start.lerp(to, share).y).abs() <= SAG
                    && ground.area(feet) == ground.area(to)
            })
        };
        let is_long = start.xz().distance(to.xz()) > SHORTEST_PART;
        let needs_cut = is_long && !ground.paces([start.xz(), to.xz()]).all(is_even);
        let middle = needs_cut.then(|| ground.feet(start.midpoint(to).xz())).flatten();
        let Some(middle) = middle.filter(|&at| at.xz() != start.xz() && at.xz() != to.xz()) else {
            return from;
        };
        let (last, cut) = (self.lay(from, middle, limits), self.push(middle));
        self.add_edge(last, cut, limits);
        self.lay(cut, to, limits)
    }

    /// The graph and its links, without the waypoints that lead nowhere: those inside a solid, or
    /// in a sealed room.
    pub(super) fn finish(self) -> Result<(EdgeList, Vec<(NodeId, Link)>), InvalidValue> {
        let all = EdgeList::new(self.points, self.edges)?;
        let (mut numbers, mut points) = (vec![None; all.positions().len()], Vec::new());
        let mut due: Vec<_> = self.links.iter().filter(|link| link.2).map(|link| link.0).collect();
        while let Some(node) = due.pop() {
            numbers[node.index()].get_or_insert_with(|| {
                due.extend(all.edges_from(node).iter().map(|(_, edge)| edge.node));
                points.push(all.positions()[node.index()]);
                NodeId(points.len() as u32 - 1)
            });
        }
        let edges = all.edges().iter().filter_map(|&(from, mut edge)| {
            edge.node = numbers[edge.node.index()]?;
            Some((numbers[from.index()]?, edge))
        });
        let links = self
            .links
            .into_iter()
            .filter_map(|(node, link, _)| Some((numbers[node.index()]?, link)));
        Ok((EdgeList::new(points, edges)?, links.collect()))
    }

    fn pairs(&self) -> Vec<(f32, [NodeId; 2])> {
        let longest = self.ground.gauge.longest_edge();
        let mut pairs = Vec::new();
        for entry in &self.index {
            let near = self.index.locate_within_distance(*entry.geom(), longest * longest);
            let pair = |far: &Entry| {
                let length = Vec2::from(*entry.geom()).distance(Vec2::from(*far.geom()));
                (length, [entry.data.min(far.data), entry.data.max(far.data)])
            };
            let mut near: Vec<_> = near.filter(|far| far.data != entry.data).map(pair).collect();
            if near.len() > MOST_NEIGHBOURS {
                near.select_nth_unstable_by(MOST_NEIGHBOURS, shortest_first);
            }
            pairs.extend(near.into_iter().take(MOST_NEIGHBOURS));
        }
        pairs.sort_unstable_by(shortest_first);
        pairs.dedup();
        pairs
    }

    /// Whether edges no worse than `limits` lead between two waypoints within `budget` metres.
    pub(super) fn has_way_round(
        &self,
        [from, to]: [NodeId; 2],
        budget: f32,
        limits: &Limits,
    ) -> bool {
        let distance = |a: NodeId, b: NodeId| self.point(a).xz().distance(self.point(b).xz());
        // Only the few waypoints in an ellipse around the two are ever listed.
        let (mut met, mut next) = (vec![(from, 0.0)], 0);
        while let Some(&(node, so_far)) = met.get(next) {
            next += 1;
            for &(far, _) in
                self.beside[node.index()].iter().filter(|way| way.1.is_no_worse_than(limits))
            {
                let length = so_far + distance(node, far);
                if length + distance(far, to) > budget {
                    continue;
                } else if far == to {
                    return true;
                } else if !met.iter().any(|&(known, least)| known == far && least <= length) {
                    met.push((far, length));
                }
            }
        }
        false
    }

    fn push(&mut self, feet: Vec3) -> NodeId {
        self.points.push(feet);
        NodeId(self.points.len() as u32 - 1)
    }

    fn add_edge(&mut self, from: NodeId, to: NodeId, limits: Limits) {
        let [start, end] = [from, to].map(|node| self.point(node));
        let (length, area) =
            (start.as_dvec3().distance(end.as_dvec3()), self.ground.area(start.midpoint(end)));
        let edge = |to| Edge::new(to, length).with_area(area).with_limits(limits);
        self.edges.extend([(from, edge(to)), (to, edge(from))]);
    }
}

fn shortest_first(a: &(f32, [NodeId; 2]), b: &(f32, [NodeId; 2])) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}
