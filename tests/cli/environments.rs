//! Recorded plans as several environments, and as the input of `prune`.

use std::fs;

use serde_json::Value;

use crate::case::Case;
use crate::recorded::{self, Recorded, pairs, tfmoved};

#[test]
fn a_copy_beside_it_changes_nothing_about_any_case() {
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("prod.json");
    for case in recorded::all() {
        fs::write(&copy, case.bytes()).unwrap();
        let report = |more: &[&str]| -> Value {
            serde_json::from_str(&case.run(&[&["--format", "json"], more].concat()).0).unwrap()
        };
        let (alone, both) = (report(&[]), report(&[copy.to_str().unwrap()]));
        for source in [0, 1] {
            let moves = both["moves"].as_array().unwrap().iter().filter(|own| own["from_source"] == source);
            assert!(moves.clone().all(|own| own["to_source"] == source), "{}", case.name);
            let ends = ["from", "to"];
            assert_eq!(pairs(&moves.cloned().collect(), ends), pairs(&alone["moves"], ends), "{}", case.name);
        }
    }
}

#[test]
fn of_the_recorded_blocks_only_those_that_lose_an_object_are_faulty() {
    for case in recorded::all() {
        let report: Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        let kinds: Vec<_> = report["faulty_blocks"].as_array().unwrap().iter().map(|own| own["kind"].clone()).collect();
        let wanted: &[&str] = match &*case.name {
            "module-move-blocked-by-half-apply" => &["skipped"],
            "rename-of-a-rename" => &["undeclared"],
            _ => &[],
        };
        assert_eq!(kinds, wanted, "{}", case.name);
    }
}

fn twice(name: &str) -> Case {
    let case = Case::new(name);
    fs::copy(case.folder.join("plan.json"), case.folder.join("prod.json")).unwrap();
    case
}

#[test]
fn what_is_common_is_said_and_written_once() {
    let case = twice("count-to-for-each");
    insta::assert_snapshot!(case.run(&["report", "prod.json"], &[0]).stdout);
    assert_eq!(case.run(&["blocks", "prod.json"], &[0]).stdout, case.run(&["blocks"], &[0]).stdout);
}

#[test]
fn a_pair_holds_in_each_copy_unless_it_names_one() {
    let case = twice("one-delete-two-identical-creates");
    let moves = |from: &str| {
        let arguments = ["--format", "json", "--pair", from, "random_password.reader", "prod.json"];
        let report: Value = serde_json::from_str(&case.run(&arguments, &[0]).stdout).unwrap();
        report["moves"].as_array().unwrap().iter().map(|own| own["to_source"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(moves("random_password.shared"), [0, 1]);
    assert_eq!(moves("plan.json:random_password.shared"), [1]);
    case.run(&["--pair", "qa:random_password.shared", "random_password.reader"], &[1]).says("is called qa");
    // The other state's object would be carried along, though nobody said that it is this one.
    let arguments = ["blocks", "--pair", "plan.json:random_password.shared", "random_password.reader", "prod.json"];
    case.run(&arguments, &[2])
        .says("tfmoved script plan.json --dir . --pair random_password.shared random_password.reader");
    let explained = case.run(&["explain", "prod.json:random_password.shared", "prod.json"], &[0]);
    assert!(explained.stdout.contains("is undecided"));
}

#[test]
fn flags_that_do_nothing_say_why() {
    let case = Case::new("plain-rename");
    case.run(&["--all-workspaces"], &[1]).says("no source is a folder");
    case.run(&["--recursive"], &[0]).says("--recursive does nothing");
    case.run(&["blocks", "--in-modules"], &[0]).says("--in-modules did nothing");
    let output = tfmoved().current_dir(&case.folder).args(["plan.json", "--", "-var=a=b"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("the arguments after -- do nothing"));
}

#[test]
fn runs_that_write_at_once_lose_no_block() {
    let (case, mut plan) = (Case::new("plain-rename"), Recorded::named("plain-rename").plan());
    let changes = plan["resource_changes"].as_array().unwrap().clone();
    for name in ["local_file", "random_pet"] {
        plan["resource_changes"] = changes.iter().filter(|change| change["type"] == name).cloned().collect();
        fs::write(case.folder.join(name), plan.to_string()).unwrap();
    }
    for _ in 0..20 {
        std::thread::scope(|scope| {
            for name in ["local_file", "random_pet"] {
                let folder = &case.folder;
                scope.spawn(move || tfmoved().current_dir(folder).args(["blocks", "--write", name]).assert().success());
            }
        });
        assert_eq!(fs::read_to_string(case.folder.join("moved.tf")).unwrap().matches("moved {").count(), 3);
        fs::remove_file(case.folder.join("moved.tf")).unwrap();
    }
}

#[test]
fn prune_keeps_every_other_byte_however_the_file_was_saved() {
    let spent = "moved {\n  from = random_pet.long_gone\n  to   = random_pet.older\n}\n";
    let pending = Recorded::named("plain-rename").run(&["blocks"]).0;
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let case = Case::new("plain-rename");
        let save = |text: String| format!("{mark}{}", text.replace('\n', line_end));
        fs::write(case.folder.join("moved.tf"), save(format!("# café\n\n{spent}\n{pending}"))).unwrap();
        fs::write(case.folder.join("old.tf"), save(spent.replace("long_gone", "first").replace("older", "long_gone")))
            .unwrap();
        let listing = case.run(&["prune"], &[0]).stdout;
        assert!(listing.ends_with("2 spent, 3 pending, 0 not judged\n"), "{listing}");
        case.run(&["prune", "--write"], &[0]);
        assert_eq!(fs::read_to_string(case.folder.join("moved.tf")).unwrap(), save(format!("# café\n\n{pending}")));
        assert!(!case.folder.join("old.tf").exists());
    }
}

#[test]
fn prune_deletes_nothing_while_the_environments_cannot_be_read() {
    let case = Case::new("plain-rename");
    let file = case.folder.join("old.tf");
    fs::write(&file, "moved {\n  from = random_pet.long_gone\n  to   = random_pet.older\n}\n").unwrap();
    case.run(&["prune", "--write", "--config", "absent.toml"], &[1]).says("absent.toml");
    for (table, status, cause) in [
        ("name = 'prod'\nvar_file = []", 1, "line 4: unknown field `var_file`"),
        ("name = 'eu/prod'", 2, "could not be read: ./.tfmoved.toml: the environment name \"eu/prod\""),
    ] {
        fs::write(case.folder.join(".tfmoved.toml"), format!("version = 1\n[[environment]]\n{table}\n")).unwrap();
        case.run(&["prune", "--write"], &[status]).says(cause);
    }
    assert!(file.exists());
}

#[test]
fn a_folder_called_prune_is_still_a_source() {
    let case = Case::new("plain-rename");
    fs::create_dir(case.folder.join("prune")).unwrap();
    fs::copy(case.folder.join("plan.json"), case.folder.join("prune/tfplan.json")).unwrap();
    let output = tfmoved().current_dir(&case.folder).arg("prune").assert().success();
    assert!(String::from_utf8_lossy(&output.get_output().stdout).contains("3 moves"));
}

/// Renames `f{n}` to `g{n}` for each of `moved`, and destroys `gone{n}` for each of `destroyed`.
fn write_plan(case: &Case, file: &str, moved: impl Iterator<Item = usize>, destroyed: usize) {
    let mut plan = Recorded::named("plain-rename").plan();
    let recorded = plan["resource_changes"].as_array().unwrap().clone();
    let change = |action: &str, name: String, filename: String| {
        let is_it = |own: &&Value| own["type"] == "local_file" && own["change"]["actions"][0] == action;
        let mut change = recorded.iter().find(is_it).unwrap().clone();
        let side = if action == "delete" { "before" } else { "after" };
        change["change"][side]["filename"] = filename.into();
        change["change"][side]["content"] = "same".into();
        change["address"] = format!("local_file.{name}").into();
        change["name"] = name.into();
        change
    };
    let rename = |n| {
        [("delete", "f"), ("create", "g")].map(|(action, name)| change(action, format!("{name}{n:02}"), format!("{n}")))
    };
    let deletes = (0..destroyed).map(|n| change("delete", format!("gone{n}"), format!("gone{n}")));
    plan["resource_changes"] = moved.flat_map(rename).chain(deletes).collect();
    plan.as_object_mut()
        .unwrap()
        .retain(|key, _| !["configuration", "prior_state", "planned_values"].contains(&&**key));
    // Both states run this code, which makes them copies.
    let code: String = (0..70).map(|n| format!("resource \"local_file\" \"g{n:02}\" {{}}\n")).collect();
    fs::write(case.folder.join("main.tf"), code).unwrap();
    let declared = |n| serde_json::json!({ "address": format!("local_file.g{n:02}"), "mode": "managed", "type": "local_file", "name": format!("g{n:02}") });
    plan["configuration"]["root_module"]["resources"] = (0..70).map(declared).collect();
    fs::write(case.folder.join(file), plan.to_string()).unwrap();
}

#[test]
fn states_are_merged_before_the_report_is_cut() {
    let case = Case::new("plain-rename");
    write_plan(&case, "plan.json", 10..70, 6);
    write_plan(&case, "prod.json", 0..70, 7);
    let report = case.run(&["check", "prod.json"], &[2]).stdout;
    assert!(report.lines().count() <= 60, "{report}");
    let rows: Vec<&str> = report.lines().filter(|line| line.contains(" → local_file.g")).collect();
    assert!(rows.len() > 8 && rows.iter().all(|row| row.ends_with("  (in all)")), "{report}");
    let ending = format!(
        "{}\n  … and {} more moves, which change nothing\n  evidence: ",
        rows[rows.len() - 1],
        130 - 2 * rows.len()
    );
    assert!(report.contains(&ending), "{report}");
    for n in 0..7 {
        let rows: Vec<&str> = report.lines().filter(|line| line.contains(&format!("local_file.gone{n}"))).collect();
        assert!(rows.len() == 1 && rows[0].ends_with(if n < 6 { "(in all)" } else { "(in prod.json)" }), "{report}");
    }
}

#[test]
fn the_cap_on_entries_counts_what_is_left_after_merging() {
    let case = Case::new("plain-rename");
    write_plan(&case, "plan.json", 0..0, 45);
    write_plan(&case, "prod.json", 0..0, 60);
    let report = case.run(&["report", "prod.json"], &[0]).stdout;
    assert_eq!(report.matches("(in all)").count(), 40, "{report}");
    assert!(report.contains("… and 20 more; -v lists them all\n\n") && !report.contains("(in p"), "{report}");
}

#[test]
fn what_sums_up_the_moves_of_all_copies_comes_once_and_last() {
    let report = twice("three-modules-adopted").run(&["check", "prod.json"], &[2]).stdout;
    assert!(report.lines().count() <= 60 && report.matches("tags.ManagedBy").count() == 1, "{report}");
    assert!(report.contains("(44 objects)") && report.contains("; -v shows each object\n\nEach state"), "{report}");
}
