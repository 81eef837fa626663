use proptest::prelude::*;

use super::*;
use crate::address::InstanceKey;
use crate::config::syntax::parse_expression;

/// What an expression in the network module of a recorded case is made of: `=` marks a value whose parts are known.
fn resolve(expression: &str) -> Option<String> {
    static STACK: std::sync::LazyLock<(Plan, Configuration)> = std::sync::LazyLock::new(|| {
        let case = std::path::Path::new("testdata/cases/vpc-stack-into-module");
        let plan = Plan::from_json(&std::fs::read_to_string(case.join("plan.json")).unwrap()).unwrap();
        let configuration = Configuration::load(&plan, &case.join("after"), ".terraform".as_ref());
        (plan, configuration)
    });
    let (plan, configuration) = &*STACK;
    let expression = parse_expression(expression)?;
    let mut resolver = Resolver::new(plan, configuration);
    let module = ModuleInstance::root().child(crate::address::Name::new("network"), InstanceKey::None);
    let symbol = resolver.evaluate(&expression, &mut Scope::of_module(module));
    let name =
        |position: usize| format!("{}{}", plan.changes[position].address.resource, plan.changes[position].address.key);
    let part = |part: &Part| match part {
        Part::Text(text) => text.to_string(),
        Part::Gap => "…".to_owned(),
        Part::Attribute(position, path) => format!("<{}.{path}>", name(*position)),
    };
    let source = |source: &Source| match source {
        Source::Instance(position) | Source::SameKey { instance: position, .. } => name(*position),
        Source::Family(range) => format!("any {}", plan.changes[range.start].address.resource),
        Source::Local { .. } | Source::Opaque => "?".to_owned(),
        Source::Word(word) | Source::Quoted(word) => format!("'{word}'"),
    };
    let mut sources: Vec<_> = resolver.sources(std::slice::from_ref(&symbol)).iter().map(source).collect();
    sources.sort();
    Some(symbol.parts().map_or(sources.join(" "), |parts| format!("={}", parts.iter().map(part).collect::<String>())))
}

#[test]
fn references_are_followed_through_the_functions_that_route_them() {
    for expression in [
        "element(values(aws_subnet.edge)[*].id, 4)",
        "try(aws_subnet.edge[0].id, aws_subnet.edge.birch.id)",
        "lookup({ for k, s in aws_subnet.edge : s.availability_zone => s.id }, var.cells.birch.zone, null)",
        "one([for k, s in aws_subnet.edge : s.id if var.cells[k].edge == \"10.0.0.0/24\"])",
        "coalesce(null, \"\", concat([], flatten([[aws_subnet.edge[keys(var.cells)[1]].id]]))[0])",
        "length(var.cells) > 2 && !can(var.cells.oak) ? merge({ a = 1 }, { a = aws_subnet.edge[\"birch\"] }).a.id : 0",
        "zipmap(split(\",\", \"x,y\"), slice(values(aws_subnet.edge).*.id, 0, 2))[lower(\"Y\")]",
    ] {
        assert_eq!(resolve(expression).unwrap(), "=<aws_subnet.edge[\"birch\"].id>", "{expression}");
    }
    assert_eq!(resolve("format(\"%s/%d\", \"${aws_vpc.this.arn}\", 7 % 4)").unwrap(), "=<aws_vpc.this.arn>/3");
}

#[test]
fn what_is_not_worked_out_keeps_its_sources() {
    assert_eq!(resolve("substr(lower(\"logs-${aws_vpc.this.id}-x\"), 0, 9)").unwrap(), "'logs' aws_vpc.this");
    assert_eq!(resolve("sha1(aws_vpc.this.id)").unwrap(), "aws_vpc.this");
    assert_eq!(resolve("aws_subnet.edge[timestamp()].id").unwrap(), "any aws_subnet.edge");
    assert_eq!(
        resolve("fileexists(\"x\") ? aws_vpc.this.id : aws_route_table.shared.id").unwrap(),
        "aws_route_table.shared aws_vpc.this"
    );
    assert_eq!(resolve("try(regex(\"a\", \"b\"), aws_vpc.this.id)").unwrap(), "aws_vpc.this");
}

#[test]
fn an_expression_that_explodes_is_given_up() {
    assert_eq!(resolve("[for a in range(3000) : [for b in range(3000) : a + b]]").unwrap(), "?");
}

#[test]
fn a_value_that_doubles_on_every_line_is_never_copied() {
    const LEVELS: usize = 40;
    let locals: String = (0..LEVELS).map(|n| format!("l{} = [local.l{n}, local.l{n}]\n", n + 1)).collect();
    let code =
        format!("locals {{\nl0 = \"x\"\n{locals}}}\nprovider \"acme\" {{\nall = local.l{LEVELS}\nfew = local.l1\n}}\n");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), code).unwrap();
    let plan =
        Plan::from_json(r#"{"format_version":"1.2","terraform_version":"1.9.0","resource_changes":[]}"#).unwrap();
    let root = crate::config::load::parse_folder(&crate::config::Disk, folder.path(), plan.dialect).unwrap();
    let configuration = Configuration { root, ..Configuration::default() };

    let settings =
        Resolver::new(&plan, &configuration).provider_settings(configuration.provider_keys().next().unwrap());
    assert!(settings["all"].value.is_unknown());
    assert_eq!(settings["few"].value, Value::List([Value::text("x"), Value::text("x")].into()));

    let huge = (0..LEVELS).fold(Symbol::text("x"), |inner, _| Symbol::list([inner.clone(), inner]));
    assert!(Resolver::new(&plan, &configuration).replay_call("jsonencode", std::slice::from_ref(&huge)).is_none());

    let constraint = (0..LEVELS).fold(Expr::Word("string".into()), |inner, _| Expr::call("list", vec![inner]));
    let mut resolver = Resolver { fuel: 1000, ..Resolver::new(&plan, &configuration) };
    let conformed = resolver.conform_once(huge, &constraint, &mut Scope::of_module(ModuleInstance::root()));
    assert!(conformed.as_items().unwrap()[1].is_derived());
}

fn expressions() -> impl Strategy<Value = String> {
    let leaves = [
        "0",
        "-1",
        "2",
        "9223372036854775807",
        "null",
        "true",
        "\"é%s\"",
        "\"\"",
        "[]",
        "{}",
        "x",
        "var.cells",
        "aws_subnet.edge",
        "aws_vpc.this",
        "each.value",
        "local.a",
        "module.a",
        "data.a.b",
    ];
    let functions = [
        "element",
        "try",
        "lookup",
        "one",
        "concat",
        "coalesce",
        "slice",
        "range",
        "format",
        "join",
        "split",
        "merge",
        "flatten",
        "setproduct",
        "zipmap",
        "index",
        "toset",
        "values",
        "sort",
        "distinct",
    ];
    let forms = [
        "[A, B]",
        "{ (A) = B }",
        "(A)[B]",
        "(A)[*].id",
        "(A).id",
        "(A) ? (B) : (A)",
        "(A) % (B)",
        "(A) / (B)",
        "(A) * (B)",
        "[for x in (A) : (B) if (B)]",
        "{ for k, x in (A) : k => (B)... }",
        "\"${A}-${B}\"",
        "F(A)",
        "F(A, B)",
        "F(A, B, B)",
        "F((A)...)",
    ];
    prop::sample::select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(4, 32, 2, move |inner| {
        let pieces =
            (prop::sample::select(forms.to_vec()), prop::sample::select(functions.to_vec()), inner.clone(), inner);
        pieces.prop_map(|(form, function, a, b)| form.replace('F', function).replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(1024))]

    #[test]
    fn no_expression_yields_a_reference_that_it_does_not_hold(expression in expressions()) {
        let resolved = resolve(&expression).unwrap_or_default();
        for resource in ["aws_subnet.edge", "aws_vpc.this"] {
            prop_assert!(expression.contains(resource) || !resolved.contains(resource), "{resolved}");
        }
    }
}
