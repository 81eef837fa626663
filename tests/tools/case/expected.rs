//! The answer to a case, as `expected.json` holds it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// An instance address, as a plan prints it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address(pub String);

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An object's old address and its new one.
pub type Pair = (Address, Address);

/// What a plan would do, without the no-ops and the reads.
pub type Pending = BTreeMap<Action, Vec<Address>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Delete,
    Create,
    Replace,
    Update,
    Forget,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Terraform,
    Tofu,
}

/// How the moves are carried out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Blocks,
    /// For swaps and shifts, which moved blocks cannot express.
    State,
}

/// Objects that may be paired in any order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interchangeable {
    from: Vec<Address>,
    to: Vec<Address>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expected {
    pub about: String,
    pub kind: String,
    pub moves: Vec<Pair>,
    /// Keys that recording has no use for, such as `hazards`. They are written back as they are.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub allowed: Option<Vec<Pair>>,
    #[serde(skip_serializing_if = "is_default")]
    pub interchangeable: Vec<Interchangeable>,
    #[serde(skip_serializing_if = "is_default")]
    pub via: Via,
    #[serde(skip_serializing_if = "is_default")]
    pub engine: Engine,
    #[serde(skip_serializing_if = "is_default")]
    pub plan_args: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub replan_args: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub replan: Option<Pending>,
}

impl Expected {
    /// The required moves, and one way to pair each interchangeable group.
    pub fn answer(&self) -> Vec<Pair> {
        let groups = self.interchangeable.iter().flat_map(|group| group.from.iter().cloned().zip(group.to.clone()));
        self.moves.iter().cloned().chain(groups).collect()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
