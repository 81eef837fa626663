//! Where one version of the code refers to each of its parts.

use rustc_hash::FxHashMap;

use super::sides::{lies_in, type_of};
use crate::address::Endpoint;
use crate::config::symbolic::{Expansion, Form, Operation, PartId, Term};
use crate::value::Text;

/// How many terms are visited for one user.
const MAX_VISITED: usize = 200_000;
/// In how many places of one user a shared term, such as a local, is followed.
const MAX_VISITS: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum User {
    Part(PartId),
    Output(Text),
    Provider(Text),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    pub(super) user: User,
    /// The keys that lead to the value in the user, and the text that stands before it on its line.
    pub(super) slot: Vec<Text>,
    /// It stands in a list with others of its type, where its place says nothing of whose it is.
    pub(super) is_listed: bool,
}

/// How often each term was met, by its address.
type Visits = FxHashMap<usize, usize>;

#[derive(Default)]
pub(super) struct Uses {
    pub(super) by_part: FxHashMap<PartId, Vec<Use>>,
    /// Some user was too large to search.
    pub(super) is_incomplete: bool,
}

impl Uses {
    pub(super) fn new(side: &Expansion<'_>) -> Self {
        let parts = side.ids().filter(|id| type_of(&side[*id]).is_some() || side[*id].is_unread());
        let outputs = side.outputs();
        let outputs =
            outputs.entries().into_iter().flatten().map(|(name, own)| (User::Output(name.clone()), own.clone()));
        let providers = side.configuration.provider_keys();
        let providers = providers.filter_map(|key| Some((User::Provider(key.0.clone()), side.provider(key)?)));
        let mut uses = Self::default();
        for (user, term) in parts.map(|id| (User::Part(id), side.body(id))).chain(outputs).chain(providers) {
            let mut visits = Visits::default();
            uses.search(&term, &mut Use { user, slot: Vec::new(), is_listed: false }, &mut visits);
            uses.is_incomplete |= visits.len() >= MAX_VISITED;
        }
        uses
    }

    fn search(&mut self, term: &Term, at: &mut Use, visits: &mut Visits) {
        if !term.has_parts() || visits.len() >= MAX_VISITED {
            return;
        }
        let count = visits.entry(term.address()).or_default();
        *count += 1;
        if *count > MAX_VISITS && !matches!(term.form(), Form::Part(..)) {
            return;
        }
        let mut within = |label: Option<&str>, is_listed: bool, child: &Term| {
            let (length, was_listed) = (at.slot.len(), at.is_listed);
            at.slot.extend(label.map(Text::from));
            at.is_listed |= is_listed;
            self.search(child, at, visits);
            at.slot.truncate(length);
            at.is_listed = was_listed;
        };
        match term.form() {
            Form::Part(id, _) => self.by_part.entry(*id).or_default().push(at.clone()),
            Form::Map(entries) => entries.iter().for_each(|(key, value)| within(Some(key), false, value)),
            Form::Compound(Operation::Template, pieces) => {
                for (position, piece) in pieces.iter().enumerate() {
                    let before = position.checked_sub(1).and_then(|before| pieces[before].as_text());
                    within(before.and_then(|text| text.rsplit('\n').next()).map(str::trim), false, piece);
                }
            }
            Form::Compound(Operation::List | Operation::Filtered, items) => {
                let mut shapes: FxHashMap<u64, usize> = FxHashMap::default();
                items.iter().for_each(|item| *shapes.entry(item.shape()).or_default() += 1);
                for item in items {
                    // An item with words of its own, such as `{ name = "DB", value = … }`, is known by them.
                    let mut words = String::new();
                    item.entries().into_iter().flatten().for_each(|(_, own)| words.extend(own.as_text()));
                    within((items.len() > 1).then_some(&words), shapes[&item.shape()] > 1, item);
                }
            }
            form => form.children().for_each(|child| within(None, false, child)),
        }
    }

    /// A module's users are those outside it that use anything in it.
    pub(super) fn of(&self, side: &Expansion<'_>, part: PartId) -> Vec<&Use> {
        let mut uses: Vec<&Use> = match &side[part].address {
            Endpoint::Resource(_) => self.by_part.get(&part).into_iter().flatten().collect(),
            Endpoint::Module(module) => {
                let is_inside = |id: &PartId| lies_in(&side[*id].address, module);
                let uses = self.by_part.iter().filter(|(id, _)| is_inside(id)).flat_map(|(_, uses)| uses);
                uses.filter(|own| !matches!(&own.user, User::Part(user) if is_inside(user))).collect()
            }
        };
        uses.sort();
        uses.dedup();
        uses
    }
}
