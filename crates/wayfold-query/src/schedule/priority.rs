//! Which requests go first.

/// How soon a request is wanted. None is worked on while one of a higher priority is waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Priority {
    /// When there is nothing else to do.
    Low,
    /// In its turn.
    #[default]
    Normal,
    /// Before the usual requests.
    High,
    /// Before all others.
    Urgent,
}

impl Priority {
    pub(crate) const COUNT: usize = Self::Urgent as usize + 1;
}

slotmap::new_key_type! {
    /// Names a request to the queue or the callbacks that gave it out. It goes stale when the
    /// request is cancelled or its answer is handed over.
    pub struct Ticket;
}
