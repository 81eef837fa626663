//! Keys and names that come from JSON, YAML and CSV files, under `--no-plan`.

use crate::repository::{NOTHING, PARTIAL, Repository, call, column, queue};

const FROM_YAML: &str = r#"yamldecode(file("${path.module}/queues.yaml"))"#;

fn queues(label: &str, collection: &str) -> String {
    format!("resource \"aws_sqs_queue\" \"{label}\" {{\n  for_each = {collection}\n  name = each.value.name\n}}\n")
}

#[test]
fn a_key_that_is_renamed_in_a_file_gets_its_block_and_no_note() {
    let readers = [
        (FROM_YAML, "app/queues.yaml", "KEY:\r\n  name: jobs\r\n"),
        (r#"jsondecode(file("../data/queues.json"))"#, "data/queues.json", "\u{feff}{\"KEY\": {\"name\": \"jobs\"}}"),
        (r#"{ for row in csvdecode(file("queues.csv")) : row.key => row }"#, "app/queues.csv", "key,name\nKEY,jobs\n"),
    ];
    for (collection, file, text) in readers {
        let repository =
            Repository::new(&[("app/main.tf", &queues("q", collection)), (file, &text.replace("KEY", "old"))]);
        repository.write(file, &text.replace("KEY", "new"));
        for source in ["app", "--recursive"] {
            assert_eq!(repository.moves(&format!("{source} --base HEAD")), [r#"q["old"] → q["new"]"#], "{file}");
        }
        repository.diff("blocks --write app", 0);
        assert!(repository.diff("check --recursive", 0).stdout.ends_with("Check passed\n"), "{file}");
    }
}

#[test]
fn a_renamed_file_of_a_fileset_moves_its_object_and_a_deleted_one_is_named() {
    let collection =
        r#"{ for f in fileset(".", "teams/*.yml") : trimsuffix(basename(f), ".yml") => yamldecode(file(f)) }"#;
    let code = queues("q", collection);
    let repository = Repository::new(&[("main.tf", &code), ("teams/a.yml", "name: a"), ("teams/b.yml", "name: b")]);
    repository.git("mv teams/a.yml teams/ops.yml");
    assert_eq!(repository.moves("--base HEAD"), [r#"q["a"] → q["ops"]"#]);
    repository.commit();
    repository.git("rm --quiet teams/b.yml");
    assert!(repository.diff("check --fail-on destroy", 2).stdout.contains(r#"aws_sqs_queue.q["b"]"#));
}

#[test]
fn an_entry_with_another_name_is_another_object() {
    let repository = Repository::new(&[("main.tf", &queues("q", FROM_YAML)), ("queues.yaml", "old: {name: jobs}")]);
    repository.write("queues.yaml", "new: {name: mail}");
    assert_eq!(repository.moves("--base HEAD"), NOTHING);
    assert!(repository.diff("check --fail-on destroy", 2).stdout.contains(r#"aws_sqs_queue.q["old"]"#));
}

#[test]
fn a_resource_may_become_an_entry_of_a_file_that_git_does_not_know_yet() {
    let repository = Repository::edited(&queue("jobs", "jobs"), &queues("all", FROM_YAML));
    repository.write("queues.yaml", "work: {name: jobs}\nmail: {name: mail}");
    assert_eq!(repository.moves("--base HEAD"), [r#"jobs → all["work"]"#]);
}

#[test]
fn a_file_that_git_ignores_is_the_same_for_both_versions() {
    let files = [("main.tf", &*queues("old", FROM_YAML)), (".gitignore", "*.yaml"), ("queues.yaml", "a: {name: a}")];
    let repository = Repository::new(&files);
    repository.write("main.tf", &queues("new", FROM_YAML));
    assert_eq!(repository.moves("--base HEAD"), ["old → new"]);
}

#[test]
fn no_key_is_made_of_a_hidden_file_or_one_outside_the_repository() {
    for path in [".secrets/all.json", "../all.json"] {
        let repository = Repository::new(&[("main.tf", &queues("q", &format!("jsondecode(file(\"{path}\"))")))]);
        repository.write(path, r#"{"S3CR3T": {"name": "a"}}"#);
        repository.write("main.tf", "# Nothing is left.\n");
        let text = repository.diff("report -v", 0).stdout;
        assert!(text.contains("aws_sqs_queue.q") && !text.contains("S3CR3T"), "{text}");
    }
}

#[test]
fn a_changed_file_that_cannot_be_followed_to_the_keys_gets_a_note() {
    let counted = r#"resource "random_password" "p" { count = length(keys(yamldecode(file("queues.yaml")).prod)) }"#;
    let looked_up = "data \"local_file\" \"all\" { filename = \"queues.yaml\" }\n".to_owned()
        + &queues("q", "yamldecode(data.local_file.all.content)");
    let readers = [
        (queues("q", r#"jsondecode(file("../data/${var.env}.json"))"#), "data/prod.json"),
        (queues("q", r#"toset(split("\n", file("users.txt")))"#), "app/users.txt"),
        (queues("q", &format!("{FROM_YAML}[var.env]")), "app/queues.yaml"),
        (format!("output \"queues\" {{ value = {FROM_YAML} }}"), "app/queues.yaml"),
        (queues("q", r#"yamldecode(templatefile("all.tftpl", { env = var.env }))"#), "app/all.tftpl"),
        (looked_up, "app/queues.yaml"),
        ("module \"all\" {\n  source = \"acme/all/aws\"\n  file = \"queues.yaml\"\n}\n".to_owned(), "app/queues.yaml"),
        (counted.to_owned(), "app/queues.yaml"),
    ];
    for (code, file) in readers {
        let files = [("app/main.tf", &*code), (file, r#"{"prod": {"a": 1}}"#), ("ci/build.yml", "a: 1")];
        let repository = Repository::new(&files);
        repository.write("ci/build.yml", "b: 1");
        assert!(repository.diff("check --recursive", 0).stdout.ends_with("Check passed\n"), "{code}");
        repository.write(file, r#"{"prod": {"b": 1}}"#);
        for words in ["check --recursive", "check app"] {
            let text = repository.diff(words, 0).stdout;
            assert!(text.contains(&format!("values changed in {file},")) && text.contains(PARTIAL), "{code}: {text}");
        }
    }
}

#[test]
fn a_new_entry_beneath_an_open_key_is_no_question() {
    let code = queues("q", &format!("{FROM_YAML}[var.env]"));
    let repository = Repository::new(&[("main.tf", &code), ("queues.yaml", "prod: {a: {name: a}}")]);
    repository.write("queues.yaml", "prod: {a: {name: a}, b: {name: b}}");
    repository.write("main.tf", &format!("{code}# Edited.\n"));
    assert!(repository.diff("check --fail-on undecided", 0).stdout.ends_with("Check passed\n"));
}

#[test]
fn recursion_finds_the_root_that_hands_a_changed_file_to_a_module() {
    let readers = [
        ("yamldecode(file(var.path))", "${path.module}/all/a.yaml"),
        (r#"merge([for f in fileset(var.path, "*") : yamldecode(file("${var.path}/${f}"))]...)"#, "all"),
    ];
    for (collection, path) in readers {
        let repository = Repository::new(&[
            ("modules/q/main.tf", &(queues("q", collection) + "variable \"path\" {}\n")),
            (
                "envs/prod/main.tf",
                &format!("module \"m\" {{\n  source = \"../../modules/q\"\n  path = \"{path}\"\n}}\n"),
            ),
            ("envs/prod/all/a.yaml", "a: {name: a}\nb: {name: b}"),
        ]);
        repository.write("envs/prod/all/a.yaml", "a: {name: a}");
        let text = repository.diff("check --recursive --fail-on destroy", 2).stdout;
        assert!(text.contains(r#"module.m.aws_sqs_queue.q["b"]"#), "{text}");
    }
}

#[test]
fn an_edited_script_gets_no_note() {
    let code = queues("q", r#"{ a = { name = "a", script = file("run.sh") } }"#);
    let repository = Repository::new(&[("main.tf", &code), ("run.sh", "true")]);
    repository.write("run.sh", "false");
    assert!(repository.diff("check --recursive", 0).stdout.ends_with("Check passed\n"));
}

#[test]
fn a_renamed_default_entry_is_a_question_where_a_caller_may_give_its_old_key() {
    let collections = [
        (format!("merge({FROM_YAML}, var.more)"), false),
        (format!("var.more != null ? var.more : {FROM_YAML}"), false),
        (format!("merge(var.more, {FROM_YAML})"), true),
    ];
    for (collection, is_moved) in collections {
        let repository = Repository::new(&[("main.tf", &queues("q", &collection)), ("queues.yaml", "a: {name: jobs}")]);
        repository.write("queues.yaml", "b: {name: jobs}");
        let text = repository.diff("report", 0).stdout;
        assert_eq!(text.contains(r#"no run gives an entry of its own for ["a"]"#), !is_moved, "{text}");
        assert_eq!(repository.moves("--base HEAD").len(), usize::from(is_moved), "{text}");
    }
}

#[test]
fn a_key_that_is_renamed_in_a_shared_modules_own_file_gets_one_block() {
    let repository = Repository::new(&[
        ("q/main.tf", &queues("q", FROM_YAML)),
        ("q/queues.yaml", "a: {name: jobs}"),
        ("dev/main.tf", &call("m", "../q")),
        ("prod/main.tf", &call("m", "../q")),
    ]);
    repository.write("q/queues.yaml", "b: {name: jobs}");
    repository.diff("blocks --write --recursive", 0);
    let written = ["q", "dev", "prod"].map(|own| repository.folder.join(own).join("moved.tf").exists());
    assert_eq!(written, [true, false, false]);
}

#[test]
fn a_deleted_row_is_named_though_the_next_one_takes_its_index() {
    let code = "locals { rows = csvdecode(file(\"users.csv\")) }\n\
                resource \"aws_iam_user\" \"u\" {\n  count = length(local.rows)\n  name = local.rows[count.index].name\n}\n";
    let repository = Repository::new(&[("main.tf", code), ("users.csv", "name\nann\nbob\ncy\n")]);
    repository.write("users.csv", "name\nann\ncy\n");
    assert!(
        column(&repository.report("--base HEAD")["destroyed"], "address").contains(&"aws_iam_user.u[1]".to_owned())
    );
    assert!(repository.diff("explain aws_iam_user.u[1]", 0).stdout.contains("disappears with no block"));
}
