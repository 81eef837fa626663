//! An address that may say which state is meant: `prod:aws_vpc.main`.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::scoped::Scoped;
use crate::address::{AddressError, Endpoint};
use crate::stack::{Stack, StackId};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Qualified {
    /// An environment, a workspace or a source.
    pub(crate) state: Option<String>,
    pub(crate) endpoint: Endpoint,
}

#[derive(Debug, thiserror::Error)]
#[error("no source, workspace or environment here is called {name}; there are: {known}")]
pub(crate) struct UnknownState {
    name: String,
    known: String,
}

impl Qualified {
    /// Names the state wherever the address alone could mean another, now or in a later run.
    pub(crate) fn of(address: &Scoped<Endpoint>, stacks: &[Stack]) -> Self {
        Self::among(address, stacks, &StackId::all(stacks).collect::<Vec<_>>())
    }

    /// The same, for a reader who knows only some of the stacks.
    pub(crate) fn among(address: &Scoped<Endpoint>, stacks: &[Stack], known: &[StackId]) -> Self {
        let state = address.stacks.as_deref().and_then(|meant| {
            let stack = &stacks[*meant.first()?];
            let mut others = known.iter().filter(|id| !meant.contains(id)).map(|id| &stacks[*id]);
            let has_it = |other: &Stack| other.plan.changes.iter().any(|change| address.item.covers(&change.address));
            let is_shared = |name: &String| others.clone().any(|other| other.is_called(name) && has_it(other));
            let environment = stack.environment.clone().filter(|name| !is_shared(name));
            environment.or_else(|| others.any(has_it).then(|| plain_name(stack, stacks).to_owned()))
        });
        Self { state, endpoint: address.item.clone() }
    }

    /// The stacks that it means, among `within` or else among all.
    pub(crate) fn resolve(
        &self,
        stacks: &[Stack],
        within: Option<&[StackId]>,
    ) -> Result<Scoped<Endpoint>, UnknownState> {
        let item = self.endpoint.clone();
        let Some(name) = &self.state else { return Ok(Scoped { stacks: within.map(<[_]>::to_vec), item }) };
        let is_taken = stacks.iter().any(|stack| stack.is_called(name));
        let answers =
            |stack: &Stack| if is_taken { stack.is_called(name) } else { is_also_called(stack, name, stacks) };
        let is_meant = |id: &StackId| answers(&stacks[*id]) && within.is_none_or(|own| own.contains(id));
        let meant: Vec<StackId> = StackId::all(stacks).filter(is_meant).collect();
        if meant.is_empty() {
            let known = stacks.iter().map(|stack| &*stack.label).collect::<Vec<_>>().join(", ");
            return Err(UnknownState { name: name.clone(), known });
        }
        Ok(Scoped { stacks: Some(meant), item })
    }
}

/// The label, but for a lone dot, which is easily missed in front of an address: then the folder's own name.
fn plain_name<'s>(stack: &'s Stack, stacks: &[Stack]) -> &'s str {
    let name = stack.real_folder.file_name().and_then(|name| name.to_str()).filter(|_| stack.label == ".");
    let is_free = |name: &&str| !name.contains('[') && !stacks.iter().any(|other| other.is_called(name));
    name.filter(is_free).unwrap_or(&stack.label)
}

/// Among several sources, each keeps its name when a flag chooses its workspace, and `.` has that of its folder.
fn is_also_called(stack: &Stack, name: &str, stacks: &[Stack]) -> bool {
    let chosen = stack.environment.as_ref().and_then(|own| stack.label.strip_suffix(own.as_str())?.strip_suffix('@'));
    let source = chosen.unwrap_or(&stack.label);
    source == name || source == "." && stacks.len() > 1 && stack.real_folder.file_name().is_some_and(|own| own == name)
}

impl FromStr for Qualified {
    type Err = AddressError;

    /// An address has a colon only inside a key.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let colon = text.split('[').next().unwrap_or(text).rfind(':');
        let endpoint = text[colon.map_or(0, |colon| colon + 1)..].parse()?;
        Ok(Self { state: colon.map(|colon| text[..colon].to_owned()), endpoint })
    }
}

impl TryFrom<String> for Qualified {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Qualified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.iter().try_for_each(|state| write!(f, "{state}:"))?;
        self.endpoint.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_colon_before_any_key_names_a_state() {
        for (text, state) in
            [(r#"a.b["x:y"]"#, None), (r#"prod:a.b["x:y"]"#, Some("prod")), ("C:/app:a.b", Some("C:/app"))]
        {
            let address: Qualified = text.parse().unwrap();
            assert_eq!((address.state.as_deref(), &*address.to_string()), (state, text));
        }
    }
}
