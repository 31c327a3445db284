//! Changing a file without being caught by its checksums, and questioning what then loads. The fuzz
//! target shares this. The layout is written out a second time here, from `FORMAT.md`.

use std::fmt::Write;
use std::ops::Range;

use wayfold_query::core::{Bounds, Obstacle, OrientedBox, Random, Vec3};
use wayfold_query::{Agent, FieldRequest, Method, Request, World};

const HEADER: usize = 28;

/// Where a section's parts are.
pub(crate) struct Section {
    /// Its entry in the index, which starts with its tag.
    pub(crate) entry: usize,
    directory: Range<usize>,
    pub(crate) records: Vec<Range<usize>>,
}

fn number<const N: usize>(file: &[u8], at: usize) -> Option<usize> {
    let bytes = file.get(at..)?.first_chunk::<N>()?;
    let number = bytes.iter().rev().fold(0u64, |number, &byte| number << 8 | u64::from(byte));
    usize::try_from(number).ok().filter(|&number| number <= file.len())
}

pub(crate) fn sections(file: &[u8]) -> Option<Vec<Section>> {
    let section = |entry: usize| {
        let (count, start) = (number::<4>(file, entry + 12)?, number::<8>(file, entry + 16)?);
        let (directory, mut records) = (start..start + 20 * count, Vec::new());
        for at in directory.clone().step_by(20) {
            let start = records.last().map_or(directory.end, |last: &Range<usize>| last.end);
            records.push(start..start + number::<8>(file, at + 8)?);
        }
        Some(Section { entry, directory, records })
    };
    (0..number::<4>(file, 12)?).map(|at| section(HEADER + 36 * at)).collect()
}

/// Makes every checksum right, if it can find them.
pub(crate) fn reseal(file: &mut [u8]) -> Option<()> {
    let sections = sections(file)?;
    // A crowd ends in a hash of its own, and so does a route table, after its name and its length.
    for Section { entry, records, .. } in &sections {
        let tag = *file.get(*entry..)?.first_chunk()?;
        for record in records.iter().filter(|_| [*b"CRWD", *b"TABL"].contains(&tag)) {
            let head = if tag == *b"TABL" {
                number::<4>(file, record.start).map(|it| it + 8)
            } else {
                Some(0)
            };
            let inner = head.and_then(|head| file.get_mut(record.start + head..record.end));
            if let Some((body, sum)) = inner.and_then(|inner| inner.split_last_chunk_mut()) {
                *sum = twox_hash::XxHash3_128::oneshot(body).to_le_bytes();
            }
        }
    }
    let mut seal = |bytes: Range<usize>, at: usize| {
        let sum = crc32fast::hash(file.get(bytes)?);
        file.get_mut(at..at + 4).map(|room| room.copy_from_slice(&sum.to_le_bytes()))
    };
    let end_of_index = HEADER + 36 * sections.len();
    for Section { entry, directory, records } in sections {
        directory
            .clone()
            .step_by(20)
            .zip(records)
            .try_for_each(|(at, bytes)| seal(bytes, at + 16))?;
        seal(directory, entry + 32)?;
    }
    seal(HEADER..end_of_index, end_of_index)?;
    seal(0..HEADER - 4, HEADER - 4)
}

/// Asks about `count` pairs of places in every way, and returns the replies, one a line.
pub(crate) fn question(world: &World, random: &mut Random, count: usize) -> String {
    let names: Vec<_> = world.profiles().map(|(name, _)| name).collect();
    let mut replies = String::new();
    for _ in 0..count {
        let (from, to) = (place(world, random), place(world, random));
        let mut agent = Agent::named(names[random.below(names.len())]).with_key("brass");
        if random.chance(0.2) {
            agent = agent.with_radius(0.45);
        }
        let request = Request::new(from, to).with_agent(agent.clone()).with_partial(true);
        let field = world.field(&FieldRequest::new(to).with_agent(agent.clone()));
        let all: [&dyn std::fmt::Debug; 7] = [
            &world.route(&request),
            &world.plan(&request),
            &world.route(&request.clone().with_method(Method::AStar).with_range(3.0)),
            &world.alternatives(&request, 2),
            &world.raycast(from, to, &agent),
            &world.random_point(random.bits(), from, 9.0, &agent),
            &field.map(|field| field.route(from)),
        ];
        all.iter().for_each(|reply| writeln!(replies, "{reply:?}").unwrap());
    }
    replies
}

/// Questions a world, edits it, and questions it again. Any answer will do, but for a panic.
pub(crate) fn exercise(world: &World, random: &mut Random) {
    question(world, random, 2);
    let (mut edit, at) = (world.edit(), place(world, random));
    let _ = edit.add_obstacle(Obstacle::circle(at, 1.0, 2.0));
    match random.below(4) {
        0 => _ = edit.add_occluder(OrientedBox::new(at, [1.0; 3])),
        1 => world
            .graphs()
            .skip(random.below(8))
            .take(2)
            .for_each(|it| _ = edit.remove_graph(it.id())),
        2 => world.obstacles().for_each(|(id, _)| _ = edit.remove_obstacle(id)),
        _ => _ = world.check(&Agent::new()),
    }
    if let Ok((world, _)) = edit.commit() {
        question(&world, random, 1);
    }
}

/// Near a node of some graph, or anywhere on the ground.
fn place(world: &World, random: &mut Random) -> Vec3 {
    let graph = world.graphs().nth(random.below(2 * world.graphs().count()));
    let nodes = graph.map_or(Vec::new(), |graph| graph.edge_list().positions().to_vec());
    let Bounds { min, max } = world.terrain().map_or(world.bounds(), |terrain| terrain.bounds());
    let [x, z] = [0, 2].map(|axis| random.between(min[axis], max[axis]));
    let y = world.terrain().and_then(|terrain| terrain.height_at(x, z)).unwrap_or(0.0);
    let near = |node: &Vec3| *node + Vec3::new(0.2, 0.0, -0.1);
    nodes.get(random.below(nodes.len())).map_or(Vec3::new(x, y, z), near)
}
