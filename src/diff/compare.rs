//! What agrees and what differs between the arguments of an old part and a new one.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::inputs::Premise;
use super::sides::{New, Old};
use super::state::State;
use crate::catalog::CONVENTIONS;
use crate::config::symbolic::{Circumstances, Expansion, Form, Operation, PartId, Term};
use crate::model::{Kind, Scope};
use crate::settings::Leniency;
use crate::value::{AttributePath, Step};

/// Ordered so that the greatest of several stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// The same if these two are one object.
    Pending(Old, New),
    /// They are written differently, and may still have one value.
    Rewritten,
    Different,
}

pub(super) struct Difference {
    pub(super) path: AttributePath,
    pub(super) likeness: Likeness,
    /// Only one side sets it.
    pub(super) is_one_sided: bool,
    /// Each side is an attribute of some object.
    pub(super) is_reference: bool,
}

/// How the two agree on some paths that name them.
#[derive(Clone, Default)]
pub(super) enum Agreement {
    #[default]
    Unset,
    Same(Vec<AttributePath>),
    Not(AttributePath, Likeness),
}

#[derive(Default)]
pub(super) struct Comparison {
    pub(super) differences: Vec<Difference>,
    /// The arguments that both set alike.
    pub(super) agreements: Vec<AttributePath>,
    /// The arguments by which the provider knows the object.
    pub(super) identity: Agreement,
    /// Neither side leaves a part of the identity to the provider.
    pub(super) has_whole_identity: bool,
    /// A part of the identity that one side lacks, and that is left out as the two could not exist together.
    pub(super) waived: Option<AttributePath>,
    /// What people call it by.
    pub(super) name: Agreement,
    pub(super) scope: Scope,
    pub(super) premises: BTreeSet<Premise>,
    /// The arguments that agree as long as no caller sets a new variable.
    pub(super) overridable: BTreeSet<AttributePath>,
}

impl Agreement {
    pub(super) fn is_same(&self) -> bool {
        matches!(self, Self::Same(_))
    }

    pub(super) fn difference(&self) -> Option<(&AttributePath, Likeness)> {
        if let Self::Not(path, likeness @ (Likeness::Rewritten | Likeness::Different)) = self {
            Some((path, *likeness))
        } else {
            None
        }
    }
}

impl Comparison {
    /// The differences that no further pair can take away.
    pub(super) fn changes(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|own| own.likeness >= Likeness::Rewritten)
    }

    pub(super) fn fits(&self) -> bool {
        self.changes().next().is_none()
    }

    /// But for labels and descriptions that only one side has.
    pub(super) fn fits_unlabelled(&self) -> bool {
        self.changes().all(|own| own.is_one_sided && CONVENTIONS.is_cosmetic(&own.path))
    }

    /// The pairs of parents that it waits on.
    pub(super) fn pending(&self) -> impl Iterator<Item = (&AttributePath, Old, New)> {
        self.differences.iter().filter_map(|own| match own.likeness {
            Likeness::Pending(old, new) => Some((&own.path, old, new)),
            _ => None,
        })
    }
}

pub(super) struct Comparer<'a> {
    pub(super) state: &'a State<'a>,
    /// Pairs that are only tried.
    assumed: &'a [(Old, New)],
    /// Whose terms are compared.
    pub(super) old: Old,
    pub(super) new: New,
    /// What it has taken for granted so far.
    pub(super) premises: BTreeSet<Premise>,
    pub(super) overridable: BTreeSet<AttributePath>,
    known: FxHashMap<(usize, usize), Likeness>,
    /// What premises made of two terms. Those are kept, so that no others get their addresses.
    pub(super) tried: FxHashMap<(usize, usize), (Option<Likeness>, [Term; 2])>,
    /// Filled on demand.
    pub(super) circumstances: Option<Circumstances>,
    /// Kept for their addresses too.
    pub(super) narrowed: Vec<Term>,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(state: &'a State<'a>, old: Old, new: New, assumed: &'a [(Old, New)]) -> Self {
        let (premises, overridable, known, tried, circumstances, narrowed) = Default::default();
        Self { state, assumed, old, new, premises, overridable, known, tried, circumstances, narrowed }
    }

    pub(super) fn compare(mut self) -> Comparison {
        let (sides, old, new) = (self.state.sides, self.old, self.new);
        let (bodies, kind) = ([sides.old.body(old.0), sides.new.body(new.0)], sides.kind_of(&sides.new[new.0]));
        let mut comparison = Comparison { scope: self.scope(old, new, &bodies), ..Comparison::default() };
        self.walk(&AttributePath::default(), [Some(&bodies[0]), Some(&bodies[1])], kind, &mut comparison);
        if let Some(kind) = kind {
            self.compare_identity(kind, &bodies, &mut comparison);
        }
        let arguments = bodies.iter().flat_map(|body| body.entries().into_iter().flatten().map(|(name, _)| name));
        let is_unruled = kind.is_none_or(|kind| !kind.is_fully_described());
        let own = arguments.filter(|name| is_unruled && sides.is_own_name(&sides.new[new.0], name));
        let mut names: Vec<AttributePath> = own.map(AttributePath::of_attribute).collect();
        names.extend(CONVENTIONS.names.iter().chain([&CONVENTIONS.generated_name.prefix]).cloned());
        // A label is a name only where there is no other, and one that a single side has says nothing.
        names.retain(|path| bodies.iter().all(|body| at(body, path).is_some()));
        let has_proper_name = names.iter().any(|path| !CONVENTIONS.is_label(path));
        names.retain(|path| !(has_proper_name && CONVENTIONS.is_label(path)));
        names.sort();
        names.dedup();
        comparison.name = self.agreement(&names, &bodies, kind);
        Comparison { premises: self.premises, overridable: self.overridable, ..comparison }
    }

    fn compare_identity(&mut self, kind: &Kind<'_>, bodies: &[Term; 2], comparison: &mut Comparison) {
        let is_set = |path: &AttributePath| bodies.iter().any(|body| at(body, path).is_some());
        let unset: Vec<&AttributePath> = kind.identity.iter().filter(|path| !is_set(path)).collect();
        let scopes = kind.scope.iter().filter(|path| bodies.iter().all(|body| at(body, path).is_some()));
        // A record without a set identifier leaves no room for one with it.
        let is_waived = |path: &&AttributePath| {
            at(&bodies[0], path).is_some() != at(&bodies[1], path).is_some()
                && self.state.sides.excludes_others_without(self.new, path)
        };
        comparison.waived = kind.identity.iter().find(is_waived).cloned();
        let telling = kind.identity.iter().filter(|path| comparison.waived.as_ref() != Some(path));
        let paths: Vec<AttributePath> = telling.chain(scopes).cloned().collect();
        let is_made_up = |path: &&AttributePath| {
            path.keys().last() == Some(&CONVENTIONS.generated_name.attribute)
                || is_set(&AttributePath::dotted(&format!("{}_prefix", path.attribute())))
        };
        let is_named = kind.identity.is_empty() || unset.len() < kind.identity.len() && !unset.iter().any(is_made_up);
        comparison.has_whole_identity = unset.is_empty();
        // Several may each put their own entries into one object.
        let mut entries = kind.rule.into_iter().flat_map(|rule| &rule.entries);
        let other_entries = entries.find_map(|path| {
            let [old, new] = [at(&bodies[0], path)?, at(&bodies[1], path)?];
            let likeness = match old.entries().zip(new.entries()) {
                Some((old, new)) if old.keys().any(|key| new.contains_key(key)) => Likeness::Same,
                Some(_) => Likeness::Different,
                None => self.terms(&old, &new).min(Likeness::Rewritten),
            };
            (likeness >= Likeness::Rewritten).then(|| Agreement::Not(path.clone(), likeness))
        });
        comparison.identity = match self.agreement(&paths, bodies, Some(kind)) {
            _ if !kind.has_identity() => Agreement::Unset,
            Agreement::Same(_) | Agreement::Not(_, Likeness::Pending(..)) if !is_named => Agreement::Unset,
            Agreement::Same(_) if let Some(other) = other_entries => other,
            Agreement::Unset if kind.identity.is_empty() => Agreement::Same(Vec::new()),
            agreement => agreement,
        };
    }

    pub(super) fn agreement(
        &mut self,
        paths: &[AttributePath],
        bodies: &[Term; 2],
        kind: Option<&Kind<'_>>,
    ) -> Agreement {
        let mut found = Vec::new();
        for path in paths {
            match [0, 1].map(|side| at(&bodies[side], path)) {
                [None, None] => {}
                [old, new] => found.push((self.values(path, [old.as_ref(), new.as_ref()], kind), path.clone())),
            }
        }
        match found.iter().max() {
            None => Agreement::Unset,
            Some((Likeness::Same, _)) => Agreement::Same(found.into_iter().map(|(_, path)| path).collect()),
            Some((likeness, path)) => Agreement::Not(path.clone(), *likeness),
        }
    }

    /// Goes into maps and single blocks, so that a difference has as long a path as can be told.
    fn walk(
        &mut self,
        path: &AttributePath,
        terms: [Option<&Term>; 2],
        kind: Option<&Kind<'_>>,
        found: &mut Comparison,
    ) {
        let terms = terms.map(|term| term.filter(|own| path.steps().is_empty() || !own.is_empty()));
        let likeness = match terms {
            [None, None] => return,
            // An argument that only passes a new variable on, which is null until a caller sets it.
            [None, Some(new)] if self.state.sides.in_each_run(new).is_some_and(|all| all.iter().all(Term::is_null)) => {
                return;
            }
            [Some(old), Some(new)] if let Some((old, new)) = old.entries().zip(new.entries()) => {
                let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
                for key in keys.filter(|key| !CONVENTIONS.not_compared.contains(key)) {
                    self.walk(&path.child(Step::Key(key.clone())), [old.get(key), new.get(key)], kind, found);
                }
                return;
            }
            [Some(old), Some(new)]
                if let Some(([old], [new])) = old.items().zip(new.items())
                    && old.entries().is_some() =>
            {
                return self.walk(&path.child(Step::Index(0)), [Some(old), Some(new)], kind, found);
            }
            _ => self.values(path, terms, kind),
        };
        if likeness == Likeness::Same {
            return found.agreements.push(path.clone());
        }
        let is_reference = terms.iter().all(|term| term.and_then(referred).is_some());
        let is_one_sided = terms.iter().any(Option::is_none);
        found.differences.push(Difference { path: path.clone(), likeness, is_one_sided, is_reference });
    }

    fn values(&mut self, path: &AttributePath, terms: [Option<&Term>; 2], kind: Option<&Kind<'_>>) -> Likeness {
        let texts = terms[0].and_then(Term::as_text).zip(terms[1].and_then(Term::as_text));
        let mut rules = kind.into_iter().flat_map(|kind| &kind.ignore).filter(|rule| rule.covers(path));
        let is_overlooked = rules.any(|rule| match (&rule.leniency, texts) {
            (Leniency::Everything, _) => true,
            (Leniency::Whitespace, Some((a, b))) => {
                a.split_whitespace().collect::<String>() == b.split_whitespace().collect::<String>()
            }
            (Leniency::Prefix(prefix), Some((a, b))) => {
                a.strip_prefix(prefix).unwrap_or(a) == b.strip_prefix(prefix).unwrap_or(b)
            }
            (_, None) => false,
        });
        let [Some(old), Some(new)] = terms else {
            return if is_overlooked { Likeness::Same } else { Likeness::Rewritten };
        };
        let canonical = |kind: &Kind<'_>, term: &Term| Some(kind.canonical(&mut path.steps().to_vec(), &term.value()?));
        let is_respelled = |kind: &Kind<'_>| canonical(kind, old).is_some_and(|own| Some(own) == canonical(kind, new));
        match self.terms(old, new) {
            Likeness::Rewritten | Likeness::Different if is_overlooked || kind.is_some_and(is_respelled) => {
                Likeness::Same
            }
            Likeness::Rewritten if let Some(likeness) = self.as_rewritten(old, new) => likeness,
            Likeness::Rewritten if let Some(likeness) = self.at_new_defaults(path, old, new) => likeness,
            // A bucket's `id` on one side, and its name on the other.
            likeness @ (Likeness::Rewritten | Likeness::Different) => {
                let sides = self.state.sides;
                match (self.name_behind(&sides.old, old), self.name_behind(&sides.new, new)) {
                    (Some(name), None) if self.terms(&name, new) == Likeness::Same => Likeness::Same,
                    (None, Some(name)) if self.terms(old, &name) == Likeness::Same => Likeness::Same,
                    _ => likeness,
                }
            }
            likeness => likeness,
        }
    }

    /// For the id of an object that one argument identifies, that argument.
    fn name_behind(&self, side: &Expansion<'a>, term: &Term) -> Option<Term> {
        let (part, _) = referred(term).filter(|(_, attribute)| CONVENTIONS.handles.iter().next() == Some(attribute))?;
        match self.state.sides.kind_of(&side[part])?.identity {
            [only] => at(&side.body(part), only),
            _ => None,
        }
    }

    pub(super) fn terms(&mut self, old: &Term, new: &Term) -> Likeness {
        if old.shape() != new.shape() || !old.is_sure() {
            let as_written = || if surely_differ(old, new) { Likeness::Different } else { Likeness::Rewritten };
            return self.on_premises(old, new).unwrap_or_else(as_written);
        }
        if !old.has_parts() {
            return Likeness::Same;
        }
        if let (Form::Part(old, _), Form::Part(new, _)) = (old.form(), new.form()) {
            return self.parts(Old(*old), New(*new));
        }
        let key = (old.address(), new.address());
        if !self.known.contains_key(&key) {
            let children = old.form().children().zip(new.form().children());
            let likeness = children.map(|(old, new)| self.terms(old, new)).max().unwrap_or(Likeness::Same);
            self.known.insert(key, likeness);
        }
        self.known[&key]
    }

    fn parts(&self, old: Old, new: New) -> Likeness {
        match self.assumed.iter().find(|(from, to)| *from == old || *to == new) {
            Some(pair) if *pair == (old, new) => Likeness::Same,
            None if self.state.old(old).partner() == Some(new) => Likeness::Same,
            None if self.state.old(old).is_open() && self.state.new_side(new).is_open() => Likeness::Pending(old, new),
            _ => Likeness::Different,
        }
    }
}

/// Two known values, or two texts with the same open pieces between other words.
fn surely_differ(old: &Term, new: &Term) -> bool {
    let open = |term: &Term| {
        let pieces = term.operands_of(&Operation::Template)?.iter().filter(|piece| piece.as_text().is_none());
        Some(pieces.map(Term::shape).collect::<Vec<u64>>())
    };
    old.value().is_some() && new.value().is_some()
        || old.is_sure() && open(old).is_some_and(|own| Some(own) == open(new))
}

/// The part and its attribute, if the term is just that.
fn referred(term: &Term) -> Option<(PartId, &str)> {
    match term.operands_of(&Operation::Index)? {
        [object, attribute] if let Form::Part(id, _) = object.form() => Some((*id, attribute.as_text()?)),
        _ => None,
    }
}

/// What the code sets at the path. Where it cannot be followed to the end, all that the path lies in.
pub(super) fn at(body: &Term, path: &AttributePath) -> Option<Term> {
    let mut term = body.clone();
    for step in path.steps() {
        term = match (step, term.entries(), term.items()) {
            (Step::Key(key), Some(entries), _) => entries.get(key)?.clone(),
            (Step::Index(index), _, Some(items)) => items.get(*index)?.clone(),
            (Step::Key(key), ..) if CONVENTIONS.is_label(path) => term.merged_entry(key)?.clone(),
            _ => break,
        };
    }
    (!term.is_empty()).then_some(term)
}
