//! The manual's examples, help and man page.

use crate::case::Case;
use crate::recorded::tfmoved;

#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    trycmd::TestCases::new()
        .register_bin("tfmoved", std::path::Path::new(env!("CARGO_BIN_EXE_tfmoved")))
        .case("README.md")
        .case("docs/*.md");
}

fn code_blocks(language: &str) -> Vec<String> {
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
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

/// These need an engine or a project, so only their arguments are checked here.
#[test]
fn the_other_commands_in_the_docs_are_well_formed() {
    let blocks = code_blocks("sh");
    let commands: Vec<_> = blocks
        .iter()
        .flat_map(|block| block.lines())
        .filter_map(|line| line.rsplit("| ").next()?.strip_prefix("tfmoved "))
        .collect();
    assert!(commands.len() > 10);
    for command in commands {
        let words = shlex::split(command)
            .unwrap()
            .into_iter()
            .take_while(|word| !["--", ">", "&&", "||"].contains(&word.as_str()));
        tfmoved().args(words).arg("--help").assert().success();
    }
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
