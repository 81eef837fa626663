//! A project as objects with hidden identities.

use super::names::snake;

/// What makes an object itself. It appears nowhere in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity(pub u32);

/// Some resources that belong together, once for each member. Parts do not refer to each other.
#[derive(Clone, Debug)]
pub struct Part {
    /// Names the list of members.
    pub topic: String,
    pub list: List,
    pub members: Vec<Member>,
    pub repetition: Repetition,
    /// A module that is called once and holds the whole part.
    pub wrapper: Option<Module>,
    /// A module that is called for each member, then the module that it calls, and so on.
    pub modules: Vec<Module>,
    pub sources: Vec<Source>,
    pub users: Vec<User>,
    pub server: Server,
    pub mount: Option<Mount>,
}

/// A tenant, a colour or a generation.
#[derive(Clone, Debug)]
pub struct Member {
    pub identity: Identity,
    pub name: String,
    /// The value of [`Keepers::Rotation`].
    pub rotation: usize,
}

/// Where the root module keeps the members' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Local,
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// One member, which no address names.
    Single,
    /// A block for each member: `db_acme`, `db_globex`.
    Copies,
    Count,
    ForEach,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub label: String,
    pub folder: String,
}

/// Which Vault server holds the part's Vault objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    Default,
    Aliased,
}

/// What every resource has, whatever its type.
#[derive(Clone, Debug)]
pub struct Object {
    pub identity: Identity,
    pub label: String,
    /// Stands in for the label inside a member's module, as `this` does.
    pub plain_label: Option<&'static str>,
    /// How many of [`Part::modules`] it lies in.
    pub depth: usize,
    pub spread: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    PerMember,
    /// One for all the members. It lies in none of their modules.
    Shared,
}

/// A value that nothing names, such as a password.
#[derive(Clone, Debug)]
pub struct Source {
    pub object: Object,
    pub kind: SourceKind,
    pub keepers: Keepers,
    /// Starts the names of the module variables and outputs that carry it.
    pub port: String,
    /// Whether it has been made longer, which replaces it.
    pub edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Password { length: usize },
    Key,
    Bytes,
    Text,
    Id { length: usize },
    Pet { prefixed: bool },
    Uuid,
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keepers {
    None,
    MemberName,
    Rotation,
}

/// A resource or a root output that may use sources.
#[derive(Clone, Debug)]
pub struct User {
    pub object: Object,
    pub kind: UserKind,
    /// Goes into its real name or its values. No two users in a project have the same.
    pub role: String,
    pub layout: Layout,
    pub uses: Vec<Use>,
    /// Whether a setting that is no part of its real name has changed.
    pub edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserKind {
    File,
    SensitiveFile,
    /// A file with the source in its name, which a plan therefore does not know.
    SuffixedFile,
    /// `terraform_data` whose input is an object.
    Record,
    /// `terraform_data` whose input is one string, which a plan does not know.
    Opaque,
    /// `terraform_data` with `triggers_replace`.
    Trigger,
    Null,
    Certificate,
    /// In the part's own mount.
    VaultSecret,
    /// In the mount that the server starts with.
    VaultSecretV2,
    VaultPolicy,
    Output,
}

/// How a user joins its values into one string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Bare,
    Lines,
    Url,
    Json,
    Base64Json,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub reading: Reading,
    pub encoding: Encoding,
    pub through_local: bool,
}

/// An attribute of one of [`Part::sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    pub source: usize,
    pub attribute: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Base64,
    Url,
    Sha256,
}

#[derive(Clone, Debug)]
pub struct Mount {
    pub object: Object,
    pub role: String,
}

impl Part {
    /// The resources. An output has no address to change.
    pub fn objects_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        let sources = self.sources.iter_mut().map(|source| &mut source.object);
        let users = self.users.iter_mut().filter(|user| user.kind != UserKind::Output).map(|user| &mut user.object);
        sources.chain(users).chain(self.mount.iter_mut().map(|mount| &mut mount.object))
    }

    pub fn uses_vault(&self) -> bool {
        self.users.iter().any(|user| user.kind.is_in_vault())
    }
}

impl Member {
    /// What follows a label under [`Repetition::Copies`].
    pub fn suffix(&self) -> String {
        format!("_{}", snake(&self.name))
    }
}

impl Object {
    pub fn shown_label(&self) -> &str {
        self.plain_label.filter(|_| self.depth > 0).unwrap_or(&self.label)
    }

    pub fn relabel(&mut self, label: String) {
        self.label = label;
        self.plain_label = None;
    }
}

impl Mount {
    pub const TYPE: &str = "vault_mount";
}

impl SourceKind {
    pub fn resource_type(self) -> &'static str {
        match self {
            Self::Password { .. } => "random_password",
            Self::Key => "tls_private_key",
            Self::Bytes => "random_bytes",
            Self::Text => "random_string",
            Self::Id { .. } => "random_id",
            Self::Pet { .. } => "random_pet",
            Self::Uuid => "random_uuid",
            Self::Time => "time_static",
        }
    }

    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Password { .. } | Self::Text | Self::Uuid => &["result"],
            Self::Key => &["private_key_pem", "private_key_openssh", "public_key_openssh"],
            Self::Bytes => &["base64", "hex"],
            Self::Id { .. } => &["hex", "b64_url", "dec"],
            Self::Pet { .. } => &["id"],
            Self::Time => &["rfc3339"],
        }
    }

    pub fn is_credential(self) -> bool {
        matches!(self, Self::Password { .. } | Self::Key | Self::Bytes)
    }

    pub fn has_length(self) -> bool {
        !matches!(self, Self::Key | Self::Uuid | Self::Time)
    }
}

impl User {
    pub fn reads(&self, source: usize) -> bool {
        self.uses.iter().any(|used| used.reading.source == source)
    }
}

impl UserKind {
    /// `None` for an output.
    pub fn resource_type(self) -> Option<&'static str> {
        Some(match self {
            Self::File | Self::SuffixedFile => "local_file",
            Self::SensitiveFile => "local_sensitive_file",
            Self::Record | Self::Opaque | Self::Trigger => "terraform_data",
            Self::Null => "null_resource",
            Self::Certificate => "tls_self_signed_cert",
            Self::VaultSecret => "vault_kv_secret",
            Self::VaultSecretV2 => "vault_kv_secret_v2",
            Self::VaultPolicy => "vault_policy",
            Self::Output => return None,
        })
    }

    pub fn is_in_vault(self) -> bool {
        matches!(self, Self::VaultSecret | Self::VaultSecretV2 | Self::VaultPolicy)
    }

    /// Whether a path or a name makes it one object, whatever else changes.
    pub fn has_real_name(self) -> bool {
        matches!(self, Self::File | Self::SensitiveFile) || self.is_in_vault()
    }

    pub fn changes_in_place(self) -> bool {
        matches!(self, Self::Record | Self::Opaque) || self.is_in_vault()
    }
}
