//! Agents that do nothing but what a field tells them.

use wayfold_query::core::{LinkKind, OrientedBox, Random, Vec3};
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{Geometry, WaypointGraph};
use wayfold_query::{Field, FieldRequest, World};
use wayfold_scenes::{Passage, Sketch, generated};

/// Every point of a walk in strides of 10 cm, until the field gives no direction.
fn walk(field: &Field, start: Vec3) -> Vec<Vec3> {
    let mut points = vec![start];
    while let Some(sample) = field.sample(points[points.len() - 1]) {
        let (at, link) = (sample.at.point, sample.next.and_then(|hop| hop.link));
        assert!(sample.at.moved == 0.0 && points.len() < 20_000, "lost at {at}");
        match link.filter(|link| link.on == at) {
            Some(link) => points.push(link.off),
            None if sample.direction == Vec3::ZERO => break,
            None => points.push(at.move_towards(sample.aim, 0.1)),
        }
    }
    points
}

fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|step| step[0].distance(step[1])).sum()
}

#[test]
fn steering_leads_through_rooms_to_the_very_target_without_leaving_open_ground() {
    let (world, mut random) = (generated::rooms(72).world(), Random::new(1));
    let target = Vec3::new(40.2, 0.0, 39.7);
    let field = world.field(&FieldRequest::new(target).with_snap(0.0)).unwrap();
    let starts =
        (0..60).map(|_| Vec3::new(random.between(0.0, 71.0), 0.0, random.between(0.0, 71.0)));
    let walks = starts.filter_map(|start| Some((field.cost(start)?, walk(&field, start))));
    let arrivals = walks.inspect(|(cost, points)| {
        assert_eq!(points.last(), Some(&target));
        assert!(f64::from(length(points)) < cost + 1.5);
    });
    assert!(arrivals.count() > 30);
}

#[test]
fn a_sample_names_the_link_to_take_and_its_ends() {
    let mut sketch = Sketch::ascii(&["...#..."]);
    sketch.passages.push(Passage::new(Some(LinkKind::Jump), [4, 2], 5.0));
    let field = sketch.world().field(&FieldRequest::new([6.0, 0.0])).unwrap();
    let link = field.sample([2.2, 0.0]).unwrap().next.unwrap().link.unwrap();
    assert_eq!((link.kind, link.on.x, link.off.x), (LinkKind::Jump, 2.0, 4.0));
    assert_eq!(field.sample([2.2, 0.0]).unwrap().direction, Vec3::NEG_X);
    assert_eq!(walk(&field, Vec3::ZERO).last(), Some(&(6.0 * Vec3::X)));
}

#[test]
fn steering_goes_out_over_a_wrapped_edge() {
    let terrain =
        Terrain::builder(Heightfield::flat(10, 4).unwrap()).wrap(Wrap::X).build().unwrap();
    let field =
        World::from_terrain(terrain).unwrap().field(&FieldRequest::new([8.0, 1.0])).unwrap();
    let sample = field.sample([0.0, 1.0]).unwrap();
    assert_eq!((sample.cost, sample.direction), (2.0, Vec3::NEG_X));
    let hop = sample.next.unwrap();
    assert_eq!((hop.to.position.x, hop.beyond), (9.0, Some(Vec3::new(-1.0, 0.0, 1.0))));
    assert_eq!(walk(&field, Vec3::new(1.0, 0.0, 1.0)).last(), Some(&Vec3::new(8.0, 0.0, 1.0)));
}

#[test]
fn in_a_building_steering_goes_by_the_waypoint_when_a_wall_hides_the_next() {
    let floor = OrientedBox::new([5.0, -0.5, 5.0], [14.0, 1.0, 14.0]);
    let wall = OrientedBox::new([2.0, 1.5, 5.5], [0.2, 3.0, 9.0]);
    let graph = WaypointGraph::builder()
        .geometry(Geometry::new([floor, wall], []).unwrap())
        .waypoints([[0.0, 0.0, 0.0], [10.0, 0.0, 0.0]])
        .edges([(0, 1)]);
    let mut builder = World::builder();
    builder.add_graph("hall", graph.build().unwrap()).unwrap();
    let field = builder.build().unwrap().field(&FieldRequest::new([10.0, 0.0, 0.0])).unwrap();
    assert_eq!(field.sample([0.0, 0.0, 4.0]).unwrap().aim, Vec3::ZERO);
    assert_eq!(field.sample([0.0, 0.0, -1.0]).unwrap().aim, 10.0 * Vec3::X);
    assert_eq!(walk(&field, 4.0 * Vec3::Z).last(), Some(&(10.0 * Vec3::X)));
}
