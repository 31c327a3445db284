//! Every command but `batch`.

use std::fs;

use serde_json::json;

use crate::folder::{Folder, is_the_way_round};

#[test]
fn info_describes_a_scene_or_a_bare_heightmap() {
    let folder = Folder::new();
    let info = folder.run("info yard.toml --json").json();
    assert_eq!(["columns", "rows", "nodes", "links"].map(|key| &info[key]), [5, 3, 16, 2]);
    folder.write("HILL.ASC", "ncols 2\nnrows 1\ncellsize 10\n-1.5 2.3\n");
    let info = folder.run("info HILL.ASC --json").json();
    assert_eq!([&info["min_height"], &info["max_height"]], [-1.5, 2.3]);
}

#[test]
fn path_takes_negative_coordinates_and_the_keys_of_a_request() {
    let folder = Folder::new();
    let run = folder.run("path yard.toml --from -2,0 --to 2,0,0");
    assert!(
        run.status == 0 && run.out.starts_with("found: cost 4.00") && run.out.contains("front")
    );
    let run =
        folder.run("path yard.toml --from -2,0 --to 2,0 --gates door=shut --search astar --smooth false --json");
    assert!(is_the_way_round(&run.json()["cost"]));
    assert_eq!(folder.run("path yard.toml --from 2,0 --to -2,0 --to 2,1 --json").json()["goal"], 1);
}

#[test]
fn the_exit_status_tells_no_route_from_bad_input() {
    let folder = Folder::new();
    folder.write("bad.toml", "[terrain]\nsize = [4, 4]\nwater = 1");
    for (line, status, words) in [
        ("path yard.toml --from -2,0 --to 2,5,2", 1, "shut gates are in the way: hatch"),
        ("path yard.toml --from -2,0 --to 2,5,2 --keys iron,brass", 0, "ladder"),
        ("path yard.toml --from -20,0 --to 2,0", 1, "off world"),
        ("path yard.toml --from -2,0 --to 0,0 --snap 0", 1, "near the goal\nbecause "),
        ("path yard.toml --from 0,nan --to 2,0", 2, "not a finite number"),
        ("path yard.toml --from 1,0", 2, "--to"),
        ("path yard.toml", 2, "--from"),
        ("path yard.toml --from 1,0 --to 2,0 --radius -1", 2, "radius is -1"),
        ("info gone.toml", 2, "gone.toml: no such file"),
        ("info bad.toml", 2, "bad.toml:3: unknown key `water`"),
        ("render yard.toml -o yard.gif", 2, ".png, .svg or .obj"),
        ("render yard.toml -o gone/yard.png", 2, "gone/yard.png"),
    ] {
        let run = folder.run(line);
        let said = if status == 2 { &run.errors } else { &run.out };
        assert!(run.status == status && said.contains(words), "{line}: {run:?}");
    }
}

#[test]
fn scen_counts_the_wrong_lengths() {
    let folder = Folder::new();
    let query = |rest| format!("0\tmaps/yard.map\t5\t3\t{rest}\n");
    let queries = ["0 0 4 0 6.83", "0 0 1 1 1.5", "0 0 2 0 -1", "0 0 2 0 1"].map(query);
    folder.write("a.scen", format!("version 1\n{}", queries.concat()));

    let run = folder.run("scen a.scen --json");
    assert_eq!(
        (run.status, &run.json()["queries"], &run.json()["wrong"]),
        (1, &json!(4), &json!(2))
    );
    assert!(run.errors.contains("a.scen:3: expected 1.5, got 1.4142"), "{run:?}");
    let run = folder.run("scen yard.map a.scen --limit 2 --json");
    assert_eq!((run.status, &run.json()["queries"]), (0, &json!(2)));

    folder.write("b.scen", "0 yard.map 9 9 0 0 1 1 1.41");
    assert_eq!(folder.run("scen b.scen").status, 2);
}

#[test]
fn render_picks_its_format_by_the_ending() {
    let folder = Folder::new();
    for (name, start) in [("a.PNG", &b"\x89PNG"[..]), ("a.svg", b"<svg"), ("a.obj", b"o terrain")] {
        let flags = "--size 200 --view -3,-1,3,3 --storey -1,2 --hide portals --from -2,0 --to 2,0";
        assert_eq!(folder.run(&format!("render yard.toml -o {name} {flags}")).status, 0);
        assert!(fs::read(folder.path(name)).unwrap().starts_with(start), "{name}");
    }
    let svg = fs::read_to_string(folder.path("a.svg")).unwrap();
    assert!(svg.contains(">front</text>") && svg.contains("\"route\"") && !svg.contains("portals"));
}

#[test]
fn check_lists_a_loose_link_that_other_commands_refuse() {
    let folder = Folder::new();
    assert_eq!(folder.run("check yard.toml").status, 0);
    folder.write("a.toml", "terrain.size = [4, 4]\nlinks = [{ from = [1, 1], to = [1, 9, 1] }]");
    assert_eq!(folder.run("info a.toml").status, 2);
    let run = folder.run("check a.toml --json");
    let finding = &run.json()["findings"][0];
    assert_eq!((run.status, &finding["kind"]), (1, &json!("loose_link")));
    assert_eq!(finding["position"], json!([1.0, 9.0, 1.0]));
}

#[test]
fn check_lists_a_gate_that_nothing_has() {
    let folder = Folder::new();
    let scene = r#"
        [[graphs]]
        waypoints = [[0, 0, 0], [1, 0, 0]]
        edges = [{ from = 0, to = 1, gate = "hall" }]
        links = [{ from = [0, 0, 0], to = [1, 0, 0], gate = "front" }]
        [gates]
        hall.open = false
        front.open = false
        frnt.open = false"#;
    folder.write("a.toml", scene);
    assert_eq!(folder.run("info a.toml").status, 0);
    let run = folder.run("check a.toml");
    let expected = "a.toml:9: gates.frnt: no link, edge or door has this gate";
    assert_eq!((run.status, run.out.trim()), (1, expected));
}

/// A wall across the whole terrain with a door in it, then `more` boxes.
fn town_wall(more: &str) -> String {
    format!(
        r#"
        terrain.size = [13, 13]
        [[graphs]]
        doors = "gate"
        boxes = [
            {{ center = [2, 1.5, 6], size = [6, 3, 0.4] }},
            {{ center = [10, 1.5, 6], size = [6, 3, 0.4] }},
            {{ center = [6, 1.5, 6], size = [2, 3, 0.1], name = "gate" }},
            {more}
        ]"#
    )
}

#[test]
fn a_gate_in_a_wall_needs_no_floor_and_check_lists_one_that_is_walled_up() {
    let folder = Folder::new();
    // It has no floor, or one that runs through it, or one that ends at it.
    for floor in [
        "",
        "{ center = [6, -0.1, 6], size = [2, 0.2, 3] }",
        "{ center = [6, -0.1, 7.5], size = [2, 0.2, 3] }",
    ] {
        folder.write("wall.toml", town_wall(floor));
        assert_eq!(folder.run("check wall.toml").status, 0);
        let run = folder.run("path wall.toml --from 6,1 --to 6,11 --json");
        assert_eq!(run.json()["links"], json!(["gate"]));
    }

    folder.write("walled.toml", town_wall("{ center = [6, 1.5, 6.2], size = [3, 3, 0.1] }"));
    let findings = &folder.run("check walled.toml --json").json()["findings"];
    assert_eq!(
        (&findings[0]["kind"], &findings[0]["position"]),
        (&json!("unlinked_door"), &json!([6.0, 0.0, 6.0]))
    );
}

#[test]
fn the_demo_routes_upstairs_and_the_command_that_it_suggests_works() {
    let folder = Folder::new();
    let run = folder.run("demo --size 200");
    assert!(run.status == 0 && run.out.contains("inn_1/room_4"), "{run:?}");
    assert!(folder.path("wayfold-demo/village.png").is_file());
    assert!(run.out.contains("12 of 12 villagers arrived"), "{run:?}");
    let requests = std::fs::read(folder.path("wayfold-demo/villagers.jsonl")).unwrap();
    let replies = folder.run_with_input("batch wayfold-demo/island.toml", requests).replies();
    assert_eq!(replies.last().unwrap()["agents"][0]["links"][0], "lookout_lift");

    let run = folder.run(run.out.lines().last().unwrap().trim().strip_prefix("wayfold ").unwrap());
    assert_eq!(
        (run.status, run.out.trim()),
        (1, "unreachable: shut gates are in the way: inn_1/front")
    );
}
