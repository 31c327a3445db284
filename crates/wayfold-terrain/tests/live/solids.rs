//! Routes and stubs, held to the true shapes of the solids and not to cells.

use std::task::Poll;

use wayfold_core::{End, Random, Vec2};
use wayfold_terrain::live::{
    Budget, LiveAnswer, LiveGrid, LiveReason, LiveRequest, LiveStatus, Rect,
};

use crate::shapes::Shapes;

const UNREACHABLE: LiveStatus = LiveStatus::Unreachable(LiveReason::NoConnection);
/// It lies in the column of cells from 60 to 62.
const WALL: Rect = Rect { min: Vec2::new(61.7, 0.0), max: Vec2::new(61.9, 128.0) };

fn grid() -> LiveGrid {
    LiveGrid::new(Rect::new([0.0; 2], [128.0; 2]), 6).unwrap()
}

fn among(solids: &[Rect], from: f32, to: f32) -> LiveAnswer {
    let game = |rect: Rect| solids.iter().any(|solid| solid.overlaps(&rect));
    grid().route(&LiveRequest::new([from, 65.0], [to, 65.0]), game).unwrap()
}

#[test]
fn an_end_in_the_cell_of_a_thin_wall_stays_on_its_own_side() {
    for x in [61.2, 61.69, 61.699] {
        let answer = among(&[WALL], x, 100.0);
        assert_eq!((answer.status, answer.start), (UNREACHABLE, Some(Vec2::new(59.0, 65.0))));
        assert_eq!(among(&[WALL], 100.0, x).status, UNREACHABLE);
        assert_eq!(among(&[WALL], x, 21.0).route().unwrap().length(), 38.0);
    }
    assert_eq!(among(&[WALL], 61.95, 101.0).route().unwrap().length(), 38.0);
}

#[test]
fn an_end_inside_a_wall_leaves_by_the_near_side() {
    for (x, stands) in [(61.7, 59.0), (61.74, 59.0), (61.86, 63.0), (61.9, 63.0)] {
        assert_eq!(among(&[WALL], x, 100.0).start, Some(Vec2::new(stands, 65.0)), "{x}");
    }
}

#[test]
fn an_end_inside_a_rock_is_not_moved_through_the_wall_behind_it() {
    let rock = Rect::new([60.1, 64.1], [61.6, 65.9]);
    let answer = among(&[WALL, rock], 61.1, 100.0);
    assert!(answer.route().is_none() && answer.start.is_none_or(|start| start.x < 60.0));
}

#[test]
fn an_end_that_is_walled_in_within_a_cell_is_off_the_world() {
    let other = Rect::new([60.1, 0.0], [60.2, 128.0]);
    assert_eq!(among(&[WALL, other], 61.0, 100.0).status, LiveStatus::OffWorld(End::Start));
}

#[test]
fn an_end_is_not_moved_through_a_slit_that_is_too_narrow_for_the_agent() {
    let slit = [Rect::new(WALL.min, [61.9, 64.7]), Rect::new([61.7, 65.3], WALL.max)];
    assert_eq!(among(&slit, 61.2, 100.0).status, UNREACHABLE);
}

#[test]
fn a_wall_that_crosses_a_stub_in_mid_search_is_noticed() {
    let (mut grid, post) = (grid(), Rect::around([60.2, 65.9], 0.05));
    let mut query = grid.query(LiveRequest::new([61.2, 65.0], [100.0, 65.0])).unwrap();
    assert!(
        query.resume(&mut grid, &mut Budget::nodes(9), |rect| rect.overlaps(&post)).is_pending()
    );
    grid.invalidate(WALL).unwrap();
    let poll = query.resume(&mut grid, &mut { Budget::UNLIMITED }, |rect| rect.overlaps(&WALL));
    assert_eq!(poll.map_ok(|answer| answer.status), Poll::Ready(Ok(UNREACHABLE)));
}

#[test]
fn no_route_and_no_stub_enters_a_solid() {
    let (mut stubs, mut off_world) = (0, 0);
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let shapes = Shapes::random(random);
        let [columns, rows] = [[16, 16], [32, 32], [13, 40]][random.below(3)];
        let mut grid = shapes.grid(columns, rows);
        for _ in 0..10 {
            let (ends, radius) =
                ([0; 2].map(|_| shapes.free_point(random)), [0.0, 0.4, 1.5][random.below(3)]);
            let request = LiveRequest::new(ends[0], ends[1]).with_radius(radius).with_partial(true);
            let answer = grid.route(&request, shapes.game()).unwrap();
            off_world += usize::from(matches!(answer.status, LiveStatus::OffWorld(_)));
            for (end, stand) in ends.into_iter().zip([answer.start, answer.goal]) {
                let Some(stand) = stand.filter(|&stand| stand != end) else { continue };
                let room = shapes.gap([end; 2]).min(radius.into());
                let kept = shapes.gap([end, end + grid.offset(end, stand)]);
                assert!(kept > 0.8 * room, "seed {seed}: from {end} it keeps {kept} of {room}");
                stubs += 1;
            }
            for (_, line) in answer.route().or(answer.partial()).iter().flat_map(|it| it.lines()) {
                assert!(shapes.gap(line) > 0.0, "seed {seed}: {line:?}");
            }
        }
    }
    assert!(stubs > 1500 && off_world < 120, "{stubs} stubs, and {off_world} off the world");
}
