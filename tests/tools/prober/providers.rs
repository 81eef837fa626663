//! The providers that the lab pins: where each is, its schema, and the settings that keep it on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::samples::PLAIN_TEXTS;
use super::schema::ProviderSchema;
use super::stand_in::{StandIn, UUID};

const BUILT_IN: &str = "terraform.io/builtin/terraform";
pub const SOURCES: [&str; 14] = [
    "registry.terraform.io/hashicorp/aws",
    "registry.terraform.io/hashicorp/azurerm",
    "registry.terraform.io/hashicorp/github",
    "registry.terraform.io/hashicorp/google",
    "registry.terraform.io/hashicorp/helm",
    "registry.terraform.io/hashicorp/kubernetes",
    "registry.terraform.io/hashicorp/local",
    "registry.terraform.io/hashicorp/null",
    "registry.terraform.io/cyrilgdn/postgresql",
    "registry.terraform.io/hashicorp/random",
    BUILT_IN,
    "registry.terraform.io/hashicorp/time",
    "registry.terraform.io/hashicorp/tls",
    "registry.terraform.io/hashicorp/vault",
];

pub struct Provider {
    pub source: &'static str,
    pub version: String,
    /// The engine's own provider has none.
    pub program: Option<PathBuf>,
    pub schema: ProviderSchema,
}

pub fn name_of(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

impl Provider {
    pub fn load(source: &'static str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Schemas {
            provider_schemas: BTreeMap<String, ProviderSchema>,
        }
        #[derive(Deserialize)]
        struct Version {
            terraform_version: String,
        }
        let lab = PathBuf::from(std::env::var_os("TFMOVED_LAB").context("run this through .ci/lab")?);
        let project = tempfile::tempdir()?;
        let code = json!({"terraform": {"required_providers": {name_of(source): {"source": source}}}});
        fs::write(project.path().join("main.tf.json"), code.to_string())?;
        let engine = |arguments: &[&str]| {
            let output = Command::new("terraform").args(arguments).current_dir(&project).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(output.stdout)
        };
        engine(&["init"])?;
        let mut schemas: Schemas = serde_json::from_slice(&engine(&["providers", "schema", "-json"])?)?;
        let schema = schemas.provider_schemas.remove(source).with_context(|| format!("no schema of {source}"))?;
        if source == BUILT_IN {
            let version: Version = serde_json::from_slice(&engine(&["version", "-json"])?)?;
            return Ok(Self { source, version: version.terraform_version, program: None, schema });
        }
        let release = only_entry(&lab.join("tools/plugins").join(source))?;
        let version = release.file_name().unwrap_or_default().display().to_string();
        Ok(Self { source, version, program: Some(only_entry(&only_entry(&release)?)?), schema })
    }

    pub fn name(&self) -> &'static str {
        name_of(self.source)
    }

    /// Writes the files that the provider looks for in its home and working folder.
    pub fn furnish(&self, home: &Path) -> Result<()> {
        let files = match self.name() {
            // Without default credentials, it asks the instance metadata for some.
            "google" => vec![(
                ".config/gcloud/application_default_credentials.json".to_owned(),
                json!({"type": "authorized_user", "client_id": "test", "client_secret": "test", "refresh_token": "test"}),
            )],
            // It plans no release whose chart it cannot read.
            "helm" => PLAIN_TEXTS
                .map(|name| (format!("{name}/Chart.yaml"), json!({"apiVersion": "v2", "name": name, "version": "7.1"})))
                .to_vec(),
            _ => Vec::new(),
        };
        for (path, content) in files {
            let path = home.join(path);
            fs::create_dir_all(path.parent().unwrap_or(home))?;
            fs::write(path, content.to_string())?;
        }
        Ok(())
    }

    pub fn settings(&self, stand_in: &StandIn) -> Json {
        let (url, port) = (stand_in.url(), stand_in.port());
        match self.name() {
            "aws" => json!({
                "region": "us-east-1", "access_key": "test", "secret_key": "test", "max_retries": 1,
                "skip_credentials_validation": true, "skip_requesting_account_id": true,
                "skip_metadata_api_check": "true", "s3_use_path_style": true,
            }),
            "azurerm" => json!({
                "metadata_host": format!("localhost:{port}"), "resource_provider_registrations": "none",
                "subscription_id": UUID, "tenant_id": UUID, "client_id": UUID, "client_secret": "test",
                "use_cli": false, "use_msi": false, "features": {},
            }),
            "github" => json!({"base_url": format!("{url}/"), "token": "test", "owner": "default-owner"}),
            // In its default universe, the provider asks Google who it is.
            "google" => json!({
                "access_token": "test", "universe_domain": "localhost",
                "credentials": json!({"universe_domain": "localhost"}).to_string(),
                "project": "default-project", "region": "default-region1", "zone": "default-region1-a",
            }),
            "helm" => json!({"kubernetes": {"host": url}}),
            "kubernetes" => json!({"host": url}),
            "postgresql" => json!({"host": "127.0.0.1", "port": port, "sslmode": "disable", "connect_timeout": 1}),
            "vault" => json!({
                "address": url, "token": "test", "skip_child_token": true, "max_retries": 0,
                "skip_get_vault_version": true, "vault_version_override": "2.0.1+ent",
            }),
            _ => json!({}),
        }
    }
}

fn only_entry(folder: &Path) -> Result<PathBuf> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    ensure!(entries.len() == 1, "expected one entry in {}", folder.display());
    Ok(entries.remove(0).path())
}
