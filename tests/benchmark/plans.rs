//! Synthetic plans in the shape that the engines write, each with its answer.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

pub const SHAPES: [&str; 14] = [
    "records",
    "identical",
    "linked",
    "unrelated",
    "quiet",
    "chain",
    "modules",
    "tags",
    "shift",
    "keys",
    "lookup",
    "module-map",
    "big-map",
    "conditions",
];

const PARAMETER: &str = "aws_ssm_parameter";

#[derive(Default)]
pub struct Plan {
    changes: Vec<String>,
    /// The resources of the prior state and of the planned values, by module.
    sides: [BTreeMap<String, Vec<String>>; 2],
    /// The new code's resource blocks, by module call.
    declared: BTreeMap<String, BTreeMap<String, Value>>,
    pub moves: BTreeSet<(String, String)>,
}

/// An instance: its module (or `""`), type, name and key (or null).
struct At(String, &'static str, String, Value);

fn at(kind: &'static str, name: &str, key: impl Into<Value>) -> At {
    At(String::new(), kind, name.to_owned(), key.into())
}

fn merged(known: &Value, computed: &Value) -> Value {
    [known, computed].iter().flat_map(|part| part.as_object().unwrap().clone()).collect()
}

impl Plan {
    fn add(
        &mut self,
        actions: &[&str],
        At(module, kind, name, key): At,
        values: [Value; 2],
        unknown: Value,
        expressions: Value,
    ) -> String {
        let address = format!(
            "{module}{}{kind}.{name}{}",
            if module.is_empty() { "" } else { "." },
            if key.is_null() { String::new() } else { format!("[{key}]") }
        );
        let head = json!({ "address": address, "mode": "managed", "type": kind, "name": name, "index": key, "provider_name": "example.test/providers/hashicorp/aws" });
        for (side, values) in self.sides.iter_mut().zip(&values).filter(|(_, values)| !values.is_null()) {
            side.entry(module.clone()).or_default().push(
                merged(&head, &json!({ "schema_version": 0, "values": values, "sensitive_values": {} })).to_string(),
            );
        }
        let [before, after] = values;
        let reason = after.is_null().then_some("delete_because_no_resource_config");
        if !after.is_null() {
            let call = module.trim_start_matches("module.").split('[').next().unwrap().to_owned();
            let block = json!({ "address": format!("{kind}.{name}"), "mode": "managed", "type": kind, "name": name, "provider_config_key": "aws", "expressions": expressions });
            self.declared.entry(call).or_default().insert(format!("{kind}.{name}"), block);
        }
        let marks = if kind == PARAMETER { json!({ "value": true }) } else { json!({}) };
        let change = json!({ "actions": actions, "before": before, "after": after, "after_unknown": unknown, "before_sensitive": marks, "after_sensitive": marks });
        self.changes.push(merged(&head, &json!({ "change": change, "action_reason": reason })).to_string());
        address
    }

    fn delete(&mut self, at: At, (known, computed): &(Value, Value)) -> String {
        self.add(&["delete"], at, [merged(known, computed), Value::Null], json!({}), Value::Null)
    }

    fn create(&mut self, at: At, (known, computed): &(Value, Value), expressions: Value) -> String {
        self.add(&["create"], at, [Value::Null, known.clone()], unknown(computed), expressions)
    }

    fn rename(&mut self, from: At, to: At, object: &(Value, Value), expressions: Value) {
        let pair = (self.delete(from, object), self.create(to, object, expressions));
        self.moves.insert(pair);
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let side = |modules: &BTreeMap<String, Vec<String>>| {
            let children = modules.iter().filter(|(module, _)| !module.is_empty());
            let children: Vec<String> = children
                .map(|(module, resources)| {
                    format!(r#"{{"address":{},"resources":[{}]}}"#, json!(module), resources.join(","))
                })
                .collect();
            format!(
                r#"{{"root_module":{{"resources":[{}],"child_modules":[{}]}}}}"#,
                modules.get("").map_or(String::new(), |own| own.join(",")),
                children.join(",")
            )
        };
        let blocks =
            |call: &str| self.declared.get(call).into_iter().flat_map(BTreeMap::values).collect::<Vec<&Value>>();
        let calls = self.declared.keys().filter(|call| !call.is_empty());
        let calls: BTreeMap<&String, Value> =
            calls.map(|call| (call, json!({ "source": "./app", "module": { "resources": blocks(call) } }))).collect();
        write!(
            out,
            r#"{{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{},"#,
            side(&self.sides[1])
        )?;
        write!(
            out,
            r#""resource_changes":[{}],"prior_state":{{"values":{}}},"#,
            self.changes.join(","),
            side(&self.sides[0])
        )?;
        let configuration = json!({ "provider_config": { "aws": { "name": "aws" } }, "root_module": { "resources": blocks(""), "module_calls": calls } });
        write!(out, r#""configuration":{configuration},"complete":true,"errored":false}}"#)
    }
}

fn unknown(computed: &Value) -> Value {
    computed.as_object().unwrap().keys().map(|name| (name.clone(), true)).collect()
}

/// A DNS record's configured and computed attributes.
fn record(host: &str) -> (Value, Value) {
    let name = format!("{host}.shop.test");
    let known = json!({
        "zone_id": "Z0001", "name": name, "type": "CNAME", "ttl": 60, "records": ["lb.shop.test"], "alias": [],
        "set_identifier": null, "health_check_id": null, "weighted_routing_policy": [], "timeouts": null,
    });
    (known, json!({ "id": format!("Z0001_{name}_CNAME"), "fqdn": name }))
}

fn server(number: usize, tags: Value) -> (Value, Value) {
    (
        json!({ "ami": "ami-0001", "instance_type": "t3.micro", "tags": tags }),
        json!({ "id": format!("i-{number:017x}") }),
    )
}

/// A plan of about `size` pairs.
pub fn build(shape: &str, size: usize) -> Plan {
    const RECORD: &str = "aws_route53_record";
    let (mut plan, none) = (Plan::default(), || json!({}));
    for index in 0..size {
        // A fixed shuffle, so that the order of the new keys says nothing.
        let number = index * 7919 % size;
        let (key, host) = (format!("k{number}"), format!("h{number}"));
        match shape {
            "quiet" if index >= 10 => {
                let (known, computed) = record(&host);
                plan.add(
                    &["no-op"],
                    at(RECORD, "steady", index),
                    [merged(&known, &computed), merged(&known, &computed)],
                    none(),
                    none(),
                );
            }
            "records" | "quiet" => {
                plan.rename(at(RECORD, "old", index), at(RECORD, "host", key), &record(&host), none())
            }
            "identical" => {
                let to = At("module.app".to_owned(), "aws_instance", "node".to_owned(), index.into());
                plan.rename(
                    at("aws_instance", "worker", index),
                    to,
                    &server(number, json!({ "Role": "worker" })),
                    none(),
                );
            }
            "linked" | "lookup" | "module-map" if index < size / 2 => {
                let (subnet, association) = (format!("subnet-{number:017x}"), "aws_route_table_association");
                let range = format!("10.{}.{}.{}/28", number >> 12, number >> 4 & 255, (number & 15) << 4);
                let values = (json!({ "vpc_id": "vpc-0001", "cidr_block": range }), json!({ "id": subnet }));
                plan.rename(at("aws_subnet", "old", index), at("aws_subnet", "net", &*key), &values, none());
                let values = (
                    json!({ "route_table_id": "rtb-0001" }),
                    json!({ "id": format!("rtbassoc-{index:017x}"), "subnet_id": subnet }),
                );
                let (to, references) = match shape {
                    "module-map" => {
                        let module = format!("module.app[\"{key}\"]");
                        (At(module, association, "net".to_owned(), Value::Null), ["var.subnets", "var.key"])
                    }
                    _ => (at(association, "net", key), ["aws_subnet.net", "each.key"]),
                };
                let references = json!({ "subnet_id": { "references": references } });
                plan.rename(at(association, "old", index), to, &values, references);
            }
            "big-map" | "conditions" if index == 0 => {
                plan.rename(at(RECORD, "old", ()), at(RECORD, "host", ()), &record(&host), none())
            }
            "keys" if index < size / 20 => {
                let (name, mut key) = (format!("/app/key{number}"), [0; 2400]);
                ChaCha8Rng::seed_from_u64(index as u64).fill_bytes(&mut key);
                let lines: String = key.chunks(48).map(|line| STANDARD.encode(line) + "\n").collect();
                let values = (json!({ "name": name, "type": "SecureString", "value": lines }), json!({ "id": name }));
                plan.rename(at(PARAMETER, "old", index), at(PARAMETER, "key", index), &values, none());
            }
            "unrelated" => {
                plan.delete(at(RECORD, "host", index), &record(&format!("gone{number}")));
                plan.create(at(RECORD, "hosts", index), &record(&format!("fresh{number}")), none());
            }
            "chain" => {
                let (id, name) = (
                    |index: usize| format!("{:019}", index + 1),
                    |index: usize| format!("link_{}", index * 7919 % size),
                );
                let (values, references) = match index.checked_sub(1) {
                    None => ((json!({ "triggers_replace": "start" }), json!({ "id": id(index) })), none()),
                    Some(parent) => {
                        let references =
                            [format!("terraform_data.{}.id", name(parent)), format!("terraform_data.{}", name(parent))];
                        (
                            (none(), json!({ "id": id(index), "triggers_replace": id(parent) })),
                            json!({ "triggers_replace": { "references": references } }),
                        )
                    }
                };
                plan.rename(
                    at("terraform_data", &format!("step_{index}"), ()),
                    at("terraform_data", &name(index), ()),
                    &values,
                    references,
                );
            }
            "modules" if index < size / 2 => {
                let password =
                    (json!({ "length": 24 }), json!({ "id": "none", "result": format!("password-{number:015}") }));
                for (kind, values) in [(RECORD, record(&host)), ("random_password", password)] {
                    let [from, to] = [format!("module.old[{index}]"), format!("module.site[\"{key}\"]")]
                        .map(|module| At(module, kind, "this".to_owned(), Value::Null));
                    plan.rename(from, to, &values, none());
                }
            }
            "tags" => {
                let tags = json!({ format!("team-{}", number % 5000): "yes", "Shard": (number / 5000).to_string() });
                plan.rename(
                    at("aws_instance", "old", index),
                    at("aws_instance", "node", key),
                    &server(number, tags),
                    none(),
                );
            }
            "shift" if index + 1 < size => {
                let ((known, computed), (next, _)) = (record(&format!("h{index}")), record(&format!("h{}", index + 1)));
                let to = plan.add(
                    &["delete", "create"],
                    at(RECORD, "host", index),
                    [merged(&known, &computed), next],
                    unknown(&computed),
                    none(),
                );
                plan.moves.insert((format!("{RECORD}.host[{}]", index + 1), to));
            }
            "shift" => drop(plan.delete(at(RECORD, "host", index), &record(&format!("h{index}")))),
            _ => {}
        }
    }
    plan
}
