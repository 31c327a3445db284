//! Where a server listens, whom it serves, and how much.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use wayfold_query::core::Vec3;
use wayfold_query::core::internal::check;

use crate::save_file::Place;
use crate::{SaveError, StartError};

/// No count of calls or connections may be set higher, and no time longer.
const MOST_AT_ONCE: usize = 1 << 20;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(86_400);

/// How a [`Server`](crate::Server) runs. By default it is on loopback, takes edits, and has a worker
/// for each core.
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) address: SocketAddr,
    pub(crate) token: Option<Token>,
    pub(crate) is_read_only: bool,
    pub(crate) threads: usize,
    pub(crate) save_file: Option<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) title: String,
    pub(crate) trip: Option<[Vec3; 2]>,
}

/// What callers may ask of a server. Together these bound its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes of a call's body.
    pub body: usize,
    /// The requests in a batch.
    pub batch: usize,
    /// The bytes of replies after which a batch starts no more requests.
    pub reply: usize,
    /// The calls that may be waiting for a worker, or running.
    pub queue: usize,
    /// The open connections.
    pub connections: usize,
    /// How long a call may take over each part: its head, its body, and its work. A connection is
    /// also closed when it has been idle, or has taken none of its reply, for this long.
    pub timeout: Duration,
    /// Those of each request.
    pub request: wayfold_protocol::Limits,
}

/// A secret, which stays out of logs.
#[derive(Clone)]
pub(crate) struct Token(pub(crate) String);

impl Settings {
    /// The port, unless another is given.
    pub const DEFAULT_PORT: u16 = 7878;

    /// Sets where it listens. Port 0 takes any that is free. Any address but loopback needs a
    /// [token](Self::with_token).
    pub fn with_address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Serves only callers who send `Authorization: Bearer <token>`.
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self { token: Some(Token(token.into())), ..self }
    }

    /// Whether it refuses whatever would change the world or the crowd.
    pub fn with_read_only(self, is_read_only: bool) -> Self {
        Self { is_read_only, ..self }
    }

    /// Sets the number of workers; 0 is one for each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Names the file that keeps the edits. `POST /v1/save` writes it, and so does stopping the
    /// server. A caller never names a file, and a read-only server uses none.
    ///
    /// If the file exists and came from the world that is served, the server goes on from it. If it
    /// is any other file, or another server saves to it, the server does not start.
    pub fn with_save_file(self, file: impl Into<PathBuf>) -> Self {
        Self { save_file: Some(file.into()), ..self }
    }

    /// Replaces the limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets what the viewer calls the world.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the route that the viewer opens with. By default it picks one.
    pub fn with_trip(self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        Self { trip: Some([from.into(), to.into()]), ..self }
    }

    /// Whether a server would start with these, as far as can be told without loading a world.
    pub fn validate(&self) -> Result<(), StartError> {
        let Self { address, token, limits, .. } = self;
        match token {
            None if address.ip().to_canonical().is_loopback() => {}
            None => return Err(StartError::NeedsToken(*address)),
            Some(token) => {
                let is_word =
                    !token.0.is_empty() && token.0.bytes().all(|it| it.is_ascii_graphic());
                check::that(is_word, "the token", "not usable", "printable ASCII with no spaces")?;
            }
        }
        for (name, limit) in [("the queue", limits.queue), ("connections", limits.connections)] {
            let (name, expected) =
                (format!("the limit on {name}"), format!("from 1 to {MOST_AT_ONCE}"));
            check::that((1..=MOST_AT_ONCE).contains(&limit), name, limit, expected)?;
        }
        let is_time = !limits.timeout.is_zero() && limits.timeout <= LONGEST_TIMEOUT;
        let timeout = format_args!("{:?}", limits.timeout);
        check::that(is_time, "the timeout", timeout, "above 0, and at most a day")?;
        self.save_place()?;
        Ok(())
    }

    /// Where the server saves, if it does.
    pub(crate) fn save_place(&self) -> Result<Option<Place>, SaveError> {
        self.save_file.as_deref().filter(|_| !self.is_read_only).map(Place::find).transpose()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, Self::DEFAULT_PORT).into(),
            token: None,
            is_read_only: false,
            threads: 0,
            save_file: None,
            limits: Limits::DEFAULT,
            title: "world".into(),
            trip: None,
        }
    }
}

impl Limits {
    /// What a server has unless it is given others.
    pub const DEFAULT: Self = Self {
        body: 1 << 20,
        batch: 4096,
        reply: 16 << 20,
        queue: 256,
        connections: 512,
        timeout: Duration::from_secs(10),
        request: wayfold_protocol::Limits::SHARED,
    };
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
