//! A provider that is not in the table is asked for its schema, once for each version.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::lab::{Backend, Engine, Lab};

/// No server stands behind this provider, and a plan that only creates needs none.
const CODE: &str = r#"
terraform {
  required_providers { cloudflare = { source = "cloudflare/cloudflare" } }
}
provider "cloudflare" {
  api_token = "0123456789012345678901234567890123456789"
}
resource "cloudflare_access_service_token" "new" {
  account_id = "0123456789abcdef0123456789abcdef"
  name       = "edge"
}
"#;

#[test]
#[ignore = "needs terraform and the providers: run .ci/lab cargo test --test live -- --ignored"]
fn the_schema_of_another_provider_is_read_once_and_kept() {
    let lab = Lab::new();
    let project = lab.project("other", Engine::Terraform, Backend::Local);
    project.write("main.tf", CODE);
    project.init();
    project.write("logged", "#!/bin/sh\necho \"$1\" >>calls\nexec terraform \"$@\"\n");
    std::fs::set_permissions(project.folder.join("logged"), std::fs::Permissions::from_mode(0o755)).unwrap();
    for _ in 0..2 {
        project.tfmoved(&["--engine", "./logged", "--", "-refresh=false"]).exits(0);
    }
    assert_eq!(project.read("calls").lines().filter(|call| *call == "providers").count(), 1);
    let cached = std::fs::read_dir(lab.temporary().with_file_name("cache").join("tfmoved/schemas")).unwrap();
    let files: Vec<Value> =
        cached.map(|file| serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap()).collect();
    assert_eq!(files.len(), 1);
    assert_eq!(files[0]["cloudflare_access_service_token"]["sensitive"], json!(["client_secret"]));
}
