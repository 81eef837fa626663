"""The commands of the recipes in docs/ci, with the real Terraform."""

import json
import os
import re

import pytest
from github import DOWNLOADS
from project import ROOT, Repository, bash, read_yaml, run

OLD = 'resource "local_file" "old" {\n  filename = "greeting"\n  content  = "hello"\n}\n'
NEW = OLD.replace('"old"', '"new"')
BLOCK = "moved {\n  from = local_file.old\n  to   = local_file.new\n}\n"


def apply_and_rename(repository):
    repository.write({"main.tf": OLD})
    bash("terraform init && terraform apply -auto-approve", cwd=repository.folder)
    repository.git("add", "main.tf")
    repository.git("commit", "--message", "applied")
    repository.write({"main.tf": NEW})


@pytest.fixture
def renamed(tmp_path):
    repository = Repository(tmp_path / "infra")
    apply_and_rename(repository)
    return repository


def test_github_plans_and_checks(job, on_path):
    apply_and_rename(job.workspace)
    *_, plan, action, clean_up = read_yaml("docs/ci/github.yml")["jobs"]["plan"]["steps"]
    bash(plan["run"], cwd=job.workspace.folder)
    assert job.run(2, **action["with"]).moves() == [("local_file.old", "local_file.new")]
    bash(clean_up["run"], cwd=job.workspace.folder)
    assert not list(job.workspace.folder.glob("*plan*"))


@pytest.mark.parametrize("name", ["tfmoved-code", "tfmoved-plan"])
def test_gitlab_installs_checks_and_leaves_a_code_quality_report(name, renamed, github, release, tmp_path):
    github.publish(release)
    recipe = read_yaml("docs/ci/gitlab.yml")
    job = recipe[recipe[name]["extends"]] | recipe[name]
    env = {
        **os.environ,
        "TMPDIR": str(tmp_path),
        "TFMOVED_RELEASE": job["variables"]["TFMOVED_RELEASE"].replace("https://github.com", github.url),
        "TFMOVED_INSTALLER_GITHUB_BASE_URL": github.url,
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": renamed.git("rev-parse", "HEAD"),
    }

    def findings(status):
        bash("\n".join(job["before_script"] + job["script"]), cwd=renamed.folder, env=env, status=status)
        bash("\n".join(job.get("after_script", [])), cwd=renamed.folder)
        assert not list(renamed.folder.glob("*plan*"))
        return json.loads((renamed.folder / job["artifacts"]["reports"]["codequality"]).read_text())

    assert [own["location"]["path"] for own in findings(2)] == ["main.tf"]
    renamed.write({"moved.tf": BLOCK})
    assert findings(0) == []


def test_atlantis_is_left_no_plan_to_apply_after_a_failed_check(renamed, on_path):
    recipe = read_yaml("docs/ci/atlantis.yml")
    *built_in, check = recipe["workflows"][recipe["repos"][0]["workflow"]]["plan"]["steps"]
    assert recipe["repos"][0]["allowed_overrides"] == ["workflow"]
    assert built_in == ["init", "plan", "show"]
    plan = renamed.folder / "default.tfplan"
    options = {"cwd": renamed.folder, "env": {**os.environ, "PLANFILE": plan, "SHOWFILE": plan.with_suffix(".json")}}
    for status, blocks in (1, ""), (0, BLOCK):
        renamed.write({"moved.tf": blocks})
        bash('terraform plan -out "$PLANFILE" && terraform show -json "$PLANFILE" > "$SHOWFILE"', **options)
        output = run("sh", "-c", check["run"], status=status, **options)
        assert ("local_file.old → local_file.new" in output) == (not blocks)
        assert plan.exists() == bool(blocks)


def test_the_atlantis_image_gets_tfmoved(github, release, tmp_path):
    github.publish(release)
    script = re.search(r"RUN (.*?)\n#   USER", (ROOT / "docs/ci/atlantis.yml").read_text(), re.DOTALL)[1]
    script = script.replace("\n#", "\n").replace(f"https://github.com{DOWNLOADS}", github.url + DOWNLOADS)
    script = script.replace("/tmp/", "./").replace("/usr/local/bin", str(tmp_path))
    run("sh", "-c", script, cwd=tmp_path, env={**os.environ, "TFMOVED_INSTALLER_GITHUB_BASE_URL": github.url})
    run(tmp_path / "tfmoved", "--version")


def test_the_man_page_and_completions_install_in_an_empty_home(on_path, tmp_path):
    (script,) = (own for own in (ROOT / "docs/install.md").read_text().split("```") if "tfmoved man >" in own)
    bash(script.removeprefix("sh"), env={**os.environ, "HOME": str(tmp_path)})
    assert sorted(own.name for own in tmp_path.rglob("tfmoved*") if own.stat().st_size) == ["tfmoved", "tfmoved.1"]
