//! Without a plan, no block keeps a place in a list that may be another item's now.

use crate::repository::{NOTHING, Repository};

const NUMBERED: [&str; 3] = ["i", r#"format("node-%02d", i + 1)"#, r#"format("%x", i)"#];

fn passwords(label: &str, repetition: &str) -> String {
    format!("resource \"random_password\" \"{label}\" {{\n  {repetition}\n  length = 20\n}}\n")
}

fn numbered(key: &str, list: &str) -> String {
    format!("for_each = {{ for i, user in {list} : {key} => user }}")
}

#[test]
fn numbered_keys_follow_their_items() {
    for key in NUMBERED {
        let code = |label: &str, list: &str| passwords(label, &numbered(key, list));
        let before = code("this", r#"["mia", "bob"]"#);
        let kept = Repository::edited(&before, &code("login", r#"["mia", "bob"]"#));
        assert_eq!(kept.moves("--base HEAD"), ["random_password.this → random_password.login"], "{key}");
        let moves = Repository::edited(&before, &code("login", r#"["ann", "mia", "bob"]"#)).moves("--base HEAD");
        let keeps_its_key = |own: &String| {
            own.split(" → ").map(|end| end.split('[').nth(1)).collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1])
        };
        assert!(!moves.iter().any(keeps_its_key), "{key}: {moves:?}");
    }
}

#[test]
fn a_pair_of_two_whole_lists_is_refused_where_the_code_shows_a_shift() {
    let pair = "blocks --pair random_password.this random_password.login";
    for repetition in [numbered(NUMBERED[1], "LIST"), "count = length(LIST)".to_owned()] {
        let code = |label: &str, list: &str| passwords(label, &repetition.replace("LIST", list));
        let before = code("this", r#"["mia", "bob"]"#);
        Repository::edited(&before, &code("login", r#"["ann", "mia", "bob"]"#)).diff(pair, 1).says("changed places");
        Repository::edited(&before, &code("login", r#"["mia", "bob", "ann"]"#)).diff(pair, 0);
    }
}

#[test]
fn an_item_that_is_added_in_a_variable_file_is_harmless_only_at_the_end_of_a_plain_list() {
    let (appended, inserted) = ([r#"["mia"]"#, r#"["mia", "ann"]"#], [r#"["mia"]"#, r#"["ann", "mia"]"#]);
    let (counted, numbered) = ("count = length(var.users)", &*numbered("i", "var.users"));
    let edits = [
        ("list(string)", counted, appended, true),
        ("list(string)", numbered, appended, true),
        ("list(string)", numbered, inserted, false),
        ("set(string)", counted, appended, false),
        ("list(string)", "count = length(sort(var.users))", appended, false),
        ("list(string)", r#"count = length(concat(var.users, ["root"]))"#, appended, false),
        ("map(number)", counted, ["{ mia = 1 }", "{ mia = 1, ann = 1 }"], false),
    ];
    for (kind, repetition, [before, after], is_moved) in edits {
        let code = |label: &str| format!("variable \"users\" {{ type = {kind} }}\n") + &passwords(label, repetition);
        let repository =
            Repository::new(&[("main.tf", &code("this")), ("terraform.tfvars", &format!("users = {before}"))]);
        repository.write("main.tf", &code("login"));
        repository.write("terraform.tfvars", &format!("users = {after}"));
        assert_eq!(repository.moves("--base HEAD") != NOTHING, is_moved, "{kind} {repetition} {after}");
    }
}

#[test]
fn a_module_gets_no_block_for_a_list_that_a_caller_reorders() {
    let module = |label: &str| "variable \"users\" {}\n".to_owned() + &passwords(label, "count = length(var.users)");
    let caller = |list: &str| {
        format!("locals {{ all = {list} }}\nmodule \"m\" {{\n  source = \"../app\"\n  users = local.all\n}}\n")
    };
    let repository =
        Repository::new(&[("app/main.tf", &module("this")), ("prod/main.tf", &caller(r#"["mia", "bob"]"#))]);
    repository.write("app/main.tf", &module("login"));
    let whole = ["random_password.this → random_password.login"];
    for harmless in [r#"["mia", "bob"]"#, r#"["mia", "bob", "ann"]"#] {
        repository.write("prod/main.tf", &caller(harmless));
        assert_eq!(repository.moves("--recursive --base HEAD"), whole);
    }
    repository.write("prod/main.tf", &caller(r#"["bob", "mia"]"#));
    let by_item =
        [0, 1].map(|own| format!("module.m.random_password.this[{own}] → module.m.random_password.login[{}]", 1 - own));
    assert_eq!(repository.moves("--recursive --base HEAD"), by_item);
    assert!(repository.diff("report --recursive", 0).stdout.contains("the edit to var.users leaves each item"));
}

#[test]
fn a_password_that_stays_while_its_item_moves_is_a_question() {
    let code = |list: &str| passwords("login", &format!("count = length({list})"));
    let repository = Repository::edited(&code(r#"["mia", "bob"]"#), &code(r#"["bob", "mia"]"#));
    let text = repository.diff("check --fail-on undecided", 2).stdout;
    assert!(text.contains("random_password.login[0] is random_password.login[1]"), "{text}");
}

#[test]
fn a_count_from_a_number_is_held_against_the_names_beside_its_values() {
    let code = |label: &str, list: &str| {
        let output = format!(
            "output \"all\" {{ value = {{ for i, user in {list} : user => random_password.{label}[i].result }} }}"
        );
        "variable \"size\" {}\n".to_owned() + &passwords(label, "count = var.size") + &output
    };
    for (list, count) in [(r#"["mia", "bob"]"#, 1), (r#"["bob", "mia"]"#, 0)] {
        let repository = Repository::edited(&code("db", r#"["mia", "bob"]"#), &code("login", list));
        assert_eq!(repository.moves("--base HEAD").len(), count, "{list}");
    }
}

#[test]
fn a_block_for_a_whole_list_is_not_faulty_because_the_list_has_shrunk() {
    let block = "moved {\n  from = random_password.this\n  to = random_password.login\n}\n";
    let repository = Repository::edited(&passwords("this", "count = 2"), &(passwords("login", "count = 1") + block));
    assert!(repository.diff("check", 0).stdout.contains("1 removed resource"));
}

#[test]
fn nor_where_the_callers_list_is_in_a_variable_file_or_takes_the_place_of_a_default() {
    let module = |label: &str| {
        "variable \"users\" { default = [\"mia\"] }\n".to_owned() + &passwords(label, "count = length(var.users)")
    };
    let caller = |label: &str, list: &str| {
        format!("variable \"all\" {{}}\nmodule \"{label}\" {{\n  source = \"./app\"\n  {list}\n}}\n")
    };
    let edits = [
        (caller("m", "users = var.all"), "terraform.tfvars", r#"all = ["ann", "mia"]"#.to_owned()),
        (caller("m", ""), "main.tf", caller("m", r#"users = ["ann", "mia"]"#)),
        (caller("m", ""), "main.tf", caller("logins", r#"users = ["ann", "mia"]"#)),
    ];
    for (before, file, text) in edits {
        let repository = Repository::new(&[
            ("app/main.tf", &module("this")),
            ("main.tf", &before),
            ("terraform.tfvars", r#"all = ["mia"]"#),
        ]);
        repository.write("app/main.tf", &module("login"));
        repository.write(file, &text);
        let report = repository.diff("report --recursive", 0).stdout;
        assert!(report.contains("the edit to var.users leaves each item"), "{text}: {report}");
        assert!(repository.moves("--recursive --base HEAD").iter().all(|own| !own.ends_with("login")), "{text}");
    }
}

#[test]
fn nor_where_a_terragrunt_unit_elsewhere_puts_an_item_in_front() {
    let module = |label: &str| "variable \"users\" {}\n".to_owned() + &passwords(label, "count = length(var.users)");
    let unit = |source: &str, first: &str| {
        format!(
            "terraform {{\n  source = \"../../modules//{source}\"\n}}\ninputs = {{\n  users = [\n{first}    \"mia\",\n  ]\n}}\n"
        )
    };
    for (source, is_moved) in [("app", false), ("mail", true)] {
        let repository = Repository::new(&[
            ("modules/app/main.tf", &module("this")),
            ("live/prod/terragrunt.hcl", &unit(source, "")),
        ]);
        repository.write("modules/app/main.tf", &module("login"));
        repository.write("live/prod/terragrunt.hcl", &unit(source, "    \"ann\",\n"));
        assert_eq!(repository.moves("--recursive --base HEAD") != NOTHING, is_moved, "{source}");
    }
}

#[test]
fn a_pair_of_two_whole_lists_is_refused_where_a_user_has_the_values_at_other_indexes() {
    let code = |label: &str, owners: &[&str]| {
        let entries =
            owners.iter().enumerate().map(|(at, own)| format!("{own} = random_password.{label}[{at}].result, "));
        passwords(label, &format!("count = {}", owners.len()))
            + &format!("output \"all\" {{ value = {{ {} }} }}", entries.collect::<String>())
    };
    let (before, pair) =
        (code("this", &["redis", "pg", "mq"]), "blocks --pair random_password.this random_password.login");
    Repository::edited(&before, &code("login", &["pg", "mq"])).diff(pair, 1).says("changed places");
    Repository::edited(&before, &code("login", &["redis", "pg"])).diff(pair, 0);
}

#[test]
fn a_password_that_gains_a_count_goes_to_the_index_of_its_user() {
    let file = |repetition: &str, name: &str, key: &str| {
        format!(
            "resource \"local_file\" \"env\" {{\n  {repetition}\n  filename = {name}\n  content = random_password.db{key}.result\n}}\n"
        )
    };
    let before = passwords("db", "") + &file("", "\"mia\"", "");
    let edits = [
        (
            r#"["ann", "mia"]"#,
            &["local_file.env → local_file.env[1]", "random_password.db → random_password.db[1]"][..],
        ),
        (r#"["mia", "ann"]"#, &[]),
    ];
    for (names, moves) in edits {
        let count = format!("count = length({names})");
        let after = passwords("db", &count) + &file(&count, &format!("{names}[count.index]"), "[count.index]");
        let repository = Repository::edited(&before, &after);
        assert_eq!(repository.moves("--base HEAD"), moves);
        repository.diff("check --fail-on undecided", if moves.is_empty() { 0 } else { 2 });
    }
}

#[test]
fn a_password_whose_item_goes_to_another_list_is_a_question() {
    let list = |label: &str, names: &str| passwords(label, &format!("count = length({names})"));
    let after = list("login", r#"["root"]"#) + &list("guest", r#"["ann"]"#);
    let text = Repository::edited(&list("login", r#"["ann", "root"]"#), &after).diff("report", 0).stdout;
    assert!(text.contains("random_password.login[0] is random_password.guest[0]"), "{text}");
}
