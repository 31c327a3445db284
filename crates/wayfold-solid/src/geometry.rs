//! The solid parts of a building, wherever it is placed.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use wayfold_core::{Body, Bounds, Caster, Hit, InvalidValue, OrientedBox, Placement, Solid};

use crate::Mesh;
use crate::solids::Solids;

/// Floors, walls and ceilings, as boxes and meshes. Clones and placed copies share one index.
///
/// A box is solid right through. A mesh is a surface, solid from both sides.
#[derive(Clone)]
pub struct Geometry {
    solids: Arc<Solids>,
    placement: Placement,
}

impl Geometry {
    /// Checks the boxes, and indexes them with the meshes.
    pub fn new(
        boxes: impl IntoIterator<Item = OrientedBox>,
        meshes: impl IntoIterator<Item = Mesh>,
    ) -> Result<Self, InvalidValue> {
        let solids = Solids::new(boxes.into_iter().collect(), meshes)?;
        Ok(Self { solids: Arc::new(solids), placement: Placement::IDENTITY })
    }

    /// The same geometry, turned and moved.
    pub fn placed(&self, placement: Placement) -> Result<Self, InvalidValue> {
        placement.validate()?;
        Ok(Self { solids: Arc::clone(&self.solids), placement: self.placement.then(placement) })
    }

    /// How it has been turned and moved since it was made.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// A box around everything.
    pub fn bounds(&self) -> Bounds {
        let local = self.solids.bounds;
        if local.is_empty() {
            return local;
        }
        Bounds::around(local.corners().map(|corner| self.placement.to_world(corner)))
    }

    /// The boxes, where they stand.
    pub fn boxes(&self) -> impl ExactSizeIterator<Item = OrientedBox> + '_ {
        self.solids.boxes.iter().map(|solid| self.placement.box_to_world(solid))
    }

    /// The triangles of the meshes, where they stand. The faces of the boxes are not among them.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        let triangles = self.solids.mesh_triangles().iter();
        triangles.map(|triangle| triangle.map(|corner| self.placement.to_world(corner)))
    }

    /// The heap memory that it holds, which its clones and placed copies share.
    pub fn bytes(&self) -> usize {
        self.solids.bytes()
    }

    fn hit_in_world(&self, hit: Hit) -> Hit {
        Hit::new(hit.fraction, self.placement.direction_to_world(hit.normal))
    }
}

impl Caster for Geometry {
    fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let [from, to] = [from, to].map(|point| self.placement.to_local(point));
        self.solids.ray(from, to).map(|hit| self.hit_in_world(hit))
    }

    fn sweep(&self, body: Body, from: Vec3, to: Vec3) -> Option<Hit> {
        let [from, to] = [from, to].map(|point| self.placement.to_local(point));
        self.solids.sweep(body, from, to).map(|hit| self.hit_in_world(hit))
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry")
            .field("boxes", &self.boxes().len())
            .field("triangles", &self.triangles().len())
            .field("placement", &self.placement)
            .finish()
    }
}

impl Solid for Geometry {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(self.boxes())
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        Box::new(self.triangles())
    }

    fn bounds(&self) -> Bounds {
        self.bounds()
    }
}

/// The index of a geometry, in its own frame.
pub fn solids_of(geometry: &Geometry) -> &Arc<Solids> {
    &geometry.solids
}

/// The geometry of an index, at a placement that has been checked.
pub fn geometry_of(solids: Arc<Solids>, placement: Placement) -> Geometry {
    Geometry { solids, placement }
}
