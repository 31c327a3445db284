//! One level of an LDtk project.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{IVec2, UVec2, Vec2};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Effect, Outline, Rules, TileMap};
use crate::files::{File, portable};
use crate::text::Text;
use crate::{Files, ImportError};

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<Level>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    #[serde(default)]
    tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    #[serde(default)]
    int_grid_values: Vec<GridValue>,
}

#[derive(Deserialize)]
struct GridValue {
    value: i64,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    #[serde(default)]
    enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: String,
    tile_ids: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    /// From the top one down. They are in a file of their own if the project saves levels apart.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__gridSize")]
    grid: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    x: f32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    y: f32,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    layer_def_uid: i64,
    int_grid_csv: Vec<i64>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f32; 2],
    t: i64,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot")]
    pivot: [f32; 2],
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    px: [f32; 2],
    width: f32,
    height: f32,
}

pub(super) fn read(
    file: &File<'_>,
    files: &Files,
    name: &Path,
    wanted: Option<&str>,
    rules: &mut Rules,
) -> Result<TileMap, ImportError> {
    let Project { defs, mut levels, worlds } = parse(file)?;
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let mut level = choose(levels, wanted, file)?;
    if let (None, Some(own)) = (&level.layer_instances, &level.external_rel_path) {
        level = parse(&files.open(&name.with_file_name(portable(own)))?)?;
    }
    let layers = level.layer_instances.unwrap_or_default();
    // A cell is the finest of the grids that hold tiles or values.
    let finest = layers.iter().min_by_key(|layer| (layer.kind == "Entities", layer.grid));
    let Some(cell) = finest.map(|layer| layer.grid).filter(|&grid| grid > 0) else {
        return Err(
            file.error(format_args!("level {:?} has no layer with a grid", level.identifier))
        );
    };
    let size = UVec2::new(level.px_wid.div_ceil(cell), level.px_hei.div_ceil(cell));
    let mut map = TileMap::new(file, IVec2::ZERO, size, 1.0)?;
    for layer in layers.iter().rev() {
        layer.draw(&defs, rules, |effect, corner, size| {
            let corner = corner + Vec2::new(layer.x, layer.y);
            map.mark(effect, Outline::rectangle(corner / cell as f32, size / cell as f32));
        });
    }
    Ok(map)
}

fn parse<T: DeserializeOwned>(file: &File<'_>) -> Result<T, ImportError> {
    serde_json::from_str(&Text::with_any_lines(file)?.content)
        .map_err(|error| file.error(format_args!("this is not a valid file of LDtk 1: {error}")))
}

fn choose(
    mut levels: Vec<Level>,
    wanted: Option<&str>,
    file: &File<'_>,
) -> Result<Level, ImportError> {
    let at = match wanted {
        Some(wanted) => levels.iter().position(|level| level.identifier == wanted),
        None => (levels.len() == 1).then_some(0),
    };
    let Some(at) = at else {
        let names: Vec<_> = levels.iter().map(|level| format!("{:?}", level.identifier)).collect();
        let doubt = match wanted {
            Some(wanted) => format!("it has no level {wanted:?}"),
            None => format!("it has {} levels", levels.len()),
        };
        let choices = format!("one of {}", names.join(", "));
        return Err(ImportError::ambiguous(&file.path, doubt, "level", choices));
    };
    Ok(levels.swap_remove(at))
}

impl Layer {
    /// Calls `mark` with the effect, the corner and the size, in pixels, of each thing on it.
    fn draw(
        &self,
        defs: &Definitions,
        rules: &mut Rules,
        mut mark: impl FnMut(Effect, Vec2, Vec2),
    ) {
        let (own, square) = (rules.effect([self.name.clone()]), Vec2::splat(self.grid as f32));

        let definition = defs.layers.iter().filter(|it| it.uid == self.layer_def_uid);
        let mut values = BTreeMap::new();
        for GridValue { value, identifier } in definition.flat_map(|it| &it.int_grid_values) {
            let tags = identifier.iter().cloned().chain([format!("{}={value}", self.name)]);
            values.insert(value, rules.effect(tags));
        }
        for (at, value) in (0u32..).zip(&self.int_grid_csv).filter(|(_, value)| **value != 0) {
            let cell = UVec2::new(at % self.columns.max(1), at / self.columns.max(1));
            let effect = own.then(values.get(value).copied().unwrap_or_default());
            mark(effect, cell.as_vec2() * square, square);
        }

        let tileset = defs.tilesets.iter().filter(|it| Some(it.uid) == self.tileset);
        let mut tiles = BTreeMap::<i64, Effect>::new();
        for tag in tileset.flat_map(|it| &it.enum_tags) {
            let effect = rules.effect([tag.enum_value_id.clone()]);
            for &id in &tag.tile_ids {
                tiles.entry(id).and_modify(|it| *it = it.then(effect)).or_insert(effect);
            }
        }
        // The tiles of an IntGrid layer only dress it, and may lie on its empty cells.
        let shared = if self.kind == "IntGrid" { Effect::default() } else { own };
        for tile in self.grid_tiles.iter().chain(&self.auto_layer_tiles) {
            let effect = shared.then(tiles.get(&tile.t).copied().unwrap_or_default());
            mark(effect, tile.px.into(), square);
        }

        for entity in &self.entity_instances {
            let effect = own.then(rules.effect(entity.tags.iter().chain([&entity.name]).cloned()));
            let size = Vec2::new(entity.width, entity.height);
            mark(effect, Vec2::from(entity.px) - Vec2::from(entity.pivot) * size, size);
        }
    }
}
