//! The decision about one address, with what speaks for and against each of its candidates.

use super::grounds::{Reason, Refused};
use super::{Context, ValueChange};
use crate::address::Endpoint;
use crate::catalog::Catalog;
use crate::matching::{self, DirectionError, Matching};
use crate::model::{Model, New, NodeId, Old, Shape, Standing};
use crate::plan::{Action, Role};
use crate::settings::{Scoped, Settings};
use crate::stack::{ChangeId, Pair, Stack};
use crate::value::AttributePath;

/// Each costs a pass over the plan.
const MAX_CANDIDATES: usize = 20;

pub(crate) struct Explanation {
    pub(crate) id: ChangeId,
    pub(crate) decision: Decision,
    /// The object that it waits on, and the pair that the first open question offers.
    pub(crate) waits_on: Option<(ChangeId, Pair)>,
    /// The likeliest first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many less likely ones are left out.
    pub(crate) unlisted: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    /// The object moves, or the instance gets one that does.
    Moves,
    Undecided,
    Waits,
    /// An instance of another type stands for it, and no move can cross the types.
    Retyped,
    Stays,
    Replaced,
    Destroyed,
    Forgotten,
    Created,
}

pub(crate) struct Candidate {
    pub(crate) id: ChangeId,
    pub(crate) pair: Pair,
    pub(crate) is_chosen: bool,
    /// Whether `--pair` would make it a move.
    pub(crate) can_be_paired: bool,
    pub(crate) evidence: Vec<Reason>,
    pub(crate) against: Vec<Refused>,
    pub(crate) agreements: Vec<ValueChange>,
    pub(crate) differences: Vec<ValueChange>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExplainError {
    #[error("the plan has nothing at {0}; copy the address from the report, in quotes if it has a key")]
    Absent(Endpoint),
    #[error("{0} covers {1} instances; name one, such as {2}")]
    Several(Endpoint, usize, String),
    #[error("{0} changes in several of the sources; say which is meant, as in SOURCE:{0}")]
    SeveralStacks(Endpoint),
    #[error("{0} has no object that {1} could take, nor the reverse; name a deleted address and a created one")]
    NoPair(Box<Endpoint>, Box<Endpoint>),
    #[error(transparent)]
    Direction(#[from] DirectionError),
}

impl Explanation {
    pub(crate) fn new(
        stacks: &[Stack],
        settings: &Settings,
        address: &Scoped<Endpoint>,
        to: Option<&Scoped<Endpoint>>,
    ) -> Result<Self, ExplainError> {
        let (catalog, secrets) = (Catalog::with_rules(&settings.rules), super::secrets_of(stacks));
        let model = Model::new(stacks, &catalog, &settings.ignore);
        let matching = matching::decide(&model, settings)?;
        let context = Context::new(&model, &matching.pairing, &secrets);
        let node = find(&model, address)?;
        let mut pairs = match to {
            None => likeliest_pairs(&context, &matching, node),
            Some(to) => {
                let at_home = Scoped { stacks: to.stacks.clone().or(Some(vec![model[node].id.stack])), ..to.clone() };
                let other = find(&model, to).or_else(|error| find(&model, &at_home).map_err(|_| error))?;
                let has_sides = |(old, new): &(Old, New)| {
                    !old.is_at(*new) && model[*old].change.is_stored() && model[*new].change.is_desired()
                };
                let pair = [(Old(node), New(other)), (Old(other), New(node))].into_iter().find(has_sides);
                vec![pair.ok_or_else(|| ExplainError::NoPair(address.item.clone().into(), to.item.clone().into()))?]
            }
        };
        let unlisted = pairs.len().saturating_sub(MAX_CANDIDATES);
        pairs.truncate(MAX_CANDIDATES);
        let leftovers = &matching.leftovers;
        let waits_on = leftovers.waiting.get(&Old(node)).and_then(|parent| {
            let root = std::iter::successors(Some(parent), |own| leftovers.waiting.get(own)).last()?;
            let (old, new) = leftovers.questions.iter().find(|question| question.olds.contains(root))?.suggestion;
            Some((context.id(*parent), context.pair(old, new)))
        });
        Ok(Self {
            id: context.id(node),
            decision: decision(&context, &matching, node),
            waits_on,
            candidates: pairs.into_iter().map(|(old, new)| candidate(&context, &matching, node, old, new)).collect(),
            unlisted,
        })
    }
}

/// The one node at an address: as the plan shows it, or else as the state holds it.
fn find(model: &Model<'_>, scoped: &Scoped<Endpoint>) -> Result<NodeId, ExplainError> {
    let endpoint = &scoped.item;
    let within = || model.ids().filter(|node| scoped.applies_to(model[*node].id.stack));
    let is_exactly = |address| matches!(endpoint, Endpoint::Resource(own) if own == address);
    let tests: [&dyn Fn(NodeId) -> bool; 3] =
        [&|node| is_exactly(model.address(node)), &|node| is_exactly(model[node].change.stored_address()), &|node| {
            endpoint.covers(model.address(node))
        }];
    let mut found = tests.iter().map(|test| within().filter(|node| test(*node)).collect::<Vec<NodeId>>());
    let mut nodes = found.find(|nodes| !nodes.is_empty()).ok_or_else(|| ExplainError::Absent(endpoint.clone()))?;
    let is_idle = |node: &NodeId| (model[*node].change.role == Role::Deposed, model[*node].standing == Standing::Fixed);
    let least = nodes.iter().map(is_idle).min();
    let is_one_address = nodes.iter().all(|node| model.address(*node) == model.address(nodes[0]));
    if !is_one_address {
        return Err(ExplainError::Several(endpoint.clone(), nodes.len(), model.address(nodes[0]).to_string()));
    }
    nodes.retain(|node| Some(is_idle(node)) == least);
    match nodes.iter().all(|node| model[*node].id.stack == model[nodes[0]].id.stack) {
        true => Ok(nodes[0]),
        false => Err(ExplainError::SeveralStacks(endpoint.clone())),
    }
}

fn decision(context: &Context<'_>, matching: &Matching, node: NodeId) -> Decision {
    let (change, old, new) = (context.model[node].change, Old(node), New(node));
    let is_asked = matching.leftovers.questions.iter().any(|own| own.olds.contains(&old) || own.news.contains(&new));
    let (instance, object) = (context.instance_of(old), context.object_of(new));
    match change.action {
        Action::Replace(..) | Action::ForgetAndCreate if instance == Some(new) => Decision::Replaced,
        _ if instance == Some(new) => Decision::Stays,
        _ if instance.is_some() || !change.is_stored() && object.is_some() => Decision::Moves,
        _ if matching.leftovers.waiting.contains_key(&old) => Decision::Waits,
        _ if is_asked => Decision::Undecided,
        _ if change.role != Role::Deposed && context.pairing.old(old).partner().is_some() => Decision::Retyped,
        Action::Create => Decision::Created,
        Action::Forget | Action::ForgetAndCreate => Decision::Forgotten,
        _ => Decision::Destroyed,
    }
}

/// For an object, the instances of its kind that it could have been paired with. For a create, the objects.
fn likeliest_pairs(context: &Context<'_>, matching: &Matching, node: NodeId) -> Vec<(Old, New)> {
    let (model, is_object) = (context.model, context.model[node].change.is_stored());
    let pair = |other: NodeId| if is_object { (Old(node), New(other)) } else { (Old(other), New(node)) };
    let is_chosen = |(old, new): (Old, New)| context.pairing.old(old).partner() == Some(new);
    let may_pair = |(old, new): &(Old, New)| {
        !old.is_at(*new)
            && (is_chosen((*old, *new)) || model[*old].standing.may_leave() && model[*new].standing.may_arrive())
    };
    let of_kind = model.ids().filter(|other| model[*other].kind == model[node].kind);
    let mut pairs: Vec<(Old, New)> = of_kind.map(pair).filter(may_pair).collect();
    let question =
        matching.leftovers.questions.iter().find(|own| own.olds.contains(&Old(node)) || own.news.contains(&New(node)));
    pairs.sort_by_cached_key(|&(old, new)| {
        let comparison = context.compare(old, new);
        let is_asked =
            question.is_some_and(|own| own.olds.binary_search(&old).is_ok() && own.news.binary_search(&new).is_ok());
        let is_taken = if is_object { context.object_of(new).is_some() } else { context.instance_of(old).is_some() };
        (!is_chosen((old, new)), !is_asked, comparison.is_ruled_out(), is_taken, comparison.differences.len())
    });
    pairs
}

fn candidate(context: &Context<'_>, matching: &Matching, subject: NodeId, old: Old, new: New) -> Candidate {
    let (model, examination) = (context.model, matching.examine(context.model, old, new));
    let comparison = &examination.comparison;
    let differences = comparison.differences.iter().chain(&comparison.tolerated_differences);
    let agreeing = model.new_value(new).entries().iter().filter(|(name, value)| {
        value.is_known() && model.old_value(old).get(name) == value && model.is_configured(new, name)
    });
    let is_chosen = context.pairing.old(old).partner() == Some(new);
    Candidate {
        id: context.id(if subject == old.0 { new.0 } else { old.0 }),
        pair: context.pair(old, new),
        is_chosen,
        can_be_paired: !is_chosen && !model.types_clash(old, new) && model.can_move(old, new),
        evidence: examination.evidence.iter().filter_map(|evidence| context.reason(old, new, evidence)).collect(),
        against: examination.refusals.iter().map(|refusal| context.refused(old, new, refusal)).collect(),
        agreements: agreeing
            .map(|(name, _)| context.change_at(old, new, &AttributePath::of_attribute(name), Shape::Changed))
            .collect(),
        differences: differences.map(|own| context.change_at(old, new, &own.path, own.shape)).collect(),
    }
}
