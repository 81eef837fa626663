//! `tfmoved blocks` on recorded plans.

use std::fs;

use crate::case::Case;

const DNS: &str = "route53-record-renamed";

fn count(hcl: &str) -> usize {
    hcl.matches("moved {").count()
}

fn read(case: &Case, file: &str) -> String {
    fs::read_to_string(case.folder.join(file)).unwrap()
}

#[test]
fn it_writes_as_few_blocks_as_a_person_would() {
    let thirteen = Case::new("thirteen-identical-instances-renamed");
    assert_eq!(count(&thirteen.run(&["blocks"], &[0]).says("1 moved block").stdout), 1);
    assert_eq!(count(&thirteen.run(&["blocks", "--instances"], &[0]).stdout), 13);
    assert_eq!(
        Case::new("module-renamed").run(&["blocks"], &[0]).stdout,
        "moved {\n  from = module.site_1\n  to   = module.web_2\n}\n\nmoved {\n  from = module.site_2\n  to   = module.web_1\n}\n"
    );
}

#[test]
fn every_recorded_answer_but_a_shift_fits_in_blocks_and_is_written_once() {
    for entry in
        fs::read_dir(crate::case::recorded()).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir())
    {
        let name = entry.file_name().into_string().unwrap();
        let expected: serde_json::Value =
            serde_json::from_slice(&fs::read(entry.path().join("expected.json")).unwrap()).unwrap();
        if expected["moves"].as_array().is_none_or(Vec::is_empty) {
            continue;
        }
        let case = Case::new(&name);
        // There a detour gets past the block that the engine skips.
        let has_detour = name == "module-move-blocked-by-half-apply";
        let status = if expected["via"] == "state" && !has_detour { 2 } else { 0 };
        case.run(&["blocks", "--write"], &[status]);
        assert_eq!(case.run(&["blocks"], &[status]).stdout, "", "{name}");
    }
}

#[test]
fn a_shift_is_named_and_left_to_the_script() {
    let run = Case::new("count-item-removed-from-middle").run(&["blocks"], &[2]);
    assert_eq!(run.says("random_id.queue[4] → random_id.queue[3]").says("tfmoved script").stdout, "");
}

#[test]
fn a_rename_inside_a_module_is_offered_to_the_module() {
    let case = Case::new("rename-inside-shared-module");
    assert_eq!(count(&case.run(&["blocks"], &[0]).says("--in-modules").stdout), 8);
    let printed = case.run(&["blocks", "--in-modules"], &[0]).stdout;
    let (heading, blocks) = printed.split_once(":\n\n").unwrap();
    assert!(blocks.starts_with("moved {\n  from = local_file.index\n  to   = local_file.home\n}\n"), "{blocks}");
    assert_eq!(count(blocks), 2);

    case.run(&["blocks", "--in-modules", "--write"], &[0]);
    assert_eq!(read(&case, &format!("{}/moved.tf", heading.strip_prefix("# In ").unwrap())), blocks);
    assert_eq!(case.run(&["blocks"], &[0]).stdout, "");
}

#[test]
fn an_object_that_changes_type_is_removed_and_imported() {
    let hcl = Case::new("s3-bucket-object-to-s3-object").run(&["blocks"], &[0]).stdout;
    assert!(
        hcl.starts_with("removed {\n  from = aws_s3_bucket_object.robots\n\n  lifecycle {\n    destroy = false\n"),
        "{hcl}"
    );
    assert!(
        hcl.contains("import {\n  to = aws_s3_object.robots\n  id = \"") && hcl.ends_with("/robots.txt\"\n}\n"),
        "{hcl}"
    );
}

#[test]
fn writing_keeps_what_the_file_holds() {
    let blocks = Case::new(DNS).run(&["blocks"], &[0]).stdout;
    let crlf = blocks.replace('\n', "\r\n");
    let commented_out = format!("/*\n{blocks}*/\n");
    for (old, added) in [
        ("", blocks.clone()),
        ("\u{feff}", blocks.clone()),
        ("# é\n", format!("\n{blocks}")),
        ("# no line end", format!("\n\n{blocks}")),
        ("\u{feff}# one\r\n# two", format!("\r\n\r\n{crlf}")),
        (&commented_out, format!("\n{blocks}")),
    ] {
        let case = Case::new(DNS);
        fs::write(case.folder.join("moved.tf"), old).unwrap();
        assert_eq!(case.run(&["blocks", "--write"], &[0]).says("moved.tf").stdout, "");
        case.run(&["blocks", "--write"], &[0]).says("already has");
        assert_eq!(read(&case, "moved.tf"), format!("{old}{added}"));
    }
}

#[cfg(unix)]
#[test]
fn writing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let case = Case::new(DNS);
    let real = case.folder.join("real.txt");
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    symlink("real.txt", case.folder.join("renames.tf")).unwrap();
    let files = fs::read_dir(&case.folder).unwrap().count();
    case.run(&["blocks", "--write", "--file", "renames.tf"], &[1]).says("read-only");

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    case.run(&["blocks", "--write", "--file", "renames.tf"], &[0]);
    assert_eq!(count(&read(&case, "real.txt")), 1);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(&case.folder).unwrap().count(), files);
}

#[test]
fn nothing_is_written_where_the_engine_would_not_read_it() {
    let case = Case::new(DNS);
    for name in ["override.tf", "moved.txt", ".moved.tf", "../moved.tf"] {
        case.run(&["blocks", "--write", "--file", name], &[1]).says("--file");
    }
    fs::write(case.folder.join("main.tf"), "resource \"other\" \"code\" {}\n").unwrap();
    case.run(&["blocks", "--write"], &[1]).says("--dir");
    assert!(!case.folder.join("moved.tf").exists());
    assert_eq!(count(&case.run(&["blocks"], &[0]).says("could not be seen").stdout), 1);
}
