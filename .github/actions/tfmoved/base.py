"""Finds the commit to compare with, and fetches what a shallow checkout lacks of it."""

from __future__ import annotations

import base64
import os
from typing import Literal

import runner
from payloads import Sha
from runner import ActionError


def of_event() -> Sha:
    if _git("rev-parse", "--verify", "HEAD") is None:
        raise ActionError("git finds no checkout here that it may read. Run actions/checkout before this step.")
    event = runner.event()
    if pull_request := event.get("pull_request"):
        return _of_pull_request(pull_request["base"]["sha"], pull_request["head"]["sha"])
    if group := event.get("merge_group"):
        return _commit(group["base_sha"])
    if before := event.get("before"):
        is_new_branch = not before.strip("0")
        return named(event["repository"]["default_branch"]) if is_new_branch else _commit(before)
    raise ActionError(f"A {os.environ['GITHUB_EVENT_NAME']} event has no old code. Set the input `base` or `plan`.")


def named(name: str) -> Sha:
    """Where the checkout left this branch, tag or commit."""
    if _is_shallow():
        _fetch("--unshallow", _resolve("HEAD") or "HEAD")
    commit = _resolve(name) or _resolve(f"origin/{name}")
    if not commit:
        _fetch(None, name.removeprefix("origin/"))
        commit = _resolve("FETCH_HEAD")
    if commit and (base := _git("merge-base", commit, "HEAD")):
        return Sha(base)
    raise ActionError(f"{name} and the checkout have no history in common. Set the input `base` to another commit.")


def _of_pull_request(base: Sha, head: Sha) -> Sha:
    # `git log` hides the parents of a shallow commit.
    headers = (_git("cat-file", "commit", "HEAD") or "").split("\n\n")[0].split("\n")
    parents = [Sha(line.removeprefix("parent ")) for line in headers if line.startswith("parent ")]
    # GitHub's trial merge. Its first parent can be newer than the base that the event names.
    if parents[1:] == [head]:
        return _commit(parents[0])
    commit = named(base)
    if _git("merge-base", "--is-ancestor", head, "HEAD") is None:
        raise ActionError(
            "The checkout does not hold the pull request's code, so there is nothing to check. "
            "Run on `pull_request`, and leave the `ref` of actions/checkout unset."
        )
    return commit


def _commit(commit: Sha) -> Sha:
    if not _resolve(commit):
        _fetch("--depth=1" if _is_shallow() else None, commit)
    return commit


def _resolve(name: str) -> Sha | None:
    commit = _git("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
    return Sha(commit) if commit else None


def _is_shallow() -> bool:
    return _git("rev-parse", "--is-shallow-repository") == "true"


def _git(*arguments: str) -> str | None:
    done = runner.run("git", *arguments)
    return done.stdout.strip() if done.returncode == 0 else None


def _fetch(depth: Literal["--depth=1", "--unshallow"] | None, name: str) -> None:
    options = ["--no-tags", "--no-recurse-submodules", *filter(None, [depth]), "--end-of-options"]
    done = runner.run("git", "fetch", *options, "origin", name, env={"GIT_TERMINAL_PROMPT": "0", **_credentials()})
    if done.returncode != 0:
        runner.log(done.stderr)
        raise ActionError(f"{name} cannot be fetched. Check the input `base`, and that the job has `contents: read`.")


def _credentials() -> dict[str, str]:
    """In the environment, so that the token is in no file and on no command line."""
    token = runner.given("token")
    if not token:
        return {}
    basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    settings = {"GIT_CONFIG_COUNT": str(first + 2)}
    # The empty value drops the header that actions/checkout may have left: GitHub refuses two.
    for number, value in enumerate(["", f"Authorization: basic {basic}"], first):
        settings[f"GIT_CONFIG_KEY_{number}"] = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
        settings[f"GIT_CONFIG_VALUE_{number}"] = value
    return settings
