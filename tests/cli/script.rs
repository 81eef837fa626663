//! `tfmoved script` on recorded plans. `tests/live` runs the scripts with the real engines.

use crate::case::Case;

const SHIFT: &str = "count-item-removed-from-middle";

#[test]
fn the_plain_form_makes_room_first_and_names_what_is_destroyed() {
    let run = Case::new(SHIFT).run(&["script", "--plain"], &[0]);
    assert_eq!(
        run.says("destroys 1 object").says("random_id.queue[1], as random_id.tfmoved_evicted_queue[1]").stdout,
        "terraform state mv 'random_id.queue[1]' 'random_id.tfmoved_evicted_queue[1]'\n\
         terraform state mv 'random_id.queue[2]' 'random_id.queue[1]'\n\
         terraform state mv 'random_id.queue[3]' 'random_id.queue[2]'\n\
         terraform state mv 'random_id.queue[4]' 'random_id.queue[3]'\n"
    );
}

#[test]
fn undoing_runs_backwards() {
    let undo = Case::new(SHIFT).run(&["script", "--plain", "--undo"], &[0]).stdout;
    assert!(undo.starts_with("terraform state mv 'random_id.queue[3]' 'random_id.queue[4]'\n"), "{undo}");
    assert!(undo.ends_with("'random_id.tfmoved_evicted_queue[1]' 'random_id.queue[1]'\n"), "{undo}");
}

#[test]
fn a_tfmigrate_file_parks_one_object_of_a_swap() {
    let file = Case::new("two-keys-swapped").run(&["script", "--tfmigrate"], &[0]).stdout;
    assert_eq!(
        file.split_once('\n').unwrap().1,
        r#"migration "state" "tfmoved" {
  dir = "."

  actions = [
    "mv 'terraform_data.pool[\"active\"]' 'terraform_data.tfmoved_parked_pool[\"active\"]'",
    "mv 'terraform_data.pool[\"standby\"]' 'terraform_data.pool[\"active\"]'",
    "mv 'terraform_data.tfmoved_parked_pool[\"active\"]' 'terraform_data.pool[\"standby\"]'",
  ]
}
"#
    );
}

#[test]
fn a_change_of_type_is_left_to_blocks() {
    let run = Case::new("null-resource-to-terraform-data").run(&["script", "--plain"], &[2]);
    assert_eq!(run.says("null_resource.seed → terraform_data.fixtures").says("tfmoved blocks").stdout, "");
}

#[cfg(unix)]
mod with_a_shell {
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use crate::case::{Case, recorded};

    /// Runs the script with an engine that pulls `state`, and that fails whatever else it is asked.
    fn complaint(case: &Case, script: &str, state: &Path) -> String {
        let engine = r#"terraform() { [ "$2" = pull ] && cat "$STATE"; }; tofu() { terraform "$@"; }"#;
        fs::write(case.folder.join("moves.sh"), format!("{engine}\n{script}")).unwrap();
        let output = Command::new("sh").arg("moves.sh").env("STATE", state).current_dir(&case.folder).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    }

    #[test]
    fn each_script_recognises_its_recorded_state() {
        let mut checked = 0;
        for entry in fs::read_dir(recorded()).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
            let case = Case::new(entry.file_name().to_str().unwrap());
            let script = case.run(&["script"], &[0, 2]).stdout;
            if !script.contains("nothing to move") {
                let complaint = complaint(&case, &script, &entry.path().join("state.json"));
                assert!(
                    complaint.contains("cannot move") && complaint.contains("changed no state"),
                    "{entry:?}: {complaint}"
                );
                checked += 1;
            }
        }
        assert!(checked >= 50, "{checked}");
    }

    #[test]
    fn another_state_is_refused() {
        let case = Case::new(super::SHIFT);
        let script = case.run(&["script"], &[0]).stdout;
        let state = fs::read_to_string(recorded().join(super::SHIFT).join("state.json")).unwrap();
        for (other, reason) in [
            (String::new(), "random_id.queue[1] is missing"),
            (state.replace("\"id\": \"", "\"id\": \"other"), "random_id.queue[1] is another object"),
            (state.replace("\"index_key\": 4", "\"index_key\": \"4\""), "random_id.queue[4] is missing"),
        ] {
            fs::write(case.folder.join("other.json"), other).unwrap();
            let complaint = complaint(&case, &script, Path::new("other.json"));
            assert!(complaint.contains("not the state that was planned") && complaint.contains(reason), "{complaint}");
        }
    }
}
