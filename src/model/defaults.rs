//! Finds the attributes that only a provider's default fills, and that an older state may lack.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KindId, Model, NodeId, Standing};
use crate::parallel;
use crate::slice::Slice;
use crate::value::Text;

/// What the leaving objects lack.
#[derive(Default)]
struct Gaps<'m> {
    nulls: FxHashSet<(KindId, &'m Text)>,
    /// A state that was not upgraded has fewer attributes, rather than null ones.
    sizes: FxHashSet<(KindId, usize)>,
}

impl Model<'_> {
    pub(super) fn find_defaults(&mut self) {
        let having = |side: fn(Standing) -> bool| self.ids().filter(|id| side(self[*id].standing)).collect::<Vec<_>>();
        let (mut nulls, mut sizes) = (FxHashSet::default(), FxHashMap::<KindId, usize>::default());
        for gaps in parallel::chunks(&having(Standing::may_leave), |part| self.gaps(part)) {
            nulls.extend(gaps.nulls);
            for (kind, size) in gaps.sizes {
                sizes.entry(kind).and_modify(|least| *least = size.min(*least)).or_insert(size);
            }
        }
        let of_part = |part: &[NodeId]| {
            let mut resolvers = super::resolvers(self.stacks);
            let mut defaults = |id: &NodeId| {
                let (node, entries) = (&self[*id], self[*id].after.entries());
                let is_longer = sizes.get(&node.kind).is_some_and(|size| *size < entries.len());
                let scalars = entries.iter().filter(|(name, value)| {
                    (is_longer || nulls.contains(&(node.kind, name))) && value.scalar().is_some() && !value.is_empty()
                });
                let unset = scalars.map(|(name, _)| name.clone());
                let unset =
                    unset.filter(|name| !resolvers[node.id.stack].configures(node.id.position, node.own_name(name)));
                Some((*id, unset.collect::<Slice<Text>>())).filter(|(_, names)| !names.is_empty())
            };
            self.with_values_at_hand(part).filter_map(|id| defaults(&id)).collect::<Vec<_>>()
        };
        for (id, names) in parallel::chunks(&having(Standing::may_arrive), of_part).into_iter().flatten() {
            self.nodes[id].defaults = names;
        }
    }

    fn gaps(&self, leaving: &[NodeId]) -> Gaps<'_> {
        let mut gaps = Gaps::default();
        for node in leaving.iter().map(|id| &self[*id]) {
            let nulls = node.before.entries().iter().filter(|(_, value)| value.is_null());
            gaps.nulls.extend(nulls.map(|(name, _)| (node.kind, name)));
            gaps.sizes.insert((node.kind, node.before.entries().len()));
        }
        gaps
    }
}
