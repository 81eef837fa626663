//! The manual's examples, help and man page. `src/cli/manual_tests/` parses its other commands, and follows its links.

use crate::case::Case;
use crate::recorded::tfmoved;

#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    trycmd::TestCases::new()
        .register_bin("tfmoved", std::path::Path::new(env!("CARGO_BIN_EXE_tfmoved")))
        .case("README.md")
        .case("docs/**/*.md");
}

fn code_blocks(language: &str) -> Vec<String> {
    let pages =
        walkdir::WalkDir::new("docs").into_iter().map(|entry| entry.unwrap().into_path()).chain(["README.md".into()]);
    let texts = pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| std::fs::read_to_string(path).unwrap());
    let blocks = |text: String| {
        text.split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    texts.flat_map(blocks).collect()
}

#[test]
fn the_settings_in_the_docs_are_accepted() {
    let (case, blocks) = (Case::new("no-changes"), code_blocks("toml"));
    assert!(!blocks.is_empty());
    for block in blocks {
        let version = if block.contains("version = 1") { "" } else { "version = 1\n" };
        std::fs::write(case.folder.join(".tfmoved.toml"), format!("{version}{block}")).unwrap();
        case.run(&[], &[0]);
    }
}

#[test]
fn completions_and_the_man_page_cover_every_command() {
    for arguments in [
        &["man"][..],
        &["completions", "bash"],
        &["completions", "zsh"],
        &["completions", "fish"],
        &["completions", "powershell"],
    ] {
        let output = tfmoved().args(arguments).assert().success();
        let text = String::from_utf8_lossy(&output.get_output().stdout).replace("\\-", "-");
        assert!(["keep-apart", "fail-on", "write"].iter().all(|flag| text.contains(flag)), "{arguments:?}");
    }
}
