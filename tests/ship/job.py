"""A stand-in for a GitHub job: it checks out as actions/checkout does, and runs the step in action.yml."""

import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from github import BASIC, TOKEN
from project import ROOT, Repository, bash, queue, read_yaml

ACTION = ".github/actions/tfmoved"


@dataclass
class Outcome:
    log: str
    summary: str
    outputs: dict
    added_to_path: str

    def commands(self):
        """The lines of the log that a runner would obey."""
        obeyed, resume = [], None
        for line in re.split("[\r\n]", self.log):
            if resume:
                resume = None if line == resume else resume
            elif line.startswith("::stop-commands::"):
                resume = f"::{line.split('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        assert resume is None
        return obeyed

    def moves(self):
        return [(own["from"], own["to"]) for own in json.loads(Path(self.outputs["report"]).read_text())["moves"]]


class Job:
    def __init__(self, github, scratch):
        self.github, self.scratch = github, scratch
        self.origin = Repository(github.folder / "user/infra")
        self.start = self.origin.commit({"app/main.tf": queue("old"), "other/main.tf": queue("theirs", "mail")})
        self.origin.git("branch", "work")
        self.action = ROOT / ACTION
        self.context = {"github.token": TOKEN, "github.action_repository": "OWNER/tfmoved", "github.action_ref": ""}
        self.env = {"RUNNER_OS": "Linux", "RUNNER_ARCH": "ARM64" if os.uname().machine == "aarch64" else "X64"}

    def push(self, files):
        """Adds a commit to the pull request, and checks out its trial merge with main."""
        self.origin.git("switch", "work")
        self.head = self.origin.commit(files)
        self.origin.git("switch", "--detach", "main")
        self.origin.git("merge", "--no-ff", "--no-edit", "work")
        self.origin.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.origin.git("switch", "main")
        self.event = {"pull_request": {"number": 7, "base": {"sha": self.start}, "head": {"sha": self.head}}}
        self.check_out("refs/pull/7/merge")

    def check_out(self, ref, *, shallow=True, persist_credentials=False, sparse=None):
        self.workspace = Repository(Path(tempfile.mkdtemp(prefix="dépôt ", dir=self.scratch)))
        header = f"http.{self.github.url}/.extraheader", f"AUTHORIZATION: basic {BASIC}"
        self.workspace.git("remote", "add", "origin", f"{self.github.url}/user/infra")
        self.workspace.git("config", *header)
        options = ["--depth=1"] if shallow else []
        if sparse:
            self.origin.git("config", "uploadpack.allowFilter", "true")
            self.workspace.git("sparse-checkout", "set", sparse)
            options.append("--filter=blob:none")
        self.workspace.git("fetch", *options, "origin", f"{ref}:refs/remotes/checked-out")
        self.workspace.git("checkout", "--detach", "refs/remotes/checked-out")
        if not persist_credentials:
            self.workspace.git("config", "--unset", header[0])

    def run(self, status, *, matrix=None, **inputs):
        action = read_yaml(f"{ACTION}/action.yml")
        context = {**self.context, "toJSON(matrix)": json.dumps(matrix)}

        def expand(text):
            return re.sub(r"\$\{\{ (.+?) \}\}", lambda match: context[match[1]], text)

        inputs = {"install": "none"} | {name.replace("_", "-"): value for name, value in inputs.items()}
        assert inputs.keys() <= action["inputs"].keys()
        for name, own in action["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(name, expand(own["default"]))
        temporary = Path(tempfile.mkdtemp(dir=self.scratch))
        files = {name: temporary / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_PATH")}
        for file in files.values():
            file.touch()
        (temporary / "event.json").write_text(json.dumps(self.event))
        (step,) = action["runs"]["steps"]
        env = {
            **os.environ,
            **self.env,
            **files,
            "GITHUB_ACTION_PATH": self.action,
            "GITHUB_API_URL": f"{self.github.url}/api",
            "GITHUB_GRAPHQL_URL": f"{self.github.url}/api/graphql",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_EVENT_NAME": "pull_request" if "pull_request" in self.event else "workflow_dispatch",
            "GITHUB_EVENT_PATH": temporary / "event.json",
            "GITHUB_REPOSITORY": "user/infra",
            "GITHUB_WORKFLOW": "review",
            "GITHUB_JOB": "tfmoved",
            "RUNNER_TEMP": temporary,
            **{name: expand(value) for name, value in step["env"].items()},
        }
        log = bash(expand(step["run"]), cwd=self.workspace.folder, env=env, status=status)
        summary, outputs, path = (file.read_text() for file in files.values())
        assert "Traceback" not in log
        assert not any(secret in log + summary + outputs for secret in (TOKEN, BASIC))
        return Outcome(log, summary, dict(line.split("=", 1) for line in outputs.splitlines()), path.strip())
