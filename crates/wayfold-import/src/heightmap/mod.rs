//! Files of heights, and grid maps.

mod colour;
mod esri;
#[cfg(feature = "exr")]
mod exr;
mod fill;
mod geo;
mod grid_map;
mod mask;
mod mosaic;
mod pgm;
mod png;
mod raw;
mod rows;
mod settings;
mod sidecars;
mod stored;
mod tiff;

pub(crate) use grid_map::read_grid;
pub use mask::Mask;
pub(crate) use mosaic::{TileSettings, open_tiles};
pub(crate) use rows::HeightRows;
pub use settings::{ByteOrder, Encoding, HeightmapSettings};

use std::path::Path;

use glam::Vec2;
use wayfold_core::Spool;
use wayfold_terrain::{Heightfield, Terrain, TerrainBuilder};

use self::rows::NextRow;
use self::stored::Stored;
use crate::files::ending;
use crate::{Files, ImportError};

/// The samples of a terrain. Row 0 is the file's first row.
///
/// | ending | format | voids |
/// |---|---|---|
/// | `.png` | grey of any depth, Terrain-RGB or Terrarium | fully transparent pixels |
/// | `.tif`, `.tiff` | TIFF and GeoTIFF | its no-data value, NaN, transparent pixels, its mask |
/// | `.exr` | OpenEXR, with the feature `exr` | NaN, transparent pixels |
/// | `.raw`, `.r8`, `.r16`, `.r32` | samples with no header | NaN |
/// | `.pgm` | Netpbm grey, plain or binary | |
/// | `.hgt` | an SRTM tile | -32768 |
/// | `.asc` | Esri ASCII | `NODATA_value` |
/// | `.map` | Moving AI grid map, flat at 0 | all but `.`, `G` and `S` |
///
/// A file that could mean two things is refused as [`Ambiguous`](crate::ErrorKind::Ambiguous),
/// with the name of the setting that settles it.
///
/// ```
/// use wayfold_import::{Files, Heightmap, HeightmapSettings};
///
/// let mut files = Files::in_memory();
/// files.insert("hill.r16", [100u16, 110, 120, 130].map(u16::to_le_bytes).concat());
///
/// let settings = HeightmapSettings::new().with_height_scale(0.5).with_cell_size(30.0);
/// let terrain = Heightmap::read_with(&files, "hill.r16", &settings)?.into_terrain().build()?;
/// assert_eq!(terrain.sample(1, 1), Some([30.0, 65.0, 30.0].into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Heightmap {
    /// The heights: in metres if the file or the settings give a scale, and otherwise as stored.
    pub heights: Heightfield,
    /// The sides of a cell along x and z in metres, if the file or the settings give them.
    pub cell_size: Option<Vec2>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Tiff,
    Exr,
    Raw,
    Pgm,
    Srtm,
    Esri,
    GridMap,
}

/// For messages.
pub(crate) const ENDINGS: &str =
    ".png, .tif, .exr, .raw, .r8, .r16, .r32, .pgm, .hgt, .asc or .map";

pub(crate) fn is_heightmap(name: &Path) -> bool {
    Format::of(name).is_some()
}

impl Format {
    fn of(name: &Path) -> Option<Self> {
        Some(match ending(name).as_str() {
            "png" => Self::Png,
            "tif" | "tiff" => Self::Tiff,
            "exr" => Self::Exr,
            "raw" | "r8" | "r16" | "r32" => Self::Raw,
            "pgm" => Self::Pgm,
            "hgt" => Self::Srtm,
            "asc" => Self::Esri,
            "map" => Self::GridMap,
            _ => return None,
        })
    }

    /// The first of the settings that was given, and would have no effect.
    fn idle_setting(self, settings: &HeightmapSettings) -> Option<&'static str> {
        let fits = |encoding| match encoding {
            Encoding::Grey => self != Self::Raw,
            Encoding::TerrainRgb | Encoding::Terrarium => matches!(self, Self::Png | Self::Tiff),
            Encoding::U8 | Encoding::U16 | Encoding::I16 | Encoding::F32 => self == Self::Raw,
        };
        let idle = [
            ("encoding", !settings.encoding.is_none_or(fits)),
            ("byte_order", settings.byte_order.is_some() && self != Self::Raw),
            ("raw_size", settings.raw_size.is_some() && self != Self::Raw),
        ];
        idle.into_iter().find_map(|(name, is_idle)| is_idle.then_some(name))
    }
}

impl Heightmap {
    /// Reads a heightmap or a grid map, in the format that its ending names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::read_from(&Files::on_disk(), path)
    }

    /// As [`read`](Self::read), from `files`.
    pub fn read_from(files: &Files, name: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::read_with(files, name, &HeightmapSettings::new())
    }

    /// As [`read_from`](Self::read_from), with what the file cannot say for itself.
    pub fn read_with(
        files: &Files,
        name: impl AsRef<Path>,
        settings: &HeightmapSettings,
    ) -> Result<Self, ImportError> {
        HeightRows::open(files, name.as_ref(), settings, None)?.into_heightmap(settings.flip_rows)
    }

    /// Starts a terrain with these heights and this cell size.
    pub fn into_terrain(self) -> TerrainBuilder {
        let cell = self.cell_size.unwrap_or(Vec2::ONE);
        Terrain::builder(self.heights).cell_sides(cell.x, cell.y)
    }
}

impl<'a> HeightRows<'a> {
    /// As [`Heightmap::read_with`], but it is for the caller to flip the rows.
    pub(crate) fn open(
        files: &'a Files,
        name: &Path,
        settings: &HeightmapSettings,
        spool: Option<&Spool>,
    ) -> Result<Self, ImportError> {
        let rows = open_stored(files, name, settings)?.in_metres(&files.path_of(name), settings)?;
        if settings.fill_voids { rows.filled(spool) } else { Ok(rows) }
    }
}

/// RAW, SRTM, PNG and TIFF are decoded as their rows are asked for. The other formats are decoded here.
fn open_stored<'a>(
    files: &'a Files,
    name: &Path,
    settings: &HeightmapSettings,
) -> Result<Stored<NextRow<'a>>, ImportError> {
    let path = files.path_of(name);
    // A missing file is reported before its ending is judged.
    files.length(name)?;
    let unknown =
        || ImportError::unsupported(&path, format_args!("a heightmap must end in {ENDINGS}"));
    let format = Format::of(name).ok_or_else(unknown)?;
    if let Some(setting) = format.idle_setting(settings) {
        let cause = format!("this {setting} does not apply to a .{} file", ending(name));
        return Err(ImportError::invalid(&path, cause));
    }
    let mut stored = match format {
        Format::Png => png::open(files.stream(name)?, settings.encoding)?,
        Format::Raw => raw::open(files.stream(name)?, settings)?,
        Format::Srtm => raw::open_srtm(files.stream(name)?, settings)?,
        Format::Tiff => tiff::open(files, name, settings.encoding)?,
        #[cfg(feature = "exr")]
        Format::Exr => exr::read(&files.open(name)?, settings.encoding)?.by_rows(),
        #[cfg(not(feature = "exr"))]
        Format::Exr => {
            return Err(ImportError::unsupported(&path, crate::error::needs_feature("exr")));
        }
        Format::Pgm => pgm::read(&files.open(name)?)?.by_rows(),
        Format::Esri => esri::read(&files.open(name)?)?.by_rows(),
        Format::GridMap => grid_map::read(&files.open(name)?)?.by_rows(),
    };
    if matches!(format, Format::Png | Format::Tiff | Format::Esri) {
        let is_settled = settings.cell_size.is_some() && settings.height_scale.is_some();
        sidecars::complete(&mut stored, files, name, is_settled)?;
    }
    Ok(stored)
}
