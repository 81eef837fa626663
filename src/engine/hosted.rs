//! HCP Terraform and Terraform Enterprise, where a plan is a run on someone else's machine.

use std::path::Path;

use serde_json::Value;

use super::Layout;
use super::folder::configuration_files;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hosted {
    CloudBlock,
    RemoteBackend,
}

impl Hosted {
    /// What the code declares, since that is known before any `init`.
    pub(crate) fn declared_in(layout: &Layout) -> Option<Self> {
        configuration_files(&layout.code_folder).find_map(|file| Self::in_file(&file))
    }

    fn in_file(file: &Path) -> Option<Self> {
        let text = text::decode(std::fs::read(file).ok()?);
        if !text.contains("cloud") && !text.contains("remote") {
            None
        } else if file.extension().is_some_and(|extension| extension == "json") {
            Self::in_json(&text)
        } else {
            Self::in_hcl(&text)
        }
    }

    fn in_hcl(text: &str) -> Option<Self> {
        let body = hcl_edit::parser::parse_body(text).ok()?;
        let mut settings = body.get_blocks("terraform").flat_map(|block| block.body.blocks());
        settings.find_map(|block| match (block.ident.as_str(), block.labels.first().map(|label| label.as_str())) {
            ("cloud", None) => Some(Self::CloudBlock),
            ("backend", Some("remote")) => Some(Self::RemoteBackend),
            _ => None,
        })
    }

    fn in_json(text: &str) -> Option<Self> {
        /// Any block may be written as an object or as an array of them.
        fn blocks<'a>(parent: &'a Value, name: &str) -> &'a [Value] {
            parent.get(name).map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
        }
        let document: Value = serde_json::from_str(text).ok()?;
        blocks(&document, "terraform").iter().find_map(|settings| {
            let is_remote = blocks(settings, "backend").iter().any(|backend| backend.get("remote").is_some());
            settings.get("cloud").map(|_| Self::CloudBlock).or(is_remote.then_some(Self::RemoteBackend))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_terraform_block_counts() {
        assert_eq!(Hosted::in_hcl("terraform {\n  cloud {}\n}\n"), Some(Hosted::CloudBlock));
        assert_eq!(Hosted::in_hcl("terraform {\n  backend \"remote\" {}\n}\n"), Some(Hosted::RemoteBackend));
        assert_eq!(Hosted::in_hcl("terraform {\n  # cloud {}\n  backend \"s3\" {}\n}\n"), None);
        assert_eq!(Hosted::in_hcl("resource \"a\" \"b\" {\n  cloud {}\n}\n"), None);
        assert_eq!(Hosted::in_json(r#"{"terraform": {"cloud": {}}}"#), Some(Hosted::CloudBlock));
        assert_eq!(Hosted::in_json(r#"{"terraform": [{"backend": {"remote": {}}}]}"#), Some(Hosted::RemoteBackend));
        assert_eq!(Hosted::in_json(r#"{"locals": {"cloud": {}}}"#), None);
    }
}
