//! A chunk's heights or its areas, which a bake may keep in a spool.

use std::any::Any;
use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Weak};

use wayfold_core::Spool;
use wayfold_core::internal::Spooled;
use wayfold_core::internal::bytes::{Reader, Store, Writer};

use super::{Bits, Plane, SPAN, Spot};

/// How many spooled planes a thread keeps. A bake goes from chunk to chunk, and reads a few at a time.
const RECENT_PLANES: usize = 32;

/// A weak pointer keeps its address from being used again, and does not keep the spool.
type Recalled = (Weak<Spooled>, Box<dyn Any>);

thread_local! {
    /// The latest comes last.
    static RECENT: RefCell<Vec<Recalled>> = const { RefCell::new(Vec::new()) };
}

pub(crate) trait Sample: Copy + PartialEq + Store + 'static {}

impl<T: Copy + PartialEq + Store + 'static> Sample for T {}

/// They are only ever read by value, so those in a spool serve like any others.
#[derive(Clone, Debug)]
pub(crate) enum Samples<T> {
    Held(Plane<T>),
    /// They are never uniform.
    Spooled(Arc<Spooled>),
}

impl<T: Sample> Samples<T> {
    /// Moves them to a spool, unless they take no memory.
    pub(crate) fn put_in(&mut self, spool: &Spool) -> io::Result<()> {
        if let Self::Held(Plane::Varied(values)) = self {
            let bytes = Writer::collect(|out| _ = out.list(&values[..]));
            *self = Self::Spooled(Arc::new(Spooled::new(spool, &bytes)?));
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn read<U>(&self, read: impl FnOnce(&Plane<T>) -> U) -> U {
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
    pub(crate) fn get(&self, spot: Spot) -> T {
        match self {
            Self::Held(plane) => plane.get(spot),
            Self::Spooled(spooled) => recall(spooled, move |plane| plane.get(spot)),
        }
    }

    pub(crate) fn set(&mut self, spot: Spot, value: T) {
        match self {
            Self::Held(plane) => plane.set(spot, value),
            Self::Spooled(spooled) => {
                *self = Self::Held(recall(spooled, Plane::clone));
                self.set(spot, value);
            }
        }
    }

    #[inline]
    pub(crate) fn uniform(&self) -> Option<T> {
        self.held()?.uniform()
    }

    pub(crate) fn to_array(&self) -> [T; SPAN * SPAN] {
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
    fn held(&self) -> Option<&Plane<T>> {
        if let Self::Held(plane) = self { Some(plane) } else { None }
    }
}

#[cold]
#[inline(never)]
fn recall<T: Sample, U>(spooled: &Arc<Spooled>, read: impl FnOnce(&Plane<T>) -> U) -> U {
    RECENT.with_borrow_mut(|recent| {
        match recent.iter().rposition(|(own, _)| own.as_ptr() == Arc::as_ptr(spooled)) {
            Some(at) => recent[at..].rotate_left(1),
            None => {
                recent.drain(..usize::from(recent.len() == RECENT_PLANES));
                // The spool stands in for memory, and no more can be done about its failure than about that of memory.
                let plane = plane_in::<T>(spooled).expect("a spool gives back what it was given");
                recent.push((Arc::downgrade(spooled), Box::new(plane)));
            }
        }
        read(recent[recent.len() - 1].1.downcast_ref().expect("they are read as what they are"))
    })
}

fn plane_in<T: Sample>(spooled: &Spooled) -> io::Result<Plane<T>> {
    let values: Arc<[T]> = Reader::new(&spooled.read()?).get().map_err(io::Error::other)?;
    values.try_into().map(Plane::Varied).map_err(|_| io::ErrorKind::InvalidData.into())
}
