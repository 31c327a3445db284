//! Doors: named objects that are passed through, not walked around.

use wayfold_core::InvalidValue;
use wayfold_core::internal::check;
use wayfold_solid::Mesh;

/// The largest door, in metres.
const MAX_SIZE: f32 = 1000.0;

/// A shut door, which is left out of the solid geometry.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    name: String,
    pub(crate) leaf: Mesh,
}

impl Door {
    /// A door from its mesh, which may have a frame and handles. It stands for the upright sheet
    /// through the middle of that mesh, across its thinnest direction.
    pub fn new(name: impl Into<String>, mesh: &Mesh) -> Result<Self, InvalidValue> {
        let (name, count) = (name.into(), mesh.indices().len());
        let what = format_args!("the number of triangles of door {name:?}");
        check::that(count > 0, what, count, "1 or more")?;
        let (size, what) = (mesh.bounds().size(), format_args!("the size of door {name:?}"));
        let expected = format_args!("at most {MAX_SIZE} m each way");
        check::that(size.max_element() <= MAX_SIZE, what, size, expected)?;
        Ok(Self { leaf: mesh.clone(), name })
    }

    /// The name of the door, and of its gate.
    pub fn name(&self) -> &str {
        &self.name
    }
}
