//! How a request names its profile.

use wayfold_core::Profile;

use crate::layer::Layer;

/// The profile that a [`ProfileChoice`] starts from.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Choice", rename_all = "snake_case")
)]
pub enum BaseProfile {
    /// The world's first.
    #[default]
    Default,
    /// Another of the world's.
    Named(String),
    /// One that the world need not know.
    Own(Profile),
}

/// All of an agent that decides its layer: a profile, and changes to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProfileChoice {
    /// The profile before the changes.
    pub base: BaseProfile,
    /// Another radius.
    pub radius: Option<f32>,
    /// Another preferred clearance.
    pub clearance: Option<f32>,
    /// Whether the layer is of the world without its obstacles.
    pub ignores_obstacles: bool,
}

impl ProfileChoice {
    /// An agent like that of a layer in all but its size, which is next to nothing.
    pub fn smallest(layer: &Layer) -> Self {
        Self { base: BaseProfile::Own(layer.smallest_profile()), ..Self::default() }
    }

    /// The agent of a layer, in a world without obstacles.
    pub fn without_obstacles(layer: &Layer) -> Self {
        Self {
            base: BaseProfile::Own(Profile::clone(&layer.profile)),
            ignores_obstacles: true,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn leaves_alone(&self, profile: &Profile) -> bool {
        !self.ignores_obstacles
            && self.radius.is_none_or(|radius| radius == profile.radius)
            && self.clearance.is_none_or(|clearance| clearance == profile.clearance)
    }

    pub(super) fn applied_to(&self, mut profile: Profile) -> Profile {
        profile.radius = self.radius.unwrap_or(profile.radius);
        profile.clearance = self.clearance.unwrap_or(profile.clearance);
        profile
    }
}

impl Layer {
    /// See [`ProfileChoice::smallest`].
    pub(crate) fn smallest_profile(&self) -> Profile {
        // On floors nobody takes a step of more than four fifths of their height.
        let (profile, has_floors) = (&*self.profile, self.topology.graphs.has_solids());
        let height = if has_floors {
            (1.25 * profile.max_step).clamp(0.01, profile.height.max(0.01))
        } else {
            0.01
        };
        profile.clone().with_radius(0.0).with_height(height).with_clearance(0.0)
    }
}
