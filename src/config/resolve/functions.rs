//! The functions that route references or make keys. `None` means that the result is not worked out.

use std::collections::BTreeMap;

use super::symbol::Symbol;
use crate::value::Text;

/// Bounds `range`, `setproduct` and repeated `concat`.
const MAX_ELEMENTS: usize = 1 << 20;

pub(in crate::config) fn call(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    if arguments.iter().any(Symbol::is_invalid) {
        return None;
    }
    choosing(function, arguments)
        .or_else(|| on_lists(function, arguments))
        .or_else(|| on_maps(function, arguments))
        .or_else(|| on_scalars(function, arguments))
}

fn is_blank(symbol: &Symbol) -> Option<bool> {
    Some(symbol.is_null() || symbol.equals(&Symbol::text(""))?)
}

fn choosing(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    let first_unless = |skip: fn(&Symbol) -> Option<bool>| {
        let found = arguments.iter().find(|argument| skip(argument) != Some(true));
        found.map_or(Some(Symbol::Invalid), |found| skip(found).map(|_| found.clone()))
    };
    match (function, arguments) {
        ("sensitive" | "nonsensitive" | "tomap" | "tostring" | "tonumber" | "tobool", [value]) => Some(value.clone()),
        ("coalesce", _) => first_unless(is_blank),
        ("coalescelist", _) => first_unless(|list| Some(list.is_null() || list.as_items()?.is_empty())),
        ("one", [list]) => Some(match list.as_items()? {
            [] => Symbol::NULL,
            [only] => only.clone(),
            _ => Symbol::Invalid,
        }),
        ("element", [list, index]) => {
            let items = list.as_items()?;
            let position = index.as_integer()?.checked_rem_euclid(i64::try_from(items.len()).ok()?);
            position.map_or(Some(Symbol::Invalid), |position| items.get(usize::try_from(position).ok()?).cloned())
        }
        _ => None,
    }
}

fn on_lists(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    let (first, rest) = arguments.split_first()?;
    let items = first.as_items()?;
    let lists = || arguments.iter().map(Symbol::as_items).collect::<Option<Vec<&[Symbol]>>>();
    let joined = || {
        lists()
            .filter(|lists| lists.iter().map(|list| list.len()).sum::<usize>() <= MAX_ELEMENTS)
            .map(|lists| lists.concat())
    };
    let position = |wanted: &Symbol| {
        Some(
            items
                .iter()
                .map(|item| item.equals(wanted))
                .collect::<Option<Vec<bool>>>()?
                .iter()
                .position(|equal| *equal),
        )
    };
    let offset = |symbol: &Symbol| usize::try_from(symbol.as_integer()?).ok();
    match (function, rest) {
        ("length", []) => Some(Symbol::count(items.len())),
        ("tolist", []) => Some(Symbol::list(items.to_vec())),
        ("toset", []) => Symbol::set(items),
        ("setunion", _) => Symbol::set(&joined()?),
        ("sort", []) => {
            Some(Symbol::list(Symbol::set(items)?.as_items().filter(|sorted| sorted.len() == items.len())?.to_vec()))
        }
        ("reverse", []) => Some(Symbol::list(items.iter().rev().cloned())),
        ("concat", _) => joined().map(Symbol::list),
        ("slice", [start, end]) => {
            Some(items.get(offset(start)?..offset(end)?).map_or(Symbol::Invalid, |part| Symbol::list(part.to_vec())))
        }
        ("contains", [wanted]) => Some(Symbol::flag(position(wanted)?.is_some())),
        ("index", [wanted]) => Some(position(wanted)?.map_or(Symbol::Invalid, Symbol::count)),
        ("compact", []) => {
            let kept: Option<Vec<Option<Symbol>>> =
                items.iter().map(|item| Some((!is_blank(item)?).then(|| item.clone()))).collect();
            Some(Symbol::list(kept?.into_iter().flatten()))
        }
        ("distinct", []) if items.len() == 1 => Some(first.clone()),
        ("distinct", []) => {
            let mut seen = std::collections::BTreeSet::new();
            let texts: Vec<&str> = items.iter().map(Symbol::as_text).collect::<Option<_>>()?;
            Some(Symbol::list(
                items.iter().zip(texts).filter(|(_, text)| seen.insert(*text)).map(|(item, _)| item.clone()),
            ))
        }
        ("flatten", []) => flattened(items).map(Symbol::list),
        ("setproduct", _) => product(&lists()?),
        ("zipmap", [values]) => {
            let keys: Vec<Text> = items.iter().map(|key| key.as_text().map(Text::from)).collect::<Option<_>>()?;
            Some(Symbol::map(keys.into_iter().zip(values.as_items()?.iter().cloned())))
        }
        _ => None,
    }
}

fn flattened(items: &[Symbol]) -> Option<Vec<Symbol>> {
    let mut flat = Vec::new();
    let mut pending: Vec<&Symbol> = items.iter().rev().collect();
    for _ in 0..MAX_ELEMENTS {
        match pending.pop() {
            None => return Some(flat),
            Some(Symbol::List(inner) | Symbol::Set(inner)) if pending.len() < MAX_ELEMENTS => {
                pending.extend(inner.iter().rev())
            }
            Some(Symbol::List(_) | Symbol::Set(_) | Symbol::Derived(_) | Symbol::Family(_)) => return None,
            Some(item) => flat.push(item.clone()),
        }
    }
    None
}

fn product(lists: &[&[Symbol]]) -> Option<Symbol> {
    let mut rows: Vec<Vec<Symbol>> = vec![Vec::new()];
    for list in lists {
        rows.len().checked_mul(list.len()).filter(|size| *size <= MAX_ELEMENTS)?;
        rows = rows
            .iter()
            .flat_map(|row| list.iter().map(move |item| [row.as_slice(), std::slice::from_ref(item)].concat()))
            .collect();
    }
    Some(Symbol::list(rows.into_iter().map(Symbol::list)))
}

fn on_maps(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    match (function, arguments) {
        ("length", [map]) => Some(Symbol::count(map.as_entries()?.len())),
        ("keys", [map]) => Some(Symbol::list(map.as_entries()?.keys().map(|key| Symbol::text(key)))),
        ("values", [map]) => Some(Symbol::list(map.as_entries()?.values().cloned())),
        ("merge", _) => {
            let mut merged = BTreeMap::new();
            for map in arguments.iter().filter(|map| !map.is_null()) {
                merged.extend(map.as_entries()?.iter().map(|(key, value)| (key.clone(), value.clone())));
            }
            Some(Symbol::map(merged))
        }
        _ => None,
    }
}

fn on_scalars(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    let integers = || arguments.iter().map(Symbol::as_integer).collect::<Option<Vec<i64>>>();
    let range = |start: i64, end: i64| {
        (0..=MAX_ELEMENTS as i64)
            .contains(&end.checked_sub(start)?)
            .then(|| Symbol::list((start..end).map(Symbol::integer)))
    };
    match (function, arguments) {
        ("min", _) => integers()?.into_iter().min().map(Symbol::integer),
        ("max", _) => integers()?.into_iter().max().map(Symbol::integer),
        ("range", [end]) => range(0, end.as_integer()?),
        ("range", [start, end]) => range(start.as_integer()?, end.as_integer()?),
        ("length", [text]) => text.as_text().filter(|text| text.is_ascii()).map(|text| Symbol::count(text.len())),
        ("lower", [text]) => Some(Symbol::text(&text.as_text()?.to_lowercase())),
        ("upper", [text]) => Some(Symbol::text(&text.as_text()?.to_uppercase())),
        ("trimspace", [text]) => Some(Symbol::text(text.as_text()?.trim())),
        ("split", [separator, text]) => Some(Symbol::list(
            text.as_text()?.split(separator.as_text().filter(|text| !text.is_empty())?).map(Symbol::text),
        )),
        ("join", [separator, list]) => match list.as_items()? {
            [only] => Some(only.clone()),
            items => Symbol::joined(
                &items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect::<Vec<_>>(),
            ),
        },
        ("format", [pattern, values @ ..]) => formatted(pattern.as_text()?, values),
        _ => None,
    }
}

fn formatted(pattern: &str, values: &[Symbol]) -> Option<Symbol> {
    let (mut sections, mut values) = (pattern.split('%'), values.iter());
    let mut pieces = vec![Symbol::text(sections.next()?)];
    for section in sections {
        let (value, verb) = (values.next()?, section.trim_start_matches(|own: char| own.is_ascii_digit()));
        let value = match &section[..section.len() - verb.len()] {
            "" => value.clone(),
            width if width.starts_with('0') && verb.starts_with('d') => {
                Symbol::text(&format!("{:01$}", value.as_integer()?, usize::from(width.parse::<u8>().ok()?)))
            }
            _ => return None,
        };
        pieces.extend([value, Symbol::text(verb.strip_prefix(['s', 'd', 'v'])?)]);
    }
    Symbol::joined(&pieces)
}
