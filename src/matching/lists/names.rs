//! Where the names of a list's items stand in an old document, whatever made that document.

use memchr::memmem;

use crate::config::Replay;
use crate::model::readings;
use crate::value::{Step, Text, Value};

/// Each name is searched for, so a longer list is not looked at.
const MAX_ITEMS: usize = 512;
/// A shorter line of a value may be in the document by chance.
const SHORTEST_LINE: usize = 8;

/// The keys and texts of some values, in their order.
pub(super) fn spelled<'v>(values: impl IntoIterator<Item = &'v Value>) -> String {
    let mut text = String::new();
    for value in values {
        value.for_each_leaf(&mut |steps, leaf| {
            let keys = steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None });
            keys.chain(leaf.scalar()).for_each(|own| text.extend([own, "\n"]));
        });
    }
    text
}

/// Whether the new list's names come in the order in which the document has the old objects' values.
/// `follows_the_list` says that the document cannot have been sorted.
pub(super) fn in_document(document: &str, names: &[Text], objects: &[&Value], follows_the_list: bool) -> Replay {
    if names.len() > MAX_ITEMS {
        return Replay::Unseen;
    }
    let texts: Vec<String> = [document.to_owned()].into_iter().chain(readings(document)).collect();
    let places: Vec<Vec<Option<usize>>> = texts.iter().map(|text| places_of(names, text)).collect();
    let found = (0..names.len()).filter(|name| places.iter().any(|own| own[*name].is_some())).count();
    if found < names.len() {
        return if found == 0 { Replay::Unseen } else { Replay::Other };
    }
    let lines = own_lines(objects);
    let orders: Vec<(&String, Vec<usize>)> =
        texts.iter().zip(places).filter_map(|(text, own)| Some((text, order(own)?))).collect();
    let beside_values = orders.iter().find_map(|(text, of_names)| {
        let place = |own: &Vec<&str>| own.iter().find_map(|line| memmem::find(text.as_bytes(), line.as_bytes()));
        Some(order(lines.iter().map(place).collect())? == *of_names)
    });
    // With only digests of the values there, the names' own order tells, unless a map has sorted them.
    let by_themselves = || {
        let (_, order) = orders.first()?;
        (follows_the_list || !order.is_sorted_by_key(|name| &names[*name])).then(|| order.is_sorted())
    };
    beside_values
        .or_else(by_themselves)
        .map_or(Replay::Unseen, |agree| if agree { Replay::Same } else { Replay::Other })
}

/// The items whose names the text has.
pub(super) fn found_in(text: &str, names: &[Text]) -> Vec<usize> {
    let texts = [text.to_owned()].into_iter().chain(readings(text)).filter(|_| names.len() <= MAX_ITEMS);
    texts
        .flat_map(|own| places_of(names, &own).into_iter().enumerate())
        .filter_map(|(item, at)| at.and(Some(item)))
        .collect()
}

/// The items, by where each stands.
fn order(places: Vec<Option<usize>>) -> Option<Vec<usize>> {
    let places: Vec<usize> = places.into_iter().collect::<Option<_>>()?;
    let mut items: Vec<usize> = (0..places.len()).collect();
    items.sort_by_key(|item| places[*item]);
    Some(items)
}

/// Where each first stands as a word, and not as a part of another of them, as `app` does in `app-admin`.
fn places_of(names: &[Text], text: &str) -> Vec<Option<usize>> {
    let place = |name: &Text| {
        text.match_indices(&**name).map(|(start, _)| start).find(|start| {
            let is_in = |own: &Text| {
                let mut offsets = own.match_indices(&**name).filter_map(|(offset, _)| start.checked_sub(offset));
                offsets.any(|from| text.as_bytes()[from..].starts_with(own.as_bytes()))
            };
            !text[..*start].ends_with(char::is_alphanumeric)
                && !text[start + name.len()..].starts_with(char::is_alphanumeric)
                && !names.iter().filter(|own| *own != name).any(is_in)
        })
    };
    names.iter().map(place).collect()
}

/// For each object, the lines of its values that no other has.
fn own_lines<'v>(objects: &[&'v Value]) -> Vec<Vec<&'v str>> {
    let lines_of = |object: &&'v Value| {
        let lines = object.entries().iter().filter_map(|(_, value)| value.as_str()).flat_map(str::lines);
        let mut lines: Vec<&str> = lines.filter(|line| line.len() >= SHORTEST_LINE).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    };
    let mut all: Vec<Vec<&str>> = objects.iter().map(lines_of).collect();
    let mut owners: rustc_hash::FxHashMap<&str, usize> = Default::default();
    all.iter().flatten().for_each(|line| *owners.entry(line).or_default() += 1);
    all.iter_mut().for_each(|lines| lines.retain(|line| owners[line] == 1));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(document: &str, names: &[&str]) -> Replay {
        let objects =
            ["secret-0", "secret-1", "secret-2"].map(|own| Value::map(vec![("result".into(), Value::text(own))]));
        let names: Vec<Text> = names.iter().map(|own| Text::from(*own)).collect();
        in_document(document, &names, &objects.each_ref(), false)
    }

    #[test]
    fn names_must_stand_in_the_order_of_the_values_even_in_a_sorted_map() {
        let sorted = "app: secret-1\napp-admin: secret-2\nweb: secret-0";
        assert_eq!(verdict(sorted, &["web", "app", "app-admin"]), Replay::Same);
        assert_eq!(verdict(sorted, &["app", "app-admin", "web"]), Replay::Other);
        assert_eq!(verdict(sorted, &["web", "app", "mail"]), Replay::Other);
        assert_eq!(verdict(sorted, &["x", "y", "z"]), Replay::Unseen);
        assert_eq!(
            verdict("secret-0 app-admin\nsecret-1 app\nsecret-2 web", &["app-admin", "app", "web"]),
            Replay::Same
        );
    }

    #[test]
    fn beside_digests_only_an_unsorted_order_tells() {
        assert_eq!(verdict("web 1f\napp 2e\ndb 3d", &["web", "app", "db"]), Replay::Same);
        assert_eq!(verdict("web 1f\napp 2e\ndb 3d", &["app", "web", "db"]), Replay::Other);
        assert_eq!(verdict("app 2e\ndb 3d\nweb 1f", &["app", "db", "web"]), Replay::Unseen);
    }
}
