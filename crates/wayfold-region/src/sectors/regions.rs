//! Regions as bytes. What several have alike is written once, and they share it again when they are read.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{ChunkTree, check};

use crate::region::{Region, TableSlot};

pub(super) fn write<'a>(regions: impl Iterator<Item = &'a Region>, out: &mut Writer) {
    let (mut outlines, mut parts, mut sets) = Default::default();
    let regions = Vec::from_iter(regions);
    out.put(&regions.len());
    for region in regions {
        out.put(&(region.graph, region.number, region.origin));
        write_once(&*region.outline, &mut outlines, out);
        write_once(&*region.parts, &mut parts, out);
        write_once(&region.sets, &mut sets, out);
        out.put(&region.crossings).put(&region.exits[0]).put(&region.exits[1]);
    }
}

pub(super) fn read(input: &mut Reader<'_>) -> Result<ChunkTree<Region>, InvalidValue> {
    let (mut outlines, mut parts, mut sets, vacant) =
        (Vec::new(), Vec::new(), Vec::new(), Region::default());
    let count: usize = input.get()?;
    let mut region = || {
        let (graph, number, origin) = input.get()?;
        let outline = read_once(&mut outlines, input, |input| input.get().map(Arc::new))?;
        let parts = read_once(&mut parts, input, |input| input.get().map(Arc::new))?;
        let sets = read_once(&mut sets, input, Reader::get)?;
        let crossings = or_shared(input.get()?, &vacant.crossings);
        let exits = [input.get()?, input.get()?].map(|exits| or_shared(exits, &vacant.exits[0]));
        Ok(Region {
            outline,
            origin,
            exits,
            table: TableSlot::default(),
            parts,
            sets,
            crossings,
            graph,
            number,
        })
    };
    (0..count).map(|_| region()).collect()
}

/// Writes a value's number among those that differ, and the value itself if it is new.
fn write_once<'a, T: Store + Eq + Hash>(
    value: &'a T,
    known: &mut HashMap<&'a T, u32>,
    out: &mut Writer,
) {
    let next = known.len() as u32;
    let number = *known.entry(value).or_insert(next);
    out.put(&number);
    if number == next {
        out.put(value);
    }
}

fn read_once<'a, T: Clone>(
    known: &mut Vec<T>,
    input: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<T, InvalidValue>,
) -> Result<T, InvalidValue> {
    let number = input.get::<u32>()? as usize;
    check::that(
        number <= known.len(),
        "the number of a shared value",
        number,
        "one that has come",
    )?;
    if number == known.len() {
        known.push(read(input)?);
    }
    Ok(known[number].clone())
}

/// Even an empty list is an allocation.
fn or_shared<T>(list: Vec<T>, empty: &Arc<[T]>) -> Arc<[T]> {
    if list.is_empty() { Arc::clone(empty) } else { list.into() }
}
