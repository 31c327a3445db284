//! OBJ, glTF and GLB.

use base64::Engine;
use serde_json::{Value, json};
use wayfold_core::{Random, Vec3};
use wayfold_import::{Files, ImportError, Model};

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Model, ImportError> {
    let mut files = Files::in_memory();
    files.insert(name, bytes);
    files.insert("level/my data.bin", buffer());
    Model::read_from(&files, name)
}

/// The area that each triangle covers seen from above; negative if it faces down.
fn areas(model: &Model) -> Vec<f32> {
    model.triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a).y).collect()
}

#[test]
fn a_group_of_an_obj_file_remembers_its_object() {
    let text = "mtllib absent.mtl\nV 0 0 0\nv 0 0 1\nv 1 0 0 # corner\n\
                o Door 1\ng Leaf\nusemtl oak\nf 1/9 2//9 3/9/9\ng Knob\nf -3 -2 \\\n -1\no Wall\nf 1 2 3\n";
    let model = read("a.obj", text).unwrap();
    let names: Vec<_> = model.objects.iter().map(|it| (&*it.name, it.matching("Door*"))).collect();
    assert_eq!(names, [("Leaf", Some("Door 1")), ("Knob", Some("Door 1")), ("Wall", None)]);
    assert_eq!(areas(&model), [0.5; 3]);
}

#[test]
fn an_l_shaped_face_keeps_its_notch() {
    let text = "v 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nf 1 2 3 4 5 6\n";
    let areas = areas(&read("a.obj", text).unwrap());
    assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
    assert_eq!(areas.iter().sum::<f32>(), 3.0);
}

#[test]
fn a_fault_in_an_obj_file_has_its_line() {
    for (text, message) in [
        ("v 0 0 0\n\nv 1 nan 0", "a.obj:3: y is \"nan\""),
        ("v 0 0 0\nf 1 1 2", "a.obj:2: a corner of the face is \"2\""),
        ("v 0 0 0\nf 1 1", "a.obj:2: a face must have 3 corners"),
        ("v 0 0 0", "a.obj: the mesh has no faces"),
    ] {
        let error = read("a.obj", text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

/// One triangle that faces up, and its indices.
fn buffer() -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0].map(f32::to_le_bytes);
    [positions.as_flattened(), &[0, 1, 2, 0]].concat()
}

fn document(uri: Option<&str>) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Door", "translation": [10, 0, 0], "children": [1]},
            {"name": "Leaf", "scale": [-2, 1, 1], "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
             "min": [0, 0, 0], "max": [1, 0, 1]},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 36},
            {"buffer": 0, "byteOffset": 36, "byteLength": 3},
        ],
        "buffers": [{"byteLength": 40, "uri": uri}],
    })
}

fn glb() -> Vec<u8> {
    let mut text = document(None).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [two, whole, json, bin] =
        [2, 68 + text.len(), text.len(), 40].map(|number| (number as u32).to_le_bytes());
    [&b"glTF"[..], &two, &whole, &json, b"JSON", &text, &bin, b"BIN\0", &buffer()].concat()
}

#[test]
fn gltf_nodes_are_transformed_wherever_the_buffer_is() {
    let data = base64::prelude::BASE64_STANDARD.encode(buffer());
    let embedded = document(Some(&format!("data:application/octet-stream;base64,{data}")));
    for model in [
        read("a.gltf", embedded.to_string()),
        read("level/a.gltf", document(Some("my%20data.bin")).to_string()),
        read("a.glb", glb()),
    ] {
        let model = model.unwrap();
        assert_eq!(model.objects[0].matching("Door"), Some("Door"));
        assert_eq!(model.bounds().min, Vec3::new(8.0, 0.0, 0.0));
        assert_eq!(areas(&model), [1.0], "a mirrored floor still faces up");
    }
}

#[test]
fn a_broken_gltf_file_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7"),
        ("/accessors/0/count", json!(0), "does not fit"),
        ("/accessors/0/count", json!(2), "index 2 is past its 2 vertices"),
        ("/accessors/0/count", json!(4), "run past their buffer"),
        ("/accessors/1/componentType", json!(5126), "wrong type"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin: no such file"),
    ] {
        let mut document = document(Some("my data.bin"));
        *document.pointer_mut(pointer).unwrap() = value;
        let error = read("level/a.gltf", document.to_string()).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_glb_file_never_panics() {
    let (whole, mut random) = (glb(), Random::new(1));
    for end in 0..whole.len() {
        assert!(read("a.glb", &whole[..end]).is_err());
    }
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        bytes[random.below(whole.len())] = b"\x00\x01019x\xff"[random.below(7)];
        let _ = read("a.glb", bytes);
    }
}

#[test]
fn a_star_takes_any_run_and_a_question_mark_one_character() {
    let fits = |(pattern, name): (&str, &str)| {
        let model = read("a.obj", format!("v 0 0 0\no {name}\nf 1 1 1")).unwrap();
        model.objects[0].matching(pattern).is_some()
    };
    let fitting =
        [("*", ""), ("a*b*c", "abbcbc"), ("T?r", "Tür"), ("*_*", "a_"), ("[1]\\*", "[1]\\a")];
    assert_eq!(fitting.map(fits), [true; 5]);
    assert_eq!([("", "a"), ("?", ""), ("a*b", "abc"), ("door", "Door")].map(fits), [false; 4]);
}
