"""Keeps one comment on the pull request for each key."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import re
from typing import NamedTuple, cast

import api
import runner
from payloads import Comment, Login, ViewerData
from runner import Level

PAGE_SIZE = 100
# The report leaves about 500 characters of a comment's limit free.
LONGEST_LABEL = 200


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
        labels = [*map(str, matrix.values()), runner.given("working-directory"), runner.given("plan")]
        identity = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"], *labels]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    label = ", ".join(dict.fromkeys(own for own in labels if own not in ("", ".")))
    label = re.sub(r"[`\s]+", " ", label)[:LONGEST_LABEL]
    return Frame(f"<!-- tfmoved:{digest} -->", f"\n\nFor `{label}`" if label else "")


def _find(comments: str, marker: str) -> Comment | None:
    """Anyone can paste the marker, so the author must be right too."""
    author = _author()
    for page in itertools.count(1):
        found = cast(list[Comment], api.rest("GET", f"{comments}?per_page={PAGE_SIZE}&page={page}"))
        for comment in found:
            user = comment.get("user")
            if user and user.get("login") == author and (comment.get("body") or "").startswith(marker):
                return comment
        if len(found) < PAGE_SIZE:
            break
    return None


def _author() -> Login:
    """REST's /user refuses the tokens of workflows and apps, but GraphQL names the owner of any token."""
    try:
        data = cast("ViewerData | None", api.graphql("{ viewer { login } }"))
    except api.RequestError:
        data = None
    return data["viewer"]["login"] if data else Login("github-actions[bot]")
