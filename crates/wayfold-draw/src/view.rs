//! Which part of a world is drawn.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue};
use wayfold_query::Agent;

bitflags::bitflags! {
    /// The things that can be drawn. Their names parse with [`Layers::from_name`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Layers: u32 {
        /// Shaded relief, water and painted areas.
        const TERRAIN = 1;
        /// The cells that the agent cannot stand on.
        const BLOCKED = 1 << 1;
        /// A colour for each region, on the ground and on waypoints.
        const REGIONS = 1 << 2;
        /// The nodes through which regions are entered.
        const PORTALS = 1 << 3;
        /// The floors and walls of buildings.
        const WALLS = 1 << 4;
        /// Waypoints and their edges.
        const WAYPOINTS = 1 << 5;
        /// Links, coloured by kind.
        const LINKS = 1 << 6;
        /// The names of graphs and links.
        const LABELS = 1 << 7;
    }
}

/// What to draw: by default every layer of the whole world, as the default profile sees it.
///
/// ```
/// use wayfold_draw::{Layers, View};
///
/// let upstairs = View::default()
///     .with_rectangle([0.0, 0.0], [40.0, 30.0])
///     .with_storey(2.5, 5.5)
///     .with_layers(Layers::all() - Layers::PORTALS);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct View {
    /// Infinite where nothing was set.
    pub(crate) bounds: Bounds,
    pub(crate) layers: Layers,
    pub(crate) agent: Agent,
}

impl View {
    /// Shows only what lies between two opposite corners, each an x and a z.
    pub fn with_rectangle(mut self, corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        self.bounds.min = self.bounds.min.with_xz(a.min(b));
        self.bounds.max = self.bounds.max.with_xz(a.max(b));
        self
    }

    /// Shows only the floors, waypoints and links between two heights, and the walls that stand
    /// there. The terrain is drawn whatever its height.
    pub fn with_storey(mut self, low: f32, high: f32) -> Self {
        (self.bounds.min.y, self.bounds.max.y) = (low.min(high), low.max(high));
        self
    }

    /// Shows only these layers.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Shows the cells that are blocked for this agent.
    pub fn with_agent(self, agent: impl Into<Agent>) -> Self {
        Self { agent: agent.into(), ..self }
    }

    #[cfg(any(feature = "png", feature = "svg"))]
    pub(crate) fn has_rectangle(&self) -> bool {
        self.bounds.min.xz() != Vec2::NEG_INFINITY || self.bounds.max.xz() != Vec2::INFINITY
    }

    /// Whether it shows all of these layers.
    pub fn shows(&self, layer: Layers) -> bool {
        self.layers.contains(layer)
    }

    /// Whether some of the box around `points` is in view.
    pub(crate) fn touches(&self, points: impl IntoIterator<Item = Vec3>) -> bool {
        self.bounds.intersects(&Bounds::around(points))
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        let sides = self.bounds.max - self.bounds.min;
        check::that(sides.y > 0.0, "the height of the storey", sides.y, "above 0")?;
        let (level, expected) = (sides.xz(), "above 0 each way");
        check::that(level.cmpgt(Vec2::ZERO).all(), "the size of the view", level, expected)
    }

    pub(crate) fn is_over(&self, site: Vec2) -> bool {
        self.bounds.min.xz().cmple(site).all() && site.cmple(self.bounds.max.xz()).all()
    }

    pub(crate) fn is_on_storey(&self, point: Vec3) -> bool {
        (self.bounds.min.y..=self.bounds.max.y).contains(&point.y)
    }
}

impl Default for View {
    fn default() -> Self {
        let bounds = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
        Self { bounds, layers: Layers::all(), agent: Agent::new() }
    }
}
