//! The few messages of the plugin protocol that the probe needs. Versions 5 and 6 number these fields alike.

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct Packed {
    #[prost(bytes = "vec", tag = "1")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = "1")]
    severity: i32,
    #[prost(string, tag = "2")]
    summary: String,
    #[prost(string, tag = "3")]
    detail: String,
    #[prost(message, optional, tag = "4")]
    pub path: Option<Path>,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == 1
    }

    pub fn text(&self) -> String {
        format!("{}: {}", self.summary, self.detail)
    }
}

pub fn first_error(diagnostics: &[Diagnostic]) -> Option<String> {
    diagnostics.iter().find(|diagnostic| diagnostic.is_error()).map(Diagnostic::text)
}

#[derive(Clone, PartialEq, Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    steps: Vec<Step>,
}

/// A step without a name is an index or a key.
#[derive(Clone, PartialEq, Message)]
struct Step {
    #[prost(string, optional, tag = "1")]
    name: Option<String>,
}

impl Path {
    pub fn dotted(&self) -> String {
        self.steps.iter().filter_map(|step| step.name.as_deref()).collect::<Vec<_>>().join(".")
    }
}

/// Configures the provider, under the engine's version, or validates a resource, under its type.
#[derive(Clone, PartialEq, Message)]
pub struct ConfigRequest {
    #[prost(string, tag = "1")]
    pub subject: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<Packed>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ConfigReply {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PlanRequest {
    #[prost(string, tag = "1")]
    pub resource_type: String,
    #[prost(message, optional, tag = "2")]
    pub prior: Option<Packed>,
    #[prost(message, optional, tag = "3")]
    pub proposed: Option<Packed>,
    #[prost(message, optional, tag = "4")]
    pub config: Option<Packed>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PlanReply {
    #[prost(message, optional, tag = "1")]
    pub planned: Option<Packed>,
    #[prost(message, repeated, tag = "2")]
    pub replacing: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
    /// The type is written with the older SDK, which does not tell null from a zero value.
    #[prost(bool, tag = "5")]
    pub is_legacy: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct MoveRequest {
    #[prost(string, tag = "1")]
    pub provider: String,
    #[prost(string, tag = "2")]
    pub from: String,
    #[prost(int64, tag = "3")]
    pub schema_version: i64,
    /// JSON, where every other state is MessagePack.
    #[prost(message, optional, tag = "4")]
    pub state: Option<Packed>,
    #[prost(string, tag = "5")]
    pub to: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct MoveReply {
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ImportRequest {
    #[prost(string, tag = "1")]
    pub resource_type: String,
    #[prost(string, tag = "2")]
    pub id: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct ImportReply {
    #[prost(message, repeated, tag = "1")]
    pub objects: Vec<Imported>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Imported {
    #[prost(message, optional, tag = "2")]
    pub state: Option<Packed>,
}
