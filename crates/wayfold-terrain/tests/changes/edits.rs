//! An edited terrain, and the grids and tiles that follow it, against those built afresh.

use std::collections::BTreeSet;
use std::sync::Arc;

use wayfold_core::internal::ChunkMap;
use wayfold_core::internal::partition::{Local, Partition};
use wayfold_core::internal::table::TableCache;
use wayfold_core::{
    AreaId, CostScale, Graph, Kernels, NodeId, ObstacleId, OccluderId, OrientedBox, Profile,
    Random, Vec3,
};
use wayfold_terrain::internal::{GridDraft, Tiles, set_obstacle};
use wayfold_terrain::{Grid, Heightfield, Terrain};

use crate::model::{Model, Thing, pick, picture, profile, round, steps};

/// A model and a terrain that take the same edits.
struct Editor {
    model: Model,
    terrain: Terrain,
    /// One for each of the model's things.
    ids: Vec<Id>,
    obstacles: ChunkMap<ObstacleId, ()>,
}

enum Id {
    Fixed(OccluderId),
    Movable(ObstacleId),
}

impl Editor {
    fn new(model: Model) -> Self {
        Self { terrain: model.terrain(), model, ids: Vec::new(), obstacles: ChunkMap::default() }
    }

    fn add(&mut self, thing: Thing) {
        self.ids.push(match thing.clone() {
            Thing::Occluder(solid) => Id::Fixed(self.terrain.add_occluder(solid).unwrap()),
            Thing::Triangles(all) => Id::Fixed(self.terrain.add_solid(Arc::new(all)).unwrap()),
            Thing::Obstacle(obstacle) => {
                let id = self.obstacles.insert(());
                set_obstacle(&mut self.terrain, id, None, Some(&Arc::new(obstacle)));
                Id::Movable(id)
            }
        });
        self.model.things.push(thing);
    }

    fn remove(&mut self, at: usize) {
        match (self.ids.remove(at), self.model.things.remove(at)) {
            (Id::Movable(id), Thing::Obstacle(old)) => {
                self.obstacles.remove(id);
                set_obstacle(&mut self.terrain, id, Some(&old), None);
            }
            (Id::Fixed(id), _) => {
                assert!(self.terrain.remove_occluder(id).is_some());
                assert_eq!(self.terrain.remove_occluder(id), None);
            }
            _ => unreachable!("only an obstacle is movable"),
        }
    }

    fn edit(&mut self, random: &mut Random) {
        let at = random.below(self.ids.len());
        let first = self.model.size.map(|size| random.below(size + 2) as u32);
        let [columns, rows] = [0; 2].map(|_| pick(random, &[1, 2, 5, 9, 70]));
        // The cells under a patch, each with its place in the patch.
        let size = self.model.size.map(|size| size as u32);
        let places =
            (0..rows.min(size[1])).flat_map(|z| (0..columns.min(size[0])).map(move |x| (x, z)));
        let index =
            |(x, z)| self.model.index([first[0] + x, first[1] + z].map(|at: u32| at as i32));
        let cells: Vec<_> = places.filter_map(|place| Some((index(place)?, place))).collect();
        match (random.below(7), self.ids.get(at), self.model.things.get(at)) {
            (0, Some(_), _) => self.remove(at),
            (1, Some(&Id::Movable(id)), Some(Thing::Obstacle(old))) => {
                let new =
                    old.moved_to(old.center() + Vec3::new(round(random, -2.0, 2.0), 0.0, 0.5));
                set_obstacle(&mut self.terrain, id, Some(old), Some(&Arc::new(new.clone())));
                self.model.things[at] = Thing::Obstacle(new);
            }
            (2 | 3, ..) => {
                let (level, relief) =
                    (pick(random, &[0.0, 0.0, -0.5, 0.75]), pick(random, &[0.0, 0.3]));
                let voids = pick(random, &[0.0, 0.0, 0.2, 1.0]);
                let height =
                    |_, _| (!random.chance(voids)).then(|| level + round(random, 0.0, relief));
                let patch = Heightfield::from_fn(columns, rows, height).unwrap();
                let bounds = self.terrain.set_heights(first[0], first[1], &patch).unwrap();
                assert_eq!(bounds.is_empty(), cells.is_empty());
                cells
                    .into_iter()
                    .for_each(|(at, (x, z))| self.model.heights[at] = patch.height(x, z));
            }
            (4, ..) => {
                let area = random.below(4) as u8;
                for (at, _) in cells {
                    self.terrain.paint_cell(AreaId(area), at as u32 % size[0], at as u32 / size[0]);
                    self.model.areas[at] = area;
                }
            }
            _ => self.add(self.model.thing(random)),
        }
    }
}

fn tiles(terrain: &Terrain, profile: &Profile, size: u32) -> Tiles {
    let grid = Grid::new(terrain, profile).unwrap().with_cost_scale(CostScale::default());
    Tiles::new(grid, size, Kernels::Vector).unwrap()
}

/// For each tile: whether each of its cells is open, and the units of each step between two of them.
fn contents(model: &Model, tiles: &Tiles) -> Vec<Vec<u32>> {
    let (grid, terrain) = (tiles.grid(), tiles.grid().terrain());
    let corner = |region| <[u32; 2]>::from(terrain.column_and_row(tiles.node(region, Local(0))));
    let corners: Vec<_> = (0..tiles.region_count()).map(corner).collect();
    let lines = [0, 1].map(|axis| {
        let last =
            model.size[axis] as u32 - u32::from(!(model.wraps[axis] && model.size[axis] > 2));
        corners.iter().map(|corner| corner[axis]).chain([last]).collect::<BTreeSet<_>>()
    });
    let all_steps: Vec<_> =
        (0..model.heights.len() as u32).map(|at| steps(grid, NodeId(at))).collect();
    let content = |first: &[u32; 2]| {
        let [columns, rows] = [0, 1].map(|axis| {
            let last = lines[axis].range(first[axis] + 1..).next().unwrap_or(&first[axis]);
            first[axis] as i32..=*last as i32
        });
        let mut content = Vec::new();
        for (x, z) in rows.clone().flat_map(|z| columns.clone().map(move |x| (x, z))) {
            let from = model.index([x, z]).unwrap();
            let (column, row) = terrain.column_and_row(NodeId(from as u32));
            content.push(u32::from(!grid.is_open(column, row)));
            let around = (0..9).map(|at| [x + at % 3 - 1, z + at / 3 - 1]);
            for to in around.filter(|[x, z]| columns.contains(x) && rows.contains(z)) {
                let step =
                    all_steps[from].iter().find(|step| Some(step.0.index()) == model.index(to));
                content.push(step.map_or(u32::MAX, |step| grid.cost_scale().edge(step.1).units()));
            }
        }
        content
    };
    corners.iter().map(content).collect()
}

fn assert_same(model: &Model, [edited, fresh]: [&Grid; 2], seed: u64) {
    assert_eq!(edited.dump(), fresh.dump(), "seed {seed}");
    assert_eq!(edited.cost_floor(), fresh.cost_floor(), "seed {seed}");
    assert_eq!((edited.size_matters(), edited.bytes()), (fresh.size_matters(), fresh.bytes()));
    for (column, row) in model.cells() {
        let look = |grid: &Grid| {
            let (terrain, node) = (grid.terrain(), grid.terrain().node(column, row));
            (terrain.sample(column, row), grid.clearance(column, row), steps(grid, node))
        };
        assert_eq!(look(edited), look(fresh), "seed {seed} at {column}, {row}");
    }
}

#[test]
fn any_edits_give_what_a_fresh_build_does_and_name_just_the_tiles_that_changed() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let mut editor = Editor::new(Model::random(&mut random));
        let (profile, size) = (profile(&mut random), pick(&mut random, &[2, 5, 16, 16, 32]));
        let first = tiles(&editor.terrain, &profile, size);
        let (mut old, mut old_contents) = (first.clone(), contents(&editor.model, &first));
        for _ in 0..6 {
            (0..=random.below(4)).for_each(|_| editor.edit(&mut random));
            let (new, changed) = old.updated(&editor.terrain);
            let fresh = tiles(&editor.model.terrain(), &profile, size);
            assert_same(&editor.model, [new.grid(), fresh.grid()], seed);

            let new_contents = contents(&editor.model, &fresh);
            let pairs = || new_contents.iter().zip(&old_contents);
            let differing = (0..).zip(pairs()).filter(|(_, (new, old))| new != old);
            assert_eq!(changed, differing.map(|(at, _)| at).collect::<Vec<_>>(), "seed {seed}");
            for (region, (here, there)) in (0..).zip(pairs()) {
                let is_dearer = here.iter().zip(there).all(|(here, there)| here >= there);
                assert_eq!(!new.may_be_cheaper_than(&old, region), is_dearer, "seed {seed}");
            }
            if let Some(&region) = changed.get(random.below(changed.len())) {
                let portals = fresh.border(region).portals;
                let table = |tiles: &Tiles| tiles.table(region, &portals, &TableCache::default());
                assert_eq!(table(&new), table(&fresh), "seed {seed}");
            }
            (old, old_contents) = (new, new_contents);
        }
        assert_same(
            &editor.model,
            [&old.grid().updated(first.grid().terrain()), first.grid()],
            seed,
        );
    }
}

#[test]
fn obstacles_make_nothing_cheaper_and_leave_no_trace() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut editor = Editor::new(Model::random(&mut random));
        let (bare, bytes) =
            (tiles(&editor.terrain, &profile(&mut random), 16), editor.terrain.bytes());
        (0..8).for_each(|_| editor.add(Thing::Obstacle(editor.model.obstacle(&mut random))));
        let (cluttered, changed) = bare.updated(&editor.terrain);
        assert!(!changed.iter().any(|&at| cluttered.may_be_cheaper_than(&bare, at)), "seed {seed}");

        (0..8).for_each(|_| editor.remove(0));
        let (cleared, changed_back) = cluttered.updated(&editor.terrain);
        assert!(
            changed == changed_back
                && !changed.iter().any(|&at| cleared.may_be_cheaper_than(&bare, at))
        );
        assert_eq!((bare.updated(&editor.terrain).1, editor.terrain.bytes()), (vec![], bytes));
    }
}

#[test]
fn if_size_does_not_matter_a_speck_has_the_same_open_cells() {
    let (speck, mut seen) = (|of: Profile| of.with_radius(0.0).with_height(1e-6), [0; 2]);
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let mut model = Model::random(&mut random);
        model.things = vec![model.thing(&mut random)];
        let (terrain, profile) = (model.terrain(), profile(&mut random));
        let matters = Grid::new(&terrain, &profile).unwrap().size_matters();
        assert!(matters || picture(&terrain, &profile) == picture(&terrain, &speck(profile)));
        seen[usize::from(matters)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn level_ground_takes_no_memory_for_heights_however_it_came_about() {
    let mut terrain = Model::flat(70, 70).terrain();
    let bytes = terrain.bytes();
    let holes = Heightfield::from_fn(10, 10, |x, z| (x != z).then_some(0.0)).unwrap();
    terrain.set_heights(28, 28, &holes).unwrap();
    assert_eq!(terrain.bytes(), bytes);
    terrain.set_heights(28, 28, &Heightfield::from_fn(9, 9, |_, _| 2.0).unwrap()).unwrap();
    terrain.paint_cell(AreaId(1), 31, 32);
    assert!(terrain.bytes() > bytes);
    terrain.set_heights(0, 0, &Heightfield::from_fn(99, 99, |_, _| 1.0).unwrap()).unwrap();
    terrain.paint_cell(AreaId::GROUND, 31, 32);
    assert_eq!(
        (terrain.bytes(), terrain.bounds().min.y, terrain.bounds().max.y),
        (bytes, 0.0, 2.0)
    );
}

#[test]
fn raising_the_ground_takes_the_headroom_from_under_a_beam() {
    let mut terrain = Terrain::builder(Heightfield::flat(3, 1).unwrap())
        .origin([0.0, 10.0, 0.0])
        .build()
        .unwrap();
    let beam = OrientedBox::new([1.0, 13.0, 0.0], Vec3::ONE);
    let id = terrain.add_occluder(beam).unwrap();
    let pictures = [0.0, 1.0, 4.0].map(|height| {
        terrain.set_heights(0, 0, &Heightfield::new(3, 1, vec![height; 3]).unwrap()).unwrap();
        picture(&terrain, &Profile::default())
    });
    assert_eq!(pictures, ["...", ".#.", "..."]);
    assert!(terrain.occluders().eq([(id, &beam)]));
    assert_eq!(
        (terrain.remove_occluder(id), terrain.occluders().count()),
        (Some(beam.bounds()), 0)
    );
}

#[test]
fn an_edit_that_is_refused_changes_nothing() {
    let mut terrain =
        Terrain::builder(Heightfield::flat(3, 1).unwrap()).origin([0.0, 9e6, 0.0]).build().unwrap();
    let before = format!("{terrain:?}");
    let peak = Heightfield::new(2, 1, vec![1.0, 9e6]).unwrap();
    assert!(terrain.set_heights(0, 0, &peak).unwrap_err().to_string().contains("highest sample"));
    let sound = [Vec3::ZERO, Vec3::X, Vec3::Y * 9.1e6];
    assert!(terrain.add_solid(Arc::new(vec![sound, [Vec3::NAN; 3]])).is_err());
    assert_eq!(format!("{terrain:?}"), before);
}

#[test]
fn a_draft_takes_two_steps_for_each_chunk() {
    let (terrain, profile) = (Model::flat(65, 33).terrain(), Profile::default().with_radius(1.0));
    let mut draft = GridDraft::new(&terrain, &profile).unwrap();
    assert!((1..2 * 3 * 2).all(|_| draft.step().is_none()));
    assert_eq!(draft.step().unwrap().dump().matches('.').count(), 63 * 31);
}

#[test]
fn a_grid_follows_a_terrain_of_another_shape_too() {
    let grid = Grid::new(&Model::flat(40, 40).terrain(), &Profile::default()).unwrap();
    assert_eq!(grid.updated(&Model::flat(2, 1).terrain()).dump(), "..\n");
}
