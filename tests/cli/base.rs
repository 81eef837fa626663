//! Where `--base` finds the old code, and what that adds to a plan.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::recorded::{self, Recorded, pairs};
use crate::repository::{NOTHING, Repository, call, checked, column, finish, moves, queue};

fn renamed() -> Repository {
    Repository::edited(&queue("old", "jobs"), &queue("new", "jobs"))
}

#[test]
fn a_rename_is_found_whether_it_is_staged_or_committed() {
    let repository = renamed();
    let report = repository.report("--base HEAD");
    assert_eq!(moves(&report), ["old → new"]);
    assert_eq!(report["sources"][0]["plan_kind"], "code");
    assert_eq!(report["moves"][0]["location"], json!({ "path": "main.tf", "line": 1 }));
    repository.git("add --all");
    assert_eq!(repository.moves("--base HEAD"), ["old → new"]);
    repository.commit();
    assert_eq!(repository.moves("--base HEAD"), NOTHING);
    assert_eq!(repository.moves("--base HEAD~1"), ["old → new"]);
}

#[test]
fn a_branch_is_compared_where_the_work_left_it_and_a_tag_as_it_is() {
    let repository = Repository::new(&[("main.tf", &queue("old", "jobs"))]);
    repository.git("branch work");
    repository.write("later.tf", &queue("later", "mail"));
    repository.commit();
    repository.git("tag v2");
    repository.git("switch work");
    repository.write("main.tf", &queue("new", "jobs"));
    repository.commit();
    let (branch, tag) = (repository.report("--base main"), repository.report("--base v2"));
    assert_eq!([moves(&branch), moves(&tag)], [["old → new"]; 2]);
    assert_eq!(branch["destroyed"], json!([]));
    assert_eq!(column(&tag["destroyed"], "address"), ["aws_sqs_queue.later"]);
}

#[test]
fn a_folder_serves_without_git() {
    let folders = Repository::plain(&[("v1/main.tf", &queue("old", "jobs")), ("v2/main.tf", &queue("new", "jobs"))]);
    assert_eq!(folders.moves("v2 --base v1"), ["old → new"]);
    folders.run("v2 --base v2 --no-plan", 1).says("is the very folder");
    folders.run("v2 --base main --no-plan", 1).says("Give --base a folder");
}

#[test]
fn a_base_that_cannot_be_used_is_an_error_with_the_remedy() {
    let repository = renamed();
    repository.run("--base mian --no-plan", 1).says("--base mian is neither").says("git fetch");
    repository.run("--no-plan", 1).says("--base");
    repository.write("main/main.tf", "");
    repository.run("--base main --no-plan", 1).says("Write ./main for the folder");
    repository.git("update-ref refs/remotes/origin/trunk HEAD");
    repository.run("--base trunk --no-plan", 1).says("Pass --base origin/trunk");

    let empty = Repository::plain(&[("main.tf", &queue("a", "jobs"))]);
    empty.git("init");
    empty.diff("report", 1).says("Commit first");
    Repository::edited("resource {", &queue("a", "jobs")).diff("report", 1).says("Choose another --base");
}

#[test]
fn a_shallow_clone_says_how_to_get_the_history() {
    let repository = renamed();
    repository.git("switch --create work");
    repository.commit();
    repository.git("clone --no-local --depth 1 --no-single-branch . shallow");
    for base in ["HEAD~1", "origin/main"] {
        let run = repository.run(&format!("shallow --base {base} --no-plan"), 1);
        run.says("git fetch --unshallow").says("fetch-depth: 0");
    }
    repository.git("-C shallow fetch --unshallow");
    assert_eq!(repository.moves("shallow --base origin/main"), ["old → new"]);
}

#[cfg(unix)]
#[test]
fn no_engine_is_run_and_the_repository_stays_as_it_is() {
    use std::os::unix::fs::PermissionsExt;

    let repository = renamed();
    for engine in ["bin/terraform", "bin/tofu", "bin/terragrunt"] {
        repository.write(engine, "#!/bin/sh\ntouch \"$0.ran\"\n");
        std::fs::set_permissions(repository.folder.join(engine), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}/bin:{}", repository.folder.display(), std::env::var("PATH").unwrap());
    let before = repository.files();
    for (words, status) in [("report", 0), ("check --recursive", 2), ("blocks", 0), ("explain aws_sqs_queue.old", 0)] {
        let run = finish(repository.tfmoved(&format!("{words} --base main --no-plan")).env("PATH", &path), status);
        assert!(run.stdout.contains("aws_sqs_queue.new"), "{words}: {}", run.stdout);
        assert!(repository.files() == before, "{words}");
    }
}

#[test]
fn it_works_from_a_subfolder_under_the_variables_of_a_hook() {
    let repository = Repository::new(&[("app/main.tf", &queue("old", "jobs"))]);
    repository.write("app/main.tf", &queue("new", "jobs"));
    let mut command = repository.tfmoved("check --base HEAD --no-plan --format json");
    command.current_dir(repository.folder.join("app")).envs([("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")]);
    assert_eq!(moves(&checked(&finish(&mut command, 2))), ["old → new"]);
}

#[test]
fn a_renamed_folder_is_followed() {
    let module = |label| queue(label, "jobs") + &queue("mail", "mail") + &queue("audit", "audit");
    let repository = Repository::new(&[("main.tf", &call("app", "./queues")), ("queues/main.tf", &module("old"))]);
    repository.git("mv queues messaging");
    repository.write("main.tf", &call("app", "./messaging"));
    repository.write("messaging/main.tf", &module("new"));
    assert_eq!(repository.moves("messaging --base HEAD"), ["old → new"]);
    let report = repository.report("--base HEAD");
    assert_eq!(moves(&report), ["module.app.old → module.app.new"]);
    assert_eq!(report["moves"][0]["module"], "messaging");
    assert_eq!(report["notices"], json!(["messaging was queues"]));
}

#[cfg(unix)]
#[test]
fn a_link_in_the_old_code_leads_to_the_old_file() {
    let repository = Repository::new(&[("shared/queue.tf", &queue("old", "jobs")), ("app/main.tf", "")]);
    std::os::unix::fs::symlink("../shared/queue.tf", repository.folder.join("app/queue.tf")).unwrap();
    repository.commit();
    repository.write("shared/queue.tf", &queue("new", "jobs"));
    assert_eq!(repository.moves("app --base HEAD"), ["old → new"]);
}

#[test]
fn old_code_is_read_however_it_was_saved() {
    let code = |label| {
        format!("resource \"terraform_data\" \"{label}\" {{\n  triggers_replace = <<-T\n  one\n  two\n  T\n}}\n")
    };
    let found = |before: &str| Repository::edited(before, &code("new")).report("--base HEAD");
    let (plain, windows) = (found(&code("old")), found(&format!("\u{feff}{}", code("old").replace('\n', "\r\n"))));
    assert_eq!(moves(&plain), ["terraform_data.old → terraform_data.new"]);
    assert_eq!(plain["moves"], windows["moves"]);
}

#[test]
fn installed_modules_are_compared_where_both_versions_are_at_hand() {
    let folders = Repository::plain(&[]);
    for (version, label) in [("1", "old"), ("2", "new")] {
        let code = format!("module \"app\" {{\n  source = \"acme/queue/aws\"\n  version = \"{version}.0.0\"\n}}\n");
        let entry = json!({
            "Key": "app", "Source": "registry.terraform.io/acme/queue/aws", "Version": format!("{version}.0.0"),
            "Dir": ".terraform/modules/app",
        });
        folders.write(&format!("v{version}/main.tf"), &code);
        folders
            .write(&format!("v{version}/.terraform/modules/modules.json"), &json!({ "Modules": [entry] }).to_string());
        folders.write(&format!("v{version}/.terraform/modules/app/main.tf"), &queue(label, "jobs"));
    }
    let report = folders.report("v2 --base v1");
    assert_eq!(moves(&report), ["module.app.old → module.app.new"]);
    assert_eq!(report["moves"][0]["module"], "v2");

    std::fs::remove_dir_all(folders.folder.join("v1/.terraform")).unwrap();
    let report = folders.report("v2 --base v1");
    assert_eq!([&report["moves"], &report["destroyed"]], [&json!([]); 2]);
    assert!(["module.app", "terraform init"].iter().all(|own| report["notices"].to_string().contains(own)), "{report}");
}

#[test]
fn beside_a_plan_the_old_code_settles_more_and_loses_nothing() {
    let mut settled = BTreeSet::new();
    for case in recorded::all().into_iter().filter(|case| case.folder.join("before").is_dir()) {
        let found = |more: &[&str]| {
            let report: Value = serde_json::from_str(&case.run(&[&["--format", "json"], more].concat()).0).unwrap();
            pairs(&report["moves"], ["from", "to"])
        };
        let (without, with) = (found(&[]), found(&["--base", "before"]));
        assert_eq!(case.wrong_among(&with), BTreeSet::new(), "wrong in {}", case.name);
        assert_eq!(&without - &with, BTreeSet::new(), "lost in {}", case.name);
        settled.extend((with.len() > without.len()).then_some(case.name));
    }
    assert!(settled.contains("provisioner-job-renamed"), "{settled:?}");
}

#[test]
fn a_revision_serves_beside_a_plan() {
    let case = Recorded::named("provisioner-job-renamed");
    let text = |path: &str| std::fs::read_to_string(case.folder.join(path)).unwrap();
    let repository = Repository::edited(&text("before/main.tf"), &text("after/main.tf"));
    repository.write("plan.json", &text("plan.json"));
    assert_eq!(checked(&repository.run("check plan.json --format json", 0))["undecided"][0]["guard"], "unseen-command");
    let report = checked(&repository.run("check plan.json --format json --base HEAD", 2));
    assert_eq!(column(&report["moves"], "evidence_id"), ["old-code"]);
}

#[test]
fn a_called_submodule_at_another_commit_gets_a_note() {
    let repository = Repository::new(&[("app/main.tf", &call("app", "../vendor/queues"))]);
    let point_at = |digit: &str| {
        for name in ["vendor", "theme"] {
            repository.git(&format!("update-index --add --cacheinfo 160000,{},{name}", digit.repeat(40)));
        }
    };
    point_at("1");
    repository.git("commit --message submodules");
    let notices = || repository.report("app --recursive --base HEAD")["notices"].clone();
    assert_eq!(notices(), json!([]));
    point_at("2");
    let note = "the submodule vendor has changed, and its code was not compared; a plan shows what moves or disappears";
    assert_eq!(notices(), json!([note]));
}

#[test]
fn what_a_sparse_checkout_lacks_is_not_gone() {
    let old = queue("old", "jobs");
    let repository = Repository::new(&[("app/main.tf", &old), ("edited/main.tf", &old), ("same/main.tf", &old)]);
    repository.write("edited/main.tf", &queue("new", "jobs"));
    repository.commit();
    repository.git("sparse-checkout set app");
    let report = repository.report("--recursive --base HEAD~");
    assert_eq!(report["destroyed"], json!([]));
    let [note] = &report["notices"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(note.as_str().unwrap().starts_with("edited has changed, and was not compared"), "{note}");
}

#[test]
fn a_partial_clone_says_how_to_get_the_old_files() {
    let repository = renamed();
    repository.commit();
    repository.git("config uploadpack.allowFilter true");
    repository.git("clone --no-local --filter=blob:none . partial");
    repository.run("partial --base HEAD~ --no-plan", 1).says("`git fetch --refetch --no-filter`");
    repository.git("-C partial fetch --refetch --no-filter");
    assert_eq!(repository.moves("partial --base HEAD~"), ["old → new"]);
}
