//! What the engines really print, colours and prefixes included, gives blocks that keep every object.

use crate::lab::{Backend, Engine, Lab, Outcome};

/// `kept` does not change, so the plan does not print it.
fn code(file: &str, list: &str) -> String {
    format!(
        r#"
resource "terraform_data" "kept" {{ input = "kept" }}
resource "local_file" "{file}" {{
  filename = "${{path.module}}/notes.txt"
  content  = "- a = 1\n\n    EOT\n  # local_file.x will be created\n"
}}
resource "local_file" "{list}" {{
  for_each = toset(["a b", "c\"d", "$${{e}}"])
  filename = "${{path.module}}/${{md5(each.key)}}.json"
  content  = jsonencode({{ key = each.key, ids = [terraform_data.kept.id], none = null }})
}}
"#
    )
}

#[test]
#[ignore = "needs the engines: run .ci/lab cargo test --test live -- --ignored"]
fn blocks_from_a_printed_plan_leave_nothing_to_destroy() {
    for engine in [Engine::Terraform, Engine::Tofu, Engine::Terragrunt] {
        let lab = Lab::new();
        let project = lab.project("app", engine, Backend::Local);
        project.write("main.tf", &code("notes", "pages"));
        project.apply();
        project.write("main.tf", &code("readme", "documents"));
        let log = Outcome::of(project.command(engine.name()).arg("plan")).exits(0).stdout;
        assert!(log.contains('\u{1b}') && log.contains("STDOUT") == (engine == Engine::Terragrunt), "{log}");
        project.write("plan.log", &log);
        project.tfmoved(&["blocks", "--write", "plan.log"]).exits(0);
        assert_eq!(project.pending(), [""; 0], "{engine:?}");
    }
}
