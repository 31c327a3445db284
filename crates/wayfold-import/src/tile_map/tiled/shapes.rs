//! The shapes of Tiled's objects, and where a tile's image lies. All is in pixels, with y down.

use glam::{Affine2, Mat2, Vec2};
use tiled::{
    FillMode, ObjectAlignment, ObjectData, ObjectShape, TileData, TileRenderSize, Tileset,
};

use crate::tile_map::Outline;

/// Directions a sixteenth of a turn apart, through a quarter turn from +x. They are written out so
/// that no platform's `cos` shows in a result.
const QUARTER: [Vec2; 5] = [
    Vec2::X,
    Vec2::new(0.923_879_5, 0.382_683_43),
    Vec2::splat(std::f32::consts::FRAC_1_SQRT_2),
    Vec2::new(0.382_683_43, 0.923_879_5),
    Vec2::Y,
];

/// From an object's own frame to that of its layer.
pub(super) fn frame(object: &ObjectData) -> Affine2 {
    let (sin, cos) = f64::from(object.rotation).to_radians().sin_cos();
    let across = Vec2::new(cos as f32, sin as f32);
    Affine2::from_cols(across, across.perp(), Vec2::new(object.x, object.y))
}

/// An object's shape, moved by `outer` from its layer's frame. Points and text have none.
pub(super) fn outline(object: &ObjectData, outer: Affine2) -> Option<Outline> {
    let listed = |points: &[(f32, f32)]| points.iter().copied().map(Vec2::from).collect();
    let (points, is_closed) = match object.shape {
        ObjectShape::Rect { width: 0.0, height: 0.0 } => return None,
        ObjectShape::Rect { width, height } => {
            (Outline::rectangle(Vec2::ZERO, Vec2::new(width, height)).points, true)
        }
        ObjectShape::Ellipse { width, height } => {
            (rounded(Vec2::new(width, height), Vec2::new(width, height) / 2.0), true)
        }
        ObjectShape::Capsule { width, height } => {
            (rounded(Vec2::new(width, height), Vec2::splat(width.min(height) / 2.0)), true)
        }
        ObjectShape::Polygon { ref points } => (listed(points), true),
        ObjectShape::Polyline { ref points } => (listed(points), false),
        _ => return None,
    };
    Some(moved(Outline { points, is_closed }, outer * frame(object)))
}

pub(super) fn moved(mut outline: Outline, by: Affine2) -> Outline {
    outline.points.iter_mut().for_each(|point| *point = by.transform_point2(*point));
    outline
}

/// A rectangle whose corners are quarters of an ellipse.
fn rounded(size: Vec2, radii: Vec2) -> Vec<Vec2> {
    let corner = |turn: Vec2| {
        let middle = size / 2.0 + turn.rotate(Vec2::ONE) * (size / 2.0 - radii);
        QUARTER.map(|direction| middle + turn.rotate(direction) * radii)
    };
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(corner).collect()
}

/// A tile as it is drawn.
pub(super) struct Sprite<'a> {
    pub(super) tileset: &'a Tileset,
    pub(super) tile: Option<&'a TileData>,
    /// Whether x and y are swapped, and after that whether each is reversed.
    pub(super) flips: [bool; 3],
}

impl Sprite<'_> {
    /// The size of its image, within which its collision shapes are given.
    pub(super) fn size(&self) -> Vec2 {
        let part = self.tile.and_then(|tile| tile.image_rect.as_ref());
        let whole = self.tile.and_then(|tile| tile.image.as_ref());
        match (part, whole) {
            (Some(part), _) if part.width > 0 && part.height > 0 => {
                Vec2::new(part.width as f32, part.height as f32)
            }
            (_, Some(image)) => Vec2::new(image.width as f32, image.height as f32),
            _ => Vec2::new(self.tileset.tile_width as f32, self.tileset.tile_height as f32),
        }
    }

    /// From its image to the frame of a cell of this size. It stands on the bottom left corner.
    pub(super) fn in_cell(&self, cell: Vec2) -> Affine2 {
        let drawn = match self.tileset.tile_render_size {
            TileRenderSize::Grid => cell,
            TileRenderSize::Tile => self.size(),
        };
        let height = if self.flips[0] { drawn.x } else { drawn.y };
        Affine2::from_translation(Vec2::new(0.0, cell.y - height)) * self.filling(drawn)
    }

    /// From its image to the frame of an object of this size.
    pub(super) fn in_object(&self, size: Vec2) -> Affine2 {
        let anchor = match self.tileset.object_alignment {
            ObjectAlignment::TopLeft => [0.0, 0.0],
            ObjectAlignment::Top => [0.5, 0.0],
            ObjectAlignment::TopRight => [1.0, 0.0],
            ObjectAlignment::Left => [0.0, 0.5],
            ObjectAlignment::Center => [0.5, 0.5],
            ObjectAlignment::Right => [1.0, 0.5],
            ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => [0.0, 1.0],
            ObjectAlignment::Bottom => [0.5, 1.0],
            ObjectAlignment::BottomRight => [1.0, 1.0],
        };
        Affine2::from_translation(-Vec2::from(anchor) * size) * self.filling(size)
    }

    /// From its image to a box of the size `drawn` that has its top left corner at zero.
    fn filling(&self, drawn: Vec2) -> Affine2 {
        let [is_swapped, x, y] = self.flips;
        let mut scale = drawn / self.size();
        if matches!(self.tileset.fill_mode, FillMode::PreserveAspectFit) {
            scale = Vec2::splat(scale.min_element());
        }
        let swap = if is_swapped { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        let signs = Vec2::from([x, y].map(|is_reversed| if is_reversed { -1.0 } else { 1.0 }));
        let offset = Vec2::new(self.tileset.offset_x as f32, self.tileset.offset_y as f32) * scale;
        let linear = Mat2::from_diagonal(signs) * swap * Mat2::from_diagonal(scale);
        Affine2::from_mat2_translation(linear, swap * drawn / 2.0 + offset)
            * Affine2::from_translation(-self.size() / 2.0)
    }
}
