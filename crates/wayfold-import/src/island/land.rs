//! The island's heights, and what grows on them.

use glam::Vec2;
use png::{BitDepth, ColorType};
use wayfold_core::Random;
use wayfold_terrain::{Heightfield, Terrain};

use super::noise::{Noise, ease};
use super::village;

pub(super) const SAMPLES: u32 = 512;
/// The side of a cell, in metres: 512 of them squared make 10 km².
pub(super) const CELL: f32 = 6.18;
/// The metres in a unit of the heightmap, and the height of unit 0. The sea is at height 0.
pub(super) const HEIGHT_SCALE: f64 = 0.01;
pub(super) const HEIGHT_OFFSET: f64 = -60.0;

const BEACH_TOP: f32 = 2.2;

pub(super) struct Land {
    units: Vec<u16>,
    moisture: Noise,
}

impl Land {
    pub(super) fn new(random: &mut Random) -> Self {
        let noises = std::array::from_fn(|_| Noise(random.bits()));
        let unit =
            |at| ((f64::from(height(at, noises)) - HEIGHT_OFFSET) / HEIGHT_SCALE).round() as u16;
        Self { units: sites().map(unit).collect(), moisture: Noise(random.bits()) }
    }

    fn heights(&self) -> impl Iterator<Item = f32> + '_ {
        self.units.iter().map(|&unit| (f64::from(unit) * HEIGHT_SCALE + HEIGHT_OFFSET) as f32)
    }

    /// The bare terrain, as the scene will have it.
    pub(super) fn terrain(&self) -> Terrain {
        Heightfield::new(SAMPLES, SAMPLES, self.heights().collect())
            .and_then(|heights| Terrain::builder(heights).cell_size(CELL).water_level(0.0).build())
            .expect("the size is fixed, and 16 bits bound the heights")
    }

    pub(super) fn heightmap(&self) -> Vec<u8> {
        let bytes: Vec<u8> = self.units.iter().flat_map(|unit| unit.to_be_bytes()).collect();
        grey_png(BitDepth::Sixteen, &bytes)
    }

    pub(super) fn sand_mask(&self) -> Vec<u8> {
        self.mask(|_, height| height > -1.0 && is_beach(height.max(0.0)))
    }

    pub(super) fn forest_mask(&self) -> Vec<u8> {
        self.mask(|at, height| {
            let cleared = 1.0 - ease((at.distance(village::CENTER) - 110.0) / 150.0);
            let too_high = ease((height - 50.0) / 110.0);
            height > 6.0
                && self.moisture.layered(at / 420.0, 5) > 0.15 + 2.0 * cleared + 1.5 * too_high
        })
    }

    fn mask(&self, holds: impl Fn(Vec2, f32) -> bool) -> Vec<u8> {
        let level = |(at, height)| if holds(at, height) { 255 } else { 0 };
        grey_png(BitDepth::Eight, &sites().zip(self.heights()).map(level).collect::<Vec<_>>())
    }
}

pub(super) fn is_beach(height: f32) -> bool {
    (0.0..BEACH_TOP).contains(&height)
}

fn sites() -> impl Iterator<Item = Vec2> {
    (0..SAMPLES * SAMPLES).map(|at| CELL * Vec2::new((at % SAMPLES) as f32, (at / SAMPLES) as f32))
}

fn height(at: Vec2, [coast, hills, ridges]: [Noise; 3]) -> f32 {
    // From -1 to 1 across the map.
    let place = at / (0.5 * CELL * SAMPLES as f32) - 1.0;
    let from_village = at.distance(village::CENTER);
    let rim = ease((place.abs().max_element() - 0.8) / 0.25);
    let headland = 0.25 * (1.0 - ease(from_village / 520.0));
    // Above 0 on land.
    let inland = 0.66 - place.length_squared() + 0.3 * coast.layered(2.1 * place + 0.5, 6)
        - 0.5 * rim
        + headland;
    let natural = if inland < 0.0 {
        55.0 * inland / (0.6 - inland)
    } else {
        let ridge = (1.0 - 0.8 * ridges.layered(1.9 * place + 0.5, 5).abs()).max(0.0);
        let rolling = 0.5 + 0.5 * hills.layered(3.2 * place, 5);
        let upland = ease(inland / 0.95) * ease((from_village - 60.0) / 900.0);
        30.0 * inland + 40.0 * ease(inland / 0.4) * rolling + 190.0 * upland * ridge * ridge
    };
    village::HEIGHT + (natural - village::HEIGHT) * ease((from_village - village::RADIUS) / 170.0)
}

fn grey_png(depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SAMPLES, SAMPLES);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(depth);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels fill the image, and memory takes any write");
    bytes
}
