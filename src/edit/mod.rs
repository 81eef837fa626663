//! Changes to the user's configuration files. Every byte that is not a block's own is kept.

mod append;
mod cut;
mod file_name;
mod files;

pub(crate) use append::{Addition, append_all};
pub(crate) use cut::{Removal, cut_all};
pub(crate) use file_name::FileName;
pub(crate) use files::EditError;
