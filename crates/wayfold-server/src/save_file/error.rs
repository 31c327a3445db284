//! What can go wrong with the save file.

use std::io;
use std::path::PathBuf;

use wayfold_file::FileError;

/// Why a server cannot use its [save file](crate::Settings::with_save_file). The file is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", file.display())]
#[non_exhaustive]
pub struct SaveError {
    /// The file, as the settings name it.
    pub file: PathBuf,
    /// What is wrong.
    pub fault: SaveFault,
}

/// The cause of a [`SaveError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveFault {
    /// Its folder does not exist.
    #[error("a save file must be in a folder that exists; make the folder, or save elsewhere")]
    NoFolder,
    /// It is a folder, a device, or a symbolic link to nothing.
    #[error("this is not a file, nor a link to one; save to another name")]
    NotAFile,
    /// It, or its folder, cannot be written.
    #[error("the server cannot write to this file or to its folder: {0}")]
    Unwritable(io::Error),
    /// Another server has it.
    #[error("another server saves to it; wait until that one has stopped, or save to another file")]
    InUse,
    /// It cannot be read, is damaged, or is not a baked world.
    #[error(
        "the server cannot go on from this file, and will not replace it ({0}); restore it from a \
         copy, move it away, or save to another file"
    )]
    Unreadable(Box<FileError>),
    /// It was not saved from the world that is being served.
    #[error(
        "it holds another world, or was saved before this world was changed. To go on from it, \
         serve that file itself; to start afresh, move it away or save to another file"
    )]
    OtherWorld,
    /// Something else has written it since the server last did.
    #[error(
        "something else has written it while the server ran, so the server will not replace it"
    )]
    Replaced,
    /// The world holds a graph of a type that the server cannot save.
    #[error("this world cannot be saved: {0}")]
    Unsavable(Box<FileError>),
    /// The last save failed, and the edits went to another file.
    #[error("{cause}. The edits are in {} instead; to go on from them, move that file to this name", file.display())]
    SavedElsewhere {
        /// The file that has the edited world.
        file: PathBuf,
        /// Why the save file does not.
        cause: Box<SaveFault>,
    },
    /// The last save failed, and so did one to another file.
    #[error("{cause}. The edits that it does not hold are lost")]
    Lost {
        /// Why the save failed.
        cause: Box<SaveFault>,
    },
}
