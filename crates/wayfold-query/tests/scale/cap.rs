//! Tables that are built on demand, and dropped under a cap.

use std::task::Poll;

use wayfold_query::core::{Random, work};
use wayfold_query::{Agent, FieldRequest, Request};
use wayfold_scenes::{Edited, Sketch, generated, random_profile, random_sketch};

use crate::{between, compact_sketch};

/// The routes and a field's costs through the edits of one seed, as text.
fn answers(seed: u64, table_cap: Option<usize>) -> Vec<String> {
    let mut random = Random::new(seed);
    let sketch = [random_sketch, compact_sketch][random.below(2)](&mut random);
    let (positions, mut answers) = (sketch.positions(), Vec::new());
    let mut edited = Edited::new(Sketch { table_cap, ..sketch });
    for agent in [Agent::new(), Agent::from(random_profile(&mut random)), Agent::new()] {
        let places = [0; 8].map(|_| positions[random.below(positions.len())]);
        let request = FieldRequest::new(places[0]).with_agent(agent.clone());
        let field = edited.world.field(&request).unwrap();
        for ends in places.windows(2) {
            let mut query = edited.world.query(between(ends[0], ends[1], &agent)).unwrap();
            let answer = std::iter::repeat_with(|| query.resume(40)).find_map(|poll| match poll {
                Poll::Ready(answer) => Some(answer.unwrap()),
                Poll::Pending => None,
            });
            let answer = answer.unwrap();
            let (points, sample) = (answer.route().map(|it| it.points()), field.cost(ends[1]));
            answers.push(format!("{:?}", (&answer.status, answer.expanded, points, sample)));
        }
        edited.edit(&mut random, false);
        edited.world = edited.world.refreshed();
    }
    answers
}

#[test]
fn no_answer_depends_on_the_cap() {
    for seed in 0..24 {
        let cap = [0, 30_000, 300_000][seed as usize % 3];
        assert_eq!(answers(seed, Some(cap)), answers(seed, None), "seed {seed}");
    }
}

#[test]
fn a_world_holds_tables_only_where_it_was_searched_and_no_more_than_its_cap() {
    const CAP: usize = 600_000;
    let sketch = generated::scattered(257);
    let mut builder = Sketch { table_cap: Some(CAP), ..sketch.clone() }.builder();
    builder.set_landmarks(0);
    assert_eq!(builder.table_bytes(), CAP);
    let world = builder.build().unwrap();
    let bare = world.summary().bytes;
    assert!(bare + sketch.builder().table_bytes() / 2 < sketch.world().summary().bytes);

    world.route(&Request::new([5.0, 5.0], [40.0, 9.0])).unwrap().into_route().unwrap();
    assert!((bare + 1..bare + CAP / 2).contains(&world.summary().bytes));
    world.route(&Request::new([5.0, 5.0], [250.0, 160.0])).unwrap().into_route().unwrap();
    assert!((bare + CAP * 9 / 10..=bare + CAP).contains(&world.summary().bytes));
}

#[test]
fn a_slice_builds_one_table_at_most_and_a_kept_one_is_not_built_again() {
    let mut builder = Sketch { table_cap: Some(usize::MAX), ..generated::scattered(129) }.builder();
    builder.set_landmarks(0);
    let world = builder.build().unwrap();
    let slices = || {
        let request = Request::new([5.0, 5.0], [120.0, 90.0]).with_smooth(false);
        let mut query = world.query(request).unwrap();
        std::iter::repeat_with(|| query.resume(work::TABLE)).take_while(Poll::is_pending).count()
    };
    let (bare, cold) = (world.summary().bytes, slices());
    let tables = (world.summary().bytes - bare) / 26_000;
    assert!(cold >= tables && cold > slices() + 10, "{cold} slices for {tables} tables");
}
