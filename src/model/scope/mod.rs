//! Servers, databases, regions, accounts and clusters: the same name in another one is another object.
//!
//! Plan JSON does not say which provider configuration made an object. That configuration must still be in the
//! code, though, so the question is whether all those that it may have been agree with the instance's.

mod configurations;
mod files;
mod origin;

use super::{Model, New, Old, Pairing};
use crate::catalog::ScopeRule;
use crate::plan::Change;
use crate::value::{Text, Value};
use configurations::Configuration;
pub(super) use configurations::Configurations;

/// What is said of a provider whose scopes are not in the catalog.
const ANY_SCOPE: &str = "provider configuration";
const ENVIRONMENT: &str = "environment";
const FOLDER: &str = "folder";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    #[default]
    Same,
    /// Configurations differ on the named scope, and nothing shows the old object's.
    Unknown(Text),
    Other(Text),
}

/// Ordered so that the greatest of several stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Same,
    Unknown,
    Other,
}

impl Scope {
    pub(crate) fn is_other(&self) -> bool {
        matches!(self, Self::Other(_))
    }
}

impl Verdict {
    /// A project or a zone may be spelled as a path that ends with it.
    fn of(a: &str, b: &str) -> Self {
        let [a, b] = [a, b].map(|value| value.rsplit('/').next().unwrap_or_default());
        if a.eq_ignore_ascii_case(b) { Self::Same } else { Self::Other }
    }
}

impl<'a> Model<'a> {
    pub(crate) fn scope(&self, pairing: &Pairing, old: Old, new: New) -> Scope {
        let own = self.configuration_of(new.0);
        let origins = own.map(|own| self.origins(old, new, own)).unwrap_or_default();
        if self.copies.are_apart(self[old].id.stack, self[new].id.stack) && !self.are_in_one_known_scope(old, new) {
            return Scope::Other(ENVIRONMENT.into());
        }
        if self.are_files_apart(old, new) {
            return Scope::Other(FOLDER.into());
        }
        let mut unknown = None;
        match self.kind_of(new).provider {
            Some(_) => {
                for rule in &self.kind_of(new).scope_rules {
                    match self.compare_scope(rule, old, new, own, &origins) {
                        Verdict::Same => {}
                        Verdict::Unknown => unknown = unknown.or(Some(rule.name.clone())),
                        Verdict::Other => return Scope::Other(rule.name.clone()),
                    }
                }
            }
            None => {
                if let Some(name) = own.and_then(|own| self.contradicted_setting(old, new, own)) {
                    return Scope::Other(name.clone());
                }
                let differs =
                    own.is_some_and(|own| origins.iter().any(|origin| origin.first_difference(own).is_some()));
                unknown = differs.then(|| ANY_SCOPE.into());
            }
        }
        if own.is_none() && self.is_printed(new) && self.may_be_under_unseen_configuration(old, new) {
            unknown = unknown.or(Some(ANY_SCOPE.into()));
        }
        let is_pinned = || own.is_some_and(|own| self.is_pinned_by_parent(pairing, old, new, own));
        unknown.filter(|_| !is_pinned()).map_or(Scope::Same, Scope::Unknown)
    }

    /// A printed plan names no provider configuration, so only the files can show that there is just one.
    fn may_be_under_unseen_configuration(&self, old: Old, new: New) -> bool {
        let (stack, address) = (self[new].id.stack, self.address(new));
        let provider = address.resource_type().as_str().split('_').next().unwrap_or_default();
        let has_only_one =
            !self.stacks[stack].is_unread() && self.configurations.of(stack, provider).iter().all(|own| own.is_alone);
        let keeps_its_block = self[old].id.stack == stack && self.address(old).is_same_block(address);
        !has_only_one && !self.kind_of(new).is_logical() && !keeps_its_block && !self.are_in_one_known_scope(old, new)
    }

    fn compare_scope(
        &self,
        rule: &ScopeRule,
        old: Old,
        new: New,
        own: Option<&Configuration<'a>>,
        origins: &[&Configuration<'a>],
    ) -> Verdict {
        let desired = self.desired_scope(rule, new, own);
        if desired.is_none() && origins.is_empty() {
            return Verdict::Same;
        }
        match (shown_by(rule, self[old].change), desired, own) {
            (Some(stored), Some(desired), _) => Verdict::of(stored, desired),
            (None, ..) if rule.only_where_shown => Verdict::Same,
            (.., Some(own)) if !self.is_linked(rule, new) => {
                let mut verdicts = origins.iter().map(|origin| origin.compare_on(own, rule));
                let first = verdicts.next().unwrap_or(Verdict::Same);
                if verdicts.all(|verdict| verdict == first) { first } else { Verdict::Unknown }
            }
            _ => Verdict::Same,
        }
    }

    fn desired_scope<'s>(&'s self, rule: &ScopeRule, new: New, own: Option<&'s Configuration<'a>>) -> Option<&'s str> {
        let change = self[new].change;
        let planned = rule.attribute.as_ref().and_then(|name| filled(change.after.get(name)));
        let planned = planned.or_else(|| (!change.action.creates()).then(|| shown_by(rule, change))?);
        planned.or_else(|| own?.scope(rule).filter(|_| !self.is_linked(rule, new)))
    }

    /// Whether the scope comes from another instance. That reference is then checked like any other.
    fn is_linked(&self, rule: &ScopeRule, new: New) -> bool {
        self[new].links.iter().any(|link| rule.attribute.as_deref() == Some(link.path.attribute()))
    }

    /// Only values can show it. Two states with equal provider blocks may still have different credentials.
    pub(crate) fn are_in_one_known_scope(&self, old: Old, new: New) -> bool {
        if self.shares_generated_id(old, new) {
            return true;
        }
        let own = self.configuration_of(new.0);
        let origins = own.map(|own| self.origins(old, new, own)).unwrap_or_default();
        let mut is_shown = false;
        for rule in &self.kind_of(new).scope_rules {
            let agrees = match (shown_by(rule, self[old].change), own) {
                (Some(stored), _) => {
                    self.desired_scope(rule, new, own).is_some_and(|own| Verdict::of(stored, own) == Verdict::Same)
                }
                (None, _) if rule.only_where_shown => continue,
                (None, Some(own)) if !origins.is_empty() && origins.iter().all(|origin| origin.spells(own, rule)) => {
                    true
                }
                // Its server is settled by another rule, and neither side leaves the default namespace.
                (None, Some(own)) if is_shown && rule.is_invisible() && own.leaves_unset(rule) => {
                    origins.iter().all(|origin| origin.leaves_unset(rule))
                }
                (None, _) => false,
            };
            if !agrees {
                return false;
            }
            is_shown = true;
        }
        is_shown
    }

    /// A setting of the instance's provider, such as `database`, for which the object stores another value.
    fn contradicted_setting<'c>(&self, old: Old, new: New, configuration: &'c Configuration<'a>) -> Option<&'c Text> {
        let is_left_to_provider = |name: &str| {
            self[new].after.get(name).is_unknown() && self[new].block.and_then(|own| own.sets(name)) != Some(true)
        };
        let contradicted = configuration.settings.iter().find(|(name, setting)| {
            let values = filled(self[old].before.get(name)).zip(filled(&setting.value));
            setting.is_exact
                && is_left_to_provider(name)
                && values.is_some_and(|(a, b)| Verdict::of(a, b) == Verdict::Other)
        });
        contradicted.map(|(name, _)| name)
    }

    /// A scope in which a pair that was made is not known to stay.
    pub(crate) fn unconfirmed_scope(&self, scope: &Scope, old: Old, new: New) -> Option<Text> {
        if let Scope::Unknown(name) = scope {
            return Some(name.clone());
        }
        // Each state's environment may point the same settings at another cluster.
        let rules = self.kind_of(new).provider.into_iter().flat_map(|provider| &provider.scope);
        let mut invisible = rules.filter(|rule| rule.is_invisible() && self[old].id.stack != self[new].id.stack);
        invisible.next().map(|rule| rule.name.clone())
    }
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// The scope as the existing object shows it.
fn shown_by<'v>(rule: &ScopeRule, change: &'v Change) -> Option<&'v str> {
    let object = &change.before;
    let from_id = |segment: &str| object.get("id").as_str()?.split('/').skip_while(|own| *own != segment).nth(1);
    (rule.attribute.as_ref().and_then(|name| filled(object.get(name))))
        .or_else(|| filled(change.identity.get(rule.identity.as_ref()?)))
        .or_else(|| rule.field.as_ref().and_then(|field| field.read(object.get(&field.of).as_str()?)))
        .or_else(|| from_id(rule.id_segment.as_ref()?))
}
