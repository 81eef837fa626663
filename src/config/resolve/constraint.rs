//! Applies a variable's type, which can add attributes (`optional`) and reorder elements (`set`).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Resolver;
use super::evaluate::Scope;
use super::symbol::Symbol;
use crate::config::expr::Expr;
use crate::value::Text;

/// By the addresses of a collection and of a type: the collection, which keeps its address taken, and the result.
pub(super) type Conformed = FxHashMap<(*const (), *const Expr), [Symbol; 2]>;

impl<'a> Resolver<'a> {
    /// Every instance of a module may be given the same large collection. A type's defaults are constants.
    pub(super) fn conform_once(&mut self, value: Symbol, constraint: &'a Expr, scope: &mut Scope<'a>) -> Symbol {
        let Expr::Call { .. } = constraint else { return value };
        let value = self.unfolded(value);
        let address: *const () = match &value {
            Symbol::List(items) | Symbol::Set(items) => Rc::as_ptr(items).cast(),
            Symbol::Map(entries) => Rc::as_ptr(entries).cast(),
            _ => return self.conform(value, constraint, scope),
        };
        let key = (address, std::ptr::from_ref(constraint));
        if !self.conformed.contains_key(&key) {
            let conformed = self.conform(value.clone(), constraint, scope);
            self.conformed.insert(key, [value, conformed]);
        }
        self.conformed[&key][1].clone()
    }

    fn conform(&mut self, value: Symbol, constraint: &'a Expr, scope: &mut Scope<'a>) -> Symbol {
        let Expr::Call { function, arguments, .. } = constraint else { return value };
        if !self.spend(1) {
            return Symbol::opaque();
        }
        let value = self.unfolded(value);
        match (&**function, arguments.as_slice(), &value) {
            ("optional", [inner, default], _) if value.is_null() => {
                let default = self.evaluate(default, scope);
                self.conform(default, inner, scope)
            }
            ("optional", [inner, ..], _) => self.conform(value, inner, scope),
            ("list" | "set", [element], Symbol::List(items) | Symbol::Set(items)) => {
                let items: Vec<Symbol> = items.iter().map(|item| self.conform(item.clone(), element, scope)).collect();
                if &**function == "list" {
                    return Symbol::list(items);
                }
                Symbol::set(&items)
                    .unwrap_or_else(|| if items.len() == 1 { Symbol::list(items) } else { self.derived(&items) })
            }
            ("map", [element], Symbol::Map(entries)) => Symbol::map(
                entries.iter().map(|(key, value)| (key.clone(), self.conform(value.clone(), element, scope))),
            ),
            ("object", [Expr::Object(attributes)], Symbol::Map(given)) => {
                Symbol::map(attributes.iter().filter_map(|(name, constraint)| {
                    let name = Text::from(name.as_str()?);
                    let value = self.conform(given.get(&name).cloned().unwrap_or(Symbol::NULL), constraint, scope);
                    Some((name, value))
                }))
            }
            _ => value,
        }
    }
}
