"""How the GitHub action gets its tfmoved."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from job import ACTION
from project import ROOT, TAG, does_the_main_job, read_yaml

COMMIT = "1" * 40


@pytest.fixture
def published(job, github, release, tmp_path):
    """With a cargo that only fails, so that a test sees at once when the action turns to building."""
    github.publish(release)
    github.commits = {f"tags/{TAG}": COMMIT, COMMIT: COMMIT, "v0": COMMIT, "main": "2" * 40}
    (tmp_path / "failing").mkdir()
    (tmp_path / "failing/cargo").symlink_to(shutil.which("false"))
    job.env["PATH"] = f"{tmp_path / 'failing'}{os.pathsep}{os.environ['PATH']}"
    job.context["github.action_ref"] = TAG


@pytest.mark.parametrize("ref", [TAG, COMMIT, "v0"])
def test_a_ref_with_a_release_gets_its_binary(job, published, ref, tmp_path):
    job.context["github.action_ref"] = ref
    does_the_main_job(Path(job.run(2, install="auto").added_to_path) / "tfmoved", tmp_path)


def test_other_code_than_the_releases_is_built(job, github, published):
    assert "could not be built" in job.run(1, install="source").log
    job.context["github.action_ref"] = "main"
    assert "could not be built" in job.run(1, install="auto").log
    job.context["github.action_ref"] = TAG
    github.assets = {}
    assert "could not be built" in job.run(1, install="auto").log


def test_a_download_without_its_checksum_is_never_run(job, github, published):
    (archive,) = (name for name in github.assets if name.endswith(".tar.gz"))
    github.assets[archive] += b"\0"
    assert "does not match its checksum" in job.run(1, install="auto").log
    del github.assets[f"{archive}.sha256"]
    assert "cannot be read" in job.run(1, install="auto").log


def test_without_a_release_it_builds_its_own_source(job, source, building):
    job.action = source.folder / ACTION
    job.env |= building
    job.push({"rust-toolchain.toml": "not the action's business", ".cargo/config.toml": "nor is this"})
    outcome = job.run(2, install="auto")
    assert len(outcome.moves()) == 1 and (Path(outcome.added_to_path) / "tfmoved").exists()


def test_it_knows_every_archive_of_the_release_workflow(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / ACTION), *sys.path])
    archives = runpy.run_path(ROOT / ACTION / "install.py")["ARCHIVES"].values()
    matrix = read_yaml(".github/workflows/release.yml")["jobs"]["build"]["strategy"]["matrix"]["include"]
    assert {name.split(".")[0] for name in archives} == {f"tfmoved-{own['target']}" for own in matrix}
