//! A terrain that wraps, against the middle of a plain one made of its copies.

use std::collections::BTreeSet;

use wayfold_core::internal::partition::{Local, Partition};
use wayfold_core::internal::table::LANES;
use wayfold_core::{
    AreaId, Bounds, Graph, Kernels, Octile, Probe, Profile, Random, Surface, Vec3, astar,
};
use wayfold_terrain::internal::Tiles;
use wayfold_terrain::{Grid, Heightfield, Terrain, Wrap};

use crate::model::{Model, pick, profile, round};

/// Enough copies side by side that the ends are out of sight from the middle one; the offset to
/// each; and the first column and row of the middle one.
fn unrolled(model: &Model) -> (Model, Vec<Vec3>, [u32; 2]) {
    let turns =
        [0, 1].map(|axis| usize::from(model.wraps[axis]) * 24usize.div_ceil(model.size[axis]));
    let [columns, rows] = [0, 1].map(|axis| (2 * turns[axis] + 1) * model.size[axis]);
    let mut wide = Model { cell: model.cell, ..Model::flat(columns, rows) };
    let index = |(x, z): (u32, u32)| model.index([x as i32, z as i32]).unwrap();
    wide.heights = wide.cells().map(|cell| model.heights[index(cell)]).collect();
    let [x, z] = [0, 1].map(|axis| model.size[axis] as f32 * model.cell[axis]);
    let copies = (0..=2 * turns[0]).flat_map(|i| (0..=2 * turns[1]).map(move |j| (i, j)));
    let shifts: Vec<_> = copies.map(|(i, j)| Vec3::new(i as f32 * x, 0.0, j as f32 * z)).collect();
    wide.things = shifts
        .iter()
        .flat_map(|&by| model.things.iter().map(move |thing| thing.moved_by(by)))
        .collect();
    (wide, shifts, [0, 1].map(|axis| (turns[axis] * model.size[axis]) as u32))
}

#[test]
fn everything_crosses_the_seam_as_if_copies_lay_beyond_it() {
    for seed in 0..80 {
        let mut random = Random::new(seed);
        let wraps = pick(&mut random, &[[true, false], [false, true], [true, true]]);
        let mut model = Model { wraps, ..Model::random(&mut random) };
        model.things =
            (0..model.heights.len().div_ceil(150)).map(|_| model.thing(&mut random)).collect();
        let (wide, shifts, first) = unrolled(&model);
        let (mut terrain, mut wide_terrain) = (model.terrain(), wide.terrain());
        let mut stain = model.solid(&mut random).with_yaw(0.0);
        terrain.paint(AreaId(3), stain).unwrap();
        let center = stain.center;
        for &shift in &shifts {
            stain.center = center + shift;
            wide_terrain.paint(AreaId(3), stain).unwrap();
        }
        let profile = profile(&mut random);
        let [grid, wide] = [&terrain, &wide_terrain].map(|of| Grid::new(of, &profile).unwrap());

        let look = |grid: &Grid, x, z| {
            (grid.why_closed(x, z), grid.clearance(x, z), grid.terrain().area(x, z))
        };
        for (x, z) in model.cells() {
            assert_eq!(look(&grid, x, z), look(&wide, x + first[0], z + first[1]), "seed {seed}");
        }
        let middle = shifts[shifts.len() / 2];
        for _ in 0..60 {
            // Off the lines where two cells are as near as each other.
            let from = model.point(&mut random) + Vec3::new(1.0 / 128.0, 0.0, 1.0 / 1024.0);
            let (to, there) = (
                from + Vec3::from([4.0, 0.0, 4.0].map(|far| round(&mut random, -far, far))),
                from + middle,
            );
            assert_eq!(terrain.height_at(from.x, from.z), wide_terrain.height_at(there.x, there.z));
            assert_eq!(
                grid.obstructs([from, to], &profile),
                wide.obstructs([there, to + middle], &profile),
                "seed {seed}"
            );

            let is_same = |own: Option<Vec3>, wide: Option<Vec3>| match (own, wide) {
                (Some(own), Some(wide)) => own.distance(wide - middle) < 1e-3,
                _ => own == wide,
            };
            let stops =
                (grid.raycast(from, to, &profile), wide.raycast(there, to + middle, &profile));
            assert!(is_same(stops.0, stops.1), "seed {seed}: {stops:?}");

            // Only the nearest copy of a cell is tried, so this keeps within half a turn.
            let half_turns =
                (0..2).filter(|&axis| wraps[axis]).map(|axis| 0.49 * terrain.period()[axis] as f32);
            let within = half_turns.fold(3.0, f32::min);
            let snap = |grid: &Grid, at| {
                grid.nearest_on_ground(&Probe::new(at, within)).map(|snap| snap.point)
            };
            let (own, far) = (snap(&grid, from), snap(&wide, there));
            assert!(own.is_none_or(|point| terrain.bounds().grown(1e-3).contains(point)));
            assert!(
                is_same(own.map(|point| terrain.nearest_copy(point, from)), far),
                "seed {seed}: {own:?} {far:?}"
            );
        }
    }
}

#[test]
fn tiles_that_hold_the_same_node_say_so_and_are_never_one_and_the_same() {
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let grid = Grid::new(&Model::random(&mut random).terrain(), &Profile::default()).unwrap();
        let tiles =
            Tiles::new(grid, pick(&mut random, &[2, 3, 7, 16, 17, 32]), Kernels::Vector).unwrap();
        let borders: Vec<_> =
            (0..tiles.region_count()).map(|region| tiles.border(region)).collect();
        let (mut holders, mut stated) = (Vec::new(), BTreeSet::new());
        for (region, border) in (0u32..).zip(&borders) {
            let portals = border.portals.iter().enumerate().filter(|(_, at)| **at != Local::NONE);
            holders.extend(portals.map(|(slot, &at)| (tiles.node(region, at), (region, slot))));
            let mut state = |neighbour: i32, slot: usize, far_slot: usize| {
                assert!(
                    neighbour != 0
                        && stated.insert([
                            (region, slot),
                            (region.wrapping_add_signed(neighbour), far_slot)
                        ])
                );
            };
            border
                .joints
                .iter()
                .for_each(|joint| state(joint.neighbour, joint.slot.into(), joint.far_slot.into()));
            for seam in &border.sides {
                for lane in (0..LANES).filter(|lane| seam.lanes >> lane & 1 != 0) {
                    let [slot, far_slot] =
                        [seam.block, seam.far_block].map(|at| usize::from(at) * LANES + lane);
                    state(seam.neighbour, slot, far_slot);
                }
            }
        }
        holders.sort();
        let pairs = holders.chunk_by(|a, b| a.0 == b.0).flat_map(|same| {
            same.iter()
                .flat_map(move |a| same.iter().map(move |b| [a.1, b.1]))
                .filter(|[a, b]| a != b)
        });
        assert_eq!(stated, pairs.collect(), "seed {seed}");
    }
}

#[test]
fn walking_straight_over_a_seam_costs_the_border_cost_more() {
    let cost = |border_cost: f32| {
        let builder = Terrain::builder(Heightfield::flat(10, 4).unwrap()).cell_size(2.0);
        let terrain = builder.wrap(Wrap::X).border_cost(border_cost).build().unwrap();
        let grid = Grid::new(&terrain, &Profile::default()).unwrap();
        let path =
            astar(&grid, terrain.node(1, 0), terrain.node(8, 0), &Octile).unwrap().found().unwrap();
        (path.cost, grid.trace(&path.nodes, &mut Vec::new()).wraps)
    };
    assert_eq!([0.0, 5.0, 9.0].map(cost), [(6.0, 1), (11.0, 1), (14.0, 0)]);
}

#[test]
fn a_point_has_one_copy_inside_even_on_the_very_edge() {
    let builder =
        Terrain::builder(Heightfield::flat(7, 3).unwrap()).cell_size(0.3).origin([100.1, 0.0, 0.0]);
    let terrain = builder.wrap(Wrap::X).build().unwrap();
    let Bounds { min, max } = terrain.bounds();
    for edge in [min.x, max.x, min.x - 21.0, max.x + 2.1] {
        for x in [edge.next_down(), edge, edge.next_up()] {
            let (point, inside) = (Vec3::new(x, 2.0, 0.3), terrain.wrapped(Vec3::new(x, 2.0, 0.3)));
            assert_eq!(terrain.wrapped(inside), inside);
            assert_eq!(terrain.cell_at(inside), terrain.cell_at(point));
            assert!(terrain.nearest_copy(inside, point).distance(point) < 1e-4);
        }
    }
    let across = Bounds::around([max - 0.1, max + 0.1]);
    let shifts: Vec<_> = terrain.shifts(across).collect();
    assert_eq!(shifts, [Vec3::ZERO, Vec3::NEG_X * terrain.period().x as f32]);
    assert!(terrain.shifts(Bounds::EMPTY).eq([Vec3::ZERO]) && terrain.wrapped(Vec3::NAN).is_nan());
}
