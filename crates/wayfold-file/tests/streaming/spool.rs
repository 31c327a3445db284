//! A bake that keeps its heights and its levels on a disk writes the file that one in memory does.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;

use wayfold_file::{BakedWorld, Fault, spool_beside};
use wayfold_query::core::{Obstacle, Placement, Spool};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Accuracy, World};
use wayfold_scenes::generated::{hut, island_in};

/// With a hut, an obstacle, and heights that have been edited.
fn island(spool: Option<&Spool>, accuracy: Accuracy, has_levels: bool) -> BakedWorld {
    let mut builder = island_in(260, spool).unwrap();
    let plot = builder.terrain().unwrap().sample(128, 96).unwrap();
    builder.place("hut", &hut(), Placement::at(plot)).unwrap();
    builder.set_accuracy(accuracy);
    builder.set_tile(8);
    builder.set_landmarks(2);
    builder.set_levels(has_levels);
    let mut edit = builder.build().unwrap().edit();
    edit.add_obstacle(Obstacle::circle([60.0, 0.0, 60.0], 3.0, 60.0)).unwrap();
    edit.set_heights(30, 90, &Heightfield::flat(9, 9).unwrap()).unwrap();
    BakedWorld::new(edit.commit().unwrap().0).with_sector_side(64).unwrap()
}

#[test]
fn the_file_is_the_same_and_nothing_stays_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("island.wayfold");
    for accuracy in [Accuracy::Exact, Accuracy::compact(4)] {
        let spooled = island(Some(&spool_beside(&path).unwrap()), accuracy, false);
        spooled.save(&path).unwrap();
        let held = island(None, accuracy, false);
        assert!(std::fs::read(&path).unwrap() == held.to_bytes().unwrap());
        let [few, all] = [&spooled, &held].map(|it| it.world().terrain().unwrap().bytes());
        assert!(2 * few < all, "{few} of {all}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn levels_that_are_built_into_a_spool_are_those_of_a_build_in_memory() {
    for accuracy in [Accuracy::Exact, Accuracy::compact(4)] {
        let loaded =
            BakedWorld::from_bytes(&island(None, accuracy, false).to_bytes().unwrap()).unwrap();
        let [from_spool, from_memory] =
            [loaded.into_world(), island(None, accuracy, true).into_world()].map(levels_of);
        assert!(from_spool.len() > 10_000 && from_spool == from_memory);
    }
}

fn levels_of(world: World) -> Vec<u8> {
    let mut records = Default::default();
    wayfold_query::internal::snapshot(&world).store_levels(&mut records);
    records.iter().flat_map(|record| record.2.to_vec()).collect()
}

#[test]
fn a_save_that_is_cancelled_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let saved = island(None, Accuracy::COMPACT, false)
        .save_with_progress(folder.path().join("a.wayfold"), |_| ControlFlow::Break(()));
    assert!(matches!(saved.unwrap_err().fault, Fault::Cancelled));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// A disk with room for one chunk's heights.
struct Small(Cursor<Vec<u8>>);

impl Write for Small {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.position() > 0 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Small {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Seek for Small {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_full_disk_is_an_error_and_gives_no_terrain() {
    let mut bands = Terrain::banded(64, 8).start_in(&Spool::new(Small(Cursor::default()))).unwrap();
    let error = bands.add(0, &Heightfield::from_fn(64, 8, |x, _| x as f32).unwrap()).unwrap_err();
    assert!(
        error.to_string().contains("spool") && error.to_string().contains("storage"),
        "{error}"
    );
    assert!(bands.finish().is_err());
}
