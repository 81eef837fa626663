//! Who uses each object that may move, before and after. For a password, that is all there is to know it by.
//!
//! Old uses are found by value and in the state's records, and new ones in the code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::holdings::Holding;
use super::links::explicit_range;
use super::lists::Lists;
use super::mentions::{Mention, Tokens};
use super::outputs::Outputs;
use super::{Kind, KindId, Model, New, Node, NodeId, Old, resolvers};
use crate::catalog::CONVENTIONS;
use crate::config::{Resolver, Source};
use crate::parallel;
use crate::value::{AttributePath, Text};

/// A reference that may mean more instances than this is not listed for each.
const MAX_LISTED: usize = 64;

/// The other end of a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Use<T> {
    pub(crate) other: T,
    /// Otherwise the plan shows only that one of several is used.
    pub(crate) is_sure: bool,
}

/// The uses on one side of the plan, from both ends. Each list is sorted.
struct Uses<T> {
    users: Lists<Use<T>>,
    parents: Lists<Use<T>>,
}

#[derive(Default)]
pub(super) struct Usage {
    old: Uses<Old>,
    new: Uses<New>,
    /// Objects that may have users which are not listed.
    incomplete: FxHashSet<Old>,
    /// Each user of several objects of one kind, such as a list of everyone's keys, with that kind.
    collective: FxHashSet<(Old, KindId)>,
    /// Instances with a hidden argument that may use anything.
    blind: FxHashSet<New>,
    holdings: FxHashMap<Old, Vec<Holding>>,
}

impl<T> Default for Uses<T> {
    fn default() -> Self {
        Self { users: Lists::default(), parents: Lists::default() }
    }
}

impl<T: Copy + Ord + Into<NodeId>> Uses<T> {
    /// From each user, its parent, and whether that use is sure.
    fn new(mut uses: Vec<(T, T, bool)>) -> Self {
        uses.sort_unstable_by_key(|(user, parent, is_sure)| (*user, *parent, !is_sure));
        uses.dedup_by_key(|(user, parent, _)| (*user, *parent));
        uses.retain(|(user, parent, _)| user != parent);
        Self {
            users: uses.iter().map(|&(other, parent, is_sure)| (parent, Use { other, is_sure })).collect(),
            parents: uses.iter().map(|&(user, other, is_sure)| (user, Use { other, is_sure })).collect(),
        }
    }
}

impl<'a> Model<'a> {
    pub(super) fn find_usage(&mut self, resolvers: &mut [Resolver<'a>]) {
        let kinds = self.nameless_kinds();
        if kinds.is_empty() {
            return;
        }
        self.find_computed_secrets();
        let may_leave = |node: NodeId| kinds.contains(&self.kind_id(node)) && self[node].standing.may_leave();
        let may_arrive = |node: NodeId| kinds.contains(&self.kind_id(node)) && self[node].standing.may_arrive();
        // Anything may hold a secret. What else has users, the state's records and the links show.
        let has_outputs = self.stacks.iter().any(|stack| !stack.plan.outputs.is_empty());
        let has_secrets = self.ids().any(|node| self.is_generated(Old(node)) && may_leave(node));
        // Those that stay show which users and outputs hold a whole list.
        let is_rival = |node: NodeId| kinds.contains(&self.kind_id(node)) && self[node].change.is_stored();
        let is_wanted = |node: NodeId| (has_outputs || self.is_generated(Old(node))) && is_rival(node);
        let ids: Vec<NodeId> = self.ids().collect();
        let tokens = self.output_tokens(&parallel::filter_map(&ids, |node| is_wanted(*node).then_some(Old(*node))));
        let holders: Vec<Old> = self.ids().filter(|_| has_secrets).map(Old).collect();
        let found = parallel::filter_map(&holders, |holder| {
            let values = self[*holder].before.entries().iter();
            let is_near = self.is_near(self[*holder].id.stack);
            let mentions = values.flat_map(|(name, value)| tokens.mentions(Some(*holder), name, value, &is_near));
            let mentions: Vec<Mention> = mentions.filter(|own| !own.is_short).collect();
            (!mentions.is_empty()).then_some((*holder, mentions))
        });
        let mut holdings: FxHashMap<Old, Vec<Holding>> = FxHashMap::default();
        for (holder, mention) in found.iter().flat_map(|(holder, all)| all.iter().map(move |own| (*holder, own))) {
            if may_leave(mention.parent.0) && self.is_generated(mention.parent) {
                let value = self[holder].before.get(mention.path.attribute());
                holdings.entry(mention.parent).or_default().push(Holding::new(Some(holder), value, mention));
            }
        }
        let held: FxHashMap<Old, Vec<Old>> =
            found.into_iter().map(|(holder, all)| (holder, all.iter().map(|own| own.parent).collect())).collect();
        let held = |holder: Old| -> Vec<Old> {
            let linked = self[holder].mentions.iter().map(|mention| mention.parent);
            linked.chain(held.get(&holder).into_iter().flatten().copied()).collect()
        };
        let old_side = || {
            let mut recorded = self.recorded_uses(may_leave, held);
            let by_value =
                self.ids().map(Old).flat_map(|user| held(user).into_iter().map(move |own| (user, own, true)));
            recorded.uses.extend(by_value);
            let mut first_parents = FxHashMap::default();
            let uses = recorded.uses.iter().map(|(user, parent, _)| ((*user, self.kind_id(*parent)), *parent));
            let further = uses.filter(|(key, parent)| first_parents.entry(*key).or_insert(*parent) != parent);
            let collective = further.map(|(key, _)| key).collect();
            recorded.uses.retain(|(user, parent, _)| may_leave(user.0) || may_leave(parent.0));
            (Uses::new(recorded.uses), recorded.incomplete, collective)
        };
        let new_side = || {
            let (mut uses, blind) = self.new_uses();
            uses.retain(|(user, parent, _)| may_arrive(user.0) || may_arrive(parent.0));
            (Uses::new(uses), blind)
        };
        let ((new, blind), (old, incomplete, collective)) = parallel::both(ids.len(), new_side, old_side);
        let outputs = Outputs::new(self, resolvers, &tokens, &may_arrive, &mut holdings);
        self.outputs = outputs;
        self.usage = Usage { old, new, incomplete, collective, blind, holdings };
    }

    /// The kinds that both lose an object and gain an instance which no known identity names.
    fn nameless_kinds(&self) -> FxHashSet<KindId> {
        let leaving: FxHashSet<KindId> =
            self.nodes().filter(|node| node.standing.may_leave()).map(|node| node.kind).collect();
        let nameless = |node: &Node<'_>| {
            let kind = &self.kinds[node.kind.0];
            let is_arriving = node.standing.may_arrive() && leaving.contains(&node.kind);
            let is_unknown = |path: &AttributePath| !node.after.at(path).is_known();
            (is_arriving && (!kind.has_identity() || kind.identity.iter().any(is_unknown))).then_some(node.kind)
        };
        let of_part = |part: &[NodeId]| {
            self.with_values_at_hand(part).filter_map(|id| nameless(&self[id])).collect::<FxHashSet<KindId>>()
        };
        parallel::chunks(&Vec::from_iter(self.ids()), of_part).into_iter().flatten().collect()
    }

    fn find_computed_secrets(&mut self) {
        let may_have_one = |kind: &Kind<'_>| !kind.has_identity() && !kind.is_logical();
        // A logical type may hand back the secret that it was given.
        let ids: Vec<NodeId> = self.ids().filter(|id| may_have_one(self.kind_of(*id))).collect();
        for node in ids.into_iter().map(|id| &self.nodes[id]).filter(|node| node.standing.may_arrive()) {
            let is_computed = |name: &str| {
                let is_set = node.block.and_then(|block| block.sets(name)) == Some(true);
                node.change.after.get(name).is_unknown() && !is_set && !node.copies(name)
            };
            self.kinds[node.kind.0].has_computed_secret |=
                node.change.sensitive.iter().any(|path| is_computed(path.attribute()));
        }
    }

    /// The ids of some objects, and what else is computed for their kind.
    fn output_tokens(&self, objects: &[Old]) -> Tokens {
        let mut computed: FxHashSet<(KindId, &Text)> = FxHashSet::default();
        let kinds: FxHashSet<KindId> = objects.iter().map(|old| self[*old].kind).collect();
        for node in self
            .ids()
            .filter(|id| kinds.contains(&self.kind_id(*id)))
            .map(|id| &self[id])
            .filter(|node| node.standing.may_arrive())
        {
            let unknown = node.after.entries().iter().filter(|(name, value)| value.is_unknown() && !node.copies(name));
            computed.extend(unknown.map(|(name, _)| (node.kind, name)));
        }
        Tokens::new(self, objects, |old, name| {
            // A computed copy of an argument, as `output` is of `input`, is not the object's own.
            let (before, kind) = (&self[old].before, self[old].kind);
            let is_copy = || {
                let mut others = before.entries().iter().filter(|(other, _)| !computed.contains(&(kind, other)));
                others.any(|(_, value)| value == before.get(name))
            };
            CONVENTIONS.handles.contains(name) || computed.contains(&(kind, name)) && !is_copy()
        })
    }

    fn new_uses(&self) -> (Vec<(New, New, bool)>, FxHashSet<New>) {
        let users: Vec<New> = self.ids().map(New).collect();
        let (uses, blind): (Vec<_>, Vec<_>) = parallel::chunks(&users, |part| self.uses_by(part)).into_iter().unzip();
        (uses.concat(), blind.into_iter().flatten().collect())
    }

    fn uses_by(&self, users: &[New]) -> (Vec<(New, New, bool)>, FxHashSet<New>) {
        let (mut uses, mut blind, mut resolvers) = (Vec::new(), FxHashSet::default(), resolvers(self.stacks));
        for user in self.with_values_at_hand(users).filter(|user| self[*user].change.is_desired()) {
            let node = &self[user];
            for link in &node.links {
                uses.extend(link.parents().map(|parent| (user, parent, true)));
                let few = link.targets.iter().filter(|target| target.size == target.sample.len());
                uses.extend(few.flat_map(|target| &target.sample).map(|parent| (user, *parent, false)));
            }
            for source in resolvers[node.id.stack].hidden_sources(node.id.position) {
                match explicit_range(&source).filter(|range| range.len() <= MAX_LISTED) {
                    Some(range) => {
                        let parents = self.nodes_at(node.id.stack, range).filter(|own| self[*own].change.is_desired());
                        uses.extend(parents.map(|parent| (user, New(parent), !matches!(source, Source::Family(_)))));
                    }
                    None => drop(blind.insert(user)),
                }
            }
        }
        (uses, blind)
    }

    /// Whether its worth is a value made at creation, by its rule or by being secret and computed.
    pub(crate) fn is_generated(&self, old: Old) -> bool {
        let kind = self.kind_of(old);
        kind.rule.is_some_and(|rule| rule.generated) || kind.has_computed_secret
    }

    /// The places in which a generated object's value was found.
    pub(crate) fn holdings(&self, old: Old) -> &[Holding] {
        self.usage.holdings.get(&old).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn old_users(&self, old: Old) -> &[Use<Old>] {
        self.usage.old.users.of(old)
    }

    pub(crate) fn new_users(&self, new: New) -> &[Use<New>] {
        self.usage.new.users.of(new)
    }

    pub(crate) fn old_parents(&self, old: Old) -> &[Use<Old>] {
        self.usage.old.parents.of(old)
    }

    pub(crate) fn new_parents(&self, new: New) -> &[Use<New>] {
        self.usage.new.parents.of(new)
    }

    /// Whether the user had no other object of the parent's kind, not even one that stays.
    pub(crate) fn used_only(&self, user: Old, parent: Old) -> bool {
        !self.usage.collective.contains(&(user, self[parent].kind))
    }

    pub(crate) fn may_have_unlisted_users(&self, old: Old) -> bool {
        // A printed plan shows neither the state's records nor who holds a sensitive value.
        self.usage.incomplete.contains(&old) || self.is_printed(old) && self.is_generated(old)
    }

    /// Whether the code shows that one instance uses the other, or one of a few that include it.
    pub(crate) fn uses(&self, user: New, parent: New) -> bool {
        self.new_users(parent).binary_search_by_key(&user, |own| own.other).is_ok()
    }

    pub(crate) fn surely_uses(&self, user: New, parent: New) -> bool {
        let users = self.new_users(parent);
        users.binary_search_by_key(&user, |own| own.other).is_ok_and(|found| users[found].is_sure)
    }

    /// Whether the code leaves that possible, as where a reference goes through a local that cannot be read.
    pub(crate) fn may_use(&self, user: New, parent: New) -> bool {
        let reaches = |link: &super::Link| {
            let target = link.targets.iter().find(|target| target.kind == self[parent].kind);
            target.map_or(link.is_blind, |target| target.contains(parent))
        };
        self.usage.blind.contains(&user) || self[user].links.iter().any(reaches)
    }
}
