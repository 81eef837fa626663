//! The arguments of each type of resource.

use super::hcl::{Block, Expression};
use crate::generator::Seed;
use crate::generator::model::{Layout, Source, SourceKind, User, UserKind};
use Expression::Text;

/// Edited lengths are ones that no old source has, so that an edit never makes a source equal to another.
pub fn source(block: Block, source: &Source, name: Option<Expression>, keepers: Option<Expression>) -> Block {
    let length = |old: usize, new: usize| Expression::code(if source.edited { new } else { old });
    let block = match source.kind {
        SourceKind::Password { length: old } => block.with("length", length(old, 48)),
        SourceKind::Key => block.with("algorithm", Expression::text("ED25519")),
        SourceKind::Bytes => block.with("length", length(32, 64)),
        SourceKind::Text => block.with("length", length(8, 12)).with("special", Expression::code(false)),
        SourceKind::Id { length: old } => block.with("byte_length", length(old, 16)),
        SourceKind::Pet { .. } => block.with("length", length(2, 3)).with_all(name.map(|name| ("prefix", name))),
        SourceKind::Uuid | SourceKind::Time => block,
    };
    let argument = if source.kind == SourceKind::Time { "triggers" } else { "keepers" };
    block.with_all(keepers.map(|keepers| (argument, keepers)))
}

/// Seeds share the Vault servers, so each name there holds the seed.
pub fn mount(block: Block, role: &str, seed: Seed) -> Block {
    block.with("path", Text(format!("{role}-{}", seed.0))).with("type", Expression::text("kv"))
}

/// What a user's arguments are made of.
pub struct Ingredients {
    pub seed: Seed,
    /// The member's name, unless the user is shared.
    pub name: Option<Expression>,
    /// One for each use, under a key.
    pub values: Vec<(String, Expression)>,
    pub mount: Option<Expression>,
}

pub fn user(block: Block, user: &User, ingredients: &Ingredients) -> Block {
    let Ingredients { seed: Seed(seed), name, values, mount } = ingredients;
    let role = &user.role;
    let joined = |separator: &str| match name {
        Some(name) => format!("{}{separator}{role}", name.interpolated()),
        None => role.clone(),
    };
    let settings = settings(user, values);
    let labels = name.iter().map(|name| ("name".to_owned(), name.clone()));
    let labelled: Vec<_> =
        labels.chain([("role".to_owned(), Expression::text(role))]).chain(settings.clone()).collect();
    let permission = user.edited.then(|| ("file_permission", Expression::text("0640")));
    let secret = Expression::object(&settings).through("jsonencode");

    match user.kind {
        UserKind::File | UserKind::SensitiveFile => block
            .with("filename", Text(format!("out/{}.{}", joined("/"), extension(user.layout))))
            .with("content", document(user, values))
            .with_all(permission.filter(|_| user.layout == Layout::Bare)),
        UserKind::SuffixedFile => block
            .with("filename", Text(format!("out/{role}-{}.txt", values[0].1.interpolated())))
            .with("content", Text(format!("owner: {}\\n", joined("/"))))
            .with_all(permission),
        UserKind::Record => block.with("input", Expression::object(&labelled)),
        UserKind::Opaque if user.layout == Layout::Bare && user.edited => {
            block.with("input", Text(format!("{}\\n", values[0].1.interpolated())))
        }
        UserKind::Opaque => block.with("input", document(user, values)),
        UserKind::Trigger => {
            block.with("triggers_replace", Expression::list(labelled.into_iter().map(|(_, value)| value)))
        }
        UserKind::Null => block.with("triggers", Expression::object(&labelled)),
        UserKind::Certificate => block
            .with("private_key_pem", values[0].1.clone())
            .with("validity_period_hours", Expression::code(if user.edited { 2160 } else { 8760 }))
            .with("allowed_uses", Expression::list([Expression::text("server_auth")]))
            .holding(Block::new("subject", &[]).with("common_name", Text(format!("{}.example.com", joined("."))))),
        UserKind::VaultSecret => {
            let mount = mount.as_ref().expect("a part with such a secret has a mount").interpolated();
            block.with("path", Text(format!("{mount}/{}", joined("/")))).with("data_json", secret)
        }
        UserKind::VaultSecretV2 => block
            .with("mount", Expression::text("secret"))
            .with("name", Text(format!("team-{seed}/{}", joined("/"))))
            .with("data_json", secret),
        UserKind::VaultPolicy => {
            let capabilities = if user.edited { r#"\"read\", \"list\""# } else { r#"\"read\""# };
            let policy = format!(r#"path \"secret/data/team-{seed}/*\" {{ capabilities = [{capabilities}] }}"#);
            block.with("name", Text(format!("{}-{seed}", joined("-")))).with("policy", Text(policy))
        }
        UserKind::Output => block.with("value", document(user, values)),
    }
}

/// The values, and the setting that an edit adds.
fn settings(user: &User, values: &[(String, Expression)]) -> Vec<(String, Expression)> {
    let constant = values.is_empty().then(|| ("log_level".to_owned(), Expression::text("info")));
    let edit = user.edited.then(|| ("timeout".to_owned(), Expression::text("30s")));
    values.iter().cloned().chain(constant).chain(edit).collect()
}

fn document(user: &User, values: &[(String, Expression)]) -> Expression {
    let settings = settings(user, values);
    let assignments = settings.iter().map(|(key, value)| format!("{key}={}", value.interpolated()));
    match user.layout {
        Layout::Bare => values[0].1.clone(),
        Layout::Lines => Text(assignments.map(|line| line + "\\n").collect()),
        Layout::Url => {
            let query: String = assignments.skip(1).map(|parameter| format!("&{parameter}")).collect();
            Text(format!("postgres://app:{}@db.internal/app?sslmode=require{query}", values[0].1.interpolated()))
        }
        Layout::Json => Expression::object(&settings).through("jsonencode"),
        Layout::Base64Json => Expression::object(&settings).through("jsonencode").through("base64encode"),
    }
}

fn extension(layout: Layout) -> &'static str {
    match layout {
        Layout::Bare | Layout::Url => "txt",
        Layout::Lines => "env",
        Layout::Json => "json",
        Layout::Base64Json => "b64",
    }
}
