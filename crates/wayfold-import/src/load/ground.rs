//! The terrain, its paint and its occluders.

use wayfold_core::internal::{Reporter, check};
use wayfold_core::{OrientedBox, Vec2, Vec3};
use wayfold_terrain::{Heightfield, Terrain, Wrap};

use super::{Blame, Fault, Loader, tiles};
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
        let tiles = self.tile_map(table, key)?;
        let mut map = match &tiles {
            Some(tiles) => tiles::ground(tiles, table).at(key)?,
            None => self.heights(table, key)?,
        };
        if let Some(name) = &table.holes {
            let key = key.dot("holes");
            self.mask(name, table.invert_holes, &key)?.cut(&mut map.heights).at(&key)?;
        }
        let mut origin = Vec3::from(table.origin);
        if self.scene.up == Up::Z {
            // The terrain lies along +y from its origin, and that is -z in the world.
            origin.z -= (map.heights.rows() - 1) as f32 * map.cell_size.map_or(1.0, |cell| cell.y);
        }
        if let Some((tiles, cell)) = tiles.as_ref().zip(map.cell_size) {
            let corner = tiles.first.as_vec2() * cell;
            origin += Vec3::new(corner.x, 0.0, corner.y);
        }
        let mut builder =
            map.into_terrain().origin(origin).wrap(wrap).border_cost(table.border_cost);
        if let Some(level) = table.water_level {
            builder = builder.water_level(level);
        }
        if let Some(cells) = table.max_clearance {
            builder = builder.max_clearance_cells(cells);
        }
        let mut terrain = builder.build().at(key)?;
        if let Some(tiles) = &tiles {
            self.furnish(&mut terrain, tiles, table, origin, key)?;
        }
        Ok(terrain)
    }

    fn heights(&self, table: &scene::Terrain, key: &Key) -> Result<Heightmap, Fault> {
        let settings = settings(table);
        let (name, key) = match (&table.heightmap, &table.map, table.size) {
            (Some(name), None, None) => (name, key.dot("heightmap")),
            (None, Some(name), None) => (name, key.dot("map")),
            (None, None, Some(size)) => return flat(size, &settings, key),
            (Some(_), None, Some(_)) => {
                let cause = "this is for flat ground; the size of a RAW heightmap is raw_size";
                return Err(key.dot("size").invalid(cause));
            }
            _ => return Err(key.invalid("it needs exactly one of heightmap, map and size")),
        };
        Heightmap::read_with(self.files, self.path(name), &settings)
            .map_err(|error| key.in_file(error))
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
