//! Every recorded refactoring gets its answer.

use crate::case::Case;
use crate::recorded::{self, Pairs, Recorded, moves_of, pairs};

/// Their answers rest on locals or `ignore_changes`, which no plan shows.
const NEED_THE_FILES: [&str; 7] = [
    "instance-ami-under-ignore-changes",
    "list-renamed-in-a-yaml-document",
    "list-renamed-in-one-document",
    "numbered-keys-renamed",
    "numbered-names-gain-one",
    "references-through-locals",
    "tf-json-and-override-files",
];

#[test]
fn with_the_configuration_every_move_and_hazard_is_found_and_no_other() {
    for case in recorded::all() {
        let findings = tfmoved::analyse(&case.bytes(), Some(&case.folder.join("after"))).unwrap();
        let moves = moves_of(&findings);
        assert_eq!(case.wrong_among(&moves), Pairs::new(), "wrong in {}", case.name);
        assert_eq!(&case.answer("moves") - &moves, Pairs::new(), "missed in {}", case.name);
        let hazards: Pairs = findings.hazards.into_iter().map(|hazard| (hazard.address, hazard.other)).collect();
        assert_eq!(hazards, &case.answer("hazards") - &moves, "hazards of {}", case.name);
    }
}

#[test]
fn the_plan_alone_gives_no_wrong_move_and_misses_only_what_it_cannot_show() {
    for case in recorded::all() {
        let moves = moves_of(&tfmoved::analyse(&case.bytes(), None).unwrap());
        assert_eq!(case.wrong_among(&moves), Pairs::new(), "wrong in {}", case.name);
        assert_eq!(
            moves.is_superset(&case.answer("moves")),
            !NEED_THE_FILES.contains(&case.name.as_str()),
            "{}",
            case.name
        );
    }
}

#[test]
fn the_predicted_destroys_are_those_of_the_engines_next_plan() {
    let is_comparable =
        |case: &Recorded| ["plan_args", "interchangeable"].iter().all(|key| case.expected.get(key).is_none());
    for case in recorded::all().into_iter().filter(is_comparable) {
        let report: serde_json::Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        // The next plan was made without the moves that are only allowed.
        if !pairs(&report["moves"], ["from", "to"]).is_disjoint(&case.answer("allowed")) {
            continue;
        }
        let left = |action: &str| case.expected["replan"][action].as_array().cloned().unwrap_or_default();
        // A replacement that is only possible is not counted.
        let moves = report["moves"].as_array().unwrap().iter();
        let doubted: Vec<_> = moves.filter(|own| own["certain"] == false && own["effect"] != "replaced").collect();
        let replaced = left("replace").iter().filter(|to| doubted.iter().all(|own| own["to"] != **to)).count();
        assert_eq!(report["totals"]["after"]["destroy"], left("delete").len() + replaced, "{}", case.name);
        assert_eq!(report["totals"]["after"]["add"], left("create").len() + replaced, "{}", case.name);
    }
}

#[test]
fn a_forecast_that_is_called_certain_is_true_and_most_are() {
    let (mut moves, mut certain) = (0, 0);
    for case in recorded::all().into_iter().filter(|case| case.expected.get("plan_args").is_none()) {
        let report: serde_json::Value = serde_json::from_str(&case.run(&["--format", "json"]).0).unwrap();
        if pairs(&report["moves"], ["from", "to"]) != case.answer("moves") {
            continue;
        }
        for found in report["moves"].as_array().unwrap() {
            let is_left =
                |action: &str| case.expected["replan"][action].as_array().is_some_and(|all| all.contains(&found["to"]));
            let really = if is_left("replace") {
                "replaced"
            } else if is_left("update") {
                "updated"
            } else {
                "unchanged"
            };
            moves += 1;
            if found["certain"] == true {
                assert_eq!(found["effect"], really, "{} in {}", found["to"], case.name);
                certain += 1;
            }
        }
    }
    assert!(moves > 400 && certain * 100 >= moves * 85, "{certain} of {moves}");
}

fn moves_after_editing(name: &str, file: &str, edit: impl Fn(String) -> String) -> (usize, String) {
    let case = Case::new(name);
    let path = case.folder.join(file);
    std::fs::write(&path, edit(std::fs::read_to_string(&path).unwrap())).unwrap();
    let run = case.run(&["--format", "json"], &[0]);
    (pairs(&serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["moves"], ["from", "to"]).len(), run.stderr)
}

#[test]
fn files_that_do_not_parse_give_a_warning_and_plan_only_matching() {
    let (moves, warnings) =
        moves_after_editing("references-through-locals", "main.tf", |text| text + "resource \"a\" {");
    assert_eq!(moves, 2);
    assert!(warnings.contains("main.tf does not parse at line"), "{warnings}");
}

#[test]
fn files_edited_since_the_plan_are_not_used() {
    let (moves, warnings) = moves_after_editing("references-through-locals", "main.tf", |text| {
        text.replace("= local.upstream", "= local.downstream")
    });
    assert_eq!(moves, 2);
    assert!(warnings.contains("is not the one that was planned (they differ on module.door_1)"), "{warnings}");
}

#[test]
fn files_are_read_however_they_are_saved_or_spelled() {
    let edits: [fn(String) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace("doors = {", "doors = {\n left = 1\n \"left\" = 2\n left = 3"),
        |text| text + "locals {\n  a = { for k in [1] : k => k == 1 ? 2 : # why\n 3\n + 4 }\n}",
        |text| text.replace("module.networks.second", "try(one([for x in [module.networks] : x.second]), null)"),
    ];
    for edit in edits {
        assert_eq!(moves_after_editing("references-through-locals", "main.tf", edit), (6, String::new()));
    }
}

#[test]
fn modules_that_init_installed_are_read() {
    let case = Case::new("references-through-locals");
    let plan = std::fs::read_to_string(case.folder.join("plan.json")).unwrap();
    std::fs::write(case.folder.join("plan.json"), plan.replace("./modules/gateway", "acme/gateway/null")).unwrap();
    case.run(&["--format", "json"], &[0]).says("the files of modules door_1, door_2 are not here");

    std::fs::create_dir_all(case.folder.join(".terraform/modules")).unwrap();
    let manifest = r#"{"Modules":[{"Key":"door_1","Dir":"modules/gateway"},{"Key":"door_2","Dir":"modules/gateway"}]}"#;
    std::fs::write(case.folder.join(".terraform/modules/modules.json"), manifest).unwrap();
    assert_eq!(case.run(&["--format", "json"], &[0]).stderr, "");
}

#[test]
fn types_are_converted_only_by_engines_that_can() {
    let plan = String::from_utf8(Recorded::named("null-resource-to-terraform-data").bytes()).unwrap();
    let moves = |version: &str| tfmoved::analyse(plan.replace("1.15.5", version).as_bytes(), None).unwrap().moves.len();
    assert_eq!((moves("1.8.5"), moves("1.9.0")), (0, 2));
}
