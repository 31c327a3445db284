//! What changes the cost of walking.

use wayfold_query::core::internal::check;
use wayfold_query::core::{AreaId, Profile};

use crate::error::{Outcome, WayfoldResult};
use crate::growable::{self, Growable};
use crate::memory::array;
use crate::space::if_set;

/// The size and tastes of a kind of agent.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WayfoldProfile {
    /// Set by `wayfold_profile_init`.
    pub size: u32,
    /// The distance that it must keep from what blocks it. 0.4 by default.
    pub radius: f32,
    /// The headroom that it needs. 1.8 by default.
    pub height: f32,
    /// The highest stair that it takes, on waypoint graphs. 0.4 by default.
    pub max_step: f32,
    /// The steepest ground that it walks on. 45 by default; 90 turns the limit off.
    pub max_slope: f32,
    /// The deepest water that it wades. 0 by default.
    pub max_wade: f32,
    /// What each metre of height gained adds to the cost. 0 by default.
    pub climb_cost: f32,
    /// The distance that it prefers to keep from blocked cells. 0 by default.
    pub clearance: f32,
    /// What a metre costs extra hard against a blocked cell, if it has a clearance. 8 by default.
    pub clearance_cost: f32,
    /// How many area costs it has, up to 256.
    pub area_cost_count: u32,
    /// What a metre of each area costs it, from area 0, which is plain ground. `WAYFOLD_UNSET`
    /// leaves the area's own cost, and infinity forbids the area.
    pub area_costs: *const f32,
}

// SAFETY: it is `repr(C)`, and its size is followed by numbers and a pointer.
unsafe impl Growable for WayfoldProfile {
    const NAME: &str = "profile";

    fn defaults() -> Self {
        let profile = Profile::DEFAULT;
        Self {
            size: 0,
            radius: profile.radius,
            height: profile.height,
            max_step: profile.max_step,
            max_slope: profile.max_slope,
            max_wade: profile.max_wade,
            climb_cost: profile.climb_cost,
            clearance: profile.clearance,
            clearance_cost: profile.clearance_cost,
            area_cost_count: 0,
            area_costs: std::ptr::null(),
        }
    }
}

/// Fills a profile with the defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_profile_init(
    profile: *mut WayfoldProfile,
    size: u32,
) -> WayfoldResult {
    // SAFETY: the pointer rule.
    unsafe { growable::init(profile, size) }
}

/// # Safety
/// The pointer rule holds of `profile`.
pub(crate) unsafe fn read_profile(profile: *const WayfoldProfile) -> Outcome<Profile> {
    // SAFETY: the pointer rule, which covers what the struct points to.
    let (given, costs) = unsafe {
        let given = growable::required(profile)?;
        let count = given.area_cost_count;
        check::that(count <= 256, "area_cost_count", count, "at most 256")?;
        (given, array("area_costs", given.area_costs, count)?)
    };
    let mut profile = Profile::default()
        .with_radius(given.radius)
        .with_height(given.height)
        .with_max_step(given.max_step)
        .with_max_slope(given.max_slope)
        .with_max_wade(given.max_wade)
        .with_climb_cost(given.climb_cost)
        .with_clearance(given.clearance)
        .with_clearance_cost(given.clearance_cost);
    for (area, &cost) in (0..=u8::MAX).map(AreaId).zip(costs) {
        profile = match if_set(cost) {
            None => profile,
            Some(f32::INFINITY) => profile.forbid_area(area),
            Some(cost) => profile.with_area_cost(area, cost.into()),
        };
    }
    profile.validate()?;
    Ok(profile)
}
