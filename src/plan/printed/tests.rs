use proptest::prelude::*;

use crate::plan::{Action, Change, Order, Plan, PlanError, ReplaceReason, Role};
use crate::value::{AttributePath, Value};

/// One of each kind of entry, with values that look like the engine's own lines.
const SAMPLE: &str = r#"t_a.same: Refreshing state... [id=s-1]
t_a.edited: Refreshing state... [id=e-1]

Note: Objects have changed outside of Terraform

  # t_a.lost has been deleted
  - resource "t_a" "lost" {
      - id = "l-1" -> null
    }

Terraform will perform the following actions:

  # data.t_d.late will be read during apply
  # (config refers to values not yet known)
 <= data "t_d" "late" {
      + id = (known after apply)
    }

  # t_a.edited will be updated in-place
  # (moved from t_a.earlier)
  ~ resource "t_a" "edited" {
        id     = "e-1"
      ~ kind   = "a" -> {
          + b = 1
        }
      ~ list   = [
            # (2 unchanged elements hidden)
            "c",
          - "d",
          + "e",
        ]
      ~ script = <<-EOT
            same
          - old
          + new
        EOT
      ~ tags   = {
          ~ "Name" = "x" -> "y"
            # (1 unchanged element hidden)
        }
        # (3 unchanged attributes hidden)
    }

  # t_a.gone["a \" will be created: ]"] will be destroyed
  # (because t_a.gone is not in configuration)
  - resource "t_a" "gone" {
      - policy  = jsonencode(
            {
              - Statement = [
                  - {
                      - Effect = "Allow"
                    },
                ]
            }
        ) -> null
      - quoted  = "a -> \"b\" # forces replacement ${x}\u00e9" -> null
      - region  = "eu" -> null
      - script  = <<-EOT
            EOT
            - name = {"format_version": 1}

              # t_a.fake will be created
            Plan: 9 to add, 0 to change, 0 to destroy.
        EOT -> null
      - secret  = (sensitive value) -> null
      - tags    = {
          - "Team" = "ops"
        } -> null
      - unsaved = (write-only attribute) -> null
        # (1 unchanged attribute hidden)

      - login {
          # At least one attribute in this block is (or was) sensitive,
          # so its contents will not be displayed.
        }
    }

  # t_a.gone["b"] (deposed object 1a2b3c4d) will be destroyed
  # (left over from a partially-failed replacement of this instance)
  - resource "t_a" "gone" {}

  # t_b.adopted will be imported
    resource "t_b" "adopted" {
        id = "i-1"
    }

 # t_b.dropped will no longer be managed by Terraform, but will not be destroyed
 # (destroy = false is set in the configuration)
 . resource "t_b" "dropped" {
        id = "f-1"
    }

  # t_b.old has moved to t_b.new
    resource "t_b" "new" {
        id = "m-1"
    }

  # t_b.renewed is tainted, so must be replaced
+/- resource "t_b" "renewed" {
      ~ id   = "r-1" -> (known after apply)
      ~ size = 1 -> 2 # forces replacement

      ~ disk (known after apply)
      - disk {
          - size = 8 -> null
        }
    }

Plan: 1 to import, 1 to add, 1 to change, 3 to destroy.

Changes to Outputs:
  ~ address = "r-1" -> (known after apply)
"#;

fn read(text: &str) -> Result<Plan, PlanError> {
    Plan::from_text(text)
}

fn entry(address: &str) -> Change {
    read(SAMPLE).unwrap().changes.into_iter().find(|change| change.address.to_string().starts_with(address)).unwrap()
}

fn at<'v>(value: &'v Value, path: &str) -> &'v Value {
    value.at(&AttributePath::dotted(path))
}

#[test]
fn every_kind_of_entry_gets_its_action() {
    let plan = read(SAMPLE).unwrap();
    let actions: Vec<_> = plan.changes.iter().map(|change| (change.action, change.role)).collect();
    let expected = [
        (Action::Update, Role::Current),
        (Action::Delete, Role::Current),
        (Action::Delete, Role::Deposed),
        (Action::NoOp, Role::Current),
        (Action::NoOp, Role::Imported),
        (Action::Forget, Role::Current),
        (Action::NoOp, Role::Current),
        (Action::Replace(Order::CreateFirst, ReplaceReason::Tainted), Role::Current),
    ];
    assert_eq!(actions, expected);
    assert_eq!([plan.stale_entries.len(), plan.data_sources.len(), plan.outputs.len()], [1; 3]);
    assert_eq!(
        ["t_a.edited", "t_b.new"].map(|own| entry(own).stored_address().to_string()),
        ["t_a.earlier", "t_b.old"]
    );
    assert_eq!(*entry("t_b.renewed").replace_paths, [AttributePath::dotted("size")]);
    assert!(!plan.lists_every_object());
}

#[test]
fn values_that_look_like_the_engines_lines_stay_values() {
    let before = entry("t_a.gone").before;
    let script = "EOT\n- name = {\"format_version\": 1}\n\n  # t_a.fake will be created\nPlan: 9 to add, 0 to change, 0 to destroy.\n";
    assert_eq!(before.get("script").as_str(), Some(script));
    assert_eq!(before.get("quoted").as_str(), Some("a -> \"b\" # forces replacement ${x}é"));
    assert_eq!(before.get("policy").as_str(), Some(r#"{"Statement":[{"Effect":"Allow"}]}"#));
}

#[test]
fn what_is_hidden_is_withheld_unless_it_can_only_be_empty() {
    let (gone, edited) = (entry("t_a.gone"), entry("t_a.edited"));
    assert!(["secret", "login.0"].iter().all(|path| at(&gone.before, path).is_unknown()));
    assert!(["unsaved", "list", "tags.Name"].iter().all(|path| at(&gone.before, path).is_null()));
    for side in [&edited.before, &edited.after] {
        assert!(["region", "tags.Team", "list.1"].iter().all(|path| at(side, path).is_unknown()));
    }
    assert_eq!([&edited.before, &edited.after].map(|side| at(side, "list.3").as_str()), [Some("d"), Some("e")]);
    assert_eq!(edited.after.get("script").as_str(), Some("same\nnew\n"));
    assert!(entry("t_a.same").before.get("region").is_unknown() && entry("t_b.renewed").after.get("disk").is_unknown());
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    let head = "Terraform will perform the following actions:\n  # t.a will be created\n  + resource \"t\" \"a\" {\n";
    assert!(read(&format!("{head}{}", "+ a = {\n".repeat(100_000))).is_err());
    assert!(read(&format!("{head}+ a = {}\n}}", "jsonencode(".repeat(100_000))).is_err());
}

fn scraps() -> impl Strategy<Value = String> {
    let tokens =
        ["{", "}", "[", "]", "\"", "\\", "\n", " -> ", "<<-EOT\n", "EOT", "jsonencode(", ")", "é", "\u{1b}[", "- "];
    prop_oneof![prop::sample::select(tokens.to_vec()).prop_map(str::to_owned), "\\PC{0,4}", Just(String::new())]
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    /// Whatever is done to it, the reader neither panics nor loses a destroy, and quotes nothing.
    #[test]
    fn an_edited_plan_is_read_whole_or_refused(edits in prop::collection::vec((0..SAMPLE.len(), 0..40_usize, scraps()), 1..4)) {
        let mut text = SAMPLE.to_owned();
        for (start, length, scrap) in edits {
            text.replace_range(text.floor_char_boundary(start)..text.floor_char_boundary(start + length), &scrap);
        }
        match read(&text) {
            Ok(plan) if text.contains(" 3 to destroy.") => {
                prop_assert_eq!(plan.changes.iter().filter(|change| change.action.destroys()).count(), 3);
            }
            Ok(_) => {}
            Err(error) => prop_assert!(!error.to_string().contains("t_a"), "{error}"),
        }
    }

    #[test]
    fn any_string_comes_back_as_it_was_quoted(text in any::<String>()) {
        let quoted = format!("{} -> null", serde_json::Value::from(&*text));
        prop_assert_eq!(crate::address::unquote(&quoted), Some((text, " -> null")));
    }
}
