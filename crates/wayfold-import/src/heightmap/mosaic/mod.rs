//! A grid of heightmap tiles, read as one heightmap.

mod edges;
mod names;
mod stitch;

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use wayfold_core::Spool;

use self::edges::Rim;
use self::names::Named;
use self::stitch::Mosaic;
use super::geo::srtm_cell;
use super::{Format, HeightRows, HeightmapSettings, open_stored};
use crate::{Files, ImportError};

/// The share by which the tiles' cells may differ in size, as their files round it.
const CELL_TOLERANCE: f32 = 1e-4;

/// How tiles go together. What is not set is worked out from their edges.
#[derive(Clone, Copy)]
pub(crate) struct TileSettings {
    /// Whether a tile's last column and row are the first of the next.
    pub(crate) shared_edges: Option<bool>,
    /// Whether the second index in the names runs against the rows in the files.
    pub(crate) flip_tiles: Option<bool>,
}

/// As [`HeightRows::open`], for the tiles that fit one or more patterns.
pub(crate) fn open_tiles<'a>(
    files: &'a Files,
    patterns: &[PathBuf],
    settings: &HeightmapSettings,
    mut tiling: TileSettings,
    spool: Option<&Spool>,
) -> Result<HeightRows<'a>, ImportError> {
    let tiles = names::find(files, patterns)?;
    let mut reader = TileReader::like(files, &tiles[0].name, settings)?;
    if Format::of(&tiles[0].name) == Some(Format::Srtm) {
        reader.share_srtm_cell(&tiles);
        tiling.shared_edges.get_or_insert(true);
        tiling.flip_tiles.get_or_insert(false);
    }
    let is_flipped = tiling.flip_tiles == Some(true);
    let is_shared = match tiling {
        TileSettings { shared_edges: Some(is_shared), flip_tiles: Some(_) } => is_shared,
        TileSettings { shared_edges, flip_tiles } => {
            let rim = |tile: &Named| Rim::read(reader.open(&tile.name)?, tile.index);
            let rims = tiles.iter().map(rim).collect::<Result<Vec<_>, _>>()?;
            if flip_tiles.is_none() {
                edges::check_arrangement(&rims)?;
            }
            shared_edges.map_or_else(|| edges::are_shared(&rims, reader.size, is_flipped), Ok)?
        }
    };
    let mosaic = Mosaic::new(reader, tiles, is_shared, is_flipped)?;
    let rows = mosaic.clone().into_rows(files.path_of(&patterns[0]));
    Ok(if settings.fill_voids { mosaic.void_missing_tiles(rows.filled(spool)?) } else { rows })
}

/// Opens tiles, and holds each to the size and the scale of the first.
#[derive(Clone)]
struct TileReader<'a> {
    files: &'a Files,
    settings: HeightmapSettings,
    first: PathBuf,
    size: UVec2,
    bits: Option<u8>,
    cell_size: Option<Vec2>,
}

impl<'a> TileReader<'a> {
    fn like(
        files: &'a Files,
        name: &Path,
        settings: &HeightmapSettings,
    ) -> Result<Self, ImportError> {
        let (first, stored) = (files.path_of(name), open_stored(files, name, settings)?);
        let bits = stored.bits;
        let HeightRows { size, cell_size, .. } = stored.in_metres(&first, settings)?;
        Ok(Self { files, settings: settings.clone(), first, size, bits, cell_size })
    }

    /// A degree of longitude shrinks toward the poles, and a terrain has one size of cell. So all
    /// tiles get that of the middle latitude, unless the user has given one.
    fn share_srtm_cell(&mut self, tiles: &[Named]) {
        let latitudes = tiles.iter().map(|tile| -tile.index.y as f64);
        let south = latitudes.clone().fold(f64::MAX, f64::min);
        let north = latitudes.fold(f64::MIN, f64::max) + 1.0;
        let cell = srtm_cell(south.midpoint(north), self.size.y).as_vec2();
        self.cell_size = Some(*self.settings.cell_size.get_or_insert(cell));
    }

    fn open(&self, name: &Path) -> Result<HeightRows<'a>, ImportError> {
        let path = self.files.path_of(name);
        let unlike = |own: String, other: String, rule: &str| {
            let cause = format!("it has {own}, but {} has {other}; {rule}", self.first.display());
            Err(ImportError::invalid(&path, cause))
        };
        let stored = open_stored(self.files, name, &self.settings)?;
        let size = UVec2::new(stored.columns, stored.rows);
        if size != self.size {
            let [own, other] = [size, self.size].map(|it| format!("{} x {} samples", it.x, it.y));
            return unlike(own, other, "all tiles must be of one size");
        }
        if let Some((own, other)) = stored.bits.zip(self.bits).filter(|(own, other)| own != other) {
            let [own, other] = [own, other].map(|bits| format!("samples of {bits} bits"));
            return unlike(own, other, "all tiles must be on one scale");
        }
        let tile = stored.in_metres(&path, &self.settings)?;
        let cells = [tile.cell_size, self.cell_size].map(|cell| cell.unwrap_or(Vec2::ONE));
        if (cells[0] - cells[1]).abs().cmpgt(CELL_TOLERANCE * cells[1].abs()).any() {
            let [own, other] = cells.map(|it| format!("cells of {} x {} m", it.x, it.y));
            return unlike(own, other, "set cell_size to give all tiles one");
        }
        Ok(tile)
    }
}
