//! A chunk's heights, which a bake may keep in a spool.

use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Weak};

use wayfold_core::Spool;
use wayfold_core::internal::Spooled;

use super::{Bits, Plane, SPAN, Spot};

/// How many spooled planes a thread keeps. A bake goes from chunk to chunk, and reads a few at a time.
const RECENT_PLANES: usize = 16;

thread_local! {
    /// The latest comes last. A weak pointer keeps its address from being used again, and does not keep the spool.
    static RECENT: RefCell<Vec<(Weak<Spooled>, Plane<f32>)>> = const { RefCell::new(Vec::new()) };
}

/// Heights are only ever read by value, so those in a spool serve like any others.
#[derive(Clone, Debug)]
pub(crate) enum Heights {
    Held(Plane<f32>),
    /// They are never uniform.
    Spooled(Arc<Spooled>),
}

impl Heights {
    /// Moves them to a spool, unless they take no memory.
    pub(crate) fn put_in(&mut self, spool: &Spool) -> io::Result<()> {
        if let Self::Held(Plane::Varied(heights)) = self {
            let bytes = heights.map(f32::to_ne_bytes);
            *self = Self::Spooled(Arc::new(Spooled::new(spool, bytes.as_flattened())?));
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Plane<f32>) -> T) -> T {
        let recalled;
        read(match self {
            Self::Held(plane) => plane,
            Self::Spooled(spooled) => {
                recalled = recall(spooled, Plane::clone);
                &recalled
            }
        })
    }

    #[inline]
    pub(crate) fn get(&self, spot: Spot) -> f32 {
        match self {
            Self::Held(plane) => plane.get(spot),
            Self::Spooled(spooled) => recall(spooled, |plane| plane.get(spot)),
        }
    }

    #[inline]
    pub(crate) fn uniform(&self) -> Option<f32> {
        self.held()?.uniform()
    }

    pub(crate) fn to_array(&self) -> [f32; SPAN * SPAN] {
        self.read(Plane::to_array)
    }

    /// Whether the two are known to be equal without a look at each cell.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Held(own), Self::Held(other)) => own.is_shared_with(other),
            (Self::Spooled(own), Self::Spooled(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// Sets the bit of each cell at which the two differ.
    pub(crate) fn mark_differences(&self, other: &Self, marks: &mut Bits) {
        if !self.is_shared_with(other) {
            self.read(|own| other.read(|other| own.mark_differences(other, marks)));
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.held().map_or(size_of::<Spooled>(), Plane::bytes)
    }

    #[inline]
    fn held(&self) -> Option<&Plane<f32>> {
        if let Self::Held(plane) = self { Some(plane) } else { None }
    }
}

#[cold]
#[inline(never)]
fn recall<T>(spooled: &Arc<Spooled>, read: impl FnOnce(&Plane<f32>) -> T) -> T {
    RECENT.with_borrow_mut(|recent| {
        match recent.iter().rposition(|(own, _)| own.as_ptr() == Arc::as_ptr(spooled)) {
            Some(at) => recent[at..].rotate_left(1),
            None => {
                recent.drain(..usize::from(recent.len() == RECENT_PLANES));
                recent.push((Arc::downgrade(spooled), plane_of(spooled)));
            }
        }
        read(&recent[recent.len() - 1].1)
    })
}

/// The spool stands in for memory, and no more can be done about its failure than about that of memory.
fn plane_of(spooled: &Spooled) -> Plane<f32> {
    let bytes = spooled.read().expect("a spool gives back what it was given");
    let samples = bytes.as_chunks().0;
    Plane::Varied(Arc::new(std::array::from_fn(|at| f32::from_ne_bytes(samples[at]))))
}
