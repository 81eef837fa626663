//! The YAML, JSON and CSV files that a module's code may make instances from.

use std::path::{Path, PathBuf};

use crate::config::{Disk, Files, is_code, is_variable_file};
use crate::text::decode;

/// Each extension, with the function that reads such a file.
const DECODERS: [(&str, &str); 4] =
    [("yaml", "yamldecode"), ("yml", "yamldecode"), ("json", "jsondecode"), ("csv", "csvdecode")];

/// A module that decodes something. Its text is searched, since paths are often put together from variables.
pub(super) struct Decoding {
    pub(super) folder: PathBuf,
    code: String,
}

impl Decoding {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let names = Disk.names_in(folder).into_iter().filter(|own| is_code(own));
        let code: String = names.flat_map(|own| Disk.read(&folder.join(own))).map(decode).collect();
        DECODERS.iter().any(|(_, function)| code.contains(function)).then(|| Self { folder: folder.to_owned(), code })
    }

    /// It names the file or its folder, or the file lies beneath it and some name is left to a variable or a pattern.
    pub(super) fn may_read(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let Some((extension, function)) = decoder_for(&name) else { return false };
        let quotes = |name: &str, ends: &[char]| {
            let mut places = ['"', '/'].into_iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
            places.any(|(start, end)| self.code.contains(&format!("{start}{name}{end}")))
        };
        let leaves_names_open =
            || ["fileset(", "file(var.", &format!("}}.{extension}\"")].iter().any(|sign| self.code.contains(sign));
        let names_its_folder =
            || file.parent().and_then(Path::file_name).is_some_and(|own| quotes(&own.to_string_lossy(), &['"', '/']));
        self.code.contains(function)
            && (quotes(&name, &['"']) || (file.starts_with(&self.folder) || names_its_folder()) && leaves_names_open())
    }
}

pub(super) fn is_decoder(function: &str) -> bool {
    DECODERS.iter().any(|(_, own)| *own == function)
}

pub(super) fn is_data_file(name: &str) -> bool {
    decoder_for(name).is_some()
}

fn decoder_for(name: &str) -> Option<(&'static str, &'static str)> {
    let extension = name.rsplit_once('.').filter(|_| !is_code(name) && !is_variable_file(name))?.1;
    DECODERS.into_iter().find(|(own, _)| *own == extension)
}
