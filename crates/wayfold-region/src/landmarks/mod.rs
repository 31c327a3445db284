//! Landmarks: costs from and to a few far portals, which bound the cost between any two.
//!
//! A column holds, for every portal `v`, either `d(L, v)` or `d(v, L)` with every guard open. By
//! the triangle inequality, the difference between two portals' values is at most the cost between
//! them, and it stays so under anything that only raises costs: a shut gate, a wider agent.
//!
//! `L` is a set, with one portal on each landmass, so one column serves all of them at once.
//!
//! In a sparse partition an obstacle or a wider agent makes new portals. Each takes the values of
//! the nearest one along its border. The bounds then know nothing of the detours that new portals
//! save, which routes are allowed anyway. So the landmarks are kept, as they were measured.

mod builder;
mod store;

pub use builder::LandmarkBuilder;

use crate::hierarchy::Hierarchy;

impl Hierarchy {
    /// Builds every table, and picks `count` landmarks, each as far as can be from those before.
    ///
    /// `is_symmetric` promises that every edge and crossing costs the same both ways, which halves
    /// the time and the memory.
    #[must_use]
    #[doc(hidden)]
    pub fn with_landmarks(self, count: usize, is_symmetric: bool) -> Self {
        LandmarkBuilder::new(&self, count, is_symmetric).finish()
    }

    /// Takes the landmarks of a hierarchy of the same graphs and crossings, in which nothing costs
    /// more than it does here.
    #[must_use]
    #[doc(hidden)]
    pub fn with_landmarks_of(self, cheaper: &Self) -> Self {
        Self { landmarks: cheaper.landmarks.clone(), ..self }
    }
}
