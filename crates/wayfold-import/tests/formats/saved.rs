//! Every text format, as people save it.

use wayfold_import::{Dimacs, Files, Heightmap, ImportError, Model, Scenario, SceneFile};

use crate::samples::{ESRI, PGM, TEXTS, YARD};

/// All that is read, with `bytes` as the file `name`.
fn content(name: &str, bytes: impl Into<Vec<u8>>) -> Result<String, ImportError> {
    let mut files = Files::in_memory();
    TEXTS.into_iter().for_each(|(name, text)| files.insert(name, text));
    files.insert(name, bytes);
    let scenario = |name| {
        let mut scenario = Scenario::read_from(&files, name)?;
        scenario.queries.iter_mut().for_each(|query| query.line = 0);
        Ok(format!("{scenario:?}"))
    };
    Ok(match name.split_once('.').unwrap().1 {
        "toml" => SceneFile::read_from(files, name)?.scene().to_toml(),
        "obj" | "gltf" => format!("{:?}", Model::read_from(&files, name)?),
        "gr" | "co" => format!("{:?}", Dimacs::read_from(&files, "a.gr", 1.0)?),
        "scen" => scenario(name)?,
        "patch" => scenario("changing.scen")?,
        _ => format!("{:?}", Heightmap::read_from(&files, name)?),
    })
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for (name, text) in TEXTS.into_iter().chain([("a.pgm", PGM)]) {
        let marked = format!("\u{feff}{text}");
        let mut saved: Vec<Vec<u8>> = vec![
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \n\n").into(),
            text.replace(' ', "\t").into(),
            format!("{text}\x1a").into(),
        ];
        if name == "a.gltf" {
            saved.push(text.replace(": 36", ": 36.0").replace("[1]", "[1e0]").into());
        } else {
            saved.push(format!("# Höhen\n{text}\n# the end").into());
        }
        if name != "a.gltf" && !name.ends_with("toml") {
            let upper = |line: &str| match line.split_once(' ') {
                Some((keyword, rest)) => format!("{} {rest}\n", keyword.to_uppercase()),
                None => format!("{}\n", line.to_uppercase()),
            };
            saved.push(text.lines().map(upper).collect::<String>().into());
            saved.push(text.replace(".5", ",5").into());
        }
        for bytes in saved {
            assert_eq!(content(name, &*bytes), content(name, text), "{}", bytes.escape_ascii());
        }
        assert!(content(name, text).is_ok());
    }
}

#[test]
fn a_scenes_keys_and_words_are_in_any_case_but_its_names_keep_theirs() {
    let shouted = ["terrain", "size", "exact", "areas", "profiles", "radius", "multiplier"];
    let text =
        shouted.iter().fold(YARD.to_owned(), |text, it| text.replace(it, &it.to_uppercase()));
    let scene = content("a.toml", text.replace("tile = 4", "Tile = 4.0")).unwrap();
    assert_eq!(scene, content("a.toml", YARD).unwrap());
    assert!(scene.contains("[profiles.Ogre.areas]\nMud = 5.0"), "{scene}");
}

#[test]
fn a_slip_is_named_with_its_line_and_its_cure() {
    for (name, text, line, cure) in [
        ("a.toml", "[terrain]\n\nhieghtmap = 'a.png'", 3, "did you mean \"heightmap\"?"),
        ("a.toml", "[[occluder]]", 1, "did you mean \"occluders\"?"),
        ("a.toml", "[terrain]\nencoding = 'terarium'", 2, "did you mean \"terrarium\"?"),
        ("a.toml", "[terrain]\nbanana = 1", 2, "expected one of `heightmap`"),
        ("a.toml", "[terrain]\nmap = 'a'\nMAP = 'b'", 3, "unknown key `MAP`"),
        ("a.toml", "[terrain]\ncell_size = 2,5", 2, "decimal point"),
        ("a.toml", "[terrain]\nmap = \"maps\\a.map\"", 2, "single quotes"),
        ("a.toml", "[terrain]\nmap = \u{201c}a.map\u{201d}", 2, "straight quotes"),
        ("a.toml", "[terrain]\nflip_rows = True", 2, "lower case"),
        ("a.toml", "[terrain]\nsize\u{a0}= [2, 2]", 2, "no-break space"),
        ("a.asc", &ESRI.replace("cellsize", "cell_size"), 5, "did you mean \"cellsize\"?"),
        ("a.pgm", &PGM.replace("5 1000", "5 1,000"), 6, "must be a whole number"),
    ] {
        let error = content(name, text).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cure), "{error}");
    }
}

#[test]
fn a_name_in_latin_1_keeps_its_letters() {
    let letters = ('\u{a1}'..='\u{ff}').map(|letter| format!("a{letter}b"));
    for name in
        letters.chain(["Tür", "café", "Þórð", "ÆØÅ", "niño", "m²", "città più"].map(String::from))
    {
        let text = format!("[[graphs]]\nname = '{name}'\n");
        let bytes: Vec<_> = text.chars().map(|letter| letter as u8).collect();
        assert_eq!(content("a.toml", bytes), content("a.toml", text));
    }
}
