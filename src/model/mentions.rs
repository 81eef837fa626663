//! The old references. The old code is gone, so they are found by looking up old ids in old values.

use std::cell::OnceCell;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

use super::{KindId, Model, Old};
use crate::value::{AttributePath, Step, Text, Value};

/// Shorter tokens count only as whole values.
const SHORTEST_EMBEDDED: usize = 4;
/// Shorter tokens count only between separators.
const SHORTEST_UNDELIMITED: usize = 8;
const LONGEST_EMBEDDED: usize = 512;
/// Computed, but shared by unrelated objects.
const COMMONPLACE: [&str; 8] =
    ["owner", "account", "region", "availability_zone", "state", "status", "project", "tags"];

/// An old value that holds an id, ARN or other output of another old object.
pub(crate) struct Mention {
    pub(crate) path: AttributePath,
    pub(crate) parent: Old,
    pub(crate) is_whole_value: bool,
}

/// The values by which objects can be recognised in other values.
pub(super) struct Tokens {
    owners: FxHashMap<Text, Vec<(KindId, Old)>>,
    embedded: OnceCell<Option<(AhoCorasick, Vec<Text>)>>,
}

impl Tokens {
    /// `is_output` says which attributes of an object are its tokens. One that two of a kind share is dropped.
    pub(super) fn new(
        model: &Model<'_>,
        objects: impl Iterator<Item = Old>,
        mut is_output: impl FnMut(Old, &Text) -> bool,
    ) -> Self {
        let mut owners: FxHashMap<Text, Vec<(KindId, Old)>> = FxHashMap::default();
        let mut shared = rustc_hash::FxHashSet::default();
        for old in objects {
            let node = &model.nodes[old.0];
            for (name, value) in node.before.entries() {
                let (Value::Text(token) | Value::Number(token)) = value else { continue };
                if value.is_empty() || COMMONPLACE.iter().any(|word| name.starts_with(word)) || !is_output(old, name) {
                    continue;
                }
                let known = owners.entry(token.clone()).or_default();
                match known.iter().find(|(kind, _)| *kind == node.kind) {
                    None => known.push((node.kind, old)),
                    Some((_, owner)) if *owner != old => drop(shared.insert((token.clone(), node.kind))),
                    Some(_) => {}
                }
            }
        }
        for (token, kind) in shared {
            owners.entry(token).or_default().retain(|(own, _)| *own != kind);
        }
        Self { owners, embedded: OnceCell::new() }
    }

    /// The objects whose token is this very text.
    pub(super) fn owners(&self, text: &str) -> &[(KindId, Old)] {
        self.owners.get(text).map_or(&[], Vec::as_slice)
    }

    /// The objects whose token is a proper part of the text. Of `orders` and `orders-dlq`, the longer wins.
    pub(super) fn embedded_in(&self, text: &str) -> Vec<(KindId, Old)> {
        let finder = self.embedded.get_or_init(|| {
            let usable = self.owners.iter().filter(|(token, owners)| {
                !owners.is_empty() && (SHORTEST_EMBEDDED..=LONGEST_EMBEDDED).contains(&token.len())
            });
            let tokens: Vec<Text> = usable.map(|(token, _)| token.clone()).collect();
            Some((AhoCorasick::new(tokens.iter().map(|token| token.as_bytes())).ok()?, tokens))
        });
        let Some((finder, tokens)) = finder else { return Vec::new() };
        let mut found: Vec<_> = finder
            .find_overlapping_iter(text)
            .filter(|found| found.len() >= SHORTEST_UNDELIMITED || is_delimited(text, found.start(), found.end()))
            .flat_map(|found| {
                self.owners(&tokens[found.pattern()]).iter().map(move |(kind, old)| (*kind, found.range(), *old))
            })
            .collect();
        found.sort_by_key(|(kind, range, _)| (*kind, range.start, std::cmp::Reverse(range.end)));
        found.dedup_by(|inner, outer| inner.0 == outer.0 && inner.1.end <= outer.1.end);
        found.into_iter().filter(|(_, range, _)| range.len() < text.len()).map(|(kind, _, old)| (kind, old)).collect()
    }

    /// What one attribute of an old object mentions, among the kinds that `is_wanted`.
    pub(super) fn mentions(
        &self,
        holder: Old,
        attribute: &Text,
        value: &Value,
        is_wanted: &dyn Fn(KindId) -> bool,
    ) -> Vec<Mention> {
        let mut mentions = Vec::new();
        value.for_each_leaf(&mut |steps, leaf| {
            let (Value::Text(text) | Value::Number(text)) = leaf else { return };
            let before = mentions.len();
            let add = |owners: &[(KindId, Old)], is_whole_value: bool, mentions: &mut Vec<Mention>| {
                for (_, parent) in owners.iter().filter(|(kind, parent)| *parent != holder && is_wanted(*kind)) {
                    let path = [Step::Key(attribute.clone())].into_iter().chain(steps.iter().cloned()).collect();
                    mentions.push(Mention { path, parent: *parent, is_whole_value });
                }
            };
            add(self.owners(text), true, &mut mentions);
            // A name with a random suffix is also the id of the holder and of its sub-resources.
            if mentions.len() == before || self.owners(text).iter().any(|(_, owner)| *owner == holder) {
                add(&self.embedded_in(text), false, &mut mentions);
            }
        });
        mentions
    }
}

fn is_delimited(text: &str, start: usize, end: usize) -> bool {
    let is_separator = |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphanumeric());
    is_separator(text.as_bytes()[..start].last()) && is_separator(text.as_bytes().get(end))
}

/// Whether `part` stands in `id` between separators.
pub(crate) fn is_part_of(part: &str, id: &str) -> bool {
    !part.is_empty() && id.match_indices(part).any(|(start, _)| is_delimited(id, start, start + part.len()))
}
