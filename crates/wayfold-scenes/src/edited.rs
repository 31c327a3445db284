//! A world and its sketch, put through the same random edits.

use wayfold_query::core::{
    Access, AreaId, LinkId, LinkKind, NodeId, Obstacle, ObstacleId, OrientedBox, Profile, Random,
    Vec2, Vec3,
};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::terrain::Heightfield;
use wayfold_query::{Edit, Report, World};

use crate::{Oracle, Passage, Sketch};

/// The first column and row of some cells, and how many there are of each.
type Patch = [(usize, usize); 2];

/// An obstacle, in a form that is easy to reason about.
#[derive(Clone, Copy, Debug)]
enum Thing {
    /// Fills whole cells, and stays below the networks.
    Crate(Patch),
    /// A disc with this center and radius, through all the networks and above the ground.
    Pillar(Vec2, f32),
}

/// A world from [`random_sketch`](crate::random_sketch) that is edited at random.
#[derive(Clone, Debug)]
pub struct Edited {
    /// The latest snapshot.
    pub world: World,
    /// What it should be, but for its obstacles.
    pub sketch: Sketch,
    things: Vec<(ObstacleId, Thing)>,
    /// Where the links start among the sketch's passages, and their ids in the same order.
    first_link: usize,
    links: Vec<LinkId>,
}

impl Edited {
    /// Builds the world.
    pub fn new(mut sketch: Sketch) -> Self {
        // A door or a walk is blocked anywhere along it, which the oracle does not know.
        let kinds = sketch.passages.iter_mut().filter_map(|passage| passage.kind.as_mut());
        kinds
            .filter(|kind| matches!(kind, LinkKind::Door | LinkKind::Walk))
            .for_each(|kind| *kind = LinkKind::Custom);
        let world = sketch.world();
        let links: Vec<_> = world.links().map(|(id, _)| id).collect();
        Self {
            first_link: sketch.passages.len() - links.len(),
            world,
            sketch,
            things: Vec::new(),
            links,
        }
    }

    /// Commits a batch of changes. With `obstacles_only`, none of them may drop the landmarks.
    pub fn edit(&mut self, random: &mut Random, obstacles_only: bool) -> Report {
        let (mut edit, has_ground) = (self.world.edit(), !self.sketch.ground.cells.is_empty());
        for _ in 0..=random.below(3) * random.below(4) {
            match random.below(if obstacles_only { 4 } else { 10 }) {
                4 if has_ground => self.set_heights(&mut edit, random),
                5 if has_ground => self.paint(&mut edit, random),
                6 => self.add_link(&mut edit, random),
                7 if !self.links.is_empty() => {
                    let at = random.below(self.links.len());
                    assert!(edit.remove_link(self.links.remove(at)));
                    self.sketch.passages.remove(self.first_link + at);
                }
                8 if !self.sketch.gates.is_empty() => {
                    let at = random.below(self.sketch.gates.len());
                    let (name, gate) = &mut self.sketch.gates[at];
                    gate.open ^= true;
                    edit.set_gate_open(name, gate.open).expect("a known gate");
                }
                _ => self.change_obstacles(&mut edit, random),
            }
        }
        let committed = if random.chance(0.5) { edit.commit() } else { edit.commit_lazily() };
        let (world, report) = committed.expect("a valid edit");
        self.world = world;
        report
    }

    /// Every edge that an agent can take now.
    pub fn oracle(&self, profile: &Profile, access: &Access) -> Oracle {
        let (mut sketch, positions) = (self.sketch.clone(), self.sketch.positions());
        let cells = sketch.ground.cells.len();
        for &(_, thing) in &self.things {
            match thing {
                Thing::Crate(patch) => sketch.ground.covered.extend(self.cells(patch)),
                Thing::Pillar(center, radius) => {
                    let is_hit = |ends: [usize; 2]| {
                        let [from, to] =
                            ends.map(|end| Vec2::new(positions[end].x, positions[end].z));
                        let along =
                            (center - from).dot(to - from) / from.distance_squared(to).max(1e-9);
                        center.distance(from.lerp(to, along.clamp(0.0, 1.0)))
                            < radius + profile.radius - 1e-3
                    };
                    sketch.passages.retain(|passage| match passage.kind {
                        None => !is_hit(passage.ends),
                        Some(_) => {
                            !passage.ends.iter().any(|&end| end >= cells && is_hit([end; 2]))
                        }
                    });
                }
            }
        }
        Oracle::new(&sketch, profile, access)
    }

    fn change_obstacles(&mut self, edit: &mut Edit, random: &mut Random) {
        let ground = &self.sketch.ground;
        let thing = if ground.cells.is_empty() || ground.wrap == [false; 2] && random.chance(0.3) {
            Thing::Pillar(
                Vec2::new(random.between(0.0, 60.0), random.between(0.0, 60.0)),
                random.between(0.1, 6.0),
            )
        } else {
            Thing::Crate(self.patch(random))
        };
        let obstacle = match thing {
            Thing::Crate(patch) => self.footprint(patch).into(),
            Thing::Pillar(center, radius) => {
                Obstacle::circle([center.x, 40.0, center.y], radius, 44.0)
            }
        };
        let at = random.below(self.things.len().max(1));
        match random.below(if self.things.is_empty() { 1 } else { 3 }) {
            0 => self.things.push((edit.add_obstacle(obstacle).expect("a valid obstacle"), thing)),
            1 => assert!(edit.remove_obstacle(self.things.swap_remove(at).0)),
            _ => {
                edit.set_obstacle(self.things[at].0, obstacle).expect("a valid obstacle");
                self.things[at].1 = thing;
            }
        }
    }

    fn set_heights(&mut self, edit: &mut Edit, random: &mut Random) {
        let (patch, voids) = (self.patch(random), [0.0, 0.2, 1.0][random.below(3)]);
        let [(column, columns), (row, rows)] =
            patch.map(|(first, count)| (first as u32, count as u32));
        let relief = [0.0, 0.6][random.below(2)];
        let heights: Vec<_> = (0..columns * rows)
            .map(|_| (!random.chance(voids)).then(|| random.between(0.0, relief)))
            .collect();
        let field = Heightfield::from_fn(columns, rows, |x, z| heights[(z * columns + x) as usize]);
        edit.set_heights(column, row, &field.expect("valid heights")).expect("a terrain");
        for (at, height) in self.cells(patch).into_iter().zip(heights) {
            self.sketch.ground.cells[at].height = height;
        }
    }

    fn paint(&mut self, edit: &mut Edit, random: &mut Random) {
        let (patch, area) = (self.patch(random), random.below(self.sketch.area_costs.len()) as u8);
        edit.paint(AreaId(area), self.footprint(patch)).expect("a known area");
        self.cells(patch).into_iter().for_each(|at| self.sketch.ground.cells[at].area = area);
    }

    fn add_link(&mut self, edit: &mut Edit, random: &mut Random) {
        let ground = self.world.graph_id("terrain").map(|id| (id, self.sketch.ground.cells.len()));
        let networks =
            self.world.graphs().map(|graph| (graph.id(), graph.edge_list().positions().len()));
        let graphs: Vec<_> = ground.into_iter().chain(networks).collect();
        let [from, to] = [0; 2].map(|_| {
            let at = random.below(graphs.len());
            let (first, node) = (
                graphs[..at].iter().map(|graph| graph.1).sum::<usize>(),
                random.below(graphs[at].1),
            );
            (first + node, LinkEnd::Node(graphs[at].0, NodeId(node as u32)))
        });
        let (cost, one_way) = (f64::from(random.between(0.0, 30.0)), random.chance(0.4));
        let mut link = Link::new(LinkKind::Teleporter, from.1, to.1).with_cost(cost);
        link.one_way = one_way;
        self.links.push(edit.add_link(link).expect("a valid link"));
        self.sketch.passages.push(Passage {
            one_way,
            ..Passage::new(Some(LinkKind::Teleporter), [from.0, to.0], cost)
        });
    }

    /// A small rectangle, or a long thin one that may cut the world in two. It may cross a seam.
    fn patch(&self, random: &mut Random) -> Patch {
        let (ground, long) = (&self.sketch.ground, random.below(6));
        [0, 1].map(|axis| {
            let lines = [ground.columns, ground.rows()][axis];
            let count = if long == axis { lines } else { lines.min(1 + random.below(4)) };
            (random.below(if ground.wrap[axis] { lines } else { lines - count + 1 }), count)
        })
    }

    /// Its cells, in reading order.
    fn cells(&self, [(column, columns), (row, rows)]: Patch) -> Vec<usize> {
        let (across, down) = (self.sketch.ground.columns, self.sketch.ground.rows());
        let line = |z| (column..column + columns).map(move |x| z % down * across + x % across);
        (row..row + rows).flat_map(line).collect()
    }

    fn footprint(&self, patch: Patch) -> OrientedBox {
        let cell = self.sketch.ground.cell_size;
        let [x, z] = patch
            .map(|(first, count)| Vec2::new(first as f32 + 0.5 * (count - 1) as f32, count as f32));
        OrientedBox::new(
            [x.x * cell.x, 0.0, z.x * cell.y],
            Vec3::new(x.y * cell.x, 30.0, z.y * cell.y),
        )
    }
}

/// Whether an agent has ways that an oracle of cells and edges does not know: those through the gaps
/// between solids.
pub fn has_navmesh(world: &World, agent: &wayfold_query::Agent) -> bool {
    wayfold_query::internal::GatedGraph::new(world, agent).is_ok_and(|graph| graph.has_navmesh())
}
