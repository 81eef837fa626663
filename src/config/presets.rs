//! The values that a root module's variables have unless a caller gives others.

use std::collections::BTreeMap;
use std::path::Path;

use super::expr::Expr;
use super::symbolic::Assumed;
use super::{Files, Module, syntax};
use crate::value::{Text, Value};

/// For each variable, its default and then what each variable file in the folder gives it. Only plain values count.
pub(crate) struct Presets(BTreeMap<Text, Vec<Value>>);

impl Presets {
    pub(crate) fn read(files: &dyn Files, module: &Module) -> Self {
        let plain =
            |value: Option<&Expr>| if let Some(Expr::Literal(value)) = value { value.clone() } else { Value::Null };
        let defaults = module.variables.iter().map(|(name, own)| (name.clone(), vec![plain(own.default.as_ref())]));
        let mut presets: BTreeMap<Text, Vec<Value>> = defaults.collect();
        let folder = module.folder.as_deref().unwrap_or(Path::new(""));
        let mut names = files.names_in(folder);
        names.retain(|name| name.trim_end_matches(".json").ends_with(".tfvars"));
        names.sort();
        for file in names.iter().map(|name| folder.join(name)) {
            let body = syntax::read_from(files, &file).and_then(|text| syntax::parse(&file, &text)).unwrap_or_default();
            for (name, value) in &body.attributes {
                presets.entry(name.clone()).and_modify(|values| values.push(plain(Some(value))));
            }
        }
        Self(presets)
    }

    /// For the old side and the new.
    ///
    /// A variable that only the new code has is its default, since no caller sets it yet. A default that
    /// switches something off stays open, so that what it would switch on is still compared. One whose text was edited
    /// is not the same on both sides.
    pub(crate) fn assumptions(old: &Self, new: &Self) -> [BTreeMap<Text, Assumed>; 2] {
        let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
        for (name, values) in &new.0 {
            let is_edited = |(old, new): (&Value, &Value)| old.as_str().zip(new.as_str()).is_some_and(|(a, b)| a != b);
            match (old.0.get(name), values.as_slice()) {
                (None, [default]) if default.as_str().is_some() || !default.is_empty() => {
                    drop(after.insert(name.clone(), Assumed::Is(default.clone())))
                }
                (Some(earlier), _) if earlier.len() == values.len() && earlier.iter().zip(values).any(is_edited) => {
                    before.insert(name.clone(), Assumed::Differs(Value::List(earlier.as_slice().into())));
                    after.insert(name.clone(), Assumed::Differs(Value::List(values.as_slice().into())));
                }
                _ => {}
            }
        }
        [before, after]
    }
}
