//! Tiled maps, with their tilesets and templates.

mod shapes;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine2, IVec2, UVec2, Vec2};
use tiled::{
    ChunkData, Layer, LayerTile, LayerType, Loader, Map, Object, ObjectShape, Orientation,
    Properties, PropertyValue, TileData, TileLayer,
};

use super::{Effect, Outline, Rules, TileMap};
use crate::files::File;
use crate::{Files, ImportError};
use shapes::{Sprite, frame, moved, outline};
use xml::Xml;

pub(super) fn read(
    file: &File<'_>,
    files: &Files,
    name: &Path,
    rules: &mut Rules,
) -> Result<TileMap, ImportError> {
    let map = Loader::with_reader(Xml(files)).load_tmx_map(name).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => {
            err.downcast().map_or_else(|other| file.error(other), |error| *error)
        }
        _ => file.error(format_args!("this is not a valid Tiled map: {error}")),
    })?;
    let tile = Vec2::new(map.tile_width as f32, map.tile_height as f32);
    // An isometric map gives its objects' places along the grid, in units of a tile's height.
    let cell = match map.orientation {
        _ if tile.min_element() == 0.0 => return Err(file.error("its tiles have no size")),
        Orientation::Orthogonal => tile,
        Orientation::Isometric => Vec2::splat(tile.y),
        _ => return Err(file.unsupported("only orthogonal and isometric maps are supported")),
    };
    let (first, size) = extent(&map);
    let canvas = TileMap::new(file, first, size, cell.y / cell.x)?;
    let mut effects = BTreeMap::new();
    for (at, tileset) in map.tilesets().iter().enumerate() {
        for (id, tile) in tileset.tiles() {
            effects.insert((at, id), rules.effect(tags(&tile.user_type, &tile.properties)));
        }
    }
    let is_isometric = map.orientation == Orientation::Isometric;
    let mut painter = Painter { canvas, rules, effects, tile, cell, is_isometric, is_lost: false };
    map.layers().for_each(|layer| painter.layer(layer, Effect::default(), Vec2::ZERO));
    if painter.is_lost {
        return Err(file.unsupported(
            "on an isometric map, collision shapes of tiles, and tile objects that block or are \
             areas, are not supported; mark whole tiles, or draw shapes on an object layer",
        ));
    }
    Ok(painter.canvas)
}

/// The first tile of a map, and its size. An infinite map reaches as far as its tiles.
fn extent(map: &Map) -> (IVec2, UVec2) {
    let (mut least, mut most) = (IVec2::MAX, IVec2::MIN);
    let mut due: Vec<_> = map.layers().filter(|_| map.infinite()).collect();
    while let Some(layer) = due.pop() {
        match layer.layer_type() {
            LayerType::Group(group) => due.extend(group.layers()),
            LayerType::Tiles(tiles) => {
                for_each_tile(&tiles, |at, _| (least, most) = (least.min(at), most.max(at)));
            }
            _ => {}
        }
    }
    match least.x <= most.x {
        true => (least, most.wrapping_sub(least).as_uvec2().saturating_add(UVec2::ONE)),
        false => (IVec2::ZERO, UVec2::new(map.width, map.height)),
    }
}

fn for_each_tile<'a>(layer: &TileLayer<'a>, mut visit: impl FnMut(IVec2, LayerTile<'a>)) {
    let (corners, size) = match layer {
        TileLayer::Finite(layer) => (vec![(0, 0)], UVec2::new(layer.width(), layer.height())),
        TileLayer::Infinite(layer) => {
            // The library keeps them in the order of a hash.
            let mut chunks: Vec<_> = layer.chunk_data().map(|(at, _)| at).collect();
            chunks.sort_unstable();
            (chunks, UVec2::new(ChunkData::WIDTH, ChunkData::HEIGHT))
        }
    };
    let size = size.as_ivec2();
    for corner in corners.into_iter().map(|chunk| IVec2::from(chunk) * size) {
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| corner + IVec2::new(x, y))) {
            layer.get_tile(at.x, at.y).into_iter().for_each(|tile| visit(at, tile));
        }
    }
}

/// A class, the name of each property that is true, and `name=value` for each word or number.
fn tags(class: &str, properties: &Properties) -> Vec<String> {
    let mut tags = Vec::new();
    for (name, value) in properties {
        match value {
            PropertyValue::BoolValue(true) => tags.extend([name.clone(), format!("{name}=true")]),
            PropertyValue::BoolValue(false) => tags.push(format!("{name}=false")),
            PropertyValue::StringValue(word) => {
                tags.push(format!("{name}={word}"));
                tags.extend((word == "true").then(|| name.clone()));
            }
            PropertyValue::IntValue(number) => tags.push(format!("{name}={number}")),
            PropertyValue::FloatValue(number) => tags.push(format!("{name}={number}")),
            _ => {}
        }
    }
    // The library keeps them in the order of a hash.
    tags.sort();
    tags.insert(0, class.into());
    tags
}

struct Painter<'a> {
    canvas: TileMap,
    rules: &'a mut Rules,
    /// Those of the tiles, by tileset and id.
    effects: BTreeMap<(usize, u32), Effect>,
    /// The pixels of a tile on the screen, and of a cell among objects.
    tile: Vec2,
    cell: Vec2,
    is_isometric: bool,
    /// Whether something that has an effect could not be placed.
    is_lost: bool,
}

impl Painter<'_> {
    /// `outer` and `shift` are the effect and the offset, in cells, of the groups that it is in.
    fn layer(&mut self, layer: Layer<'_>, outer: Effect, shift: Vec2) {
        let tags = [vec![layer.name.clone()], tags(&layer.user_type, &layer.properties)].concat();
        let effect = outer.then(self.rules.effect(tags));
        let own = Vec2::new(layer.offset_x, layer.offset_y) / self.tile;
        let shift =
            shift + if self.is_isometric { Vec2::new(own.y + own.x, own.y - own.x) } else { own };
        match layer.layer_type() {
            LayerType::Group(group) => group.layers().for_each(|it| self.layer(it, effect, shift)),
            LayerType::Tiles(tiles) => {
                for_each_tile(&tiles, |at, tile| self.tile(&tile, effect, shift + at.as_vec2()));
            }
            LayerType::Objects(objects) => {
                let to_cells = self.to_cells(shift);
                objects.objects().for_each(|object| self.object(&object, effect, to_cells));
            }
            LayerType::Image(_) => {}
        }
    }

    /// From pixels to cells, for a frame that starts at `corner`.
    fn to_cells(&self, corner: Vec2) -> Affine2 {
        Affine2::from_translation(corner) * Affine2::from_scale(self.cell.recip())
    }

    fn tile(&mut self, placed: &LayerTile<'_>, outer: Effect, corner: Vec2) {
        let own = self.effects.get(&(placed.tileset_index(), placed.id()));
        let effect = outer.then(own.copied().unwrap_or_default());
        self.canvas.mark(effect, Outline::rectangle(corner, Vec2::ONE));
        let (tile, flips) = (placed.get_tile(), [placed.flip_d, placed.flip_h, placed.flip_v]);
        let sprite = Sprite { tileset: placed.get_tileset(), tile: tile.as_deref(), flips };
        if !(self.is_isometric && effect.blocks) {
            self.collisions(sprite.tile, self.to_cells(corner) * sprite.in_cell(self.cell));
        }
    }

    fn object(&mut self, object: &Object<'_>, outer: Effect, to_cells: Affine2) {
        let tags_of = |tile: &TileData| tags(&tile.user_type, &tile.properties);
        let own = [vec![object.name.clone()], tags(&object.user_type, &object.properties)].concat();
        let Some(placed) = object.get_tile() else {
            let effect = outer.then(self.rules.effect(own));
            return outline(object, to_cells)
                .into_iter()
                .for_each(|it| self.canvas.mark(effect, it));
        };
        let (tile, flips) = (placed.get_tile(), [false, placed.flip_h, placed.flip_v]);
        let sprite = Sprite { tileset: placed.get_tileset(), tile: tile.as_deref(), flips };
        // An object's own property takes the place of its tile's.
        let is_kept =
            |tag: &String| !object.properties.contains_key(tag.split('=').next().unwrap_or(tag));
        let inherited = sprite.tile.into_iter().flat_map(tags_of).filter(is_kept);
        let effect = outer.then(self.rules.effect(inherited.chain(own)));
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width * height > 0.0 => Vec2::new(width, height),
            _ => sprite.size(),
        };
        let to_cells = to_cells * frame(object) * sprite.in_object(size);
        self.is_lost |= self.is_isometric && effect != Effect::default();
        self.canvas.mark(effect, moved(Outline::rectangle(Vec2::ZERO, sprite.size()), to_cells));
        self.collisions(sprite.tile, to_cells);
    }

    fn collisions(&mut self, tile: Option<&TileData>, to_cells: Affine2) {
        let objects =
            tile.into_iter().flat_map(|tile| &tile.collision).flat_map(|it| it.object_data());
        for shape in objects.filter_map(|object| outline(object, to_cells)) {
            self.is_lost |= self.is_isometric;
            self.rules.has_collisions = true;
            self.canvas.mark(Effect::BLOCK, shape);
        }
    }
}
