//! Every `tfmoved` command in the pages, the CI recipes and the help is parsed as the binary would parse it.

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::files;
use super::markdown::Page;
use crate::cli::Cli;

/// What may stand before a command on its line: prompts, YAML, shell keywords and launchers.
const LEAD_INS: [&str; 15] = [
    "$", "Next:", "-", "run:", "script:", "entry:", "command:", "if", "!", "then", "else", "do", "exec", "uvx", "time",
];

#[derive(Debug)]
struct Example {
    arguments: Vec<String>,
    /// A sentence may name a command without the arguments that it requires.
    is_in_a_sentence: bool,
}

impl Example {
    fn check(&self) -> Result<(), String> {
        // These would end the parsing before anything else is judged.
        let is_early_exit = |word: &&String| ["--help", "-h", "--version", "-V"].contains(&word.as_str());
        let may_be_partial = self.is_in_a_sentence || self.arguments.iter().any(|word| is_early_exit(&word));
        let words = self.arguments.iter().filter(|word| !is_early_exit(word)).map(|word| match word.as_str() {
            "ADDRESS" | "FROM" | "TO" => "aws_vpc.main",
            word => word,
        });
        let words: Vec<&str> = ["tfmoved"].into_iter().chain(words).collect();
        let matches = match Cli::command().try_get_matches_from(&words) {
            Err(error) if may_be_partial && error.kind() == ErrorKind::MissingRequiredArgument => {
                Cli::command().ignore_errors(true).try_get_matches_from(&words)
            }
            parsed => parsed,
        };
        let matches = matches.map_err(|error| error.to_string())?;
        let matches = matches.subcommand().map_or(&matches, |(_, own)| own);
        let sources = matches.try_get_raw("sources").into_iter().flatten().flatten();
        match sources.map(|source| source.to_string_lossy()).find(|source| !looks_like_a_path(source)) {
            Some(word) => Err(format!("`{word}` is read as a SOURCE. If it is a folder, write `{word}/`")),
            None => Ok(()),
        }
    }
}

/// Any word is a valid SOURCE, a misspelt command too, so the manual must make its sources look like paths.
fn looks_like_a_path(word: &str) -> bool {
    let is_placeholder = !word.contains(char::is_lowercase);
    word.contains(['/', '.', '$']) || is_placeholder || word == "tfplan"
}

/// Cuts a line at its unquoted shell operators, and drops its comment.
fn simple_commands(line: &str) -> Vec<&str> {
    let (mut commands, mut start, mut quote) = (Vec::new(), 0, None);
    let mut end = line.len();
    for (at, letter) in line.char_indices() {
        match (quote, letter) {
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, '#') if at == 0 || line[..at].ends_with(' ') => {
                end = at;
                break;
            }
            (None, '|' | '&' | ';' | '(' | ')' | '<' | '>') => {
                commands.push(&line[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    commands.push(&line[start..end]);
    commands
}

fn arguments_of(command: &str) -> Option<Vec<String>> {
    // A command with a stray quote must still be seen, and fail.
    let words = shlex::split(command).unwrap_or_else(|| {
        command.split_whitespace().chain(["--unbalanced-quote"]).map(str::to_owned).collect::<Vec<_>>()
    });
    let is_assignment = |word: &str| word.split_once('=').is_some_and(|(name, _)| !name.contains([' ', '-']));
    let words = words.iter().map(String::as_str).skip_while(|word| LEAD_INS.contains(word) || is_assignment(word));
    match words.collect::<Vec<_>>().as_slice() {
        ["tfmoved", rest @ ..] | ["cargo", "run", "--", rest @ ..] => {
            Some(rest.iter().map(|&own| own.into()).collect())
        }
        // YAML may put a whole command in quotes.
        [quoted] if quoted.starts_with("tfmoved ") => arguments_of(simple_commands(quoted)[0]),
        _ => None,
    }
}

fn in_script(text: &str) -> Vec<Example> {
    // An expression of GitHub Actions is one word.
    let text = text.replace("\\\n", " ").replace("${{ ", "${").replace(" }}", "}");
    let commands = text.lines().flat_map(simple_commands).filter_map(arguments_of);
    commands.map(|arguments| Example { arguments, is_in_a_sentence: false }).collect()
}

fn in_page(text: &str) -> Vec<Example> {
    let page = Page::new(text);
    let mut examples = Vec::new();
    for (language, block) in &page.blocks {
        let is_command = |line: &&str| *language != "console" || line.starts_with("$ ") || line.starts_with("Next: ");
        examples.extend(in_script(&block.lines().filter(is_command).collect::<Vec<_>>().join("\n")));
    }
    let cli = Cli::command();
    for code in page.inline_code() {
        // Such as `blocks --write`.
        let lacks_the_name = code.split_once(" --").is_some_and(|(first, _)| cli.find_subcommand(first).is_some());
        let found = in_script(&if lacks_the_name { format!("tfmoved {code}") } else { code });
        examples.extend(found.into_iter().map(|example| Example { is_in_a_sentence: true, ..example }));
    }
    examples
}

fn faults(place: &str, examples: &[Example]) -> Vec<String> {
    let fault = |example: &Example| {
        example.check().err().map(|error| format!("{place}: tfmoved {}\n{error}", example.arguments.join(" ")))
    };
    examples.iter().filter_map(fault).collect()
}

#[test]
fn every_command_in_the_pages_and_recipes_parses() {
    for (extensions, find) in [(&["md"][..], in_page as fn(&str) -> _), (&["yml", "yaml"], in_script)] {
        let found: Vec<_> = files(extensions).into_iter().map(|(path, text)| (path, find(&text))).collect();
        assert!(found.iter().any(|(_, examples)| !examples.is_empty()), "no command found in {extensions:?}");
        let all: Vec<_> = found.iter().flat_map(|(path, own)| faults(&path.to_string_lossy(), own)).collect();
        assert!(all.is_empty(), "{}", all.join("\n\n"));
    }
}

#[test]
fn every_example_in_the_help_parses() {
    let help = Cli::command().get_after_help().unwrap().to_string();
    // Two spaces set off the description.
    let commands: Vec<_> = help.lines().filter_map(|line| line.trim_start().split("  ").next()).collect();
    let examples = in_script(&commands.join("\n"));
    assert_eq!(examples.len(), help.matches("\n  tfmoved").count());
    assert_eq!(faults("--help", &examples), [""; 0]);
}

#[test]
fn a_misspelt_command_flag_or_value_is_rejected_wherever_it_stands() {
    let places = [
        "Run `COMMAND` first.",
        "```sh\nCOMMAND > out.txt  # it's a comment\n```",
        "```sh\nterraform show -json tfplan | NO_COLOR=1 COMMAND || exit 1\n```",
        "```console\n$ COMMAND\ntfmoved found nothing\n```",
        "```yaml\nsteps:\n  - name: tfmoved\n    run: COMMAND\n```",
        "```yaml\nscript:\n  - \"COMMAND > out.txt\"\n```",
    ];
    for (right, wrong) in [
        ("tfmoved blocks", "tfmoved blokcs"),
        ("tfmoved blocks --help", "tfmoved blokcs --help"),
        ("tfmoved blocks --verify", "tfmoved --verify blocks"),
        ("tfmoved check --base main --no-plan", "tfmoved chekc --no-plan"),
        ("tfmoved blocks --write", "tfmoved blocks --wirte"),
        ("tfmoved prune --write", "tfmoved check --write"),
        ("tfmoved check --fail-on destroy", "tfmoved check --fail-on destory"),
        ("tfmoved --keep-apart 'a.b[0]'", "tfmoved --keep-apart 'a.b[0'"),
        ("tfmoved --keep-apart 'a.b[0]'", "tfmoved --keep-apart 'a.b[0]"),
        ("cargo run -- --format json", "cargo run -- --format jsno"),
    ] {
        for place in places.iter().filter(|place| right.starts_with("tfmoved") || !place.contains('"')) {
            let verdicts = |command| {
                in_page(&place.replace("COMMAND", command)).iter().map(|own| own.check().is_ok()).collect::<Vec<_>>()
            };
            assert_eq!(verdicts(right), [true], "{right} in {place}");
            assert_eq!(verdicts(wrong), [false], "{wrong} in {place}");
        }
    }
}

#[test]
fn only_a_sentence_may_leave_out_a_required_argument() {
    let check = |page| in_page(page)[0].check();
    assert_eq!(check("Ask `tfmoved explain`."), Ok(()));
    assert!(check("```sh\ntfmoved explain\n```").is_err());
    assert!(check("Run `blocks --wirte`.").is_err());
}
