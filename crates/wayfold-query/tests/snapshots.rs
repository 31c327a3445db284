//! Region graphs as text, and a pinned hash of many routes.

use wayfold_query::Request;
use wayfold_query::core::{LinkKind, Random};
use wayfold_query::link::Gate;
use wayfold_scenes::{Network, Passage, Sketch, random_sketch};

#[test]
fn the_region_graph_of_a_yard_with_a_loft() {
    let mut sketch = Sketch::ascii(&[
        "..#....", //
        "..#.3..", //
        "....3..", //
        "...#...",
    ])
    .with_tile(3);
    let positions = (0..4).map(|x| [x as f32, 3.0, 0.0].into()).collect();
    sketch.networks.push(Network { positions, regions: Some(vec![0, 0, 1, 1]) });
    sketch.gates.push(("hatch".to_owned(), Gate::SHUT));
    sketch
        .passages
        .extend([[28, 29], [29, 30], [30, 31]].map(|ends| Passage::new(None, ends, 1.0)));
    sketch
        .passages
        .push(Passage { gate: Some(0), ..Passage::new(Some(LinkKind::Ladder), [0, 28], 3.0) });
    sketch
        .passages
        .push(Passage { one_way: true, ..Passage::new(Some(LinkKind::Drop), [31, 11], 2.0) });
    insta::assert_snapshot!(sketch.world().dump_regions());
}

/// A change here is a change in which of several equally good routes users get. It must be meant,
/// and the same on every machine.
#[test]
fn routes_are_the_same_in_every_process() {
    let mut hash = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let sketch = random_sketch(&mut random);
        let (world, positions) = (sketch.world(), sketch.positions());
        for _ in 0..20 {
            let [from, to] = [0; 2].map(|_| positions[random.below(positions.len())]);
            let answer = world.route(&Request::new(from, to).with_smooth(false)).unwrap();
            let points = answer.route().into_iter().flat_map(|route| route.points());
            let numbers = points.flat_map(|point| point.to_array()).map(f64::from);
            for number in numbers.chain(answer.route().map(|route| route.cost())) {
                hash = Random::new(hash ^ number.to_bits()).bits();
            }
        }
    }
    insta::assert_snapshot!(format!("{hash:016x}"));
}
