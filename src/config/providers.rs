//! Works out each resource's provider configuration from the files, as a plan's outline would give it.

use std::collections::BTreeMap;

use super::expr::{Access, Arguments, Expr};
use super::{Module, ProviderKey, syntax};
use crate::value::Text;

/// In a symbolic body, it holds the key of the provider's instance.
pub(crate) const PROVIDER: &str = "provider";
pub(super) const PROVIDERS: &str = "providers";

/// From a name in one module, such as `aws.replica`, to the configuration that it stands for.
type Visible = BTreeMap<Text, ProviderKey>;

impl Module {
    /// For a root module, whose `providers` then hold the configurations of all modules.
    pub(super) fn resolve_providers(&mut self) {
        let mut all = BTreeMap::new();
        self.resolve_within("", Visible::new(), &mut all);
        self.providers = all;
    }

    fn resolve_within(&mut self, path: &str, mut visible: Visible, all: &mut BTreeMap<ProviderKey, Arguments>) {
        // In a child module, a block with no settings only makes room for the caller's.
        let is_own = |arguments: &Arguments| path.is_empty() || arguments.keys().any(|name| &**name != "alias");
        for (name, arguments) in self.providers.iter().filter(|(_, arguments)| is_own(arguments)) {
            let key = if path.is_empty() { name.clone() } else { ProviderKey(format!("{path}:{}", name.0).into()) };
            all.insert(key.clone(), arguments.clone());
            visible.insert(name.0.clone(), key);
        }
        let key_of = |name: Text| visible.get(&name).cloned().unwrap_or(ProviderKey(name));
        for (resource, block) in &mut self.resources {
            let implied = || resource.resource_type.as_str().split('_').next().unwrap_or_default().into();
            let key = key_of(block.arguments.get(PROVIDER).and_then(local_name).unwrap_or_else(implied));
            if !key.0.contains('.') {
                all.entry(key.clone()).or_default();
            }
            block.provider = Some(key);
        }
        for (name, call) in &mut self.calls {
            let mut passed = visible.clone();
            passed.retain(|name, _| !name.contains('.'));
            if let Some(Expr::Object(entries)) = call.arguments.get(PROVIDERS) {
                let entry = |(inner, outer): &(Expr, Expr)| Some((local_name(inner)?, key_of(local_name(outer)?)));
                passed.extend(entries.iter().filter_map(entry));
            }
            passed.retain(|name, key| *name != key.0);
            call.providers = passed.clone();
            let separator = if path.is_empty() { "" } else { "." };
            call.module.resolve_within(&format!("{path}{separator}module.{name}"), passed, all);
        }
    }
}

/// `aws` or `aws.europe`, without the key of an instance. The JSON syntax quotes it.
fn local_name(reference: &Expr) -> Option<Text> {
    match reference {
        Expr::Word(name) => Some(name.clone()),
        Expr::Traverse(..) => reference.head().map(|(name, alias)| format!("{name}.{alias}").into()),
        _ => syntax::parse_expression(reference.as_str()?)
            .filter(|own| own.as_str().is_none())
            .as_ref()
            .and_then(local_name),
    }
}

/// The key that chooses an instance of an OpenTofu provider with `for_each`.
pub(super) fn instance_key(reference: &Expr) -> Option<&Expr> {
    match reference {
        Expr::Traverse(_, accesses) => {
            accesses.iter().find_map(|access| if let Access::Index(key) = access { Some(key) } else { None })
        }
        _ => None,
    }
}
