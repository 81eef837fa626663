use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn address(text: &str) -> InstanceAddress {
    text.parse().unwrap()
}

#[test]
fn keys_are_compared_as_keys() {
    assert_ne!(address("a.b[0]"), address("a.b[\"0\"]"));
    assert!(address("a.b[2]") < address("a.b[10]"));
    assert_eq!(address("a.b[\"e\u{301}\"]"), address("a.b[\"é\"]"));
}

#[test]
fn an_endpoint_covers_by_structure() {
    let covers = |endpoint: &str, text: &str| endpoint.parse::<Endpoint>().unwrap().covers(&address(text));
    assert!(covers("a.b", "a.b[1]"));
    assert!(covers("module.m", "module.m[\"k\"].module.n.a.b"));
    assert!(!covers("a.b[1]", "a.b[10]"));
    assert!(!covers("module.m", "module.mm.a.b"));
    assert!(!covers("module.m.module.n", "module.m[0].module.n.a.b"));
}

#[test]
fn old_plans_quote_keys_as_go_does() {
    let old = InstanceAddress::parse(r#"module.m["$${x}\a"].a.b"#, Quoting::Go).unwrap();
    assert_eq!(old.to_string(), r#"module.m["$$${x}\u0007"].a.b"#);
}

#[test]
fn a_key_that_lost_its_quotes_names_the_shell() {
    assert!("a.b[key]".parse::<Endpoint>().unwrap_err().to_string().contains("shell"));
}

#[test]
fn a_resource_cannot_pass_for_a_module() {
    assert!("resource.module.a".parse::<Endpoint>().is_err());
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_key_survives_printing(key in r#"([$%{}"\\\]\[.\n]|\PC|\pC){0,8}"#) {
        let mut original = address("a.b");
        original.key = InstanceKey::text(&key);
        original.module = original.module.child(Name::new("m"), InstanceKey::text(&key));
        prop_assert_eq!(address(&original.to_string()), original);
    }

    #[test]
    fn whatever_parses_prints_as_itself(text in r#"(module\.|data\.|resource\.|a|é|\.|\[|\]|"|\\|\\u|0|\$|\{){0,12}"#) {
        if let Ok(endpoint) = text.parse::<Endpoint>() {
            prop_assert_eq!(endpoint.to_string().parse::<Endpoint>().unwrap(), endpoint);
        }
    }
}
