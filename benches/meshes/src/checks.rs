//! The figures for one level.

mod on_terrain;

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, Graph, Random, Snap};
use wayfold_query::BuildError;
use wayfold_waypoint::Building;

use crate::lattice::Lattice;
use crate::level::{Level, Start, Triangle};
use crate::router::{Router, Tree};
use crate::soup::{Fault, Soup};

/// Routes are compared from this many random starts, to this many random goals each.
const STARTS: usize = 8;
const GOALS: usize = 100;

/// A route may come this much nearer a wall than the agent's radius, in metres.
const GRAZE: f32 = 0.01;

pub(crate) struct Figure {
    pub(crate) name: &'static str,
    pub(crate) value: String,
    pub(crate) holds: bool,
}

struct Trial<'a> {
    level: &'a Level,
    building: &'a Building,
    router: Router<'a>,
    soup: Soup<'a>,
    /// Takes in the ground outside, if the agent starts there.
    lattice: Lattice,
    start: usize,
    /// For each sample, whether there is floor all round it, out to the agent's radius.
    is_firm: Vec<bool>,
    /// For each sample, whether it is on the mesh.
    is_on_mesh: Vec<bool>,
    /// The firm samples of the mesh that can be reached from the start, with their snaps.
    reachable: Vec<(usize, Option<Snap>)>,
}

pub(crate) fn run(level: &Level, building: &Building) -> Result<Vec<Figure>, BuildError> {
    let trial = Trial::new(level, building);
    let (graph, edges) = (building.graph(), trial.router.segments().count());
    let size = format!("{}, {edges}, {}", graph.node_count(), building.entrances().len());
    let mut figures =
        vec![Figure { name: "waypoints, edges, entrances", value: size, holds: true }];
    figures.push(trial.coverage());
    if !level.doors.is_empty() {
        figures.extend(trial.doors());
    }
    figures.push(trial.faults("edges", trial.router.segments()));
    figures.extend(trial.routes());
    figures.extend(on_terrain::run(&trial)?);
    Ok(figures)
}

impl<'a> Trial<'a> {
    fn new(level: &'a Level, building: &'a Building) -> Self {
        let agent = &level.agent;
        let soup = Soup::new(&level.solid, agent);
        let (ground, from) = match level.spec.start {
            Start::Outside(y) => {
                (ground(soup.bounds.grown(2.0), y).to_vec(), soup.bounds.min.with_y(y))
            }
            Start::At(point) => (Vec::new(), point),
        };
        let whole = Soup::new(&[&level.solid[..], &ground].concat(), agent);
        let lattice = Lattice::new(&whole, agent, level.spec.sampling);
        let is_firm = lattice.points.iter().map(|&point| {
            let around = (0..8).map(|n| Vec2::from_angle(n as f32 * FRAC_PI_4) * agent.radius);
            let mut around = around.map(|offset| point + Vec3::new(offset.x, 0.0, offset.y));
            around.all(|spot| whole.surface_near(spot, agent.max_step + agent.radius).is_some())
        });
        let is_firm: Vec<_> = is_firm.collect();
        let is_on_mesh: Vec<_> =
            lattice.points.iter().map(|&p| soup.surface_near(p, 1e-4).is_some()).collect();
        let distance = |&sample: &usize| lattice.points[sample].distance(from).to_bits();
        let start =
            (0..is_firm.len()).filter(|&sample| is_firm[sample]).min_by_key(distance).unwrap_or(0);
        let (router, reached) =
            (Router::new(building, agent), lattice.flood(start, |s| is_firm[s]));
        let reachable = (0..reached.len()).filter(|&sample| reached[sample] && is_on_mesh[sample]);
        let reachable =
            reachable.map(|sample| (sample, router.snap(lattice.points[sample]))).collect();
        Self { level, building, router, soup, lattice, start, is_firm, is_on_mesh, reachable }
    }

    fn tree_from_start(&self, shut: Option<&str>) -> Tree {
        let agent = &self.level.agent;
        let Start::Outside(y) = self.level.spec.start else {
            let snap = self.router.snap(self.lattice.points[self.start]);
            return self.router.tree(snap.into_iter().map(|snap| snap.node), shut);
        };
        let ways_in = self.building.entrances().iter().filter(|entrance| {
            let is_open = shut.is_none() || entrance.door.as_deref() != shut;
            is_open && entrance.limits.admits(agent) && (entrance.rim.y - y).abs() <= agent.max_step
        });
        self.router.tree(ways_in.map(|entrance| entrance.node), shut)
    }

    fn coverage(&self) -> Figure {
        let tree = self.tree_from_start(None);
        let share = routed(&tree, self.reachable.iter()) as f64 / self.reachable.len() as f64;
        let (count, start) = (self.reachable.len(), self.lattice.points[self.start]);
        let value = format!("{:.2}% of {count} samples, from {start:.1}", 100.0 * share);
        Figure { name: "reachable floor that snaps and routes", value, holds: share >= 0.99 }
    }

    /// A room is the floor that the sampling no longer reaches once one door is solid.
    fn doors(&self) -> [Figure; 3] {
        let (agent, open) = (&self.level.agent, self.tree_from_start(None));
        let (mut found, mut rooms, mut entered, mut sealed) = (0, 0, 0, 0);
        for (name, triangles) in &self.level.doors {
            let connections =
                self.building.connections().iter().map(|connection| connection.gate());
            let entrances =
                self.building.entrances().iter().map(|entrance| entrance.door.as_deref());
            found += usize::from(connections.chain(entrances).any(|door| door == Some(name)));

            let door = Soup::new(triangles, agent);
            let is_clear = |sample: usize| door.is_clear(self.lattice.points[sample], agent.radius);
            let outside = self.lattice.flood(self.start, |s| self.is_firm[s] && is_clear(s));
            let room = || self.reachable.iter().filter(|&&(s, _)| !outside[s] && is_clear(s));
            if room().count() > 0 {
                rooms += 1;
                entered += usize::from(100 * routed(&open, room()) >= 99 * room().count());
                sealed += usize::from(routed(&self.tree_from_start(Some(name)), room()) == 0);
            }
        }
        let all = |name, count, of| Figure {
            name,
            value: format!("{count} of {of}"),
            holds: count == of && of > 0,
        };
        [
            all("doors found", found, self.level.doors.len()),
            all("rooms behind one door, reached from outside", entered, rooms),
            all("of those, sealed by shutting it", sealed, rooms),
        ]
    }

    fn faults(&self, name: &'static str, segments: impl Iterator<Item = [Vec3; 2]>) -> Figure {
        let radius = self.level.agent.radius - GRAZE;
        let walks: Vec<_> = segments.map(|[from, to]| self.soup.walk(from, to, radius)).collect();
        let faults: Vec<_> = walks.iter().filter_map(|walk| walk.err()).collect();
        let walls = faults.iter().filter(|fault| matches!(fault, Fault::Wall(_))).count();
        let gaps = faults.len() - walls;
        let mut value = format!("{} walked: {walls} touch a wall, {gaps} cross a gap", walks.len());
        if let Some(Fault::Wall(point) | Fault::Gap(point)) = faults.first() {
            value += &format!(", first at {point:.2}");
        }
        Figure { name, value, holds: faults.is_empty() }
    }

    fn routes(&self) -> [Figure; 2] {
        let mut random = Random::new(1);
        let snapped: Vec<_> =
            self.reachable.iter().filter_map(|&(s, snap)| Some((s, snap?))).collect();
        let mut pick = || snapped.get(random.below(snapped.len())).copied();
        let (mut ratios, mut segments) = (Vec::new(), Vec::new());
        for _ in 0..STARTS {
            let Some((start, from)) = pick() else { break };
            let shortest = self.lattice.lengths(start, &self.is_on_mesh);
            let tree = self.router.tree([from.node].into_iter(), None);
            for (goal, to) in (0..GOALS).filter_map(|_| pick()) {
                let is_apart = shortest[goal] > 1.0 && shortest[goal].is_finite();
                let Some(route) = self.router.smoothed(from.point, &tree, to).filter(|_| is_apart)
                else {
                    continue;
                };
                let length: f32 =
                    route.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum();
                ratios.push(length / shortest[goal]);
                segments.extend(route.windows(2).map(|leg| [leg[0], leg[1]]));
            }
        }
        ratios.sort_by(f32::total_cmp);
        let mean = 100.0 * (ratios.iter().sum::<f32>() / ratios.len() as f32 - 1.0);
        let high =
            100.0 * ratios.get(ratios.len() * 95 / 100).map_or(f32::NAN, |ratio| ratio - 1.0);
        let value = format!("{mean:+.2}% mean, {high:+.1}% p95, of {} routes", ratios.len());
        [
            self.faults("stretches of smoothed routes", segments.into_iter()),
            Figure { name: "smoothed length over the shortest walk", value, holds: mean <= 5.0 },
        ]
    }
}

fn routed<'a>(tree: &Tree, samples: impl Iterator<Item = &'a (usize, Option<Snap>)>) -> usize {
    samples.filter(|(_, snap)| snap.is_some_and(|snap| tree[snap.node.index()].is_some())).count()
}

/// A centimetre low, so that a floor at the same height is told from it.
fn ground(Bounds { min, max }: Bounds, y: f32) -> [Triangle; 2] {
    let corners = [(min.x, min.z), (min.x, max.z), (max.x, max.z), (max.x, min.z)];
    let [a, b, c, d] = corners.map(|(x, z)| Vec3::new(x, y - 0.01, z));
    [[a, b, c], [a, c, d]]
}
