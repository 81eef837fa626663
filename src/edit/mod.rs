//! Changes to the user's configuration files. Every byte that is not a block's own is kept.

mod append;
mod cut;
mod files;

pub(crate) use append::{Addition, FileName, append_all};
pub(crate) use cut::{Removal, cut_all};
pub(crate) use files::EditError;
