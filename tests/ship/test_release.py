"""Each way to install, from what the release workflow's steps make."""

import hashlib
import json
import os
import re
import sys
import tarfile

import pytest
from github import DOWNLOADS
from project import ROOT, TAG, VERSION, does_the_main_job, read_yaml, run


def test_every_file_has_a_checksum(release):
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=release)
    assert checked.count(": OK") == len(list(release.iterdir())) - 1
    assert "tfmoved-installer.ps1: OK" in checked and ".whl: OK" in checked


def test_the_install_script_checks_what_it_downloads(release, github, tmp_path):
    github.publish(release)
    env = {**os.environ, "HOME": str(tmp_path), "TFMOVED_INSTALLER_GITHUB_BASE_URL": github.url}
    (archive,) = release.glob("*.tar.gz")
    github.assets[archive.name] += b"\0"
    assert "checksum mismatch" in run("sh", release / "tfmoved-installer.sh", env=env, status=1)
    assert not (tmp_path / ".local/bin/tfmoved").exists()
    github.publish(release)
    run("sh", release / "tfmoved-installer.sh", env=env)
    does_the_main_job(tmp_path / ".local/bin/tfmoved", tmp_path)


def test_the_formula_names_the_archive_and_its_checksum(release):
    (archive,) = release.glob("*.tar.gz")
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    formula = " ".join((release / "tfmoved.rb").read_text().split())
    assert f'url "https://github.com{DOWNLOADS}{archive.name}" sha256 "{digest}"' in formula


def test_the_wheel_installs_the_program(release, tmp_path):
    (wheel,) = release.glob(f"tfmoved-{VERSION}-py3-none-manylinux*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-index", wheel)
    does_the_main_job(tmp_path / "venv/bin/tfmoved", tmp_path)


def test_the_workflow_builds_what_dist_plans_with_the_tools_tested_here(release, source):
    workflow = read_yaml(".github/workflows/release.yml")
    build = workflow["jobs"]["build"]
    plan = json.loads(run("dist", "plan", "--output-format", "json", "--verbose", "off", cwd=source.folder))
    planned = {own["target_triples"][0] for own in plan["artifacts"].values() if own["kind"] == "executable-zip"}
    assert planned == {own["target"] for own in build["strategy"]["matrix"]["include"]}
    assert workflow["env"]["DIST_VERSION"] == plan["dist_version"]
    (wheel,) = (step for step in build["steps"] if step.get("id") == "wheel")
    assert wheel["with"]["maturin-version"] == "v" + run("maturin", "--version").split()[1]


def test_a_tag_that_is_not_the_version_is_refused(release, source):
    assert f"--tag={TAG}" in run("dist", "plan", "--tag", "v99.0.0", cwd=source.folder, status=255)


@pytest.mark.parametrize(
    "page", ["docs/ci.md", "docs/install.md", *(f"docs/ci/{own}" for own in os.listdir(ROOT / "docs/ci"))]
)
def test_the_manual_installs_this_version(page):
    assert set(re.findall(r"(?:tfmoved@|download/|rev: |--tag )(v[\d.]+)", (ROOT / page).read_text())) == {TAG}


def test_cargo_installs_from_a_git_url(installed_from_git, tmp_path):
    does_the_main_job(installed_from_git, tmp_path)


def test_cargo_installs_the_package(source, building, tmp_path):
    packed = tmp_path / "packed"
    run("cargo", "package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", packed, cwd=source.folder)
    with tarfile.open(packed / f"package/tfmoved-{VERSION}.crate") as files:
        files.extractall(tmp_path, filter="data")
    folder = tmp_path / f"tfmoved-{VERSION}"
    # With the package's old dates, cargo could take an earlier build for this one.
    (folder / "src/lib.rs").touch()
    output = run("cargo", "install", "--locked", "--path", folder, "--root", tmp_path, cwd=tmp_path, env=building)
    assert "Compiling tfmoved" in output
    does_the_main_job(tmp_path / "bin/tfmoved", tmp_path)
