"""Keeps one comment on the pull request for each key."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import re
import time
from typing import NamedTuple, cast

import api
import runner
from payloads import Comment, Login, ViewerData
from runner import Level

PAGE_SIZE = 100
# The report leaves about 500 characters of a comment's limit free.
LONGEST_LABEL = 200
RETRY_SECONDS = 1
DEFAULT_FAIL_ON = "undecided"
WORKFLOW_BOT = Login("github-actions[bot]")


class Frame(NamedTuple):
    """What stands around the report: a hidden marker to find the comment by, and a footer that says what it is for."""

    marker: str
    footer: str


def keep(report: str, *, is_news: bool) -> None:
    """Updates the comment, or makes one if the report is news. The check never fails for want of a comment."""
    pull_request = runner.event().get("pull_request")
    if not pull_request:
        return
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    comments = f"{issues}/{pull_request['number']}/comments"
    frame = _frame()
    body = f"{frame.marker}\n{report.rstrip()}{frame.footer}"
    try:
        own = _find(comments, frame.marker)
        if own and own["body"] != body:
            api.rest("PATCH", f"{issues}/comments/{own['id']}", {"body": body})
        elif not own and is_news:
            api.rest("POST", comments, {"body": body})
    except api.RequestError as error:
        if error.status == 403:
            runner.say(
                Level.NOTICE,
                "The token may not comment, so the report is in the job summary. That is usual for forks and "
                "Dependabot. Elsewhere, give the job `pull-requests: write`.",
            )
        else:
            runner.say(Level.WARNING, f"The comment could not be written ({error}). The report is in the job summary.")


def _frame() -> Frame:
    if key := runner.given("key"):
        labels = identity = [key]
    else:
        matrix = json.loads(os.environ.get("JOB_MATRIX") or "null") or {}
        labels = [*map(str, matrix.values()), runner.given("working-directory"), runner.given("plan"), *_choices()]
        identity = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"], *labels]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    label = ", ".join(dict.fromkeys(own for own in labels if own not in ("", ".")))
    label = re.sub(r"[`\s]+", " ", label)[:LONGEST_LABEL]
    return Frame(f"<!-- tfmoved:{digest} -->", f"\n\nFor `{label}`" if label else "")


def _choices() -> list[str]:
    """The other inputs by which two steps of one job can differ."""
    # A commit's id changes from run to run, and what follows `--` is the engine's and may be secret.
    base = re.sub("^[0-9a-f]{40,}$", "a commit", runner.given("base"))
    args = re.split(r"(?:^|\s)--(?:\s|$)", runner.given("args"))[0]
    fail_on = runner.given("fail-on")
    choices = [args, base and f"base: {base}", "" if fail_on == DEFAULT_FAIL_ON else f"fail-on: {fail_on or 'none'}"]
    return list(filter(None, choices))


def _find(comments: str, marker: str) -> Comment | None:
    """Anyone can paste the marker, so the author must be right too."""
    marked: dict[Login, Comment] = {}
    for page in itertools.count(1):
        found = cast(list[Comment], api.rest("GET", f"{comments}?per_page={PAGE_SIZE}&page={page}"))
        for comment in found:
            if (user := comment.get("user")) and (comment.get("body") or "").startswith(marker):
                marked.setdefault(user["login"], comment)
        if len(found) < PAGE_SIZE:
            break
    try:
        return marked.get(_author()) if marked else None
    except api.RequestError:
        # Any other author may be the token's owner, so a new comment could be a second one.
        if WORKFLOW_BOT in marked:
            return marked[WORKFLOW_BOT]
        raise


def _author() -> Login:
    """REST's /user refuses the tokens of workflows and apps, but GraphQL names the owner of any token."""
    try:
        return _viewer()
    except api.RequestError:
        time.sleep(RETRY_SECONDS)
        return _viewer()


def _viewer() -> Login:
    if data := cast("ViewerData | None", api.graphql("{ viewer { login } }")):
        return data["viewer"]["login"]
    raise api.RequestError("GitHub did not name the token's owner")
