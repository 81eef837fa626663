//! HCP Terraform and Terraform Enterprise, where a plan is a run on someone else's machine.

use super::Layout;
use crate::config::RootFiles;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hosted {
    CloudBlock,
    RemoteBackend,
}

impl Hosted {
    /// What the code declares, since that is known before any `init`.
    pub(crate) fn declared_in(layout: &Layout) -> Option<Self> {
        match RootFiles::read(&layout.code_folder).backend()? {
            "cloud" => Some(Self::CloudBlock),
            "remote" => Some(Self::RemoteBackend),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_terraform_block_counts() {
        for (name, text, hosted) in [
            ("a.tf", "terraform {\n  cloud {}\n}\n", Some(Hosted::CloudBlock)),
            ("a.tf", "terraform {\n  backend \"remote\" {}\n}\n", Some(Hosted::RemoteBackend)),
            ("a.tf", "terraform {\n  # cloud {}\n  backend \"s3\" {}\n}\n", None),
            ("a.tf", "resource \"a\" \"b\" {\n  cloud {}\n}\n", None),
            ("a.tf.json", r#"{"terraform": {"cloud": {}}}"#, Some(Hosted::CloudBlock)),
            ("a.tf.json", r#"{"terraform": [{"backend": {"remote": {}}}]}"#, Some(Hosted::RemoteBackend)),
            ("a.tf.json", r#"{"locals": {"cloud": {}}}"#, None),
        ] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(name), text).unwrap();
            assert_eq!(Hosted::declared_in(&Layout::at(folder.path().to_owned())), hosted, "{text}");
        }
    }
}
