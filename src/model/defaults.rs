//! Finds the attributes that only a provider's default fills, and that an older state may lack.

use rustc_hash::FxHashSet;

use super::Model;
use crate::config::Resolver;
use crate::value::Text;

impl<'a> Model<'a> {
    pub(super) fn find_defaults(&mut self, resolvers: &mut [Resolver<'a>]) {
        let mut lacking: Vec<FxHashSet<Text>> = vec![Default::default(); self.kinds.len()];
        let mut sizes: Vec<usize> = vec![usize::MAX; self.kinds.len()];
        for node in self.nodes().filter(|node| node.standing.may_leave()) {
            let nulls = node.before.entries().iter().filter(|(_, value)| value.is_null());
            lacking[node.kind.0].extend(nulls.map(|(name, _)| name.clone()));
            sizes[node.kind.0] = sizes[node.kind.0].min(node.before.entries().len());
        }
        for node in self.nodes.0.iter_mut().filter(|node| node.standing.may_arrive()) {
            // A state that was not upgraded has fewer attributes, rather than null ones.
            let may_lack =
                |name: &Text| sizes[node.kind.0] < node.after.entries().len() || lacking[node.kind.0].contains(name);
            let scalars = node
                .after
                .entries()
                .iter()
                .filter(|(name, value)| value.scalar().is_some() && !value.is_empty() && may_lack(name));
            let names: Vec<Text> = scalars.map(|(name, _)| name.clone()).collect();
            node.defaults = names
                .into_iter()
                .filter(|name| !resolvers[node.id.stack].configures(node.id.position, node.own_name(name)))
                .collect();
        }
    }
}
