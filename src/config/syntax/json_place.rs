//! Where the values of a JSON text stand, which decoding forgets.

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

/// One value of the text. The default stands for a value whose place is not wanted, and has nothing inside.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'t> {
    text: &'t str,
    value: &'t str,
    /// A byte on the line of its name, or of its own start if it has no name.
    pub(super) start: usize,
}

impl<'t> Place<'t> {
    pub(super) fn whole(text: &'t str) -> Self {
        Self { text, value: text, start: 0 }
    }

    pub(super) fn members(self) -> FxHashMap<String, Self> {
        let members: FxHashMap<String, &RawValue> = serde_json::from_str(self.value).unwrap_or_default();
        let named = |value: &'t RawValue| {
            let place = self.of(value);
            Self { start: self.text[..place.start].rfind('"').unwrap_or(place.start), ..place }
        };
        members.into_iter().map(|(name, value)| (name, named(value))).collect()
    }

    pub(super) fn items(self) -> Vec<Self> {
        let items: Vec<&RawValue> = serde_json::from_str(self.value).unwrap_or_default();
        items.into_iter().map(|item| self.of(item)).collect()
    }

    /// `value` is borrowed from the text.
    fn of(self, value: &'t RawValue) -> Self {
        Self { value: value.get(), start: value.get().as_ptr().addr() - self.text.as_ptr().addr(), ..self }
    }
}
