//! How the bake grows with a level.

use glam::Vec3;

use crate::Outcome;
use crate::level::Level;
use crate::measure::timed;

/// Prints what nine times the area costs, and what nine times the triangles cost.
pub(crate) fn print(level: &Level) -> Outcome {
    let [ms, bytes] = cost(level)?;
    for (name, triangles) in [("area", copied(level)), ("triangles", divided(level))] {
        let larger = Level { name: String::new(), agent: level.agent.clone(), triangles };
        let [more_ms, more_bytes] = cost(&larger)?;
        let (time, memory) = (more_ms / ms, more_bytes / bytes);
        println!("  9 times the {name}: {time:.1} times the time, {memory:.1} times the bytes");
    }
    Ok(())
}

fn cost(level: &Level) -> Outcome<[f64; 2]> {
    let geometry = level.geometry()?;
    let (baked, first) = timed(|| level.bake(&geometry));
    let (floors, layer) = baked?;
    let second = timed(|| level.bake(&geometry)).1;
    Ok([first.min(second) / 1e3, (floors.bytes() + layer.bytes()) as f64])
}

/// Three rows of three copies.
fn copied(level: &Level) -> Vec<[Vec3; 3]> {
    let corners = || level.triangles.iter().flatten().copied();
    let size = corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min) + 1.0;
    let offsets = (0..9).map(|at| size * Vec3::new((at % 3) as f32, 0.0, (at / 3) as f32));
    let copy = |offset| level.triangles.iter().map(move |it| it.map(|corner| corner + offset));
    offsets.flat_map(copy).collect()
}

/// Each triangle as nine.
fn divided(level: &Level) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for [a, b, c] in level.triangles.iter().map(|it| it.map(|corner| corner.as_dvec3())) {
        let at = |[i, j]: [u8; 2]| {
            ((a * f64::from(3 - i - j) + b * f64::from(i) + c * f64::from(j)) / 3.0).as_vec3()
        };
        for (i, j) in (0..3).flat_map(|i| (0..3 - i).map(move |j| (i, j))) {
            triangles.push([[i, j], [i + 1, j], [i, j + 1]].map(at));
            if i + j < 2 {
                triangles.push([[i + 1, j], [i + 1, j + 1], [i, j + 1]].map(at));
            }
        }
    }
    triangles
}
