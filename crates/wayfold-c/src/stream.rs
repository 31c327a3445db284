//! Opening a world for streaming, and its streamer, which decides what sectors it has.

use std::collections::BTreeSet;
use std::mem::MaybeUninit;

use wayfold_file::{PointOfInterest, Registry, SectorFile};
use wayfold_query::core::internal::check;
use wayfold_query::core::internal::paged::not_loaded;

use crate::error::{Failure, Outcome, WayfoldResult, given, guard};
use crate::handle::create;
use crate::memory::{WayfoldText, array, offer, room, write_list};
use crate::sector::WayfoldSector;
use crate::source::WayfoldSource;
use crate::space::WayfoldVec3;
use crate::world::WayfoldWorld;

/// A place around which a streamed world is to be loaded, such as a player or a camera.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WayfoldPointOfInterest {
    /// Where it is. Its height plays no part.
    pub point: WayfoldVec3,
    /// How far from it sectors are wanted.
    pub radius: f32,
}

impl WayfoldPointOfInterest {
    fn checked(self, at: usize) -> Outcome<PointOfInterest> {
        check::point(format_args!("points[{at}].point"), self.point.into())?;
        let name = format_args!("points[{at}].radius");
        check::that(self.radius >= 0.0, name, self.radius, "at least 0")?;
        Ok(PointOfInterest::new(self.point, self.radius))
    }
}

fn budget_from(bytes: u64) -> usize {
    bytes.try_into().unwrap_or(usize::MAX)
}

/// Opens a `.wayfold` file that has sectors, and loads none of them. They are to take at most
/// `budget` bytes. The file stays open until the world is freed.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_world_stream(
    path: WayfoldText,
    budget: u64,
    world: Option<&mut MaybeUninit<*mut WayfoldWorld>>,
) -> WayfoldResult {
    create("world", world, || {
        Ok(WayfoldWorld::streamed(SectorFile::open(path.required("path")?)?, budget_from(budget)))
    })
}

/// As `wayfold_world_stream`, for a file that a callback reads. `source` is copied.
#[unsafe(no_mangle)]
pub extern "C" fn wayfold_world_stream_source(
    source: Option<&WayfoldSource>,
    budget: u64,
    world: Option<&mut MaybeUninit<*mut WayfoldWorld>>,
) -> WayfoldResult {
    create("world", world, || {
        let source = *given("source", source)?;
        given("source.read_at", source.read_at)?;
        let file = SectorFile::from_source(source, Registry::new())?;
        Ok(WayfoldWorld::streamed(file, budget_from(budget)))
    })
}

/// Sets how many bytes the sectors may take, from the next update on. Requested ones may go past it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_world_set_sector_budget(
    world: *mut WayfoldWorld,
    budget: u64,
) -> WayfoldResult {
    guard(|| {
        // SAFETY: the pointer rule.
        unsafe { WayfoldWorld::shared(world) }?.streamer()?.set_budget(budget_from(budget));
        Ok(())
    })
}

/// Names the points of interest, in place of any others. The sectors around them are wanted, nearest
/// first, for as far as the budget goes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_world_set_points_of_interest(
    world: *mut WayfoldWorld,
    points: *const WayfoldPointOfInterest,
    point_count: u32,
) -> WayfoldResult {
    guard(|| {
        // SAFETY: the pointer rule.
        let (world, points) =
            unsafe { (WayfoldWorld::shared(world)?, array("points", points, point_count)?) };
        let points = points.iter().enumerate().map(|(at, point)| point.checked(at));
        world.streamer()?.set_points(points.collect::<Outcome<Vec<_>>>()?);
        Ok(())
    })
}

/// Asks for sectors, such as those of `wayfold_error_sectors`. Updates load them before any others,
/// whatever the budget, and keep them for at least 64 updates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_world_request_sectors(
    world: *mut WayfoldWorld,
    sectors: *const WayfoldSector,
    sector_count: u32,
) -> WayfoldResult {
    guard(|| {
        // SAFETY: the pointer rule.
        let (world, sectors) =
            unsafe { (WayfoldWorld::shared(world)?, array("sectors", sectors, sector_count)?) };
        let file = world.sector_file()?;
        let sectors = sectors.iter().map(|it| it.within(file.grid()));
        if let Some(lacking) = not_loaded(sectors.collect::<Outcome<BTreeSet<_>>>()?) {
            world.streamer()?.request(&lacking);
        }
        Ok(())
    })
}

/// Spends about `budget` units of work on the sectors that are due, and drops those whose room is
/// needed. Call it each frame. It is `done`, which may be null, when none is due.
///
/// If some cannot be read it fails, though it has done the rest. `wayfold_error_sectors` lists them,
/// and each is tried again only once it is requested.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_world_update_sectors(
    world: *mut WayfoldWorld,
    budget: u32,
    done: Option<&mut MaybeUninit<u32>>,
) -> WayfoldResult {
    guard(|| {
        // SAFETY: the pointer rule.
        let world = unsafe { WayfoldWorld::shared(world) }?;
        let (report, is_done) = world.change_sectors(|streamer, world| {
            (streamer.update(world, budget as usize), streamer.due(world).is_empty())
        })?;
        offer(done, is_done.into());
        report.errors.into_iter().map(Failure::from).reduce(Failure::and).map_or(Ok(()), Err)
    })
}

/// Lists the sectors that are wanted and not loaded, the most urgent first. To read them on your own
/// threads, give each to `wayfold_world_load_sector` there, and update with a budget of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_world_due_sectors(
    world: Option<&WayfoldWorld>,
    sectors: *mut WayfoldSector,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> WayfoldResult {
    guard(|| {
        let world = given("world", world)?;
        let due = world.streamer()?.due(&world.snapshot());
        // SAFETY: the pointer rule.
        let room = unsafe { room("sectors", sectors, capacity) }?;
        write_list(due.into_iter().map(WayfoldSector::from), room, count)
    })
}
