//! The files beside one version of the code, as its `file` and `fileset` calls see them.

use std::path::{Component, Path, PathBuf};

use super::Files;
use super::files::MAX_FILE_BYTES;
use crate::text::decode;

/// The characters with which a pattern stands for more than one name.
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// Where one version of the code lies.
#[derive(Clone)]
pub(crate) struct Tree<'f> {
    pub(crate) files: &'f dyn Files,
    /// That of the root module, from which relative paths start.
    pub(crate) folder: PathBuf,
    /// Without links. Nothing outside it is read.
    pub(crate) top: PathBuf,
}

/// The first tree that has a file gives it.
#[derive(Default)]
pub(crate) struct DataFiles<'f>(pub(crate) Vec<Tree<'f>>);

impl DataFiles<'_> {
    pub(super) fn text(&self, path: &str) -> Option<String> {
        let (tree, file) = self.find(path)?;
        tree.files.read(&file).ok().filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES).map(decode)
    }

    /// What `fileset` gives, sorted. None if the folder that the pattern starts in is not there.
    pub(super) fn matching(&self, folder: &str, pattern: &str) -> Option<Vec<String>> {
        let pattern = pattern.trim_start_matches("./");
        let fixed = pattern.split(WILDCARDS).next()?;
        let (start, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
        // The engines tidy such a path, and a leading `!` means nothing to them.
        if start.split_terminator('/').any(|part| matches!(part, "" | "." | "..")) || rest.starts_with('!') {
            return None;
        }
        let (tree, real) = self.find(&format!("{folder}/{start}"))?;
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let spelled = |file: PathBuf| Some(file.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"));
        let names = tree.files.files_beneath(&real, depth).into_iter().filter_map(spelled);
        let mut found: Vec<String> =
            names.filter(|name| fast_glob::glob_match(rest, name)).map(|name| format!("{start}{name}")).collect();
        found.sort();
        Some(found)
    }

    /// Keys are printed, so the code of a pull request must not reach `.git/config` or a file of the machine.
    fn find(&self, path: &str) -> Option<(&Tree<'_>, PathBuf)> {
        let (tree, real) = self.0.iter().find_map(|tree| Some((tree, tree.files.real(&tree.folder.join(path))?)))?;
        let is_plain = |part: Component<'_>| !part.as_os_str().as_encoded_bytes().starts_with(b".");
        let is_allowed = Path::new(path).is_relative() && real.strip_prefix(&tree.top).ok()?.components().all(is_plain);
        is_allowed.then_some((tree, real))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Disk;

    fn with_files(names: &[&str], check: impl FnOnce(&DataFiles<'_>, &Path)) {
        let scratch = tempfile::tempdir().unwrap();
        let outside = scratch.path().canonicalize().unwrap();
        for name in names {
            std::fs::create_dir_all(outside.join(name).parent().unwrap()).unwrap();
            std::fs::write(outside.join(name), name).unwrap();
        }
        check(
            &DataFiles(vec![Tree { files: &Disk, folder: outside.join("top/app"), top: outside.join("top") }]),
            &outside,
        );
    }

    #[test]
    fn only_plain_files_beneath_the_top_are_read() {
        with_files(&["top/app/a.json", "top/b.json", "top/.git/config", "c.json"], |data, outside| {
            assert_eq!(data.text("./a.json").as_deref(), Some("top/app/a.json"));
            assert_eq!(data.text("../b.json").as_deref(), Some("top/b.json"));
            #[cfg(unix)]
            std::os::unix::fs::symlink(outside.join("c.json"), outside.join("top/app/link.json")).unwrap();
            for path in ["../../c.json", "../.git/config", "link.json", outside.join("c.json").to_str().unwrap()] {
                assert_eq!(data.text(path), None, "{path}");
            }
        });
    }

    #[test]
    fn patterns_match_as_in_the_engines() {
        with_files(&["top/app/a.yml", "top/app/teams/b.yaml", "top/app/teams/eu/c.yaml"], |data, _| {
            assert_eq!(data.matching(".", "teams/*.yaml").unwrap(), ["teams/b.yaml"]);
            assert_eq!(data.matching("./teams", "**/*.yaml").unwrap(), ["b.yaml", "eu/c.yaml"]);
            assert_eq!(data.matching(".", "**/*.{yml,yaml}").unwrap(), ["a.yml", "teams/b.yaml", "teams/eu/c.yaml"]);
            assert_eq!(data.matching(".", "*/*/c.yaml").unwrap(), ["teams/eu/c.yaml"]);
            assert_eq!(data.matching(".", "built/*"), None);
        });
    }
}
