//! The root module's outputs as users: whoever reads `db_password` expects the same password after a rename.

use rustc_hash::{FxHashMap, FxHashSet};

use super::holdings::{Holding, Outline};
use super::links::explicit_range;
use super::mentions::Tokens;
use super::{KindId, Model, New, NodeId, Old};
use crate::address::InstanceKey;
use crate::config::{Part, Reference, Resolver, Source};
use crate::plan::Output;
use crate::stack::StackId;
use crate::value::{AttributePath, Step, Text, Value};

/// An output's name and the map keys beneath it. List positions are left out, as they change with every reordering.
pub(crate) type OutputPath = AttributePath;

#[derive(Default)]
pub(super) struct Outputs {
    old: FxHashMap<Old, Vec<OutputPath>>,
    new: FxHashMap<New, Vec<OutputPath>>,
    /// Places that go through something which could not be read, and so may show anything.
    blind: Vec<(StackId, OutputPath)>,
    /// Places that show one object of a kind before, and one instance of it after.
    pairs: Vec<(Old, New, OutputPath)>,
    /// By name, those that refer to something unknown.
    known: FxHashMap<(StackId, Text), KnownOutput>,
}

/// The owned parts of an [`Outline`].
#[derive(Default)]
struct KnownOutput {
    value: Value,
    texts: Vec<Text>,
    lists_keys: bool,
}

/// Where in the outputs the objects of one kind are shown.
type Place = (StackId, OutputPath, KindId);

impl Outputs {
    pub(super) fn new<'a>(
        model: &Model<'a>,
        resolvers: &mut [Resolver<'a>],
        tokens: &Tokens,
        is_wanted: &dyn Fn(NodeId) -> bool,
        holdings: &mut FxHashMap<Old, Vec<Holding>>,
    ) -> Self {
        let mut outputs = Self::default();
        let mut places: FxHashMap<Place, (FxHashSet<Old>, FxHashSet<New>)> = Default::default();
        for (stack, resolver) in StackId::enumerate(resolvers) {
            for output in &model.stacks[stack].plan.outputs {
                for mention in tokens.mentions(None, &output.name, &output.before, &model.is_near(stack)) {
                    let place = (stack, keys_only(&mention.path), model[mention.parent].kind);
                    places.entry(place).or_default().0.insert(mention.parent);
                    if model.is_generated(mention.parent) {
                        holdings.entry(mention.parent).or_default().push(Holding::new(None, &output.before, &mention));
                    }
                }
                for Reference { path, sources, parts } in resolver.output_references(output) {
                    let known = outputs
                        .known
                        .entry((stack, output.name.clone()))
                        .or_insert_with(|| KnownOutput { value: output.after.clone(), ..KnownOutput::default() });
                    known.lists_keys |= sources.iter().any(|source| matches!(source, Source::Quoted(_)));
                    known.texts.extend(
                        sources.iter().filter_map(Source::text).chain(parts.iter().filter_map(Part::text)).cloned(),
                    );
                    for source in sources.iter().filter(|source| !source.is_word()) {
                        let Some(range) = explicit_range(source) else {
                            outputs.blind.push((stack, keys_only(&path)));
                            continue;
                        };
                        for new in model.nodes_at(stack, range).filter(|node| is_wanted(*node)).map(New) {
                            let place = (stack, keys_only(&narrowed(model, output, &path, new)), model[new].kind);
                            places.entry(place).or_default().1.insert(new);
                        }
                    }
                }
            }
        }
        let mut places: Vec<_> = places.into_iter().collect();
        places.sort_by(|a, b| a.0.cmp(&b.0));
        for ((_, path, _), (olds, news)) in places {
            olds.iter().for_each(|old| outputs.old.entry(*old).or_default().push(path.clone()));
            news.iter().for_each(|new| outputs.new.entry(*new).or_default().push(path.clone()));
            if olds.len() == 1 && news.len() == 1 {
                outputs.pairs.extend(olds.into_iter().zip(news).map(|(old, new)| (old, new, path.clone())));
            }
        }
        outputs.pairs.sort();
        outputs
    }
}

/// Where the output is a map with one of the instance's own keys, that entry is the one that shows it.
fn narrowed(model: &Model<'_>, output: &Output, path: &AttributePath, new: New) -> AttributePath {
    let value: &Value = output.after.at(&path.steps()[1..].into());
    let entry = model.address(new).keys().find_map(|key| match key {
        InstanceKey::Text(key) if value.find(key).is_some() => Some(Step::Key(key.clone())),
        _ => None,
    });
    entry.map_or_else(|| path.clone(), |entry| path.child(entry))
}

fn keys_only(path: &AttributePath) -> OutputPath {
    path.steps().iter().filter(|step| matches!(step, Step::Key(_))).cloned().collect()
}

impl Model<'_> {
    pub(crate) fn old_outputs(&self, old: Old) -> &[OutputPath] {
        self.outputs.old.get(&old).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn new_outputs(&self, new: New) -> &[OutputPath] {
        self.outputs.new.get(&new).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn outline_in_output(&self, stack: StackId, name: &str) -> Option<Outline<'_>> {
        let KnownOutput { value, texts, lists_keys } = self.outputs.known.get(&(stack, name.into()))?;
        Some(Outline { value, texts: texts.iter().map(|text| &**text).collect(), lists_keys: *lists_keys })
    }

    pub(crate) fn shows(&self, path: &OutputPath, new: New) -> bool {
        self.new_outputs(new).iter().any(|own| own.overlaps(path))
    }

    /// Whether the output goes through something that could not be read.
    pub(crate) fn may_show(&self, path: &OutputPath, new: New) -> bool {
        self.outputs.blind.iter().any(|(stack, own)| *stack == self[new].id.stack && own.overlaps(path))
    }

    /// Each instance that an output shows in the object's place, with that output.
    pub(crate) fn successors_in_outputs(&self, old: Old) -> impl Iterator<Item = (New, &OutputPath)> {
        let pairs = &self.outputs.pairs;
        let own =
            pairs[pairs.partition_point(|(own, ..)| *own < old)..].iter().take_while(move |(own, ..)| *own == old);
        own.map(|(_, new, path)| (*new, path))
    }
}
