//! The commands under `--no-plan`.

use serde_json::{Value, json};

use crate::repository::{NOTHING, PARTIAL, Repository, call, checked, column, moves, queue};

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = aws_sqs_queue.{from}\n  to   = aws_sqs_queue.{to}\n}}\n")
}

fn password(label: &str) -> String {
    format!("resource \"random_password\" \"{label}\" {{\n  length = 24\n}}\n")
}

/// Either of two new passwords may be the old one.
fn undecided() -> Repository {
    Repository::edited(&password("shared"), &(password("reader") + &password("writer")))
}

#[test]
fn a_block_goes_once_into_the_module_that_changed() {
    let root = |label| call("a", "./inner") + &call("b", "./inner") + &queue(label, "audit");
    let repository = Repository::new(&[("main.tf", &root("log")), ("inner/main.tf", &queue("old", "jobs"))]);
    repository.write("main.tf", &root("audit"));
    repository.write("inner/main.tf", &queue("new", "jobs"));
    let all = ["log → audit", "module.a.old → module.a.new", "module.b.old → module.b.new"];
    assert_eq!(repository.moves("--base HEAD"), all);
    let printed = repository.diff("blocks", 0).stdout;
    assert!(printed.contains(&format!("# In inner:\n\n{}", moved("old", "new"))), "{printed}");

    repository.diff("blocks --write", 0).says("1 moved block");
    assert_eq!(repository.read("moved.tf"), moved("log", "audit"));
    assert_eq!(repository.read("inner/moved.tf"), moved("old", "new"));
    let written = repository.files();
    repository.diff("blocks --write", 0).says("no block is needed");
    repository.diff("check --fail-on undecided,destroy", 0);
    assert!(repository.files() == written);
}

#[test]
fn a_new_block_continues_the_existing_ones_and_leaves_their_text_alone() {
    let existing = "# Since 2.0\nmoved {\n from=aws_sqs_queue.first\n to=aws_sqs_queue.old\n}\n";
    let repository = Repository::new(&[("main.tf", &queue("old", "jobs")), ("moved.tf", existing)]);
    repository.write("main.tf", &queue("new", "jobs"));
    repository.diff("blocks --write", 0);
    assert_eq!(repository.read("moved.tf"), format!("{existing}\n{}", moved("old", "new")));
    assert_eq!(repository.moves("--base HEAD"), NOTHING);
}

#[test]
fn a_rename_back_gets_no_block_that_would_close_a_cycle() {
    let repository = Repository::new(&[("main.tf", &queue("new", "jobs")), ("moved.tf", &moved("old", "new"))]);
    repository.write("main.tf", &queue("old", "jobs"));
    let before = repository.files();
    repository.diff("blocks --write", 2).says("aws_sqs_queue.new is aws_sqs_queue.old, but");
    assert!(repository.files() == before);
}

#[test]
fn a_block_that_leads_nowhere_fails_the_check() {
    let repository = Repository::edited(&queue("old", "jobs"), &moved("old", "typo"));
    let report = checked(&repository.diff("check --format json", 2));
    assert_eq!(column(&report["faulty_blocks"], "to"), ["aws_sqs_queue.typo"]);
}

#[test]
fn blocks_that_cross_two_objects_fail_the_check() {
    let (before, after) = (queue("a", "jobs") + &queue("b", "mail"), queue("jobs", "jobs") + &queue("mail", "mail"));
    let repository = Repository::edited(&before, &(after + &moved("a", "mail") + &moved("b", "jobs")));
    let report = checked(&repository.diff("check --format json", 2));
    assert_eq!(column(&report["check"]["failures"], "finding"), ["block", "block"]);
    assert!(repository.diff("report", 0).stdout.contains("aws_sqs_queue.a is aws_sqs_queue.jobs"));
}

#[test]
fn a_new_switch_that_is_off_destroys_unless_every_run_sets_it() {
    let switched = "variable \"on\" { default = false }\nresource \"aws_sqs_queue\" \"jobs\" {\n  count = var.on ? 1 : 0\n  name = \"jobs\"\n}\n";
    let repository = Repository::edited(&queue("jobs", "jobs"), switched);
    assert!(repository.diff("check --fail-on destroy", 2).stdout.contains("a new variable switches it off"));
    repository.write("prod.tfvars", "on = true\n");
    repository.write("dev.tfvars", "");
    repository.diff("check --fail-on destroy", 2);
    repository.write("terraform.tfvars", "on = true\n");
    repository.diff("check --fail-on destroy", 0);

    let caller = call("app", "../app");
    let shared = Repository::new(&[
        ("prod/main.tf", &caller),
        ("dev/main.tf", &caller),
        ("app/main.tf", &queue("jobs", "jobs")),
    ]);
    shared.write("app/main.tf", switched);
    shared.write("prod/main.tf", "module \"app\" {\n  source = \"../app\"\n  on = true\n}\n");
    shared.diff("check --recursive --fail-on destroy", 2);

    let listed = switched.replace("var.on", "can(var.on[0])");
    Repository::edited(&listed, &(listed.clone() + &queue("mail", "mail"))).diff("check --fail-on destroy", 0);
}

#[test]
fn a_block_is_not_at_fault_where_one_caller_switches_its_resource_off() {
    let repository = Repository::new(&[("main.tf", &call("a", "./inner")), ("inner/main.tf", &queue("old", "jobs"))]);
    let switched = "variable \"on\" { default = true }\nresource \"aws_sqs_queue\" \"new\" {\n  count = var.on ? 1 : 0\n  name = \"jobs\"\n}\n";
    repository.write("inner/main.tf", &(switched.to_owned() + &moved("old", "new[0]")));
    repository.write("main.tf", "module \"a\" {\n  source = \"./inner\"\n  on = false\n}\n");
    repository.diff("check", 0);
    repository.diff("check --fail-on destroy", 2);
}

#[test]
fn a_move_names_what_a_new_variable_can_override() {
    let after = "variable \"custom\" { default = null }\nresource \"aws_sqs_queue\" \"new\" {\n  name = coalesce(var.custom, \"jobs\")\n}\n";
    let report = Repository::edited(&queue("old", "jobs"), after).diff("report", 0).stdout;
    assert!(report.contains("the same unless a caller sets a new variable: name"), "{report}");
}

#[test]
fn keys_get_blocks_only_where_the_code_spells_them_out() {
    let edited = |names: &str| {
        let code = |repetition: String, name: &str| {
            format!(
                "variable \"names\" {{}}\nresource \"aws_sqs_queue\" \"q\" {{\n  {repetition}\n  name = {name}\n}}\n"
            )
        };
        let before = code(format!("count = length({names})"), &format!("{names}[count.index]"));
        Repository::edited(&before, &code(format!("for_each = toset({names})"), "each.key"))
    };
    assert_eq!(edited(r#"["jobs", "mail"]"#).moves("--base HEAD"), [r#"q[0] → q["jobs"]"#, r#"q[1] → q["mail"]"#]);
    let open = edited("var.names");
    assert_eq!(column(&open.report("--base HEAD")["undecided"], "guard"), ["open-keys"]);
    assert!(open.diff("report", 0).stdout.contains("no block can be derived; a plan can"));
    assert_eq!(open.diff("blocks", 0).says("aws_sqs_queue.q").stdout, "");
}

#[test]
fn every_resource_that_disappears_is_named() {
    let labels: Vec<String> = (10..70).map(|number| format!("team_{number}")).collect();
    let code = labels.iter().map(|label| queue(label, label)).collect::<String>() + &call("app", "./inner");
    let repository = Repository::new(&[("main.tf", &code), ("inner/main.tf", &queue("deep", "jobs"))]);
    repository.write("main.tf", &queue("fresh", "other"));
    let mut gone: Vec<String> = labels.iter().map(|label| format!("aws_sqs_queue.{label}")).collect();
    gone.push("module.app.aws_sqs_queue.deep".to_owned());
    assert_eq!(column(&repository.report("--base HEAD")["destroyed"], "address"), gone);
    for format in ["text", "markdown"] {
        let text = repository.diff(&format!("report --format {format}"), 0).stdout.replace('\\', "");
        assert!(gone.iter().all(|address| text.contains(address)), "{text}");
    }
    repository.diff("blocks", 0).says("61 removed resources with no block");
}

#[test]
fn a_move_fails_the_check_and_the_rest_only_when_asked() {
    let renamed = Repository::edited(&queue("old", "jobs"), &queue("new", "jobs"));
    assert!(renamed.diff("check", 2).stdout.contains("Check failed: 1 unrecorded move"));
    renamed.write(".tfmoved.toml", "version = 1\n[[accept]]\nfinding = 'move'\naddress = 'aws_sqs_queue.old'\n");
    assert_eq!(column(&checked(&renamed.diff("check --format json", 0))["check"]["accepted"], "finding"), ["move"]);

    let (open, removed) = (undecided(), Repository::edited(&queue("old", "jobs"), &queue("new", "mail")));
    assert!(open.diff("check", 0).stdout.contains("Check passed"));
    let report = checked(&open.diff("check --fail-on undecided --format json", 2));
    assert_eq!(column(&report["check"]["failures"], "finding"), ["undecided"]);
    removed.diff("check --fail-on undecided", 0);
    removed.diff("check --fail-on destroy", 2);
}

#[test]
fn explain_gives_the_evidence_and_the_objections() {
    let repository = Repository::edited(&queue("old", "jobs"), &(queue("new", "jobs") + &queue("other", "mail")));
    let text = repository.diff("explain aws_sqs_queue.old", 0).stdout;
    assert!(text.contains("is the same object as aws_sqs_queue.new") && text.contains("[identity]"), "{text}");
    let run = repository.diff("explain aws_sqs_queue.old --to aws_sqs_queue.other --format json", 0);
    let candidate = serde_json::from_str::<Value>(&run.stdout).unwrap()["candidates"][0].take();
    assert_eq!([&candidate["address"], &candidate["against"][0]], ["aws_sqs_queue.other", "other-identity"]);
    repository.diff("explain aws_sqs_queue.absent", 1).says("neither the old code nor the new has");
}

#[test]
fn the_user_can_pair_and_keep_apart() {
    let (open, pair) = (undecided(), "--pair random_password.shared random_password");
    let report = open.report(&format!("--base HEAD {pair}.writer"));
    assert_eq!(moves(&report), ["random_password.shared → random_password.writer"]);
    assert_eq!([&report["moves"][0]["evidence"], &report["undecided"]], [&json!("given"), &json!([])]);
    open.diff(&format!("report {pair}.absent"), 1).says("cannot be made");

    let renamed = Repository::edited(&queue("old", "jobs"), &queue("new", "jobs"));
    let report = renamed.report("--base HEAD --keep-apart aws_sqs_queue.old");
    assert_eq!(moves(&report), NOTHING);
    assert_eq!(column(&report["destroyed"], "address"), ["aws_sqs_queue.old"]);
}

#[test]
fn recursion_finds_the_changed_modules_and_no_others() {
    let old = queue("old", "jobs");
    let repository = Repository::new(&[
        ("live/prod/main.tf", &call("app", "../../modules/a")),
        ("modules/a/main.tf", &old),
        ("modules/b/main.tf", &old),
        ("modules/same/main.tf", &old),
        ("modules/broken/main.tf", "resource {"),
        ("modules/retired/main.tf", &password("admin")),
    ]);
    repository.diff("check --recursive", 0);
    repository.write("modules/a/main.tf", &queue("jobs", "jobs"));
    repository.write("modules/b/main.tf", &queue("work", "jobs"));
    repository.write("modules/same/main.tf", &old.replace('\n', "\r\n"));
    repository.write("modules/fresh/main.tf", &queue("mail", "mail"));
    repository.git("rm -r modules/retired");
    let report = repository.report("--recursive --base HEAD");
    assert_eq!(column(&report["sources"], "name"), ["modules/a", "modules/b", "modules/retired"]);
    assert_eq!(column(&report["destroyed"], "address"), ["random_password.admin"]);
    assert_eq!(moves(&report), ["old → jobs", "old → work"]);
    assert_eq!(report["notices"], json!(["modules/retired is gone, with all its resources"]));
    assert_eq!(repository.moves("--recursive --base HEAD --keep-apart modules/a:aws_sqs_queue.old"), ["old → work"]);
    repository.diff("explain aws_sqs_queue.old --recursive", 1).says("needs one module");

    repository.diff("blocks --write --recursive", 0);
    assert_eq!(repository.read("modules/b/moved.tf"), moved("old", "work"));
    repository.diff("check --recursive", 0);
    repository.diff("check --recursive --fail-on destroy", 2);
}

#[test]
fn no_output_holds_a_literal_of_the_code() {
    let code = |label: &str, n: u8| {
        format!(
            r#"provider "vault" {{ token = "S3CR3T-{n}" }}
resource "aws_db_instance" "{label}" {{
  identifier = "S3CR3T-id"
  password   = "S3CR3T-{n}"
  tags       = {{ S3CR3T-key-{n} = "S3CR3T-{n}" }}
}}
resource "terraform_data" "{label}" {{ triggers_replace = {{ S3CR3T-key-{n} = "S3CR3T-{n}" }} }}
resource "vault_generic_secret" "{label}" {{
  path      = "kv/S3CR3T-{n}"
  data_json = jsonencode({{ S3CR3T-key = "S3CR3T-{n}" }})
}}
resource "acme_login" "{label}" {{
  name  = "S3CR3T-login"
  users = [{{ S3CR3T_name = "S3CR3T-{n}" }}]
}}
"#
        )
    };
    let repository = Repository::edited(&code("old", 1), &code("new", 2));
    let reports = ["text", "json", "markdown"].map(|format| format!("report --format {format}"));
    let types = ["aws_db_instance", "terraform_data", "vault_generic_secret", "acme_login"];
    let explanations =
        types.map(|own| ["text", "json"].map(|format| format!("explain {own}.old --to {own}.new --format {format}")));
    let pairs = types.map(|own| format!("report --format json --pair {own}.old {own}.new"));
    for words in [&reports[..], &explanations.concat(), &pairs, &["blocks".to_owned()]].concat() {
        let run = repository.diff(&format!("{words} -vvv"), 0);
        let text = run.stdout + &run.stderr;
        assert!(text.contains(".old") && !text.to_uppercase().contains("S3CR3T"), "{words}: {text}");
    }
    repository.write("main.tf", "locals {\n  a = \"S3CR3T\" \"S3CR3T\"\n}\n");
    assert!(!repository.diff("report", 1).says("main.tf").stderr.contains("S3CR3T"));
}

#[test]
fn what_needs_a_state_is_refused() {
    let repository = Repository::edited(&queue("old", "jobs"), &queue("new", "jobs"));
    for command in ["script", "migrate"] {
        assert_eq!(repository.diff(command, 1).says("needs a plan. Drop --no-plan").stdout, "");
    }
    repository.diff("blocks --verify", 1).says("--no-plan");
    repository.diff("report main.tf", 1).says("drop --no-plan to read a plan");
}

#[test]
fn recursion_follows_calls_out_of_the_source() {
    let old = queue("old", "jobs");
    let repository = Repository::new(&[
        ("envs/prod/main.tf", &call("app", "../../modules/app")),
        ("modules/app/main.tf", &call("inner", "../../.shared/inner")),
        (".shared/inner/main.tf", &old),
        ("modules/uncalled/main.tf", &old),
    ]);
    repository.write("modules/uncalled/main.tf", &queue("other", "jobs"));
    repository.diff("check envs --recursive", 0);
    repository.write(".shared/inner/main.tf", "resource {");
    repository.diff("check envs --recursive", 1).says("does not parse");
    repository.write(".shared/inner/main.tf", &queue("new", "jobs"));
    assert_eq!(repository.moves("envs --recursive --base HEAD"), ["old → new"]);
    assert_eq!(repository.moves("--recursive --base HEAD"), ["old → new", "old → other"]);
    repository.diff("blocks --write envs/prod --recursive", 0);
    assert_eq!(repository.read(".shared/inner/moved.tf"), moved("old", "new"));
}

#[test]
fn changed_values_that_may_be_keys_get_a_note() {
    let code = |key: &str| {
        format!(
            "variable \"all\" {{\n  default = {{ {key} = 1 }}\n}}\nresource \"aws_sqs_queue\" \"q\" {{\n  for_each = var.all\n}}\n"
        )
    };
    let values = "all = { old = 1 }\n";
    let repository = Repository::new(&[
        ("app/main.tf", &code("old")),
        ("app/terraform.tfvars", values),
        ("app/envs/gone.tfvars", values),
        ("app/envs/same.tfvars", values),
    ]);
    repository.write("app/untracked.tfvars", values);
    let markdown = |words: &str| repository.diff(&format!("check --format markdown {words}"), 0).stdout;
    assert!(markdown("--recursive").starts_with("### tfmoved: no moves found in the code"));
    repository.write("app/main.tf", &code("new"));
    assert!(markdown("app").contains("values changed in the default of var.all"));
    repository.write("app/main.tf", &code("old"));
    repository.write("app/terraform.tfvars", "all = { new = 1 }\n");
    repository.git("mv app/envs/gone.tfvars app/added.auto.tfvars");
    for text in ["app", "--recursive"].map(markdown) {
        let said =
            ["not everything was compared", "terraform.tfvars", "gone.tfvars", "added.auto.tfvars", "a plan shows"];
        assert!(said.iter().all(|own| text.contains(own)), "{text}");
        assert!(!text.contains("same.tfvars") && !text.contains("untracked"), "{text}");
    }
}

#[test]
fn an_argument_that_loses_an_entry_gets_a_note_where_the_module_is_not_installed() {
    let code = |argument: &str| format!("module \"m\" {{\n  source = \"acme/m/aws\"\n  {argument}\n}}\n");
    let edits = [
        ("groups = { a = { size = 1 } }", "groups = { b = { size = 1 } }", true),
        ("pools = { a = { rules = {} } }", "pools = { a = {} }", true),
        ("names = [\"a\", \"b\"]", "names = [\"c\", \"a\", \"b\"]", true),
        ("names = [\"a\"]", "", true),
        ("names = [\"a\"]", "names = [\"a\", \"b\"]", false),
        ("groups = { a = { size = 1, spot = true } }", "groups = { a = { size = 2 }, b = {} }", false),
        ("tags = { a = 1 }", "tags = { b = 1 }", false),
    ];
    for (before, after, is_noted) in edits {
        let text = Repository::edited(&code(before), &code(after)).diff("check", 0).stdout;
        assert_eq!([" of module.m, ", PARTIAL].map(|own| text.contains(own)), [is_noted; 2], "{after}: {text}");
    }
}

#[test]
fn a_terragrunt_unit_that_is_moved_gets_a_note_about_its_state() {
    let repository = Repository::new(&[("live/logs/terragrunt.hcl", "inputs = {}\n")]);
    repository.git("mv live/logs live/audit");
    let text = repository.diff("check --recursive", 0).stdout;
    assert!(text.contains("unit live/logs is gone") && text.contains(PARTIAL), "{text}");
}

#[test]
fn a_name_that_is_edited_outside_the_module_moves_nothing_unasked() {
    let code = |label: &str| {
        format!("variable \"name\" {{}}\nresource \"aws_sqs_queue\" \"{label}\" {{\n  name = var.name\n}}\n")
    };
    let givers = [
        ("app", "vars/prod.tfvars", "name = \"VALUE\"\nsize = 1\n"),
        ("app", "app/prod/terragrunt.hcl", "inputs = {\n  name = \"VALUE\"\n  size = 1\n}\n"),
        ("prod", "prod/main.tf", "module \"app\" {\n  source = \"../app\"\n  name = \"VALUE\"\n  size = 1\n}\n"),
    ];
    for (source, file, text) in givers {
        let before = text.replace("VALUE", "jobs");
        let repository = Repository::new(&[("app/main.tf", &code("queue")), (file, &before)]);
        repository.write("app/main.tf", &code("this"));
        repository.write(file, &before.replace('1', "2"));
        assert!(repository.diff(&format!("check {source}"), 2).stdout.contains("1 move"), "{file}");
        repository.write(file, &text.replace("VALUE", "mail"));
        assert!(repository.diff(&format!("check {source}"), 0).stdout.starts_with("No moves found, but 1"), "{file}");
    }
}

#[test]
fn a_variable_file_beside_the_module_gets_a_note_unless_it_is_another_modules() {
    let files = [("app/main.tf", "variable \"all\" {}\n"), ("vars/prod.tfvars", "all = [1]\n")];
    let repository =
        Repository::new(&[files[0], files[1], ("other/main.tf", ""), ("other/prod.tfvars", "all = [1]\n")]);
    repository.write("other/prod.tfvars", "all = []\n");
    assert!(!repository.diff("check app", 0).stdout.contains(PARTIAL));
    repository.write("vars/prod.tfvars", "all = []\n");
    assert!(repository.diff("check app", 0).stdout.contains("values changed in vars/prod.tfvars,"));
}
