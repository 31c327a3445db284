//! Building a world from arrays.

use std::mem::MaybeUninit;

use wayfold_query::core::internal::check;
use wayfold_query::core::{AreaId, OrientedBox};
use wayfold_query::terrain::Terrain;
use wayfold_query::{Accuracy, World, WorldBuilder};

use crate::error::{Failure, Outcome, WayfoldResult, given, guard};
use crate::growable::{self, Growable};
use crate::handle::{Fragile, create, free};
use crate::link::{WayfoldLink, gate_from};
use crate::memory::{WayfoldText, array, offer, room};
use crate::pool::Pool;
use crate::profile::{WayfoldProfile, read_profile};
use crate::space::{WAYFOLD_UNSET, WayfoldBox, if_set};
use crate::terrain::{WayfoldTerrain, read_heights};
use crate::world::WayfoldWorld;

/// Collects the parts of a world.
#[derive(Debug)]
pub struct WayfoldBuilder(Fragile<Parts>);

#[derive(Debug)]
struct Parts {
    terrain: Terrain,
    rest: WorldBuilder,
    last_area: AreaId,
}

/// How a world is built.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WayfoldBuildSettings {
    /// Set by `wayfold_build_settings_init`.
    pub size: u32,
    /// How many threads do the work, up to 256: by default 0, for one a core. With 1 it is the
    /// caller's own. They have ended when the call returns.
    pub threads: u32,
    /// Whether to take about a sixth of the memory, for long routes about 1% over the best.
    pub compact: u32,
    /// The dearest route that must be countable. By default `WAYFOLD_UNSET`, for 256 times the
    /// world's diagonal.
    pub max_cost: f32,
}

// SAFETY: it is `repr(C)`, and its size is followed by numbers.
unsafe impl Growable for WayfoldBuildSettings {
    const NAME: &str = "build_settings";

    fn defaults() -> Self {
        Self { size: 0, threads: 0, compact: 0, max_cost: WAYFOLD_UNSET }
    }
}

/// Fills the settings with the defaults. `size` is their `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_build_settings_init(
    settings: *mut WayfoldBuildSettings,
    size: u32,
) -> WayfoldResult {
    // SAFETY: the pointer rule.
    unsafe { growable::init(settings, size) }
}

/// Starts a world from `columns * rows` heights, row by row. `WAYFOLD_NO_HEIGHT` makes a hole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_builder_new(
    terrain: *const WayfoldTerrain,
    heights: *const f32,
    height_count: u32,
    builder: Option<&mut MaybeUninit<*mut WayfoldBuilder>>,
) -> WayfoldResult {
    create("builder", builder, || {
        // SAFETY: the pointer rule.
        let terrain = unsafe {
            let terrain = growable::required(terrain)?;
            terrain.with(read_heights([terrain.columns, terrain.rows], heights, height_count)?)?
        };
        let parts = Parts { terrain, rest: World::builder(), last_area: AreaId::GROUND };
        Ok(WayfoldBuilder(Fragile::new(parts)))
    })
}

/// Frees a builder. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_builder_free(builder: Option<Box<WayfoldBuilder>>) {
    free(builder);
}

fn change(
    builder: Option<&mut WayfoldBuilder>,
    change: impl FnOnce(&mut Parts) -> Outcome,
) -> WayfoldResult {
    guard(|| given("builder", builder)?.0.change(change))
}

/// Adds boxes that are there for good, such as walls and rocks: all of them, or none. `ids` is null,
/// or has room for an id for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_builder_add_occluders(
    builder: Option<&mut WayfoldBuilder>,
    boxes: *const WayfoldBox,
    box_count: u32,
    ids: *mut u64,
) -> WayfoldResult {
    change(builder, |parts| {
        let id_count = if ids.is_null() { 0 } else { box_count };
        // SAFETY: the pointer rule.
        let (boxes, ids) =
            unsafe { (array("boxes", boxes, box_count)?, room("ids", ids, id_count)?) };
        let (mut terrain, mut keys) = (parts.terrain.clone(), Vec::new());
        for (at, solid) in boxes.iter().enumerate() {
            let key = terrain.add_occluder(solid.into());
            keys.push(key.map_err(|error| error.of(format_args!("boxes[{at}]")))?);
        }
        parts.terrain = terrain;
        ids.iter_mut().zip(keys).for_each(|(slot, key)| offer(Some(slot), key.to_bits()));
        Ok(())
    })
}

/// Names a kind of ground, and says what a metre of it costs. Plain ground is area 0 and costs 1;
/// up to 255 others count up from 1. `area` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_builder_add_area(
    builder: Option<&mut WayfoldBuilder>,
    name: WayfoldText,
    cost: f32,
    area: Option<&mut MaybeUninit<u32>>,
) -> WayfoldResult {
    change(builder, |parts| {
        parts.last_area = parts.rest.add_area(name.required("name")?, cost.into())?;
        offer(area, parts.last_area.0.into());
        Ok(())
    })
}

/// The area of this number, if that is no greater than the last.
pub(crate) fn area_from(area: u32, last: AreaId) -> Outcome<AreaId> {
    let known = u8::try_from(area).ok().map(AreaId).filter(|&area| area <= last);
    known.ok_or_else(|| Failure::missing(format_args!("area {area}")))
}

/// Gives an area to the cells whose sample lies over or under a box.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_builder_paint(
    builder: Option<&mut WayfoldBuilder>,
    area: u32,
    footprint: Option<&WayfoldBox>,
) -> WayfoldResult {
    change(builder, |parts| {
        let footprint = OrientedBox::from(given("footprint", footprint)?);
        Ok(parts.terrain.paint(area_from(area, parts.last_area)?, footprint)?)
    })
}

/// Names a profile, or replaces the one of that name. Agents that name none get "default".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_builder_set_profile(
    builder: Option<&mut WayfoldBuilder>,
    name: WayfoldText,
    profile: *const WayfoldProfile,
) -> WayfoldResult {
    change(builder, |parts| {
        // SAFETY: the pointer rule.
        let profile = unsafe { read_profile(profile) }?;
        parts.rest.set_profile(name.required("name")?, profile);
        Ok(())
    })
}

/// Adds a link. If an end has no walkable ground near it, the build fails. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_builder_add_link(
    builder: Option<&mut WayfoldBuilder>,
    link: *const WayfoldLink,
    id: Option<&mut MaybeUninit<u64>>,
) -> WayfoldResult {
    change(builder, |parts| {
        // SAFETY: the pointer rule.
        let link = unsafe { growable::required(link) }?.checked()?;
        offer(id, parts.rest.add_link(link).to_bits());
        Ok(())
    })
}

/// Says whether a gate starts out open, and which key it yields to when shut. `key` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_builder_set_gate(
    builder: Option<&mut WayfoldBuilder>,
    name: WayfoldText,
    open: u32,
    key: WayfoldText,
) -> WayfoldResult {
    change(builder, |parts| {
        parts.rest.set_gate(name.required("name")?, gate_from(open, key)?);
        Ok(())
    })
}

/// Builds a world, in which the builder's ids hold. The builder stays as it is, to be used again or
/// freed. `settings` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_builder_build(
    builder: Option<&WayfoldBuilder>,
    settings: *const WayfoldBuildSettings,
    world: Option<&mut MaybeUninit<*mut WayfoldWorld>>,
) -> WayfoldResult {
    create("world", world, || {
        let parts = given("builder", builder)?.0.get()?;
        // SAFETY: the pointer rule.
        let settings = unsafe { growable::or_defaults(settings) }?;
        let mut builder = parts.rest.clone();
        builder.set_terrain(parts.terrain.clone());
        if settings.compact != 0 {
            builder.set_accuracy(Accuracy::COMPACT);
        }
        if let Some(max_cost) = if_set(settings.max_cost) {
            check::positive("max_cost", max_cost)?;
            builder.set_max_cost(max_cost.into());
        }
        Ok(WayfoldWorld::new(Pool::new(settings.threads)?.run(|| builder.build())?))
    })
}
