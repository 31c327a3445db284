//! Landmarks: costs from and to a few far portals, which bound the cost between any two.
//!
//! Each is picked far from those before and near the rim, and a named profile has 12 by default. A landmark `L` is one
//! portal on each landmass, so every landmass has all 12. A column holds, for every portal `v`,
//! either `d(L, v)` or `d(v, L)`. Where costs are the same both ways, one column serves for both.
//!
//! By the triangle inequality, the difference between two portals' values is at most the cost
//! between them, and it stays so under anything that only raises costs. A world measures landmarks
//! with every gate open and no obstacles, so they hold whatever is shut or moved. Where a cost
//! falls, the bounds are lowered by the most that this can save, or else dropped. For the same reason an unnamed profile borrows the landmarks of
//! a named one that is nowhere more costly. If there is none, it makes do with distance.
//!
//! In a sparse hierarchy an obstacle or a wider agent makes new portals. The landmarks stay lined
//! up with the portals that they were measured on, and a new portal reads the values of the nearest
//! one along its border. The bounds then ignore the detours that new portals save, which a route
//! in a sparse hierarchy is allowed to make anyway. Where graphs are joined anew, the columns are mended.
//! Any other new portal has no values, and is estimated by distance alone.

mod builder;
mod spooled;
mod store;

pub use builder::LandmarkBuilder;
pub use spooled::SpooledLandmarks;

use crate::hierarchy::Hierarchy;

impl Hierarchy {
    /// Builds every table, and picks `count` landmarks, each far from those before.
    /// They replace any that the hierarchy had. Each takes two searches of the whole hierarchy, and
    /// eight bytes for every portal.
    ///
    /// `is_symmetric` promises that every edge and crossing costs the same both ways, which halves
    /// the time and the memory. If the promise is false, a search may miss the best route;
    /// [`EdgeList::is_symmetric`](wayfold_core::EdgeList::is_symmetric) checks it.
    #[must_use]
    pub fn with_landmarks(self, count: usize, is_symmetric: bool) -> Self {
        LandmarkBuilder::new(&self, count, is_symmetric).finish()
    }
}
