//! The old references. The old code is gone, so they are found by looking up old ids in old values.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::encodings::{digests, possible_digests, readings};
use super::{KindId, Model, Old};
use crate::catalog::CONVENTIONS;
use crate::parallel;
use crate::value::{AttributePath, Step, Text, Value};

/// Shorter tokens count only as whole values.
const SHORTEST_EMBEDDED: usize = 4;
/// Shorter tokens count only between separators, and may be there by chance.
const SHORTEST_DISTINCT: usize = 8;
/// Of a longer line, this much is looked for.
const LONGEST_EMBEDDED: usize = 512;

/// An old value that holds an id, ARN or other output of another old object.
pub(crate) struct Mention {
    pub(crate) path: AttributePath,
    pub(crate) parent: Old,
    /// The parent's kind.
    pub(crate) kind: KindId,
    pub(crate) form: Form,
    /// What it holds is so short that it may be there by chance.
    pub(super) is_short: bool,
    /// For a part, the text just before it and just after it.
    pub(super) line: Option<Box<[Text; 2]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Whole,
    /// Inside a longer text, encoded or not.
    Part,
    Digest,
}

type Owners = Vec<(KindId, Old)>;

/// The values by which objects can be recognised in other values.
pub(super) struct Tokens {
    owners: FxHashMap<Text, Owners>,
    /// Finds the tokens' excerpts, each of which has the owners at its position.
    embedded: OnceLock<Option<(AhoCorasick, Vec<Owners>)>>,
    digests: OnceLock<FxHashMap<String, Text>>,
}

impl Mention {
    pub(crate) fn is_whole_value(&self) -> bool {
        self.form == Form::Whole
    }
}

impl Tokens {
    /// `is_output` says which attributes of an object are its tokens. One that two of a kind share is dropped.
    pub(super) fn new(model: &Model<'_>, objects: &[Old], is_output: impl Fn(Old, &Text) -> bool + Sync) -> Self {
        let tokens = parallel::gather(objects, |part, tokens| {
            for (old, (name, value)) in
                part.iter().flat_map(|old| model[*old].before.entries().iter().map(|own| (*old, own)))
            {
                let (Value::Text(token) | Value::Number(token)) = value else { continue };
                if !value.is_empty()
                    && is_output(old, name)
                    && !CONVENTIONS.commonplace.iter().any(|start| name.starts_with(start))
                    && !CONVENTIONS.placeholder_ids.contains(token)
                {
                    tokens.push((token.clone(), (model[old].kind, old)));
                }
            }
        });
        Self { owners: sole_owners(tokens), embedded: OnceLock::new(), digests: OnceLock::new() }
    }

    /// The objects whose token is this very text.
    fn owners(&self, text: &str) -> &[(KindId, Old)] {
        self.owners.get(text).map_or(&[], Vec::as_slice)
    }

    /// The objects whose token is a part of the text, and where. Of `orders` and `orders-dlq`, the longer wins.
    fn embedded_in(&self, text: &str) -> Vec<(KindId, Range<usize>, Old)> {
        let finder = self.embedded.get_or_init(|| {
            let excerpts =
                self.owners.iter().flat_map(|(token, owners)| owners.iter().map(|own| (excerpt(token), *own)));
            let usable = sole_owners(excerpts.filter(|(excerpt, _)| excerpt.len() >= SHORTEST_EMBEDDED));
            let (excerpts, owners): (Vec<&[u8]>, Vec<Owners>) = usable.into_iter().unzip();
            Some((AhoCorasick::new(excerpts).ok()?, owners))
        });
        let Some((finder, owners)) = finder else { return Vec::new() };
        let mut found: Vec<_> = finder
            .find_overlapping_iter(text)
            .filter(|found| found.len() >= SHORTEST_DISTINCT || is_delimited(text, found.start(), found.end()))
            .flat_map(|found| owners[found.pattern()].iter().map(move |(kind, old)| (*kind, found.range(), *old)))
            .collect();
        found.sort_by_key(|(kind, range, _)| (*kind, range.start, std::cmp::Reverse(range.end)));
        found.dedup_by(|inner, outer| inner.0 == outer.0 && inner.1.end <= outer.1.end);
        found
    }

    /// The token that has this digest.
    fn behind(&self, digest: &str) -> Option<&Text> {
        let by_digest = self.digests.get_or_init(|| {
            let tokens = self.owners.keys().filter(|token| token.len() >= SHORTEST_EMBEDDED);
            tokens.flat_map(|token| digests(token).map(|digest| (digest, token.clone()))).collect()
        });
        by_digest.get(digest)
    }

    /// What one attribute of an old object or an output mentions, among the kinds that `is_wanted`.
    pub(super) fn mentions(
        &self,
        holder: Option<Old>,
        attribute: &Text,
        value: &Value,
        is_wanted: &dyn Fn(KindId) -> bool,
    ) -> Vec<Mention> {
        let mut mentions = Vec::new();
        value.for_each_leaf(&mut |steps, leaf| {
            let (Value::Text(text) | Value::Number(text)) = leaf else { return };
            let mention = |(kind, parent): (KindId, Old), form: Form, length: usize| {
                (Some(parent) != holder && is_wanted(kind)).then(|| {
                    let path = [Step::Key(attribute.clone())].into_iter().chain(steps.iter().cloned()).collect();
                    Mention { path, parent, kind, form, is_short: length < SHORTEST_DISTINCT, line: None }
                })
            };
            let (before, whole) = (mentions.len(), self.owners(text));
            mentions.extend(whole.iter().filter_map(|owner| mention(*owner, Form::Whole, text.len())));
            // A name with a random suffix is also the id of the holder and of its sub-resources.
            if mentions.len() > before && whole.iter().all(|(_, owner)| Some(*owner) != holder) {
                return;
            }
            let plain = self.embedded_in(text).into_iter().filter(|(kind, _, old)| !whole.contains(&(*kind, *old)));
            let plain = plain.map(|found| (&**text, found));
            let readings = readings(text);
            let encoded = readings
                .iter()
                .flat_map(|own| self.embedded_in(own).into_iter().map(move |found| (own.as_str(), found)));
            let mut seen = FxHashSet::default();
            for (text, (kind, range, old)) in plain.chain(encoded).filter(|(_, (.., old))| seen.insert(*old)) {
                let found = mention((kind, old), Form::Part, range.len());
                mentions.extend(found.map(|found| Mention { line: Some(around(text, range).into()), ..found }));
            }
            let spellings = std::iter::once(&**text).chain(readings.iter().map(String::as_str));
            for token in spellings.flat_map(possible_digests).filter_map(|digest| self.behind(digest)) {
                let unseen = self.owners(token).iter().filter(|owner| !whole.contains(owner) && seen.insert(owner.1));
                mentions.extend(unseen.filter_map(|owner| mention(*owner, Form::Digest, token.len())));
            }
        });
        mentions
    }
}

/// Groups owners by their token, leaving out a kind of which two objects have it.
fn sole_owners<T: std::hash::Hash + Eq + Clone>(
    tokens: impl IntoIterator<Item = (T, (KindId, Old))>,
) -> FxHashMap<T, Owners> {
    let tokens = tokens.into_iter();
    let mut owners: FxHashMap<T, Owners> = FxHashMap::with_capacity_and_hasher(tokens.size_hint().0, FxBuildHasher);
    let mut shared = FxHashSet::default();
    for (token, (kind, old)) in tokens {
        let known = owners.entry(token.clone()).or_default();
        match known.iter().find(|(own, _)| *own == kind) {
            None => known.push((kind, old)),
            Some((_, owner)) if *owner != old => drop(shared.insert((token, kind))),
            Some(_) => {}
        }
    }
    for (token, kind) in shared {
        owners.entry(token).or_default().retain(|(own, _)| *own != kind);
    }
    owners.retain(|_, owners| !owners.is_empty());
    owners
}

/// The part of a token to look for. The middle line of a PEM key is its own, and survives indenting and trimming.
fn excerpt(token: &str) -> &[u8] {
    let line = token.lines().nth(token.lines().count().saturating_sub(1) / 2).unwrap_or_default().trim().as_bytes();
    &line[line.len().saturating_sub(LONGEST_EMBEDDED)..]
}

/// The rest of the line on either side, as far as a label would reach.
fn around(text: &str, found: Range<usize>) -> [Text; 2] {
    const REACH: usize = 80;
    let [start, end] = [text.floor_char_boundary(found.start), text.ceil_char_boundary(found.end)];
    let before = &text[text.floor_char_boundary(start.saturating_sub(REACH))..start];
    let after = &text[end..text.floor_char_boundary(end + REACH)];
    [before.rsplit('\n').next(), after.split('\n').next()].map(|part| part.unwrap_or_default().into())
}

fn is_delimited(text: &str, start: usize, end: usize) -> bool {
    let is_separator = |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphanumeric());
    is_separator(text.as_bytes()[..start].last()) && is_separator(text.as_bytes().get(end))
}

/// Whether `part` stands in `id` between separators.
pub(super) fn is_part_of(part: &str, id: &str) -> bool {
    !part.is_empty() && id.match_indices(part).any(|(start, _)| is_delimited(id, start, start + part.len()))
}
