//! Writes a project as HCL.

mod cursor;
mod hcl;
mod resources;
mod wiring;

use std::path::{Path, PathBuf};

use super::Seed;
use super::change::Vaults;
use super::model::Part;
use crate::case::files::Tree;
use crate::case::vault::ADDRESS_VARIABLES;
use hcl::{Block, Code, Expression};

/// The alias of the second Vault server's provider.
const ALIAS: &str = "second";

pub fn project(parts: &[Part], seed: Seed, vaults: Vaults) -> Tree {
    let mut root = Code::default();
    let aliases: &[Option<&str>] = match vaults {
        Vaults::None => &[],
        Vaults::One => &[None],
        Vaults::Two => &[None, Some(ALIAS)],
    };
    for (alias, variable) in aliases.iter().zip(ADDRESS_VARIABLES) {
        root.variables.push(Block::new("variable", &[variable]).with("type", Expression::code("string")));
        let provider = Block::new("provider", &["vault"])
            .with_all(alias.map(|alias| ("alias", Expression::text(alias))))
            .with("address", Expression::Code(format!("var.{variable}")));
        root.blocks.push(provider);
    }

    let mut folders = Vec::new();
    for part in parts {
        let modules = wiring::write(part, seed, &mut root);
        folders.extend(modules.into_iter().map(|(module, code)| (Path::new("modules").join(&module.folder), code)));
    }
    folders.push((PathBuf::new(), root));
    let files =
        |(folder, code): (PathBuf, Code)| code.files().map(move |(name, text)| (folder.join(name), text.into()));
    folders.into_iter().flat_map(files).collect()
}
