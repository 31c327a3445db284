//! The signals that ask a process to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC, CtrlClose, ctrl_c, ctrl_close};

/// Ctrl-C and SIGTERM. Once they are caught, neither ends the process again, so no later one cuts a
/// save short.
#[cfg(unix)]
pub(crate) struct Signals(Signal, Signal);
#[cfg(windows)]
pub(crate) struct Signals(CtrlC, CtrlClose);

impl Signals {
    pub(crate) async fn catch() -> io::Result<Self> {
        #[cfg(unix)]
        let signals = Self(signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        #[cfg(windows)]
        let signals = Self(ctrl_c()?, ctrl_close()?);
        Ok(signals)
    }

    pub(crate) async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
