//! Meshes as engines and their tools export them.

use base64::Engine;
use serde_json::{Value, json};
use wayfold_core::Vec3;
use wayfold_import::{ErrorKind, Files, ImportError, Model};

/// One triangle that faces up.
const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];

fn read(name: &str, text: impl Into<Vec<u8>>) -> Result<Model, ImportError> {
    let mut files = Files::in_memory();
    files.insert(name, text);
    Model::read_from(&files, name)
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A node with a mesh whose positions are accessor 0, and a buffer and a view for each of `views`.
fn gltf(views: &[Vec<u8>], accessors: Value) -> Value {
    let buffer = |bytes| {
        let data = base64::prelude::BASE64_STANDARD.encode(bytes);
        json!({"uri": format!("data:application/gltf-buffer;base64,{data}")})
    };
    let view = |(at, bytes): (usize, &Vec<u8>)| json!({"buffer": at, "byteLength": bytes.len()});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": accessors,
        "bufferViews": Vec::from_iter(views.iter().enumerate().map(view)),
        "buffers": Vec::from_iter(views.iter().map(buffer)),
    })
}

fn accessor(view: usize, component: u32, count: usize, shape: &str) -> Value {
    json!({"bufferView": view, "componentType": component, "count": count, "type": shape})
}

fn triangle() -> Value {
    gltf(&[floats(&CORNERS)], json!([accessor(0, 5126, 3, "VEC3")]))
}

/// Its corners, to a millimetre.
fn corners(document: &Value) -> Vec<f32> {
    let model = read("a.gltf", document.to_string()).unwrap();
    let numbers = model.triangles().flatten().flat_map(|corner| corner.to_array());
    numbers.map(|number| (number * 1000.0).round() / 1000.0).collect()
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let turns = [0i16, 0, 0, 32_767, 0, 32_767, 0, 0].map(i16::to_le_bytes).concat();
    let mut rotation = accessor(2, 5122, 2, "VEC4");
    rotation["normalized"] = true.into();
    let moves = floats(&[1.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    let views = [floats(&CORNERS), moves, turns, floats(&[1.0, 1.0, 1.0, -1.0, 1.0, 1.0])];
    let vectors = |view, count| accessor(view, 5126, count, "VEC3");
    let mut document = gltf(&views, json!([vectors(0, 3), vectors(1, 2), rotation, vectors(3, 2)]));
    let attributes = json!({"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3});
    document["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let first = [2.0, 0.0, 0.0, 2.0, 0.0, 2.0, 4.0, 0.0, 0.0];
    let second = [10.0, 0.0, 0.0, 12.0, 0.0, 0.0, 10.0, 0.0, -2.0];
    assert_eq!(corners(&document), [first, second].concat());

    document["accessors"][1]["count"] = 1.into();
    assert!(read("a.gltf", document.to_string()).unwrap_err().cause().contains("differ in count"));
}

#[test]
fn quantized_positions_are_whole_or_normalized() {
    let padded = [0u16, 0, 0, 9, 0, 0, 65_535, 9, 65_535, 0, 0, 9].map(u16::to_le_bytes).concat();
    let mut document = gltf(&[padded], json!([accessor(0, 5123, 3, "VEC3")]));
    document["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    document["bufferViews"][0]["byteStride"] = 8.into();
    assert_eq!(corners(&document)[5], 65_535.0);
    document["accessors"][0]["normalized"] = true.into();
    assert_eq!(corners(&document), CORNERS);
}

#[test]
fn a_sparse_shape_key_moves_its_vertices_by_its_weight() {
    let key = json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
        "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}});
    let views = [floats(&CORNERS), vec![2], floats(&[8.0, 0.0, 0.0])];
    let mut document = gltf(&views, json!([accessor(0, 5126, 3, "VEC3"), key]));
    document["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 1}]);
    assert_eq!(corners(&document), CORNERS);
    document["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(corners(&document)[6], 5.0);
    document["nodes"][0]["weights"] = json!([1]);
    assert_eq!(corners(&document)[6], 9.0);
}

#[test]
fn what_is_never_read_refuses_no_file() {
    let mut document = triangle();
    document["extensionsRequired"] = json!(["KHR_node_visibility", "KHR_texture_basisu"]);
    document["nodes"][0]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    document["scenes"] = json!([{"nodes": [0]}, {"name": "Scratch"}]);
    document["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = 1.into();
    document["accessors"].as_array_mut().unwrap().push(json!({"count": 3, "type": "VEC3"}));
    document["buffers"].as_array_mut().unwrap().push(json!({"uri": "animations.bin"}));
    assert_eq!(corners(&document), CORNERS);
}

#[test]
fn geometry_that_cannot_be_read_is_never_passed_over() {
    let (mut required, mut used, mut unknown) = (triangle(), triangle(), triangle());
    required["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    used["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    assert_eq!(corners(&used), CORNERS, "it has its positions uncompressed too");
    used["accessors"][0]["bufferView"] = Value::Null;
    unknown["extensionsRequired"] = json!(["ACME_terrain"]);
    for (document, cause) in [(required, "untick"), (used, "untick"), (unknown, "ACME_terrain")] {
        let error = read("a.gltf", document.to_string()).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.cause().contains(cause), "{error}");
    }
}

#[cfg(feature = "meshopt")]
#[test]
fn views_that_meshopt_has_packed_are_unpacked() {
    use optimesh::{indexcodec, vertexcodec};

    let packed = |encode: &dyn Fn(&mut [u8]) -> usize| {
        let mut bytes = vec![0; 4096];
        let length = encode(&mut bytes);
        bytes[..length].to_vec()
    };
    // The filter's numbers have an exponent of two in their top byte.
    let doubled: Vec<_> = CORNERS.iter().flat_map(|&it| [it as u8, 0, 0, 1]).collect();
    let vertices = packed(&|out| vertexcodec::encode_vertex_buffer(out, &doubled, 3, 12));
    let indices = packed(&|out| indexcodec::encode_index_buffer(out, &[0, 1, 2]));
    let accessors = json!([accessor(0, 5126, 3, "VEC3"), accessor(1, 5123, 3, "SCALAR")]);
    let mut document = gltf(&[vertices, indices], accessors);
    document["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    document["meshes"][0]["primitives"][0]["indices"] = 1.into();
    document["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 44}));
    for (at, stride, mode, filter) in
        [(0, 12, "ATTRIBUTES", "EXPONENTIAL"), (1, 2, "TRIANGLES", "NONE")]
    {
        let packed = json!({"buffer": at, "byteLength": document["bufferViews"][at]["byteLength"],
            "byteStride": stride, "count": 3, "mode": mode, "filter": filter});
        document["bufferViews"][at] = json!({"buffer": 2, "byteLength": 3 * stride,
            "extensions": {"EXT_meshopt_compression": packed}});
    }
    assert_eq!(corners(&document), CORNERS.map(|number| 2.0 * number));
}

#[test]
fn the_name_of_an_obj_object_keeps_its_hash_sign() {
    let text = "v 0 0 0\nv 0 0 1\nv 1 0 0\no Door #1\nf 1 2 3 # a leaf\no Door #2\nf 1 2 3";
    let model = read("a.obj", text).unwrap();
    assert_eq!(Vec::from_iter(model.objects.iter().map(|it| &*it.name)), ["Door #1", "Door #2"]);
    assert_eq!(model.bounds().max, Vec3::new(1.0, 0.0, 1.0));
}

#[cfg(feature = "fbx")]
#[test]
fn an_fbx_file_is_turned_by_its_own_units_and_axes() {
    // A floor of 4 by 2 m, in centimetres with z up, in a parent that stands 3 m high.
    let text = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 { a: 0,0,0,400,0,0,400,200,0,0,200,0 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Model: 2, "Model::Floor", "Mesh" { Properties70: {
        P: "Lcl Scaling", "Lcl Scaling", "", "A",1,1,1
    } }
    Model: 3, "Model::Hall", "Null" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
    } }
}
Connections: {
    C: "OO",3,0
    C: "OO",2,3
    C: "OO",1,2
}
"#;
    for (text, west) in
        [(text.to_owned(), 0.0), (text.replace("\"A\",1,1,1", "\"A\",-1,1,1"), -4.0)]
    {
        let model = read("a.fbx", text).unwrap();
        let (object, bounds) = (&model.objects[0], model.bounds());
        assert_eq!((&*object.name, object.matching("Hall")), ("Floor", Some("Hall")));
        assert!(bounds.min.abs_diff_eq(Vec3::new(west, 3.0, -2.0), 1e-5), "{bounds:?}");
        assert!(bounds.size().abs_diff_eq(Vec3::new(4.0, 0.0, 2.0), 1e-5), "{bounds:?}");
        assert!(model.triangles().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0), "it faces up");
    }
    assert!(read("a.fbx", "solid").unwrap_err().cause().contains("not a valid FBX file"));
}
