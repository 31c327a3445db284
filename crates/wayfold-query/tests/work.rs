//! Speed and size, guarded by counters and never by a clock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wayfold_query::core::Random;
use wayfold_query::{Agent, Method, Request, Status, World};
use wayfold_scenes::{Sketch, generated};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
#[expect(unsafe_code, reason = "counting allocations takes an allocator")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises about `layout` hold for this call too.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: `memory` came from `System.alloc` with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn routable(sketch: &Sketch, world: &World, count: usize) -> Vec<Request> {
    let (positions, mut random) = (sketch.positions(), Random::new(5));
    let mut place = || positions[random.below(positions.len())];
    let requests = std::iter::repeat_with(|| Request::new(place(), place()).with_smooth(false));
    requests.filter(|request| world.reachable(request) == Ok(Status::Found)).take(count).collect()
}

#[test]
fn the_hierarchy_keeps_to_its_work_and_its_bytes() {
    // The most portals that it may expand for each hundred nodes that A* does.
    let worlds = [
        (generated::weighted(257), 3),
        (generated::scattered(257), 17),
        (generated::rooms(257), 2),
        (generated::maze(257), 3),
    ];
    for (sketch, percent) in worlds {
        let world = sketch.world();
        let requests = routable(&sketch, &world, 30);
        let expanded = |method| -> usize {
            requests
                .iter()
                .map(|request| world.route(&request.clone().with_method(method)).unwrap().expanded)
                .sum()
        };
        let (regions, flat) = (expanded(Method::Regions), expanded(Method::AStar));
        assert!(100 * regions < percent * flat, "{regions} portals against {flat} nodes");
        assert!(world.summary().bytes <= 150 * 257 * 257, "{:?}", world.summary());
    }
}

#[test]
fn on_open_ground_a_search_runs_straight_at_its_goal_and_tiles_share_tables() {
    let world = Sketch::level(513, 513, |_, _| false).world();
    let answer = world.route(&Request::new([3.0, 7.0], [500.0, 260.0]).with_smooth(false)).unwrap();
    // The equally good routes cover 240 tiles; one of them passes through fewer than 50.
    assert!(answer.expanded < 50 * 32, "{}", answer.expanded);
    assert!(world.summary().bytes < 20 * 513 * 513, "{:?}", world.summary());
}

#[test]
fn a_warm_query_allocates_only_its_points_and_its_legs() {
    let sketch = generated::weighted(129);
    let world = sketch.world();
    let mut requests = routable(&sketch, &world, 50);
    let wide =
        requests.iter().map(|request| request.clone().with_agent(Agent::new().with_radius(1.5)));
    requests.extend(wide.collect::<Vec<_>>());
    requests.retain(|request| world.route(request).unwrap().route().is_some());

    let before = ALLOCATIONS.get();
    requests.iter().for_each(|request| drop(world.route(request)));
    assert_eq!(ALLOCATIONS.get() - before, 2 * requests.len());
}
