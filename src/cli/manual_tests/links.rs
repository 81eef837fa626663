//! Every relative link leads somewhere, and the README leads to every page.

use std::path::Path;

use super::files;
use super::markdown::{Page, link_targets};

fn broken_links<'p>(path: &Path, page: &'p Page<'_>) -> Vec<&'p str> {
    let resolves = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { path.to_owned() } else { path.with_file_name(file) };
        match anchor {
            "" => target.exists(),
            _ => std::fs::read_to_string(target).is_ok_and(|text| Page::new(&text).anchors().any(|own| own == anchor)),
        }
    };
    page.links().into_iter().filter(|link| !link.contains("://") && !resolves(link)).collect()
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for (path, text) in files(&["md"]) {
        broken.extend(broken_links(&path, &Page::new(&text)).iter().map(|link| format!("{}: {link}", path.display())));
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_page_and_a_missing_anchor_are_noticed() {
    let page = Page::new(
        "[a](running.md#--verify), [`b`](running.md#verify), ![c](none.svg), [d](#none), [e](../LICENSE), `[f](code)`",
    );
    assert_eq!(broken_links(Path::new("docs/guards.md"), &page), ["running.md#verify", "none.svg", "#none"]);
}

#[test]
fn the_tables_of_the_readme_name_every_page() {
    let readme = std::fs::read_to_string("README.md").unwrap();
    let rows = readme.lines().filter(|line| line.starts_with('|'));
    let listed: Vec<&Path> = rows.flat_map(link_targets).map(Path::new).collect();
    let pages = files(&["md"]).into_iter().map(|(path, _)| path).filter(|path| path.starts_with("docs"));
    let missing: Vec<_> = pages.filter(|path| !listed.contains(&path.as_path())).collect();
    assert!(missing.is_empty(), "the README does not list {missing:?}");
}
