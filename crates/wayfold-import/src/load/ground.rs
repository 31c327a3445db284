//! The terrain, its paint and its occluders.

use wayfold_core::internal::{Reporter, check};
use wayfold_core::{OrientedBox, Vec2, Vec3};
use wayfold_terrain::{Heightfield, Terrain, TerrainBands, Wrap};

use super::{Blame, Fault, Loader, tiles};
use crate::heightmap::{HeightRows, TileSettings, open_tiles};
use crate::key::Key;
use crate::scene::{self, CellSize, Paint, Solid, Up};
use crate::{Heightmap, HeightmapSettings, Mask};

impl Loader<'_> {
    pub(super) fn ground(&self, reporter: &Reporter<'_>) -> Result<Option<Terrain>, Fault> {
        let scene = self.scene;
        let Some(table) = &scene.terrain else {
            let keys = [("occluders", !scene.occluders.is_empty())];
            return Key::default().refuse(&keys, "this needs a [terrain]").map(|()| None);
        };
        let mut terrain = self.bare_terrain(table, &Key::top("terrain"))?;
        reporter.advance(1)?;
        for (key, paint) in Key::top("paint").items(&scene.paint) {
            self.paint(&mut terrain, paint, &key)?;
            reporter.advance(1)?;
        }
        for (key, solid) in Key::top("occluders").items(&scene.occluders) {
            terrain.add_occluder(oriented(solid)).at(&key)?;
        }
        Ok(Some(terrain))
    }

    fn bare_terrain(&self, table: &scene::Terrain, key: &Key) -> Result<Terrain, Fault> {
        let wrap = wrap(&table.wrap, self.scene.up, &key.dot("wrap"))?;
        let is_idle = wrap == Wrap::None && table.border_cost != 0.0;
        key.refuse(&[("border_cost", is_idle)], "this needs an axis in wrap")?;
        key.refuse(
            &[("invert_holes", table.invert_holes && table.holes.is_none())],
            "this needs holes",
        )?;
        let of_tiles = [
            ("shared_edges", table.shared_edges.is_some() && table.tiles.is_none()),
            ("flip_tiles", table.flip_tiles.is_some() && table.tiles.is_none()),
        ];
        key.refuse(&of_tiles, "this needs tiles")?;
        let tiles = self.tile_map(table, key)?;
        let (map, source) = match &tiles {
            Some(tiles) => (tiles::ground(tiles, table).at(key)?.into(), key.dot("map")),
            None => self.heights(table, key)?,
        };
        let mut origin = Vec3::from(table.origin);
        if self.scene.up == Up::Z {
            // The terrain lies along +y from its origin, and that is -z in the world.
            origin.z -= (map.size.y - 1) as f32 * map.cell_size.map_or(1.0, |cell| cell.y);
        }
        if let Some((tiles, cell)) = tiles.as_ref().zip(map.cell_size) {
            let corner = tiles.first.as_vec2() * cell;
            origin += Vec3::new(corner.x, 0.0, corner.y);
        }
        let cell = map.cell_size.unwrap_or(Vec2::ONE);
        let mut builder = Terrain::banded(map.size.x, map.size.y).cell_sides(cell.x, cell.y);
        builder = builder.origin(origin).wrap(wrap).border_cost(table.border_cost);
        if let Some(level) = table.water_level {
            builder = builder.water_level(level);
        }
        if let Some(cells) = table.max_clearance {
            builder = builder.max_clearance_cells(cells);
        }
        let mut bands = match self.spool {
            Some(spool) => builder.start_in(spool).at(key)?,
            None => builder.start().at(key)?,
        };
        self.add_rows(&mut bands, map, table, &source)?;
        let mut terrain = bands.finish().at(key)?;
        if let Some(tiles) = &tiles {
            self.furnish(&mut terrain, tiles, table, origin, key)?;
        }
        Ok(terrain)
    }

    /// The heights, and the key that names them.
    fn heights(&self, table: &scene::Terrain, key: &Key) -> Result<(HeightRows<'_>, Key), Fault> {
        let settings = settings(table);
        let open = |name| HeightRows::open(self.files, &self.path(name), &settings, self.spool);
        let (rows, key) = match (&table.heightmap, &table.tiles, &table.map, table.size) {
            (Some(name), None, None, None) => (open(name), key.dot("heightmap")),
            (None, Some(patterns), None, None) => {
                let patterns: Vec<_> = patterns.0.iter().map(|name| self.path(name)).collect();
                key.refuse(&[("tiles", patterns.is_empty())], "it needs at least one pattern")?;
                let tiling =
                    TileSettings { shared_edges: table.shared_edges, flip_tiles: table.flip_tiles };
                (open_tiles(self.files, &patterns, &settings, tiling, self.spool), key.dot("tiles"))
            }
            (None, None, Some(name), None) => (open(name), key.dot("map")),
            (None, None, None, Some(size)) => (Ok(flat(size, &settings, key)?.into()), key.clone()),
            (Some(_), None, None, Some(_)) | (None, Some(_), None, Some(_)) => {
                let cause = "this is for flat ground; the size of a RAW heightmap is raw_size";
                return Err(key.dot("size").invalid(cause));
            }
            _ => return Err(key.invalid("it needs exactly one of heightmap, tiles, map and size")),
        };
        Ok((rows.map_err(|error| key.in_file(error))?, key))
    }

    /// Hands the terrain each row as it is read, with the holes cut out.
    fn add_rows(
        &self,
        bands: &mut TerrainBands,
        mut map: HeightRows<'_>,
        table: &scene::Terrain,
        source: &Key,
    ) -> Result<(), Fault> {
        let ([columns, rows], key) = (map.size.to_array(), Key::top("terrain").dot("holes"));
        let holes = table.holes.as_ref().map(|name| self.mask(name, table.invert_holes, &key));
        let holes = holes.transpose()?;
        let is_hole = holes.as_ref().map(|mask| mask.over(columns, rows)).transpose().at(&key)?;
        let mut values = vec![f32::NAN; columns as usize];
        for stored_row in 0..rows {
            (map.next)(stored_row, &mut values).map_err(|error| source.in_file(error))?;
            let row = if table.flip_rows { rows - 1 - stored_row } else { stored_row };
            let band = Heightfield::from_fn(columns, 1, |column, _| {
                let is_cut = is_hole.as_ref().is_some_and(|is_hole| is_hole(column, row));
                Some(values[column as usize]).filter(|height| !height.is_nan() && !is_cut)
            });
            band.and_then(|band| bands.add(row, &band)).at(source)?;
        }
        Ok(())
    }

    fn mask(&self, name: &str, is_inverted: bool, key: &Key) -> Result<Mask, Fault> {
        let mask =
            Mask::read_from(self.files, self.path(name)).map_err(|error| key.in_file(error))?;
        let mask = if is_inverted { mask.inverted() } else { mask };
        let is_flipped = self.scene.terrain.as_ref().is_some_and(|table| table.flip_rows);
        Ok(if is_flipped { mask.flipped() } else { mask })
    }

    fn paint(&self, terrain: &mut Terrain, paint: &Paint, key: &Key) -> Result<(), Fault> {
        let area = self.area(&paint.area, &key.dot("area"))?;
        key.refuse(&[("invert", paint.invert && paint.mask.is_none())], "this needs a mask")?;
        match (paint.center, paint.size, &paint.mask) {
            (Some(center), Some(size), None) => {
                terrain.paint(area, OrientedBox::new(center, size).with_yaw(paint.yaw)).at(key)
            }
            (None, None, Some(mask)) if paint.yaw == 0.0 => {
                let key = key.dot("mask");
                self.mask(mask, paint.invert, &key)?.paint(terrain, area).at(&key)
            }
            _ => Err(key.invalid("it needs either a center and a size, or a mask alone")),
        }
    }
}

fn wrap(axes: &[String], up: Up, key: &Key) -> Result<Wrap, Fault> {
    let level = ["x", if up == Up::Y { "z" } else { "y" }];
    for (key, axis) in key.clone().items(axes) {
        let is_level = level.iter().any(|name| axis.eq_ignore_ascii_case(name));
        let expected = format_args!("\"x\" or {:?}", level[1]);
        check::that(is_level, "the axis", format_args!("{axis:?}"), expected).at(&key)?;
    }
    let [x, z] = level.map(|name| axes.iter().any(|axis| axis.eq_ignore_ascii_case(name)));
    Ok(Wrap::new(x, z))
}

fn settings(table: &scene::Terrain) -> HeightmapSettings {
    HeightmapSettings {
        encoding: table.encoding,
        byte_order: table.byte_order,
        raw_size: table.raw_size,
        cell_size: table.cell_size.map(|CellSize(x, z)| Vec2::new(x, z)),
        height_scale: table.height_scale,
        height_offset: table.height_offset,
        no_data: table.no_data,
        fill_voids: table.fill_voids,
        flip_rows: table.flip_rows,
    }
}

fn flat(
    [columns, rows]: [u32; 2],
    settings: &HeightmapSettings,
    key: &Key,
) -> Result<Heightmap, Fault> {
    let keys = [
        ("encoding", settings.encoding.is_some()),
        ("byte_order", settings.byte_order.is_some()),
        ("raw_size", settings.raw_size.is_some()),
        ("no_data", settings.no_data.is_some()),
        ("fill_voids", settings.fill_voids),
    ];
    key.refuse(&keys, "this applies only to a heightmap")?;
    Heightfield::sample_count(columns, rows).at(&key.dot("size"))?;
    let level = settings.height_offset.unwrap_or(0.0) as f32;
    let heights = Heightfield::from_fn(columns, rows, |_, _| level).at(&key.dot("height_offset"))?;
    Ok(Heightmap { heights, cell_size: settings.cell_size })
}

pub(super) fn oriented(solid: &Solid) -> OrientedBox {
    OrientedBox::new(solid.center, solid.size).with_yaw(solid.yaw)
}
