//! The order in which the engine carries out moved blocks.
//!
//! A block runs after one that it continues, after one that delivers its surroundings, and before one
//! that takes its surroundings away. Comparing every two blocks would be quadratic, so their ends go
//! into a trie, where "continues" is the same node and "surrounds" is an ancestor.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::statement::{Reach, Statement, module_of};
use crate::address::{Endpoint, InstanceKey, Name, Resource};

/// The statements' positions in running order, or else the positions of those that form cycles.
pub(super) fn running_order(statements: &[&Statement]) -> Result<Vec<usize>, Vec<usize>> {
    let mut trie = Trie { nodes: vec![Node::default()] };
    let mut graph = DiGraph::<(), ()>::with_capacity(statements.len(), 0);
    for (position, statement) in statements.iter().enumerate() {
        graph.add_node(());
        trie.node_at(&path(statement, &statement.from)).sources.push(position);
        trie.node_at(&path(statement, &statement.to)).destinations.push(position);
    }
    let mut runs_after = |later: usize, earlier: usize, nested: bool| {
        // A child module's blocks match both ends of a block that only changes that module's key.
        let (outer, inner) = (statements[later], statements[earlier]);
        if later != earlier && !(nested && outer.scope.len() < inner.scope.len() && outer.rekeys_module()) {
            graph.add_edge(NodeIndex::new(later), NodeIndex::new(earlier), ());
        }
    };
    for (position, statement) in statements.iter().enumerate() {
        for (end, is_source) in [(&statement.from, true), (&statement.to, false)] {
            trie.visit_along(0, &path(statement, end), &mut |node, surrounds| {
                if surrounds || is_source {
                    node.destinations.iter().for_each(|&other| runs_after(position, other, surrounds));
                }
                if surrounds {
                    node.sources.iter().for_each(|&other| runs_after(other, position, true));
                }
            });
        }
    }
    let components = kosaraju_scc(&graph);
    if components.len() == statements.len() {
        Ok(components.into_iter().flatten().map(NodeIndex::index).collect())
    } else {
        Err(components.into_iter().filter(|members| members.len() > 1).flatten().map(NodeIndex::index).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Segment<'a> {
    Call(&'a Name),
    Resource(&'a Resource),
    Key(&'a InstanceKey),
    AnyKey,
}

fn path<'a>(statement: &'a Statement, end: &'a Endpoint) -> Vec<Segment<'a>> {
    let scope = statement.scope.iter().flat_map(|call| [Segment::Call(call), Segment::AnyKey]);
    let steps = module_of(end).steps().iter().flat_map(|step| [Segment::Call(&step.name), Segment::Key(&step.key)]);
    let mut path: Vec<_> = scope.chain(steps).collect();
    if let Endpoint::Resource(address) = end {
        path.extend([Segment::Resource(&address.resource), Segment::Key(&address.key)]);
    }
    if statement.reach == Reach::Whole {
        path.pop();
    }
    path
}

struct Trie<'a> {
    nodes: Vec<Node<'a>>,
}

#[derive(Default)]
struct Node<'a> {
    children: FxHashMap<Segment<'a>, usize>,
    sources: Vec<usize>,
    destinations: Vec<usize>,
}

impl<'a> Trie<'a> {
    fn node_at(&mut self, path: &[Segment<'a>]) -> &mut Node<'a> {
        let mut current = 0;
        for &segment in path {
            let unused = self.nodes.len();
            current = *self.nodes[current].children.entry(segment).or_insert(unused);
            if current == unused {
                self.nodes.push(Node::default());
            }
        }
        &mut self.nodes[current]
    }

    /// Visits the nodes that can match `path` or a start of it, saying whether they fall short of its end.
    fn visit_along(&self, start: usize, path: &[Segment<'a>], visit: &mut impl FnMut(&Node<'a>, bool)) {
        let node = &self.nodes[start];
        visit(node, !path.is_empty());
        match path {
            [] => {}
            [Segment::AnyKey, rest @ ..] => {
                node.children.values().for_each(|&child| self.visit_along(child, rest, visit))
            }
            [segment, rest @ ..] => {
                for &child in [segment, &Segment::AnyKey].into_iter().filter_map(|segment| node.children.get(segment)) {
                    self.visit_along(child, rest, visit);
                }
            }
        }
    }
}
