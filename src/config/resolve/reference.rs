//! What the resolver finds: the make-up of an unknown value.

use std::ops::Range;

use crate::address::{InstanceKey, ModuleInstance};
use crate::value::{AttributePath, Text};

/// Where the unknown value at `path` comes from.
pub(crate) struct Reference {
    pub(crate) path: AttributePath,
    /// The value is these parts, joined. Empty when only its sources are known.
    pub(crate) parts: Vec<Part>,
    pub(crate) sources: Vec<Source>,
}

#[derive(Clone)]
pub(crate) enum Part<Instance = usize> {
    Text(Text),
    /// An attribute of an instance, which the resolver gives as its position in the plan.
    Attribute(Instance, AttributePath),
    /// Text that is not worked out.
    Gap,
}

/// Something that an unknown value may be made of. Numbers are positions in the plan's changes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Instance(usize),
    /// Any instance of one resource.
    Family(Range<usize>),
    /// The instance of a family that has the key of the one referring to it: likely, but not shown by the outline.
    SameKey {
        instance: usize,
        family: Range<usize>,
    },
    /// A local whose definition is not at hand: anything that this module can see.
    Local {
        module: ModuleInstance,
        /// The key by which it seems to be indexed.
        key: InstanceKey,
    },
    /// A known string among the value's ingredients.
    Word(Text),
    /// A string that the value spells out for sure, as a key or member of an encoded document.
    Quoted(Text),
    Opaque,
}

impl Source {
    pub(super) fn word(text: &str) -> Option<Self> {
        let word = text.trim_matches(|c: char| !c.is_alphanumeric());
        (3..=128).contains(&word.len()).then(|| Self::Word(word.into()))
    }

    pub(crate) fn text(&self) -> Option<&Text> {
        if let Self::Word(text) | Self::Quoted(text) = self { Some(text) } else { None }
    }

    pub(crate) fn is_word(&self) -> bool {
        self.text().is_some()
    }
}

impl<Instance> Part<Instance> {
    pub(crate) fn text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
