//! Baking a building's floors where it stands.

use glam::Vec3;
use wayfold_core::{GraphId, InvalidValue, OrientedBox, Placement, Profile};
use wayfold_query::navmesh::{Floors, FloorsBuilder, LeapSettings, Mesh};
use wayfold_waypoint::GenerateSettings;

use super::geometry::Shapes;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::scene::{Graph, Link, Point};

/// What floors are baked from, in a building's own frame.
pub(super) struct Level {
    shapes: Shapes,
    /// Where its own links end.
    link_ends: Vec<Vec3>,
    leaps: LeapSettings,
    /// The agents for which drops and jumps are looked for; none if there are to be none.
    leapers: Vec<Profile>,
}

impl Level {
    pub(super) fn new(
        shapes: Shapes,
        graph: &Graph,
        profiles: &[Profile],
        settings: &GenerateSettings,
    ) -> Self {
        let leaps =
            LeapSettings::default().with_drops(settings.max_drop).with_jumps(settings.max_jump);
        // A request may bring any radius, so there are some between the profiles' and the largest.
        let (ablest, most) = (&settings.bake.agent, settings.bake.max_radius);
        let radii =
            std::iter::successors(Some(ablest.radius.max(0.1)), |radius| Some(2.0 * radius));
        let between =
            radii.take_while(|&radius| radius <= most).map(|it| ablest.clone().with_radius(it));
        let leapers =
            between.chain(profiles.iter().cloned()).filter(|_| leaps != LeapSettings::default());
        Self { shapes, link_ends: ends(&graph.links).collect(), leaps, leapers: leapers.collect() }
    }

    /// `prefix` goes before the names of its doors.
    fn placed(&self, placement: Placement, prefix: &str) -> Result<FloorsBuilder, InvalidValue> {
        let mut floors = Floors::builder();
        for (geometry, area) in &self.shapes.solids {
            floors = floors.painted(&geometry.placed(placement)?, *area);
        }
        for (name, leaf) in &self.shapes.doors {
            let vertices = leaf.vertices().iter().map(|&vertex| placement.to_world(vertex));
            floors = floors.door(
                format!("{prefix}{name}"),
                &Mesh::new(vertices.collect(), leaf.indices().into())?,
            );
        }
        Ok(self
            .link_ends
            .iter()
            .fold(floors, |floors, &end| floors.room_at(placement.to_world(end))))
    }
}

impl Loader<'_> {
    /// Adds a level at a placement, with a prefix before the names of its doors.
    pub(super) fn add_floors(
        &mut self,
        name: String,
        level: &Level,
        (placement, prefix): (Placement, &str),
        key: &Key,
    ) -> Result<GraphId, Fault> {
        let floors = level.placed(placement, prefix).at(key)?;
        let mut floors = ends(&self.scene.links).fold(floors, FloorsBuilder::room_at);
        for (key, paint) in Key::top("paint").items(&self.scene.paint) {
            key.refuse(&[("mask", paint.mask.is_some())], "this needs a [terrain]")?;
            let (center, size) = paint
                .center
                .zip(paint.size)
                .ok_or_else(|| key.invalid("it needs a center and a size"))?;
            let footprint = OrientedBox::new(center, size).with_yaw(paint.yaw);
            footprint.validate().at(&key)?;
            floors = floors.paint(self.area(&paint.area, &key.dot("area"))?, footprint);
        }
        let mut floors = floors.bake().at(key)?;
        if !level.leapers.is_empty() {
            floors = floors.with_leaps(&level.leapers, &level.leaps).at(key)?;
        }
        self.has_floors = true;
        self.builder.add_floors(name, floors).at(key)
    }
}

fn ends(links: &[Link]) -> impl Iterator<Item = Vec3> + '_ {
    links.iter().flat_map(|link| [link.from, link.to]).filter_map(|end| match end {
        Point::At(point) => Some(point.into()),
        Point::OnTerrain(_) => None,
    })
}
