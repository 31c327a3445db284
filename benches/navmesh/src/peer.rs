//! Runs Recast and Detour, through `detour_peer.cpp`.

use std::fmt::Write;
use std::process::Command;

use glam::Vec3;
use serde::Deserialize;
use tempfile::TempDir;

use crate::Outcome;
use crate::level::Level;

/// The cells along a tile, for a level that needs tiles.
const TILE: u32 = 512;

/// The compiled program, in a folder that also holds its files.
pub(crate) struct Peer(TempDir);

#[derive(Deserialize)]
pub(crate) struct PeerBake {
    pub(crate) bake_ms: f64,
    pub(crate) bytes: usize,
    pub(crate) polygons: usize,
}

#[derive(Deserialize)]
pub(crate) struct PeerRoute {
    status: String,
    pub(crate) us: f64,
    points: Vec<[f32; 3]>,
}

#[derive(Deserialize)]
pub(crate) struct PeerCrowd {
    pub(crate) steps: usize,
    pub(crate) step_ms: f64,
    pub(crate) arrived: usize,
}

impl PeerRoute {
    /// The start, the turns and the goal, if it was found.
    pub(crate) fn corners(&self) -> Option<Vec<Vec3>> {
        (self.status == "found").then(|| self.points.iter().copied().map(Vec3::from).collect())
    }
}

impl Peer {
    pub(crate) fn compile() -> Outcome<Self> {
        let peer = Self(TempDir::new()?);
        peer.write("peer.cpp", include_str!("../detour_peer.cpp"))?;
        let line = "-O2 -std=c++17 -isystem /usr/include/recastnavigation peer.cpp -o peer \
            -lRecast -lDetour -lDetourCrowd -lDetourTileCache";
        peer.output(Command::new("g++"), line)
            .map_err(|error| format!("the peer needs g++ and librecast-dev: {error}"))?;
        Ok(peer)
    }

    /// Bakes a level, as one mesh unless it is too large for that. The other methods then work on it.
    pub(crate) fn bake(&self, level: &Level) -> Outcome<PeerBake> {
        let mut obj = String::new();
        for triangle in &level.triangles {
            triangle.iter().try_for_each(|at| writeln!(obj, "v {} {} {}", at.x, at.y, at.z))?;
            obj.push_str("f -3 -2 -1\n");
        }
        self.write("level.obj", &obj)?;
        let bake =
            |tile| self.run(&format!("bake level.obj level.nav --tile {tile} {}", flags(level)));
        Ok(serde_json::from_str(&bake(0).or_else(|_| bake(TILE))?)?)
    }

    /// Random pairs of points on Detour's mesh. [`Self::routes`] then joins those.
    pub(crate) fn pairs(&self, count: usize) -> Outcome<Vec<[Vec3; 2]>> {
        let text = self.run(&format!("pairs level.nav {count}"))?;
        self.write("pairs", &text)?;
        let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        Ok(numbers.chunks(6).map(|six| [&six[..3], &six[3..]].map(Vec3::from_slice)).collect())
    }

    /// Gives [`Self::routes`] these pairs.
    pub(crate) fn set_pairs(&self, pairs: &[[Vec3; 2]]) -> Outcome {
        let line =
            |[a, b]: &[Vec3; 2]| format!("{} {} {} {} {} {}\n", a.x, a.y, a.z, b.x, b.y, b.z);
        self.write("pairs", &pairs.iter().map(line).collect::<String>())
    }

    pub(crate) fn routes(&self, rounds: usize, snap: f32) -> Outcome<Vec<PeerRoute>> {
        let text = self.run(&format!("routes level.nav pairs --rounds {rounds} --snap {snap}"))?;
        let lines = text.lines().filter(|line| line.contains("status"));
        Ok(lines.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// The mean microseconds that DetourTileCache takes for a 1 m box on each of some points.
    pub(crate) fn obstacle_us(&self, level: &Level, points: &[Vec3]) -> Outcome<f64> {
        let line = |at: &Vec3| format!("{} {} {} 0 0 0\n", at.x, at.y, at.z);
        self.write("boxes", &points.iter().map(line).collect::<String>())?;
        let text = self.run(&format!("edit level.obj boxes {}", flags(level)))?;
        let figures: serde_json::Value = serde_json::from_str(&text)?;
        Ok(figures["cache_us"].as_f64().ok_or("the peer gave no time")?)
    }

    /// Walks a DetourCrowd agent for each pair, for so many seconds.
    pub(crate) fn crowd(
        &self,
        pairs: &[[Vec3; 2]],
        speed: f32,
        seconds: f32,
    ) -> Outcome<PeerCrowd> {
        self.set_pairs(pairs)?;
        Ok(serde_json::from_str(
            &self.run(&format!("crowd level.nav pairs --speed {speed} --limit {seconds}"))?,
        )?)
    }

    fn write(&self, name: &str, text: &str) -> Outcome {
        Ok(std::fs::write(self.0.path().join(name), text)?)
    }

    fn run(&self, line: &str) -> Outcome<String> {
        self.output(Command::new(self.0.path().join("peer")), line)
    }

    fn output(&self, mut command: Command, line: &str) -> Outcome<String> {
        let output = command.args(line.split_whitespace()).current_dir(&self.0).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn flags(Level { agent, .. }: &Level) -> String {
    let (radius, height, climb, slope) =
        (agent.radius, agent.height, agent.max_step, agent.max_slope);
    format!("--radius {radius} --height {height} --climb {climb} --slope {slope}")
}
