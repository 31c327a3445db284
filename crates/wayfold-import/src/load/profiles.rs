//! The scene's profiles, and the agents that its graphs are baked for.

use wayfold_core::Profile;
use wayfold_waypoint::BakeSettings;

use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::scene;

impl Loader<'_> {
    /// Returns every profile of the world, with the default one even if the scene has none.
    pub(super) fn add_profiles(&mut self) -> Result<Vec<Profile>, Fault> {
        let mut profiles = Vec::new();
        for (name, table) in &self.scene.profiles {
            let profile = self.profile(table, &Key::top("profiles").dot(name))?;
            self.builder.set_profile(name, profile.clone());
            profiles.push(profile);
        }
        profiles.extend((!self.scene.profiles.contains_key("default")).then(Profile::default));
        Ok(profiles)
    }

    fn profile(&self, table: &scene::Profile, key: &Key) -> Result<Profile, Fault> {
        let scene::Profile { radius, height, max_step, max_slope, climb_cost, .. } = *table;
        let mut profile =
            changed(Profile::default(), &scene::Agent { radius, height, max_step, max_slope });
        profile.climb_cost = climb_cost.unwrap_or(profile.climb_cost);
        profile.clearance = table.clearance;
        profile.clearance_cost = table.clearance_cost.unwrap_or(profile.clearance_cost);
        profile.max_wade = table.max_wade.unwrap_or(profile.max_wade);
        profile.validate().at(key)?;
        for (key, name) in key.dot("forbid_areas").items(&table.forbid_areas) {
            profile = profile.forbid_area(self.area(name, &key)?);
        }
        for (name, &cost) in &table.areas {
            let key = key.dot("areas").dot(name);
            wayfold_core::internal::check::positive("the cost", cost).at(&key)?;
            profile = profile.with_area_cost(self.area(name, &key)?, cost);
        }
        Ok(profile)
    }
}

/// Makes a bake serve all of `profiles`, but for what the graph's own `agent` says.
pub(super) fn bake_settings(
    profiles: &[Profile],
    agent: &scene::Agent,
    key: &Key,
) -> Result<BakeSettings, Fault> {
    let every = |measure: fn(&Profile) -> f32| profiles.iter().map(measure);
    let ablest = scene::Agent {
        radius: every(|profile| profile.radius).reduce(f32::min),
        height: every(|profile| profile.height).reduce(f32::min),
        max_step: every(|profile| profile.max_step).reduce(f32::max),
        max_slope: every(|profile| profile.max_slope).reduce(f32::max),
    };
    let mut settings = BakeSettings::new(changed(changed(Profile::default(), &ablest), agent));
    settings.agent.validate().at(key)?;
    settings.max_radius = every(|profile| profile.radius).fold(settings.max_radius, f32::max);
    settings.max_height = every(|profile| profile.height).fold(settings.max_height, f32::max);
    Ok(settings)
}

fn changed(mut profile: Profile, agent: &scene::Agent) -> Profile {
    profile.radius = agent.radius.unwrap_or(profile.radius);
    profile.height = agent.height.unwrap_or(profile.height);
    profile.max_step = agent.max_step.unwrap_or(profile.max_step);
    profile.max_slope = agent.max_slope.unwrap_or(profile.max_slope);
    profile
}
