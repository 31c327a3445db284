//! Baking a world from its description.

use std::collections::BTreeMap;

use js_sys::Array;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wayfold_file::BakedWorld;
use wayfold_query::core::Profile;
use wayfold_query::{Accuracy, WorldBuilder};

use crate::areas::Areas;
use crate::building::LevelForm;
use crate::input::read;
use crate::link::{GateForm, LinkForm};
use crate::output::Outcome;
use crate::profile::ProfileForm;
use crate::road::RoadsForm;
use crate::shape::CopyForm;
use crate::terrain::TerrainForm;
use crate::world::World;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct SceneForm {
    terrain: Option<TerrainForm>,
    areas: BTreeMap<String, f64>,
    profiles: BTreeMap<String, ProfileForm>,
    floors: BTreeMap<String, LevelForm>,
    buildings: Vec<BuildingForm>,
    roads: BTreeMap<String, RoadsForm>,
    links: Vec<LinkForm>,
    gates: BTreeMap<String, GateForm>,
    levels: bool,
    compact: bool,
    landmarks: Option<usize>,
    max_cost: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct BuildingForm {
    level: LevelForm,
    copies: Vec<CopyForm>,
}

#[wasm_bindgen]
impl World {
    pub fn bake(scene: &str, arrays: &Array) -> Outcome<Self> {
        let mut scene: SceneForm = read("scene", scene)?;
        let mut builder = wayfold_query::World::builder();
        scene.tune(&mut builder);
        let areas = scene.add_areas(&mut builder)?;
        let profiles = scene.add_profiles(&mut builder, &areas)?;
        if let Some(terrain) = scene.terrain.take() {
            builder.set_terrain(terrain.build(arrays, &areas)?);
        }
        for (name, level) in scene.floors {
            builder.add_structure(name, level.bake(arrays, &areas, &profiles)?)?;
        }
        for BuildingForm { level, copies } in scene.buildings {
            let building = level.bake(arrays, &areas, &profiles)?;
            for copy in &copies {
                builder.place(&copy.name, &building, copy.placement())?;
            }
        }
        for (name, roads) in scene.roads {
            let spacing = roads.join_spacing(builder.terrain());
            builder.add_road(name, roads.build(&areas)?, spacing)?;
        }
        for link in scene.links {
            builder.add_link(link.into());
        }
        for (name, gate) in scene.gates {
            builder.set_gate(name, gate.into());
        }
        Ok(BakedWorld::new(builder.build()?).into())
    }
}

impl SceneForm {
    fn tune(&self, builder: &mut WorldBuilder) {
        builder.set_levels(self.levels);
        if self.compact {
            builder.set_accuracy(Accuracy::COMPACT);
        }
        if let Some(landmarks) = self.landmarks {
            builder.set_landmarks(landmarks);
        }
        if let Some(max_cost) = self.max_cost {
            builder.set_max_cost(max_cost);
        }
    }

    fn add_areas(&self, builder: &mut WorldBuilder) -> Outcome<Areas> {
        let add = |(name, &cost): (&String, _)| Ok((name.clone(), builder.add_area(name, cost)?));
        Ok(Areas::new(self.areas.iter().map(add).collect::<Outcome<Vec<_>>>()?))
    }

    fn add_profiles(&self, builder: &mut WorldBuilder, areas: &Areas) -> Outcome<Vec<Profile>> {
        let add = |(name, form): (&String, &ProfileForm)| {
            let profile = form.build(areas)?;
            builder.set_profile(name, profile.clone());
            Ok(profile)
        };
        self.profiles.iter().map(add).collect()
    }
}
