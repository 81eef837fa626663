//! Plans as people save them, and files that are not plans.

use std::io::{Read, Write};
use std::process::Stdio;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::properties::seeded;
use crate::recorded::{self, Recorded, tfmoved};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    let output = tfmoved().arg("-").write_stdin(bytes).assert().code(1).stdout("");
    String::from_utf8_lossy(&output.get_output().stderr).into_owned()
}

#[test]
fn a_plan_gives_one_result_however_it_is_saved() {
    let case = Recorded::named("awkward-keys");
    let text = String::from_utf8(case.bytes()).unwrap().trim().to_owned();
    let pretty = serde_json::to_string_pretty(&case.plan()).unwrap();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let escaped = text.replace('%', "%25");
    let variants = [
        format!("\u{feff}{text}").into_bytes(),
        utf16(&format!("\u{feff}{text}\r\n"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&format!("log\n{text}\nlog"), u16::to_be_bytes),
        pretty.replace('\n', "\r\n").into_bytes(),
        gzip(text.as_bytes()),
        format!("[command]/bin/terraform-bin show -json tfplan\n{text}\n::debug::stdout: {escaped}%0A\n::debug::exitcode: 0\n").into_bytes(),
        format!("12:00:01.123 INFO {{unit}} {{\"level\":\"info\"}}\n\u{1b}[0m12:00:02.456 STDOUT tofu: {text}\nDone {{").into_bytes(),
        [b"caf\xe9 log\n", pretty.as_bytes()].concat(),
        [b"{\"log\":\"caf\xe9\"}\n", text.as_bytes(), b"\n{\"log\":\"caf\xe9\"}"].concat(),
    ];
    let clean = tfmoved::analyse(text.as_bytes(), None).unwrap();
    assert_eq!(clean.moves.len(), 25);
    for (number, bytes) in variants.iter().enumerate() {
        assert_eq!(
            tfmoved::analyse(bytes, None).map_err(|error| error.to_string()),
            Ok(clean.clone()),
            "variant {number}"
        );
    }
}

#[test]
fn the_wrong_file_is_named_along_with_the_command_for_the_right_one() {
    let case = Recorded::named("sensitive-values-decide");
    let with = |key: &str, value: Value| {
        let mut plan = case.plan();
        plan[key] = value;
        plan.to_string().into_bytes()
    };
    let wrong = |name: &str| std::fs::read(crate::case::recorded().join("../wrong-files").join(name)).unwrap();
    let plan = case.bytes();
    for (bytes, cause) in [
        (std::fs::read(case.folder.join("state.json")).unwrap(), "is a state file"),
        (case.plan()["prior_state"].to_string().into_bytes(), "`show -json` of a state"),
        (br#"{"format_version":"1.0"}"#.to_vec(), "`show -json` of a state"),
        (wrong("events.json"), "event stream"),
        (wrong("encrypted.tfplan"), "is encrypted"),
        (br#"{"remote_plan_format":1,"run_id":"run-1","hostname":"example.test"}"#.to_vec(), "HCP Terraform"),
        (b" \r\n".to_vec(), "is empty"),
        (plan[..plan.len() / 2].to_vec(), "is cut off"),
        (gzip(&plan)[..200].to_vec(), "is cut off"),
        (with("errored", json!(true)), "`errored`"),
        (with("resource_changes", json!("S3CR3T-CANARY")), "is damaged"),
        ([plan.clone(), with("timestamp", json!("later"))].concat(), "several plans"),
        (b"[1, 2]".to_vec(), "is not a Terraform or OpenTofu plan"),
    ] {
        let message = refusal(bytes);
        assert!(
            message.contains(cause) && message.contains("json") && !message.contains("S3CR3T"),
            "{cause}: {message}"
        );
    }
    assert!(refusal(with("format_version", json!("2.0"))).contains("has plan format 2"));
}

#[test]
fn a_state_file_may_list_an_address_again_only_as_deposed() {
    let case = crate::case::Case::new("plain-rename");
    let run = |second: Value, status: i32| {
        let instances = json!([{ "attributes": { "id": "one" } }, second]);
        let resource = json!({ "mode": "managed", "type": "aws_iam_role", "name": "a", "instances": instances });
        let state =
            json!({ "version": 4, "serial": 1, "lineage": "x", "terraform_version": "1.9.0", "resources": [resource] });
        std::fs::write(case.folder.join("old.tfstate"), state.to_string()).unwrap();
        case.run(&["old.tfstate"], &[status])
    };
    run(json!({ "attributes": { "id": "two" } }), 1).says("lists aws_iam_role.a twice").says("state pull");
    run(json!({ "attributes": { "id": "two" }, "deposed": "00000001" }), 0);
}

#[test]
fn invalid_bytes_are_never_guessed_at() {
    let plan = String::from_utf8(Recorded::named("route53-record-renamed").bytes()).unwrap();
    let (head, tail) = plan.split_once("gold_endpoint_lb").unwrap();
    assert!(refusal([head.as_bytes(), b"caf\xe9", tail.as_bytes()].concat()).contains("is damaged"));
    assert!(refusal([head.as_bytes(), b"caf\xc3"].concat()).contains("is cut off"));

    let settings = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&settings, b"version = 1 # g\xe9r\xe9\nkeep_apart = ['t.a[\"caf\xe9\"]']\n").unwrap();
    let output = tfmoved().args(["-", "--config"]).arg(settings.path()).write_stdin(plan).assert().code(1);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("line 2: this is not UTF-8"));
}

#[test]
fn input_past_the_limits_is_refused() {
    let plan = String::from_utf8(Recorded::named("route53-record-renamed").bytes()).unwrap();
    let nested = format!("\"ttl\":{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(refusal(plan.replace("\"ttl\":60", &nested)).contains("more than 128 levels"));

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((1 << 30) + 1).unwrap();
    let output = tfmoved().arg(huge.path()).assert().code(1);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("limit of 1024 MiB"));
    assert!(refusal(gzip(&vec![b' '; 1 << 20]).repeat(1025)).contains("limit of 1024 MiB"));

    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("tfplan", zip::write::SimpleFileOptions::default()).unwrap();
    let mut saved = archive.finish().unwrap().into_inner();
    // The archive's directory gives each member's uncompressed size, 24 bytes into its entry.
    let entry = saved.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    saved[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30 | 1).to_le_bytes());
    assert!(refusal(saved).contains("limit of 1024 MiB"));
}

#[test]
fn numbers_keep_every_digit() {
    let plan = String::from_utf8(Recorded::named("null-versus-empty-keepers").bytes()).unwrap();
    let long = "123456789012345678901234567890";
    let close = plan
        .replace("\"byte_length\":4", &format!("\"byte_length\":{long}4"))
        .replace("\"byte_length\":8", &format!("\"byte_length\":{long}8"));
    assert_eq!(tfmoved::analyse(close.as_bytes(), None).unwrap().moves.len(), 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let plan = Recorded::named("monolith-to-three-modules").bytes();
    for command in ["report", "blocks", "script"] {
        let mut tfmoved = std::process::Command::new(env!("CARGO_BIN_EXE_tfmoved"));
        let mut child = tfmoved
            .args([command, "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(&plan).unwrap();
        let mut stderr = String::new();
        child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert!(child.wait().unwrap().success(), "{command}: {stderr}");
    }
}

fn members<'v>(value: &'v Value, pointer: &str, found: &mut Vec<(String, &'v Value)>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let entries = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member));
    for (step, member) in items.chain(entries) {
        found.push((format!("{pointer}/{step}"), member));
        members(member, &format!("{pointer}/{step}"), found);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn fragments_are_never_taken_for_a_plan(text in r#"(\{|\}|"|:|,|\[|\n|::|é|\\|"format_version"|"1\.2"|"values"|null| ){0,24}"#) {
        prop_assert!(tfmoved::analyse(text.as_bytes(), None).is_err());
    }

    /// Values swapped in from elsewhere in the plan reach far more code than random bytes do.
    #[test]
    fn a_garbled_plan_is_refused_or_gives_one_move_an_address(case: Index, swaps in prop::collection::vec(any::<[Index; 3]>(), 1..12)) {
        static CASES: std::sync::LazyLock<Vec<Recorded>> = std::sync::LazyLock::new(recorded::all);
        let case = case.get(&CASES);
        let (original, mut plan) = (case.plan(), case.plan());
        let mut all = Vec::new();
        ["resource_changes", "configuration"].iter().for_each(|key| members(&original[key], &format!("/{key}"), &mut all));
        for [target, source, mode] in swaps {
            let (pointer, _) = target.get(&all);
            let last_step = |pointer: &str| pointer.rsplit('/').next().map(str::to_owned);
            let alike: Vec<_> = all.iter().filter(|(other, _)| mode.index(8) == 0 || last_step(other) == last_step(pointer)).collect();
            plan.pointer_mut(pointer).into_iter().for_each(|slot| *slot = source.get(&alike).1.clone());
        }
        for folder in [None, Some(case.folder.join("after"))] {
            if let Ok(findings) = tfmoved::analyse(plan.to_string().as_bytes(), folder.as_deref()) {
                let sources: std::collections::BTreeSet<_> = findings.moves.iter().map(|found| &found.from).collect();
                prop_assert_eq!(sources.len(), findings.moves.len(), "{}", case.name);
            }
        }
    }
}
