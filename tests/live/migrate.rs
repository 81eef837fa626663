//! `migrate` on one state, and the offer that follows a report. `split` has the injected faults.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rexpect::session::{PtySession, spawn_command};

use crate::lab::{Backend, Engine, Lab, Outcome, Project};
use crate::moving::{NOTHING, counted, objects, thing};

fn refactored(lab: &Lab, before: &str, after: &str) -> Project {
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", before);
    project.apply();
    project.write("main.tf", after);
    project
}

fn on_a_terminal(project: &Project, arguments: &[&str]) -> PtySession {
    let mut command = project.tfmoved_command(arguments);
    command.env("TERM", "xterm").env("NO_COLOR", "1").env_remove("CI").stdin(std::process::Stdio::inherit());
    spawn_command(command, Some(120_000)).unwrap()
}

fn answer(terminal: &mut PtySession, question: &str, reply: &str) -> String {
    let shown = terminal.exp_string(question).unwrap();
    terminal.send_line(reply).unwrap();
    shown
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn nothing_changes_without_a_yes() {
    let lab = Lab::new();
    let project = refactored(&lab, &thing("old", "x"), &thing("new", "x"));
    let untouched = lab.files();
    assert!(project.tfmoved(&["migrate"]).exits(1).says("--yes").stdout.contains("terraform_data.new"));
    let mut terminal = on_a_terminal(&project, &["migrate"]);
    answer(&mut terminal, "Go on?", "");
    assert!(terminal.exp_eof().unwrap().contains("no state was changed"));
    assert_eq!((lab.files(), lab.leftovers()), (untouched, vec![]));
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_shift_needs_no_shell_and_the_printed_command_takes_it_back() {
    let lab = Lab::new();
    let project = refactored(&lab, &counted("list", &["a", "b", "c"]), &counted("list", &["b", "c"]));
    let original = objects(&project);
    let engine = which::which("terraform").unwrap();
    let mut command = project.tfmoved_command(&["migrate", "--yes", "--engine", engine.to_str().unwrap()]);
    let outcome = Outcome::of(command.env("PATH", "")).exits(0).says("the next apply destroys 1 object");
    assert_eq!(project.pending(), ["delete terraform_data.tfmoved_evicted_list[0]"]);
    project.tfmoved(&["migrate", "--yes"]).exits(0).says("nothing to move");

    let [backups] = &lab.leftovers()[..] else { panic!("{:?}", lab.leftovers()) };
    for path in [lab.temporary().join(backups), lab.temporary().join(backups).join("1.tfstate")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    let way_back = outcome.stderr.lines().find(|line| line.contains("push -force")).unwrap();
    Outcome::of(project.command("sh").args(["-c", way_back])).exits(0);
    assert_eq!(objects(&project), original);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_write_or_another_workspace_while_it_asks_changes_nothing_else() {
    let lab = Lab::new();
    let code = |label: &str| thing(label, "x") + &thing("stays", "s");
    let project = refactored(&lab, &code("old"), &code("old"));
    let prod = project.new_workspace("prod");
    prod.apply();
    project.write("main.tf", &code("new"));
    let originals = [&project, &prod].map(objects);

    let mut terminal = on_a_terminal(&project, &["migrate"]);
    terminal.exp_string("Go on?").unwrap();
    project.run(&["taint", "terraform_data.stays"]);
    terminal.send_line("y").unwrap();
    assert!(terminal.exp_eof().unwrap().contains("no state was changed"));
    assert_eq!([&project, &prod].map(objects), originals);
    project.run(&["untaint", "terraform_data.stays"]);

    let mut terminal = on_a_terminal(&project, &["migrate"]);
    terminal.exp_string("Go on?").unwrap();
    project.run(&["workspace", "select", "prod"]);
    terminal.send_line("y").unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!(objects(&prod), originals[1]);
    assert_eq!(project.in_workspace("default").pending(), NOTHING);
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_report_on_a_terminal_offers_the_next_step_without_planning_again() {
    for choice in ["", "w", "m"] {
        let lab = Lab::new();
        let project = refactored(&lab, &thing("old", "x"), &thing("new", "x"));
        let mut terminal = on_a_terminal(&project, &[]);
        answer(&mut terminal, "Enter = leave it", choice);
        let asked = if choice == "m" { answer(&mut terminal, "Go on?", "y") } else { String::new() };
        let rest = asked + &terminal.exp_eof().unwrap();
        assert!(!rest.contains("planned with"), "{rest}");
        assert_eq!(fs::exists(project.folder.join("moved.tf")).unwrap(), choice == "w");
        assert_eq!(project.pending().is_empty(), !choice.is_empty(), "{rest}");
    }
}

#[test]
#[ignore = "needs the engines and servers: run through .ci/lab"]
fn a_saved_plan_needs_its_variables_again() {
    let lab = Lab::new();
    let code = |label: &str| "variable \"name\" { default = \"dev\" }\n".to_owned() + &thing(label, "${var.name}");
    let project = lab.project("app", Engine::Terraform, Backend::Local);
    project.write("main.tf", &code("old"));
    project.init();
    project.run(&["apply", "-auto-approve", "-var=name=prod"]);
    project.write("main.tf", &code("new"));
    project.run(&["plan", "-out=tfplan", "-var=name=prod"]);
    let original = objects(&project);
    project.tfmoved(&["migrate", "--yes", "tfplan"]).exits(1).says("pass the same after `--`");
    assert_eq!(objects(&project), original);
    project.tfmoved(&["migrate", "--yes", "tfplan", "--", "-var=name=prod"]).exits(0).says("verified 1 move");
}
