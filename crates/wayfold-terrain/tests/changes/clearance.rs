//! Distances, radii and rates, against a search of the cells around.

use wayfold_core::internal::partition::{Flood, Partition};
use wayfold_core::{AreaId, Direction, Graph, Kernels, NodeId, Profile, Random};
use wayfold_terrain::internal::Tiles;
use wayfold_terrain::{Closed, Grid, Heightfield, Terrain};

use crate::model::{Model, pick, picture, profile, steps};

#[test]
fn clearance_open_cells_and_step_costs_follow_from_the_blocked_cells() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let mut model = Model::random(&mut random);
        model.things = (0..3).map(|_| model.thing(&mut random)).collect();
        model.areas.fill_with(|| if random.chance(0.02) { 1 + random.below(3) as u8 } else { 0 });
        let (terrain, profile) = (model.terrain(), profile(&mut random));
        let (grid, cell) = (Grid::new(&terrain, &profile).unwrap(), model.cell.as_dvec2());
        let blocked: Vec<_> = model
            .cells()
            .map(|(x, z)| !matches!(grid.why_closed(x, z), None | Some(Closed::Radius)))
            .collect();

        let rate = |(column, row): (u32, u32)| {
            let (at, mut distance) =
                ([column as i32, row as i32], f64::from(terrain.max_clearance()));
            for (x, z) in (-9..=9).flat_map(|x| (-9..=9).map(move |z| (x, z))) {
                if model.index([at[0] + x, at[1] + z]).is_none_or(|far| blocked[far]) {
                    let gap =
                        |cells: i32, side: f64| (f64::from(cells.abs()) - 0.5).max(0.0) * side;
                    distance = distance.min(gap(x, cell.x).hypot(gap(z, cell.y)));
                }
            }
            assert!(
                (f64::from(grid.clearance(column, row)) - distance).abs() < 1e-6,
                "seed {seed}"
            );
            assert_eq!(
                grid.is_open(column, row),
                distance > 0.0 && distance >= profile.radius.into()
            );
            let is_on_seam = |axis: usize| {
                model.wraps[axis] && [0, model.size[axis] as i32 - 1].contains(&at[axis])
            };
            let seams = (0..2).filter(|&axis| is_on_seam(axis));
            let border: f64 =
                seams.map(|axis| f64::from(model.border_cost) / (2.0 * cell[axis])).sum();
            profile.area_cost(terrain.area(column, row)) + profile.proximity_cost(distance) + border
        };
        let rates: Vec<_> = model.cells().map(rate).collect();

        for from in (0..rates.len() as u32).map(NodeId) {
            for (to, cost) in steps(&grid, from) {
                let there = grid.beyond(from, to).unwrap_or(grid.position(to));
                let step = there.as_dvec3() - grid.position(from).as_dvec3();
                let climb = f64::from(profile.climb_cost) * step.y.max(0.0);
                let expected =
                    step.length() * (rates[from.index()] + rates[to.index()]) / 2.0 + climb;
                assert!((cost - expected).abs() < 1e-9, "seed {seed}");
                assert_eq!(step.with_y(0.0), grid.offset(from, to), "seed {seed}");
                let measure = grid.trace(&[from, to], &mut Vec::new());
                assert_eq!(
                    (measure.cost, measure.wraps),
                    (cost, u32::from(there != grid.position(to)))
                );
            }
        }
    }
}

#[test]
fn the_tile_kernels_charge_what_the_steps_cost() {
    let mut walked = 0;
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let model = Model::random(&mut random);
        let grid = Grid::new(&model.terrain(), &profile(&mut random)).unwrap();
        let tiles =
            Tiles::new(grid.clone(), pick(&mut random, &[3, 16, 23, 32]), Kernels::Vector).unwrap();
        let (region, source) = tiles.locate(NodeId(random.below(model.heights.len()) as u32));
        let mut flood = Flood::default();
        tiles.flood(region, &[source], Direction::Backward, &mut flood);
        for from in tiles.border(region).portals {
            let units = tiles.flooded_at(region, &flood, from);
            if units.is_finite() {
                let mut walk = vec![tiles.node(region, from)];
                tiles.follow_flood(region, &flood, from, &mut walk);
                let step_units = walk.windows(2).map(|step| {
                    let edge = steps(&grid, step[0]).into_iter().find(|edge| edge.0 == step[1]);
                    grid.cost_scale().edge(edge.expect("a step").1).units()
                });
                assert_eq!(step_units.sum::<u32>(), units.units(), "seed {seed}");
                assert_eq!(walk.last(), Some(&tiles.node(region, source)), "seed {seed}");
                walked += 1;
            }
        }
    }
    assert!(walked > 2000, "{walked}");
}

#[test]
fn the_widest_clearance_reaches_thirty_cells() {
    let terrain = Terrain::builder(Heightfield::flat(63, 63).unwrap())
        .max_clearance_cells(30)
        .build()
        .unwrap();
    let grid =
        Grid::new(&terrain, &Profile::default().with_radius(30.0).with_clearance(30.0)).unwrap();
    assert_eq!([29, 30, 33, 62, 63].map(|x| grid.clearance(x, 31)), [29.5, 30.0, 29.5, 0.5, 0.0]);
    assert_eq!(grid.dump().matches('.').count(), 9);
    let error = Grid::new(&terrain, &Profile::default().with_clearance(31.0)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "clearance is 31, but must be at most the terrain's max_clearance, 30 metres"
    );
}

#[test]
fn an_agent_wades_to_its_depth_and_keeps_its_radius_from_a_forbidden_area() {
    let shore = Heightfield::new(4, 1, vec![0.0, -0.25, -0.5, -0.75]).unwrap();
    let shore = Terrain::builder(shore).water_level(0.0).build().unwrap();
    let wading = [0.0, 0.5].map(|depth| picture(&shore, &Profile::default().with_max_wade(depth)));
    assert_eq!(wading, [".~~~", "...~"]);

    let mut lawn = Model::flat(7, 3).terrain();
    lawn.paint_cell(AreaId(1), 3, 1);
    let careful = Profile::default().with_radius(0.6).forbid_area(AreaId(1));
    assert_eq!(picture(&lawn, &careful), "-------/-.-!-.-/-------");
}
