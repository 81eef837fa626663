//! Ctrl-C while the engine holds the lock. The plan reads a named pipe, so the test decides how long it takes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::lab::{Backend, Engine, Lab, Outcome, Project};

fn make_pipe(path: &Path) {
    let fresh = path.with_extension("fresh");
    Outcome::of(Command::new("mkfifo").arg(&fresh)).exits(0);
    fs::rename(fresh, path).unwrap();
}

/// Returns once a plan is reading the pipe. That plan goes on when the file is dropped.
fn catch_plan(pipe: &Path, tfmoved: &mut Child) -> File {
    let path = pipe.to_owned();
    let opening = std::thread::spawn(move || File::options().write(true).open(path).unwrap());
    while !opening.is_finished() {
        if tfmoved.try_wait().unwrap().is_some() {
            panic!("tfmoved ended early:\n{}", std::io::read_to_string(tfmoved.stderr.take().unwrap()).unwrap());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    // The next plan gets a pipe of its own.
    make_pipe(pipe);
    opening.join().unwrap()
}

fn locks(lab: &Lab, project: &Project, backend: Backend) -> Vec<String> {
    let names: Vec<String> = match backend {
        Backend::Local => lab.files().keys().map(|file| file.display().to_string()).collect(),
        _ => project.bucket_objects().into_keys().collect(),
    };
    names.into_iter().filter(|name| name.ends_with(".tflock") || name.ends_with(".lock.info")).collect()
}

fn leaves_no_lock_and_no_temporary_file(engine: Engine, backend: Backend) {
    let lab = Lab::new();
    let project = lab.project("app", engine, backend);
    let resource = |name: &str| format!("resource \"random_pet\" \"{name}\" {{\nprefix = \"web\"\n}}\n");
    project.write("main.tf", &resource("old"));
    project.write("gate.tf", "data \"local_file\" \"gate\" {\ncount = 0\nfilename = \"\"\n}\n");
    project.init();
    project.run(&["workspace", "new", "staging"]);
    project.run(&["apply", "-auto-approve"]);
    let pipe = lab.root().with_file_name("gate");
    project.write("main.tf", &resource("new"));
    project.write("gate.tf", &format!("data \"local_file\" \"gate\" {{\nfilename = {pipe:?}\n}}\n"));
    let untouched = lab.files();

    // First during the plan, then during the trial.
    for (signal, plans_let_through) in [("-TERM", 0), ("-INT", 1)] {
        make_pipe(&pipe);
        let mut command = project.tfmoved_command(&["blocks", "--write", "--verify"]);
        let mut tfmoved = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        for _ in 0..plans_let_through {
            drop(catch_plan(&pipe, &mut tfmoved));
        }
        let gate = catch_plan(&pipe, &mut tfmoved);
        assert_eq!(locks(&lab, &project, backend).len(), 1);
        assert_ne!(lab.leftovers(), Vec::<String>::new());

        Outcome::of(Command::new("kill").args([signal, &tfmoved.id().to_string()])).exits(0);
        let mut stderr = BufReader::new(tfmoved.stderr.take().unwrap());
        assert!(stderr.by_ref().lines().any(|line| line.unwrap().starts_with("Stopping")));
        drop(gate);
        let rest = std::io::read_to_string(stderr).unwrap();
        assert_eq!((tfmoved.wait().unwrap().code(), rest.trim()), (Some(1), "error: interrupted"));
        assert_eq!(locks(&lab, &project, backend), Vec::<String>::new());
        assert_eq!(lab.leftovers(), Vec::<String>::new());
        assert!(lab.files() == untouched, "an interrupted run changed something");
    }
}

crate::lab::for_each_engine_and_backend!(leaves_no_lock_and_no_temporary_file);
