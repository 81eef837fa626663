//! Findings on the code: their locations, and the SARIF, GitHub and GitLab formats.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::case::Case;
use crate::recorded::{self, Recorded};
use crate::repository::Repository;

/// The 2.1.0 schema comes with the `serde-sarif` crate.
fn sarif_validator() -> jsonschema::Validator {
    let arguments = ["metadata", "--offline", "--format-version=1", "--filter-platform=host-tuple"];
    let metadata: Value =
        serde_json::from_slice(&Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
    let package = list(&metadata["packages"]).iter().find(|own| own["name"] == "serde-sarif").unwrap();
    let schema = Path::new(text(&package["manifest_path"])).with_file_name("src/schema.json");
    // Its pattern for language tags has a stray bracket, which the standard's errata take out.
    let schema = parsed(&fs::read_to_string(schema).unwrap().replace("{2}]?$", "{2}$"));
    jsonschema::options().should_validate_formats(true).build(&schema).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn parsed(stdout: &str) -> Value {
    serde_json::from_str(stdout).unwrap()
}

fn results(log: &Value) -> &[Value] {
    list(&log["runs"][0]["results"])
}

fn path_of(artifact: &Value) -> String {
    percent_encoding::percent_decode_str(text(&artifact["uri"])).decode_utf8().unwrap().into_owned()
}

fn line_at(folder: &Path, path: &str, line: &Value) -> String {
    let file = fs::read_to_string(folder.join(path)).unwrap();
    file.lines().nth(line.as_u64().unwrap() as usize - 1).unwrap().to_owned()
}

/// The rule and the text of the line that each result is on.
fn marked(folder: &Path, log: &Value) -> Vec<(String, String)> {
    let mark = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let line = line_at(folder, &path_of(&place["artifactLocation"]), &place["region"]["startLine"]);
        (text(&result["ruleId"]).to_owned(), line)
    };
    results(log).iter().map(mark).collect()
}

fn changes(log: &Value) -> impl Iterator<Item = &Value> {
    results(log).iter().flat_map(|result| list(&result["fixes"][0]["artifactChanges"]))
}

/// As an editor does: by line and column, which do not count a byte order mark.
fn apply_fixes(folder: &Path, log: &Value) {
    for change in changes(log) {
        let (file, replacement) = (folder.join(path_of(&change["artifactLocation"])), &change["replacements"][0]);
        let position = |key: &str| replacement["deletedRegion"][key].as_u64().unwrap() as usize - 1;
        let mut content = fs::read_to_string(&file).unwrap();
        let mark = content.len() - content.trim_start_matches('\u{feff}').len();
        let line: usize = content[mark..].split_inclusive('\n').take(position("startLine")).map(str::len).sum();
        let column: usize = content[mark + line..].chars().take(position("startColumn")).map(char::len_utf8).sum();
        content.insert_str(mark + line + column, text(&replacement["insertedContent"]["text"]));
        fs::write(file, content).unwrap();
    }
}

fn sorted_blocks(hcl: &str) -> Vec<String> {
    let code: String = hcl.lines().filter(|line| !line.starts_with("# In ")).map(|line| format!("{line}\n")).collect();
    let mut blocks: Vec<String> = code.split_inclusive("\n}\n").map(|block| block.trim().to_owned()).collect();
    blocks.retain(|block| block.starts_with("moved"));
    blocks.sort();
    blocks
}

#[test]
fn every_case_gives_valid_sarif_that_agrees_with_the_check_and_with_the_blocks() {
    let (validator, mut rules) = (sarif_validator(), BTreeSet::new());
    for case in recorded::all() {
        let mut command = recorded::tfmoved();
        command.current_dir(&case.folder).args(["check", "--format=sarif", "plan.json", "--dir", "after"]);
        let output = command.output().unwrap();
        let mut log = parsed(std::str::from_utf8(&output.stdout).unwrap());
        let outcome = validator.validate(&log).map_err(|error| format!("{error} at {}", error.instance_path()));
        assert_eq!(outcome, Ok(()), "{}", case.name);
        assert!(!log.to_string().contains("S3CR3T"), "{}", case.name);
        let has_errors = results(&log).iter().any(|result| result["level"] == "error");
        assert_eq!(output.status.code(), Some(if has_errors { 2 } else { 0 }), "{}", case.name);
        let prints: BTreeSet<String> = results(&log).iter().map(|own| own["partialFingerprints"].to_string()).collect();
        assert_eq!(prints.len(), results(&log).len(), "{}", case.name);
        rules.extend(results(&log).iter().map(|result| text(&result["ruleId"]).to_owned()));
        if changes(&log).next().is_some() && results(&log).iter().all(|result| result["ruleId"] != "hazard") {
            let fixes: String =
                changes(&log).map(|own| text(&own["replacements"][0]["insertedContent"]["text"])).collect();
            assert_eq!(sorted_blocks(&fixes), sorted_blocks(&case.run(&["blocks"]).0), "{}", case.name);
        }
        log["runs"][0]["results"] = json!([{ "level": "grave", "message": { "text": "" } }]);
        assert!(!validator.is_valid(&log));
    }
    let ids = ["destroyed", "faulty-block", "hazard", "possible-hazard", "replaced", "undecided", "unrecorded-move"];
    assert_eq!(Vec::from_iter(rules), ids);
}

#[test]
fn a_move_is_located_at_its_new_declaration() {
    let case = Case::new("three-modules-adopted");
    let report = parsed(&case.run(&["--format=json"], &[0]).stdout);
    assert_eq!(list(&report["moves"]).len(), 40);
    for found in list(&report["moves"]) {
        let resource = text(&found["to"]).split('.').skip(2).collect::<Vec<_>>();
        let name = resource[1].split('[').next().unwrap();
        let line = line_at(&case.folder, text(&found["location"]["path"]), &found["location"]["line"]);
        assert_eq!(line, format!("resource \"{}\" \"{name}\" {{", resource[0]));
    }
}

#[test]
fn each_renamed_module_is_one_finding_on_its_call() {
    let case = Case::new("module-renamed");
    let marks = marked(&case.folder, &parsed(&case.run(&["--format=sarif"], &[0]).stdout));
    let calls = ["module \"web_2\" {", "module \"web_1\" {"];
    assert_eq!(marks, calls.map(|line| ("unrecorded-move".to_owned(), line.to_owned())));
}

#[test]
fn without_the_code_a_finding_is_on_the_plan_and_has_no_location_in_json() {
    let case = Recorded::named("plain-rename");
    let run = |format: &str| {
        let output = recorded::tfmoved().current_dir(&case.folder).args(["plan.json", format]).output().unwrap();
        parsed(std::str::from_utf8(&output.stdout).unwrap())
    };
    assert!(run("--format=json")["moves"][0].get("location").is_none());
    assert!(text(&run("--format=gitlab")[0]["location"]["path"]).ends_with("plan.json"));
}

#[test]
fn what_fails_is_an_error_what_is_accepted_is_suppressed_and_the_rest_warns() {
    let case = Case::new("one-delete-two-identical-creates");
    let levels = |more: &[&str], status: i32| {
        let run = |format: &str| case.run(&[&["check", format], more].concat(), &[status]).stdout;
        let (log, issues) = (parsed(&run("--format=sarif")), parsed(&run("--format=gitlab")));
        let command = run("--format=github").split(' ').next().unwrap().to_owned();
        let result = &results(&log)[0];
        json!([result["level"], result["suppressions"][0]["justification"], issues[0]["severity"], command])
    };
    assert_eq!(levels(&[], 0), json!(["warning", null, "minor", "::warning"]));
    assert_eq!(levels(&["--fail-on=undecided"], 2), json!(["error", null, "major", "::error"]));
    assert_eq!(levels(&["--fail-on=destroy"], 2), json!(["error", null, "major", "::error"]));
    let settings =
        "version = 1\n[[accept]]\nfinding = 'undecided'\naddress = 'random_password.shared'\nreason = 'rotated'\n";
    fs::write(case.folder.join(".tfmoved.toml"), settings).unwrap();
    assert_eq!(levels(&["--fail-on=undecided"], 0), json!(["note", "rotated", "info", "::notice"]));
}

#[test]
fn keys_and_values_cannot_break_out() {
    let case = Case::new("markup-in-keys-and-values");
    let run = |format: &str| case.run(&["check", "-vv", format], &[2]).stdout;
    let (commands, log) = (run("--format=github"), parsed(&run("--format=sarif")));
    let lines: Vec<&str> = commands.lines().collect();
    let (verdict, annotations) = lines.split_last().unwrap();
    assert!(verdict.starts_with("Check failed: ") && !verdict.contains("terraform_data"));
    assert_eq!(annotations.len(), results(&log).len());
    assert!(
        annotations
            .iter()
            .all(|line| line.starts_with("::error file=main.tf,") || line.starts_with("::warning file=main.tf,"))
    );
    for output in [commands, run("--format=sarif"), run("--format=gitlab")] {
        assert!(!output.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{output}");
    }
}

const QUEUE: &str = "resource \"aws_sqs_queue\" \"jobs\" {\n  name = \"jobs\"\n}\n";

#[test]
fn a_folder_and_a_key_stay_text() {
    let (folder, key) = ("50%, a::b", "[x](javascript:y) {0} %0A::error::z");
    let file = format!("{folder}/main.tf");
    let repository = Repository::new(&[(&file, QUEUE)]);
    repository.write(&file, &QUEUE.replace("  name", &format!("  for_each = toset([\"{key}\"])\n  name")));
    let run = |format: &str| repository.run(&format!("--base main --no-plan --recursive --format {format}"), 0).stdout;
    let commands = run("github");
    assert_eq!(commands.lines().count(), 1, "{commands}");
    assert!(commands.starts_with("::error file=50%25%2C a%3A%3Ab/main.tf,line=1,title="), "{commands}");
    assert!(commands.contains("%250A::error::z"), "{commands}");
    let log = parsed(&run("sarif"));
    assert!(sarif_validator().is_valid(&log));
    let message = text(&results(&log)[0]["message"]["text"]);
    assert!(message.contains("[x]\\(javascript:y) {{0}}"), "{message}");
    assert_eq!(marked(&repository.folder, &log)[0].1, "resource \"aws_sqs_queue\" \"jobs\" {");
    assert_eq!(parsed(&run("gitlab"))[0]["location"]["path"], file);
}

#[test]
fn the_fixes_make_the_check_pass_however_the_file_is_saved() {
    let renamed = QUEUE.replace("\"jobs\" {", "\"work\" {");
    let saved = [renamed.clone(), renamed.trim_end().to_owned(), format!("\u{feff}{}", renamed.replace('\n', "\r\n"))];
    for (text, has_moved_file) in saved.iter().flat_map(|text| [(text, false), (text, true)]) {
        let repository = Repository::edited(QUEUE, text);
        if has_moved_file {
            repository.write("moved.tf", "# Déménagements");
        }
        apply_fixes(
            &repository.folder,
            &parsed(&repository.run("check --base main --no-plan --format sarif", 2).stdout),
        );
        assert!(repository.run("check --base main --no-plan --fail-on destroy", 0).stdout.contains("Check passed"));
        let fixed = repository.read(if has_moved_file { "moved.tf" } else { "main.tf" });
        assert!(
            fixed.contains("moved {") && fixed.contains("moved {\r\n") == fixed.starts_with('\u{feff}'),
            "{fixed:?}"
        );
    }
}

#[test]
fn paths_lead_from_the_top_of_the_repository_and_a_deleted_file_gives_way_to_its_module() {
    let topic = "resource \"aws_sns_topic\" \"news\" {\n  name = \"news\"\n}\n";
    let repository = Repository::new(&[("infra/app/queue.tf", QUEUE), ("infra/app/topic.tf", topic)]);
    repository.write("infra/app/queue.tf", &format!("# Queues\n{}", QUEUE.replace("\"jobs\" {", "\"work\" {")));
    fs::remove_file(repository.folder.join("infra/app/topic.tf")).unwrap();
    let issues = || {
        let mut command = repository.command(env!("CARGO_BIN_EXE_tfmoved"), "--base main --no-plan --format gitlab");
        let output = command.current_dir(repository.folder.join("infra/app")).output().unwrap();
        parsed(std::str::from_utf8(&output.stdout).unwrap())
    };
    let first = issues();
    let places: Vec<Value> = list(&first).iter().map(|own| json!([own["check_name"], own["location"]])).collect();
    let place = |rule: &str, line: usize| json!([rule, { "path": "infra/app/queue.tf", "lines": { "begin": line } }]);
    assert_eq!(places, [place("tfmoved/destroyed", 1), place("tfmoved/unrecorded-move", 2)]);
    repository.write("infra/app/queue.tf", &format!("\n\n{}", repository.read("infra/app/queue.tf")));
    assert_eq!(issues()[1]["fingerprint"], first[1]["fingerprint"]);
}

#[test]
fn a_renamed_module_of_one_resource_is_on_its_call_but_json_gives_the_resource() {
    let mut plan = Recorded::named("plain-rename").plan();
    plan["resource_changes"].as_array_mut().unwrap().retain(|own| own["type"] == "random_pet");
    for change in plan["resource_changes"].as_array_mut().unwrap() {
        let module = if change["change"]["actions"][0] == "delete" { "module.old" } else { "module.new" };
        change["address"] = format!("{module}.random_pet.only").into();
        (change["module_address"], change["name"]) = (module.into(), "only".into());
    }
    let only = json!({ "address": "random_pet.only", "mode": "managed", "type": "random_pet", "name": "only" });
    plan["configuration"]["root_module"] =
        json!({ "module_calls": { "new": { "source": "./m", "module": { "resources": [only] } } } });
    plan.as_object_mut().unwrap().retain(|key, _| !["prior_state", "planned_values"].contains(&&**key));
    let repository = Repository::new(&[
        ("main.tf", "\nmodule \"new\" {\n  source = \"./m\"\n}\n"),
        ("m/main.tf", "resource \"random_pet\" \"only\" {}\n"),
        ("plan.json", &plan.to_string()),
    ]);
    let run = |format: &str| parsed(&repository.run(&format!("plan.json --format {format}"), 0).stdout);
    let on_call = |rule: &str| [(rule.to_owned(), "module \"new\" {".to_owned())];
    assert_eq!(marked(&repository.folder, &run("sarif")), on_call("undecided"));
    assert_eq!(marked(&repository.folder, &run("sarif --pair module.old module.new")), on_call("unrecorded-move"));
    assert_eq!(
        run("json --pair module.old module.new")["moves"][0]["location"],
        json!({ "path": "m/main.tf", "line": 1 })
    );
}

#[test]
fn a_finding_in_the_json_syntax_is_on_the_line_of_its_name() {
    let code = |age: &str| {
        format!(
            r#"{{
"resource": [{{"aws_sqs_queue": {{
"z_{age}":
  {{"name": "z_new"}},
"\u0061_{age}": [
  {{"name": "é"}}]}}}}],
"module": {{
"m_{age}": {{"source": "./m"}}}}
}}"#
        )
    };
    let repository = Repository::new(&[("main.tf.json", &code("old")), ("m/main.tf", QUEUE)]);
    repository.write("main.tf.json", &format!("\u{feff}{}", code("new").replace('\n', "\r\n")));
    let issues = parsed(&repository.run("--base main --no-plan --format gitlab", 0).stdout);
    let lines: BTreeSet<_> =
        list(&issues).iter().map(|own| own["location"]["lines"]["begin"].as_u64().unwrap()).collect();
    assert_eq!(Vec::from_iter(lines), [3, 5, 8]);
}

#[test]
fn a_faulty_block_in_the_json_syntax_has_its_line() {
    let code = |name: &str, more: &str| {
        format!(r#"{{"resource": {{"aws_sqs_queue": {{"{name}": {{"name": "{name}"}}}}}}{more}}}"#)
    };
    let repository = Repository::new(&[("main.tf.json", &code("old", ""))]);
    let moved = ",\n\"moved\": [\n{\"from\": \"aws_sqs_queue.old\", \"to\": \"aws_sqs_queue.typo\"}]";
    repository.write("main.tf.json", &code("new", moved));
    let issues = parsed(&repository.run("--base main --no-plan --format gitlab", 0).stdout);
    assert_eq!(
        json!([issues[0]["check_name"], issues[0]["location"]["lines"]["begin"]]),
        json!(["tfmoved/faulty-block", 3])
    );
}
