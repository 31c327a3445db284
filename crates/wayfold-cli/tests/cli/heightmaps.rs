//! A bare heightmap as WORLD, and files that are not as they should be.

use crate::folder::Folder;

#[test]
fn flags_say_what_a_bare_heightmap_cannot() {
    let folder = Folder::new();
    folder.write("Höhe.RAW", [1000u16, 1001, 1002, 0, 1004, 1005].map(u16::to_be_bytes).concat());
    folder.write("holes.pgm", "P2 3 2 1  0 0 0  0 0 1");
    let refused = folder.run("info Höhe.RAW");
    assert!(refused.status == 2 && refused.errors.contains("--raw-size"), "{refused:?}");

    let world = "Höhe.RAW --raw-size 3,2 --byte-order big --no-data 0 --height-scale 0.5 \
                 --height-offset -500 --holes holes.pgm --flip-rows --cell-size 10,20";
    let info = folder.run(&format!("info {world} --json")).json();
    assert_eq!([&info["columns"], &info["min_height"], &info["max_height"]], [3, 0, 2]);
    let path = folder.run(&format!("path {world} --from 0,20 --to 20,20 --json")).json();
    assert!((path["length"].as_f64().unwrap() - 401f64.sqrt()).abs() < 1e-4, "{path}");

    let refused = folder.run("info yard.toml --flip-rows");
    assert!(refused.status == 2 && refused.errors.contains("keys of [terrain]"), "{refused:?}");
}

#[test]
fn a_world_is_made_compact_by_a_flag_or_a_key_and_stays_so_when_baked() {
    let folder = Folder::new();
    folder.write("flat.toml", "[terrain]\nsize = [200, 70]");
    folder.write("few.toml", "[terrain]\nsize = [200, 70]\n[regions]\naccuracy = 'compact'");
    assert_eq!(folder.run("bake flat.toml --compact --table-cap-mb 1 -o few.wayfold").status, 0);
    let ask = |world: &str| {
        let path = folder.run(&format!("path {world} --from 3,3 --to 190,60 --json")).json();
        (
            folder.run(&format!("info {world} --json")).json()["portals"].as_u64(),
            path["exact"] == true,
        )
    };
    let (few, all) = (ask("few.toml"), ask("flat.toml"));
    assert_eq!([ask("few.wayfold"), ask("flat.toml --compact=8")], [few; 2]);
    assert!(few.0 < ask("flat.toml --compact=4").0 && !few.1 && all.1);
    assert_eq!(folder.run("info few.wayfold --compact").status, 2);
}

#[test]
fn requests_may_have_comments_and_capitals_and_a_slip_gets_a_suggestion() {
    let requests = "\u{feff}# the yard\r\n\
        {\"OP\": \"Path\", \"From\": [0, 0], \"TO\": [1, 0]}\r// again\r\
        {\"op\": \"path\", \"from\": [0, 0], \"to\": [1, 0], \"raduis\": 1}\r\n\
        {\"op\": \"path\", \"form\": [0, 0], \"to\": [1, 0]}";
    let replies = Folder::new().run_with_input("batch yard.map", requests).replies();
    assert_eq!((replies.len(), replies[0]["cost"].as_f64()), (3, Some(1.0)));
    for (reply, key) in replies[1..].iter().zip(["radius", "from"]) {
        assert!(reply["error"].as_str().unwrap().ends_with(&format!("mean {key:?}?")), "{reply}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_billion_samples_are_refused_within_a_gigabyte() {
    use std::{fs::File, process::Command};

    use crate::folder::Run;

    // Each is 32,000 by 32,000.
    const PNG: &[u8] =
        b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x7d\0\0\0\x7d\0\x08\0\0\0\0\xa6\xe9\x8d\xd1";
    let entry = |(tag, value): (u16, u32)| {
        [&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat()
    };
    let entries = [(256, 32_000), (257, 32_000), (262, 1), (273, 8), (279, 1)].map(entry).concat();
    let tiff = [&b"II*\0\x08\0\0\0\x05\0"[..], &entries, &[0; 4]].concat();
    let headers: [(&str, &[u8]); 8] = [
        ("a.png", PNG),
        ("a.tif", &tiff),
        ("plain.pgm", b"P2 32000 32000 255 0"),
        ("binary.pgm", b"P5 32000 32000 255 0"),
        ("a.asc", b"ncols 32000\nnrows 32000\ncellsize 1\n0"),
        ("a.map", b"type octile\nheight 32000\nwidth 32000\nmap\n."),
        ("a.toml", b"terrain.size = [32000, 32000]"),
        ("a.scen", b"version 2\nheight 32000\nwidth 32000\ncommands"),
    ];
    let folder = Folder::new();
    headers.iter().for_each(|(name, header)| folder.write(name, header));
    folder.write("a.patch", "patch 0\nheight 32000\nwidth 32000\nmap\n.");
    folder.write("patched.scen", "version 2\nheight 2\nwidth 2\npatch a.patch");
    // Their length is their header. They are sparse, and take no room.
    let bare = [("a.r8", 1), ("a.raw", 2), ("a.r16", 2), ("a.r32", 4), ("N00E000.hgt", 2)];
    for (name, width) in bare {
        File::create(folder.path(name)).unwrap().set_len(width * 32_000 * 32_000).unwrap();
    }

    let names = headers.map(|it| it.0).into_iter().chain(bare.map(|it| it.0));
    for name in names.chain(["patched.scen"]) {
        let verb = if name.ends_with("scen") { "scen" } else { "info" };
        let mut capped = Command::new("sh");
        capped.args([
            "-c",
            "ulimit -v 1000000 && exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_wayfold"),
        ]);
        let run = Run::of(capped.arg(verb).arg(folder.path(name)));
        assert!(run.status == 2 && run.errors.contains("32000 x 32000, but must be"), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_within_the_limits_but_not_the_memory_is_refused_with_its_size() {
    use std::{fs::File, process::Command};

    use crate::folder::Run;

    let (folder, points) = (Folder::new(), vec![[0, 0]; 1 << 14]);
    folder.write("huge.toml", "terrain.size = [16385, 16385]");
    File::create(folder.path("huge.r8")).unwrap().set_len(16_385 * 16_385).unwrap();
    folder
        .write("matrix", format!(r#"{{"op":"matrix","sources":{points:?},"targets":{points:?}}}"#));
    for (verb, world, size) in [
        ("info", "huge.toml", "16385 x 16385"),
        ("info", "huge.r8", "16385 x 16385"),
        ("batch", "yard.map", "268435456"),
    ] {
        let script = r#"ulimit -v 1000000 && "$0" --threads 1 "$1" "$2" < "$3" >&2"#;
        let mut capped = Command::new("sh");
        capped.args(["-c", script, env!("CARGO_BIN_EXE_wayfold"), verb]);
        let run = Run::of(capped.arg(folder.path(world)).arg(folder.path("matrix")));
        let cause = format!("{size}, but must be small enough for the free memory");
        assert!(run.errors.contains(&cause), "{run:?}");
    }
}
