//! What the latest searches in slices have lacked, over all their tries.
//!
//! Such a search may take longer than a streamer keeps a requested sector. If it named only those that are missing, it
//! could lose its first sectors before it had its last, for ever.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Mutex, PoisonError};

use crate::{NotLoaded, Sector};

/// How many questions are remembered.
const MOST: usize = 64;

/// Each question by a hash. The latest comes last.
#[derive(Debug, Default)]
pub struct Lacked(Mutex<VecDeque<(u64, BTreeSet<Sector>)>>);

impl Lacked {
    /// Notes how a try at a question has ended. An error gains the sectors that earlier tries have lacked.
    pub fn note(&self, question: u64, missed: Option<&mut NotLoaded>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier =
            all.iter().position(|known| known.0 == question).and_then(|at| all.remove(at));
        if let Some(missed) = missed {
            let mut sectors = earlier.unwrap_or_default().1;
            sectors.extend(&missed.sectors);
            missed.sectors = sectors.iter().copied().collect();
            let surplus = (all.len() + 1).saturating_sub(MOST);
            all.drain(..surplus);
            all.push_back((question, sectors));
        }
    }
}
