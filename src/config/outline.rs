//! Reads the plan's `configuration`: every declaration, but of each expression only a constant or its references.

use super::expr::{Arguments, Expr};
use super::{DEPENDS_ON, Module, ModuleCall, PROVISIONER, ProviderKey, Repetition, ResourceBlock, Variable, syntax};
use crate::address::{Mode, Name, Resource, ResourceType};
use crate::value::{Text, Value};

pub(super) fn root_module(configuration: &Value) -> Module {
    let providers = configuration.get("provider_config").entries().iter();
    Module {
        providers: providers
            .map(|(key, provider)| (ProviderKey(key.clone()), arguments(provider.get("expressions"))))
            .collect(),
        ..module(configuration.get("root_module"))
    }
}

fn module(outline: &Value) -> Module {
    let call = |call: &Value| ModuleCall {
        repetition: repetition(call),
        module: module(call.get("module")),
        source: call.get("source").as_str().unwrap_or_default().into(),
        arguments: arguments(call.get("expressions")),
        ..ModuleCall::default()
    };
    let variable = |variable: &Value| Variable {
        default: variable.find("default").cloned().map(Expr::Literal),
        ..Variable::default()
    };
    Module {
        resources: outline.get("resources").items().iter().filter_map(resource).collect(),
        calls: outline
            .get("module_calls")
            .entries()
            .iter()
            .map(|(name, outline)| (Name::new(name), call(outline)))
            .collect(),
        outputs: each(outline.get("outputs"), |output| expression(output.get("expression"))),
        variables: each(outline.get("variables"), variable),
        ..Module::default()
    }
}

fn each<T>(map: &Value, read: impl Fn(&Value) -> T) -> std::collections::BTreeMap<Text, T> {
    map.entries().iter().map(|(name, value)| (name.clone(), read(value))).collect()
}

fn resource(outline: &Value) -> Option<(Resource, ResourceBlock)> {
    let mode = match outline.get("mode").as_str()? {
        "managed" => Mode::Managed,
        "data" => Mode::Data,
        _ => return None,
    };
    let resource = Resource {
        mode,
        resource_type: ResourceType::new(outline.get("type").as_str()?),
        name: Name::new(outline.get("name").as_str()?),
    };
    let mut arguments = arguments(outline.get("expressions"));
    // An empty list of arguments means that they are unknown, so it must stay empty.
    if let Some(resources) = outline.find(DEPENDS_ON).filter(|_| !arguments.is_empty()) {
        arguments.insert(DEPENDS_ON.into(), mentions(resources.items()));
    }
    if outline.find("provisioners").is_some() && !arguments.is_empty() {
        arguments.insert(PROVISIONER.into(), Expr::Literal(Value::Null));
    }
    let block = ResourceBlock {
        repetition: repetition(outline),
        provider: outline.get("provider_config_key").as_str().map(|key| ProviderKey(key.into())),
        arguments,
        ..ResourceBlock::default()
    };
    Some((resource, block))
}

fn repetition(outline: &Value) -> Repetition {
    match (outline.find("for_each_expression"), outline.find("count_expression")) {
        (Some(collection), _) => Repetition::ForEach(expression(collection)),
        (None, Some(count)) => Repetition::Count(expression(count)),
        (None, None) => Repetition::Single,
    }
}

fn arguments(expressions: &Value) -> Arguments {
    each(expressions, expression)
}

fn expression(outline: &Value) -> Expr {
    if let Value::List(blocks) = outline {
        Expr::List(blocks.iter().map(|block| Expr::object(arguments(block))).collect())
    } else if let Some(constant) = outline.find("constant_value") {
        Expr::Literal(constant.clone())
    } else if outline.entries().is_empty() || outline.find("references").is_some() {
        mentions(outline.get("references").items())
    } else {
        Expr::object(arguments(outline))
    }
}

/// Each reference is followed by its own prefixes (`a.b.id`, `a.b`), which say nothing more.
fn mentions(references: &[Value]) -> Expr {
    let mut previous = "";
    let longest = references.iter().filter_map(Value::as_str).filter(|reference| {
        let is_prefix = previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '[']));
        previous = reference;
        !is_prefix
    });
    Expr::Mentions(
        longest.map(|reference| syntax::parse_expression(reference).unwrap_or(Expr::Word(reference.into()))).collect(),
    )
}

/// How the block's arguments are written, whichever way the rest of the code was read.
pub(crate) fn outline_of<'a>(configuration: &'a Value, calls: &[Name], block: &Resource) -> Option<&'a Value> {
    let called = |module: &'a Value, call: &Name| module.get("module_calls").get(call.as_str()).get("module");
    let blocks = calls.iter().fold(configuration.get("root_module"), called).get("resources").items();
    let own = blocks
        .iter()
        .find(|own| own.get("address").as_str() == Some(&format!("{}.{}", block.resource_type, block.name)));
    own.map(|own| own.get("expressions"))
}
