"""This project's files, a user's git repository, and the means to run things in them."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "testdata/cases"
RENAME = CASES / "route53-record-renamed"
UNDECIDED = CASES / "one-delete-two-identical-creates"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
TAG = f"v{VERSION}"


def read_yaml(path):
    return yaml.safe_load((ROOT / path).read_text())


def run(*command, status=0, **options):
    """What the command printed on both streams."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options)
    assert done.returncode == status, done.stdout
    return done.stdout


def bash(script, **options):
    """As GitHub runs a step."""
    return run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script, **options)


def queue(label, name="jobs"):
    return f'resource "aws_sqs_queue" "{label}" {{\n  name = "{name}"\n}}\n'


def moved(old, new):
    return f"moved {{\n  from = aws_sqs_queue.{old}\n  to   = aws_sqs_queue.{new}\n}}\n"


def does_the_main_job(program, scratch):
    """An installed tfmoved finds a rename in a plan and writes its block, with nothing of the checkout at hand."""
    folder = shutil.copytree(RENAME / "after", scratch / "main job")
    shutil.copy(RENAME / "plan.json", folder)
    assert run(program, "--version", cwd=folder).split() == ["tfmoved", VERSION]
    run(program, "blocks", "--write", "plan.json", cwd=folder)
    written = (folder / "moved.tf").read_text()
    assert "from = aws_route53_record.gold_endpoint_80\n  to   = aws_route53_record.gold_endpoint_lb" in written


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "--initial-branch", "main")

    def git(self, *words, **options):
        return run("git", *words, cwd=self.folder, **options).strip()

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--no-verify", "--message", "change")
        return self.git("rev-parse", "HEAD")
