//! How far apart the samples of a map of the earth are.

use std::path::Path;

use glam::{DVec2, Vec2};

use crate::ImportError;
use crate::crs::MapUnit;
use crate::earth::{mercator_stretch as stretch, metres_per_degree};

/// The most that Mercator's stretch may differ between a map's first and last rows.
const MOST_DISTORTION: f64 = 0.01;

/// A pixel of a map, in the map's units.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub(super) sides: DVec2,
    /// Where the middle of the map is.
    pub(super) middle: Option<DVec2>,
}

impl Pixel {
    /// From the steps to the next column and row, and the first corner of a map of `size` pixels.
    pub(super) fn skewed(across: DVec2, down: DVec2, corner: DVec2, size: DVec2) -> Self {
        let middle = corner + (across * size.x + down * size.y) / 2.0;
        Self { sides: DVec2::new(across.length(), down.length()), middle: Some(middle) }
    }

    /// Its sides in metres, in a map of so many rows.
    pub(super) fn in_metres(
        self,
        unit: Option<MapUnit>,
        rows: u32,
        path: &Path,
    ) -> Result<Vec2, ImportError> {
        let (sides, north) = (self.sides, self.middle.unwrap_or_default().y);
        let (doubt, likely) = match unit.unwrap_or_else(|| self.likely_unit()) {
            MapUnit::Length(metres) => return Ok((sides * metres).as_vec2()),
            MapUnit::Unknown => {
                let doubt = format!("the unit of its pixel size, {}, is not known", sides.x as f32);
                return Err(ImportError::ambiguous(path, doubt, "cell_size", "metres"));
            }
            MapUnit::Degrees => {
                ("looks like degrees and not metres", sides * metres_per_degree(north))
            }
            MapUnit::Mercator => {
                let (half, likely) = (sides.y * f64::from(rows) / 2.0, sides / stretch(north));
                let least = stretch((north.abs() - half).max(0.0));
                if self.middle.is_some()
                    && stretch(north.abs() + half) / least <= 1.0 + MOST_DISTORTION
                {
                    return Ok(likely.as_vec2());
                }
                ("is stretched unevenly by Mercator", likely)
            }
        };
        let doubt = format!("its pixel size, {}, {doubt}", sides.x as f32);
        let choice = format!("metres: [{:.2}, {:.2}] at its latitude", likely.x, likely.y);
        Err(ImportError::ambiguous(path, doubt, "cell_size", choice))
    }

    /// For a file that names no unit. Cells so small, where the earth could be, may be degrees.
    fn likely_unit(self) -> MapUnit {
        let is_on_earth = self.middle.is_some_and(|it| it.x.abs() <= 360.0 && it.y.abs() <= 90.0);
        match is_on_earth && self.sides.max_element() < 0.1 {
            true => MapUnit::Degrees,
            false => MapUnit::Length(1.0),
        }
    }
}

/// The cells of an SRTM tile, which spans one degree and is named for its south-west corner.
pub(super) fn srtm_pixel(path: &Path, side: u32) -> Result<Pixel, ImportError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    let south = name.as_bytes().windows(7).find_map(|corner| {
        let &[pole @ (b'N' | b'S'), tens, units, b'E' | b'W', a, b, c] = corner else {
            return None;
        };
        let is_number = [tens, units, a, b, c].iter().all(u8::is_ascii_digit);
        let degrees = is_number.then(|| f64::from(10 * (tens - b'0') + (units - b'0')))?;
        Some(if pole == b'N' { degrees } else { -degrees })
    });
    match south.filter(|south| (-90.0..90.0).contains(south)) {
        Some(south) => {
            Ok(Pixel { sides: metres_per_degree(south + 0.5) / f64::from(side - 1), middle: None })
        }
        None => {
            let doubt = "it has no name such as N42E001.hgt to give its latitude";
            Err(ImportError::ambiguous(path, doubt, "cell_size", "metres"))
        }
    }
}
