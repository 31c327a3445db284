//! Turning a scene into a world.

mod bridges;
mod fault;
mod floors;
mod geometry;
mod graphs;
mod ground;
mod links;
mod profiles;
mod regions;
mod roads;
mod tiles;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec3;
use wayfold_core::internal::{Cancelled, Reporter};
use wayfold_core::{AreaId, LinkId, Placement, Spool, Stage};
use wayfold_query::link::Gate;
use wayfold_query::navmesh::Floors;
use wayfold_query::{BuildError, World, WorldBuilder};

pub(crate) use fault::{Cause, Fault};

use crate::Files;
use crate::files::portable;
use crate::key::Key;
use crate::scene::{Point, Scene, Up};
use fault::Blame;
use wayfold_query::internal::blueprint;

struct Loader<'a> {
    scene: &'a Scene,
    files: &'a Files,
    /// What the scene's file names are relative to.
    folder: &'a Path,
    spool: Option<&'a Spool>,
    builder: WorldBuilder,
    areas: BTreeMap<&'a str, AreaId>,
    /// Where each link was written, for the errors that only the build finds.
    link_keys: Vec<(LinkId, Key)>,
    /// Those of every graph, where they stand.
    floors: Vec<Floors>,
}

pub(crate) fn world(
    scene: &Scene,
    files: &Files,
    folder: &Path,
    spool: Option<&Spool>,
    change: impl FnOnce(&mut WorldBuilder),
    reporter: &Reporter<'_>,
) -> Result<World, Fault> {
    if scene.terrain.is_none() && scene.graphs.is_empty() {
        return Err(
            Key::default().invalid("the scene is empty: it needs a [terrain] or [[graphs]]")
        );
    }
    let mut scene = Cow::Borrowed(scene);
    if let up @ (Up::Z | Up::ZLeft) = scene.up {
        up.turn_scene(scene.to_mut());
    }
    let scene = &*scene;
    let (builder, areas) = (World::builder(), [("ground", AreaId::GROUND)].into());
    let mut loader = Loader {
        scene,
        files,
        folder,
        spool,
        builder,
        areas,
        link_keys: Vec::new(),
        floors: Vec::new(),
    };
    loader.add_settings()?;
    let profiles = loader.add_profiles()?;
    reporter.begin(Stage::Terrain, scene.terrain.as_ref().map_or(0, |_| 1 + scene.paint.len()))?;
    if let Some(terrain) = loader.ground(reporter)? {
        loader.builder.set_terrain(terrain);
    }
    loader.add_graphs(&profiles, reporter)?;
    let is_idle = !scene.paint.is_empty() && scene.terrain.is_none() && loader.floors.is_empty();
    Key::default().refuse(&[("paint", is_idle)], "this needs a [terrain], or floors")?;
    loader.add_links(&scene.links, Key::top("links"), &Placement::IDENTITY, "")?;

    let Loader { mut builder, link_keys, .. } = loader;
    change(&mut builder);
    blueprint(builder).bake(reporter).map(World::from).map_err(|error| match error {
        BuildError::Cancelled => Cancelled.into(),
        _ => culprit(&error, scene, link_keys).invalid(error),
    })
}

fn culprit(error: &BuildError, scene: &Scene, link_keys: Vec<(LinkId, Key)>) -> Key {
    let of_link = |id| link_keys.into_iter().find(|entry| entry.0 == id).map(|entry| entry.1);
    let key = match *error {
        BuildError::LooseLink { link, end, .. } => of_link(link).map(|key| key.dot(end)),
        BuildError::InvalidLink { link, .. } => of_link(link),
        _ => {
            // The other errors say whose value is at fault only in their words.
            let message = error.to_string();
            let is_named = |name: &&String| message.contains(&format!("of profile {name:?}"));
            let is_setting = regions::KEYS.iter().any(|key| message.starts_with(key));
            let profile = scene.profiles.keys().find(is_named);
            let profile = profile.map(|name| Key::top("profiles").dot(name));
            profile.or_else(|| is_setting.then(|| Key::top("regions")))
        }
    };
    key.unwrap_or_default()
}

impl Loader<'_> {
    fn add_settings(&mut self) -> Result<(), Fault> {
        let Scene { regions, areas, gates, .. } = self.scene;
        regions::apply(regions, &mut self.builder)?;
        for (name, &cost) in areas {
            let id = self.builder.add_area(name, cost).at(&Key::top("areas").dot(name))?;
            self.areas.insert(name, id);
        }
        for (name, table) in gates {
            let mut gate = if table.open == Some(false) { Gate::SHUT } else { Gate::OPEN };
            gate.key.clone_from(&table.key);
            self.builder.set_gate(name, gate);
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(portable(name))
    }

    fn area(&self, name: &str, key: &Key) -> Result<AreaId, Fault> {
        let unknown = || key.unknown("area", name, self.scene.areas.keys().map(String::as_str));
        self.areas.get(name).copied().ok_or_else(unknown)
    }

    /// The area that a table names, or plain ground.
    fn area_of(&self, name: Option<&str>, table: &Key) -> Result<AreaId, Fault> {
        name.map_or(Ok(AreaId::GROUND), |name| self.area(name, &table.dot("area")))
    }

    /// A point of something that stands at `placement`, in the world.
    fn point(&self, point: Point, placement: &Placement, key: &Key) -> Result<Vec3, Fault> {
        let at = match point {
            Point::At(point) => return Ok(placement.to_world(point.into())),
            Point::OnTerrain([x, z]) => placement.to_world(Vec3::new(x, 0.0, z)),
        };
        let height = self.builder.terrain().and_then(|terrain| terrain.height_at(at.x, at.z));
        let nothing = || {
            let Vec3 { x, y, z } = self.scene.up.from_world(at);
            let (axis, other) = if self.scene.up == Up::Y { ('z', z) } else { ('y', y) };
            key.invalid(format_args!("there is no terrain at x = {x}, {axis} = {other}"))
        };
        height.map(|height| at.with_y(height)).ok_or_else(nothing)
    }
}
