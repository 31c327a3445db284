//! Whether a saved world came from another.

use wayfold_file::{BakedWorld, Relation};
use wayfold_query::World;
use wayfold_query::core::Obstacle;

use crate::hamlet::{edited, hamlet};
use crate::{baked, loader, reloaded};

fn through_a_file(baked: &BakedWorld) -> BakedWorld {
    loader().from_bytes(&baked.to_bytes().unwrap()).unwrap()
}

fn with_cart(world: &World) -> World {
    edited(world, |edit| edit.add_obstacle(Obstacle::circle([4.0, 0.0, 15.0], 1.0, 2.0)).unwrap())
}

#[test]
fn a_file_knows_each_world_that_it_was_edited_from_whether_that_is_built_or_loaded() {
    let first = hamlet();
    let second = with_cart(&first);
    let third = second.with_gate_open("wicket", true).unwrap();
    let file = through_a_file(&baked(&second).with_origin(&first).unwrap());
    let file = through_a_file(&file.with_origin(&second).unwrap().with_world(third.clone()));

    let sibling = first.with_gate_open("wicket", true).unwrap();
    for (world, relation) in [
        (hamlet(), Relation::Edited),
        (second, Relation::Edited),
        (third, Relation::Same),
        (sibling, Relation::Unrelated),
    ] {
        assert_eq!(file.relation_to(&world).unwrap(), relation);
        assert_eq!(file.relation_to(&reloaded(&world)).unwrap(), relation);
    }
    let again = file.clone().with_origin(&first).unwrap();
    assert!(again.to_bytes().unwrap() == file.to_bytes().unwrap());
}

#[test]
fn a_file_that_names_no_origin_is_likely_edited_if_only_its_gates_and_obstacles_differ() {
    let world = hamlet();
    let relation = |later: &World, to| through_a_file(&baked(later)).relation_to(to).unwrap();
    let later = with_cart(&world).with_gate_open("wicket", true).unwrap();
    assert_eq!(relation(&later, &world), Relation::LikelyEdited);
    assert_eq!(relation(&world, &later), Relation::Unrelated);

    let link = world.links().next().unwrap().0;
    let unlinked = edited(&later, |edit| edit.remove_link(link));
    assert_eq!(relation(&unlinked, &world), Relation::Unrelated);
}
