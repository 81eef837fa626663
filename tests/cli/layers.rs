//! The top-level modules import in one direction only.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those before it. `docs/architecture.md` lists them in this order.
const LAYERS: &str = "text slice parallel address value plan catalog words config stack settings model matching \
                      moves analysis state engine base diff edit verify migrate render cli api";

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The name after each `crate::`. A group such as `crate::{a, b}` gives an empty name, which fails the test.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let paths =
        code.lines().filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn no_module_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    let mut faults = Vec::new();
    for file in files_in(source.clone()).iter().filter(|file| file.extension().is_some_and(|own| own == "rs")) {
        let module = file.strip_prefix(&source).unwrap().with_extension("");
        let top = module.iter().next().unwrap().to_str().unwrap();
        // Unit tests may use any module, for instance to render what they built.
        if ["lib", "main", "testing"].contains(&top) || module.iter().any(|part| part == "tests") {
            continue;
        }
        let own = rank(top).unwrap_or_else(|| panic!("give `{top}` its place in LAYERS"));
        let code = fs::read_to_string(file).unwrap();
        let code = code.split("mod tests {").next().unwrap();
        let later = imports(code).filter(|name| rank(name).is_none_or(|other| other > own));
        faults.extend(later.map(|name| format!("{} imports crate::{name}", file.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
