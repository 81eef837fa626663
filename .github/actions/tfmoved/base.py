"""Finds the commit to compare with, and fetches what a shallow checkout lacks of it."""

from __future__ import annotations

import base64
import os
from typing import Literal

import runner
from payloads import Sha
from runner import ActionError

LINK_MODE = "120000"
READ_FILES = (".tf", ".tofu", ".tfvars", "terragrunt.hcl")


def chosen(*, has_plan: bool) -> Sha | None:
    """The old code, with its files at hand."""
    name = runner.given("base")
    if not name and has_plan:
        return None
    commit = _named(name) if name else _of_event()
    # As with `base: main` on a push to main. Compared with itself, anything would pass.
    if name not in ("", "HEAD") and commit == _resolve("HEAD"):
        if runner.event().keys() & {"pull_request", "merge_group", "before"}:
            runner.log(f"{name} already holds the checkout, so the old code is what the event is based on.")
            commit = _of_event()
        elif not has_plan:
            raise ActionError(
                f"{name} already holds the checkout, so there is nothing to compare. Set the input `base` to an "
                "earlier commit, or to HEAD for what an earlier step has changed."
            )
    _fetch_files(commit)
    return commit


def _of_event() -> Sha:
    if _git("rev-parse", "--verify", "HEAD") is None:
        raise ActionError("git finds no checkout here that it may read. Run actions/checkout before this step.")
    event = runner.event()
    if pull_request := event.get("pull_request"):
        return _of_pull_request(pull_request["base"]["sha"], pull_request["head"]["sha"])
    if group := event.get("merge_group"):
        return _commit(group["base_sha"])
    if before := event.get("before"):
        is_new_branch = not before.strip("0")
        return _named(event["repository"]["default_branch"]) if is_new_branch else _commit(before)
    raise ActionError(f"A {os.environ['GITHUB_EVENT_NAME']} event has no old code. Set the input `base` or `plan`.")


def _named(name: str) -> Sha:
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
    commit = _named(base)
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


def _fetch_files(commit: Sha) -> None:
    """A partial clone, as a sparse checkout makes, has only the files that it checked out. tfmoved fetches none."""
    if _git("config", "--bool", "remote.origin.promisor") != "true":
        return
    # Without trees, this fetches them.
    listing = runner.run("git", "ls-tree", "-r", "-z", "--full-tree", commit, env=_remote_access()).stdout
    objects = (_git("rev-list", "--objects", "--missing=print", "--no-walk", commit) or "").split("\n")
    missing = {line[1:] for line in objects if line.startswith("?")}
    wanted = set()
    for entry in filter(None, listing.split("\0")):
        mode, _, blob, path = entry.split(maxsplit=3)
        if blob in missing and (mode == LINK_MODE or path.removesuffix(".json").endswith(READ_FILES)):
            wanted.add(blob)
    if wanted:
        fetch = ["fetch", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--stdin", "origin"]
        # The server would otherwise leave out what belongs to the commits that the clone has.
        done = runner.run(
            "git", "-c", "fetch.negotiationAlgorithm=noop", *fetch, env=_remote_access(), stdin="\n".join(wanted)
        )
        if done.returncode != 0:
            runner.log(done.stderr)
            raise ActionError(f"The files of {commit} cannot be fetched. Check that the job has `contents: read`.")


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
    done = runner.run("git", "fetch", *options, "origin", name, env=_remote_access())
    if done.returncode != 0:
        runner.log(done.stderr)
        raise ActionError(f"{name} cannot be fetched. Check the input `base`, and that the job has `contents: read`.")


def _remote_access() -> dict[str, str]:
    return {"GIT_TERMINAL_PROMPT": "0", **_credentials()}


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
