"""Tests of the ways that tfmoved reaches its users. docs/testing.md says how to run them."""

import os
import shutil
import threading
from pathlib import Path

import pytest
from github import GitHub
from job import Job
from project import RENAME, ROOT, TAG, Repository, bash, queue, read_yaml, run

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


def quick_builds():
    path = f"{ROOT / 'tests/ship/quick'}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "CARGO_TARGET_DIR": str(TARGET)}


@pytest.fixture(scope="session", autouse=True)
def surroundings(tmp_path_factory):
    """No test sees the user's home, git settings or CI job."""
    assert "TFMOVED_LAB" in os.environ, "run this through .ci/lab"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "GH_", "INPUT_", "PRE_COMMIT", "XDG_")):
                patch.delenv(name)
        for name, folder in ("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup"):
            patch.setenv(name, os.environ.get(name, str(Path.home() / folder)))
        home = tmp_path_factory.mktemp("home")
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n")
        patch.setenv("HOME", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """A copy, as the builds in these tests replace the original."""
    return Path(shutil.copy(TARGET / "debug/tfmoved", tmp_path_factory.mktemp("bin")))


@pytest.fixture
def on_path(program, monkeypatch):
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)


@pytest.fixture(scope="session")
def installed_from_git(source, program, tmp_path_factory):
    """`cargo install --git`. The other builds of the same code reuse this one."""
    root = tmp_path_factory.mktemp("from git")
    install = ["cargo", "install", "--locked", "--git", source.folder.as_uri(), "--root", root]
    # Offline, cargo clones not even a file:// URL. Online, it would wait for the registry, unless it stops before.
    run(*install, "no-such-package", cwd=root, env={**quick_builds(), "CARGO_NET_OFFLINE": "false"}, status=101)
    assert "Compiling tfmoved" in run(*install, cwd=root, env=quick_builds())
    return root / "bin/tfmoved"


@pytest.fixture(scope="session")
def building(source, installed_from_git):
    """The environment for whatever builds tfmoved."""
    return {**quick_builds(), "BUILT_SOURCE": str(source.folder)}


@pytest.fixture(scope="session")
def source(tmp_path_factory, surroundings):
    """The project as it is in the working tree, committed to a repository elsewhere."""
    folder = tmp_path_factory.mktemp("source")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    for path in (ROOT / name for name in names):
        if path.is_file() and (path.is_relative_to(RENAME) or not path.is_relative_to(ROOT / "testdata")):
            (folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / path.relative_to(ROOT))
    repository = Repository(folder)
    repository.commit()
    return repository


@pytest.fixture(scope="session")
def release(source, building):
    """The folder that the release workflow's own steps fill, for one of its targets."""
    jobs = read_yaml(".github/workflows/release.yml")["jobs"]
    steps = {step.get("id"): step for job in jobs.values() for step in job["steps"]}
    env = {
        **building,
        "GITHUB_SERVER_URL": "https://github.com",
        "GITHUB_REPOSITORY": "OWNER/tfmoved",
        "GITHUB_REF_NAME": TAG,
        "TARGET": f"{os.uname().machine}-unknown-linux-musl",
    }
    (source.folder / "target").symlink_to(TARGET)
    shutil.rmtree(TARGET / "distrib", ignore_errors=True)
    bash(steps["archive"]["run"], cwd=source.folder, env=env)
    run("maturin", "build", *steps["wheel"]["with"]["args"].split(), cwd=source.folder, env=env)
    # The second job has only what the first one uploaded.
    shutil.rmtree(TARGET / "distrib")
    shutil.copytree(source.folder / "upload", TARGET / "distrib")
    bash(steps["installers"]["run"], cwd=source.folder, env=env)
    return source.folder / "release"


@pytest.fixture
def github(tmp_path):
    with GitHub(tmp_path / "github") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def job(github, tmp_path):
    """With a pull request that renames a queue."""
    own = Job(github, tmp_path)
    own.push({"app/main.tf": queue("new")})
    return own
