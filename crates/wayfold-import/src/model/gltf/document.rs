//! The part of a glTF file that bears on geometry. A fault in the rest cannot refuse the file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::ImportError;
use crate::files::File;
use crate::text::Text;

/// How the names start of the extensions that leave a file's geometry as it is. A hidden node is
/// among them: it is still solid, as an invisible wall is.
const ABOUT_LOOKS: [&str; 16] = [
    "ADOBE_materials_",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_texture_",
    "GODOT_single_root",
    "KHR_animation_",
    "KHR_audio",
    "KHR_interactivity",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_packing_",
    "MSFT_texture_",
];

/// The extensions of geometry that are read.
const READ: [&str; 4] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];

/// An index, a count or an offset. The format lets one be written `3.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub(super) usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
        whole.map(|it| Self(it as usize)).ok_or_else(|| format!("{number} is no index or count"))
    }
}

impl Whole {
    /// The item of `list`, a list of `kind`, that has this index.
    pub(super) fn of<'a, T>(self, kind: &str, list: &'a [T]) -> Result<&'a T, String> {
        list.get(self.0).ok_or_else(|| format!("{kind} {} does not exist", self.0))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    extensions_required: Vec<String>,
    pub(super) scene: Option<Whole>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<View>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Whole>,
    pub(super) mesh: Option<Whole>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<Box<View>>,
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<IgnoredAny>,
}

/// Accessors, by what they hold.
pub(super) type Attributes = BTreeMap<String, Whole>;

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub(super) attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<Whole>,
    pub(super) mode: Option<Whole>,
    pub(super) targets: Vec<Attributes>,
    pub(super) extensions: Extensions,
}

/// An accessor, or the indices or the values of a sparse one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<Whole>,
    pub(super) byte_offset: Whole,
    pub(super) component_type: Whole,
    pub(super) normalized: bool,
    pub(super) count: Whole,
    #[serde(rename = "type")]
    pub(super) shape: String,
    pub(super) sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: Whole,
    pub(super) indices: Accessor,
    pub(super) values: Accessor,
}

/// A buffer view, or the compressed bytes of one, which alone have a count, a mode and a filter.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub(super) buffer: Whole,
    pub(super) byte_offset: Whole,
    pub(super) byte_length: Whole,
    pub(super) byte_stride: Option<Whole>,
    pub(super) count: Whole,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
    pub(super) extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}

pub(super) const NO_DRACO: &str = "Draco compression (KHR_draco_mesh_compression) is not \
    supported; export without it: in Blender's exporter, untick Draco's Compression";

/// The document of a `.gltf` or `.glb` file, and the buffer within a `.glb`.
pub(super) fn parse<'a>(file: &'a File<'_>) -> Result<(Document, Option<&'a [u8]>), ImportError> {
    let (document, blob) = if file.bytes.starts_with(b"glTF") {
        let (json, blob) = chunks(&file.bytes).map_err(|cause| file.error(cause))?;
        (serde_json::from_slice::<Document>(json), blob)
    } else {
        (serde_json::from_str(&Text::with_any_lines(file)?.content), None)
    };
    let document =
        document.map_err(|error| file.error(format_args!("this is not valid glTF: {error}")))?;
    let is_known = |name: &str| {
        READ.contains(&name) || ABOUT_LOOKS.iter().any(|start| name.starts_with(start))
    };
    match document.extensions_required.iter().find(|name| !is_known(name)) {
        None => Ok((document, blob)),
        Some(name) if name == "KHR_draco_mesh_compression" => Err(file.unsupported(NO_DRACO)),
        Some(name) => {
            Err(file.unsupported(format_args!("{name} is not supported; export without it")))
        }
    }
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(glb: &[u8]) -> Result<(&[u8], Option<&[u8]>), &'static str> {
    const SHORT: &str = "the GLB file is not as long as its header says";
    let word = |at: usize| Some(u32::from_le_bytes(*glb.get(at..)?.first_chunk()?) as usize);
    let glb = word(8).and_then(|length| glb.get(..length)).ok_or(SHORT)?;
    if word(4) != Some(2) {
        return Err("the GLB file is not of glTF 2.0");
    }
    let chunk = |at: usize| glb.get(at + 8..)?.get(..word(at)?);
    let json = chunk(12).ok_or(SHORT)?;
    let next = 20 + json.len();
    let has_blob = glb.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((json, has_blob.then(|| chunk(next).ok_or(SHORT)).transpose()?))
}
