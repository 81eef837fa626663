"""Keeps one comment on the pull request for each key."""

import hashlib
import itertools
import json
import os
import re

import api
import runner

PAGE_SIZE = 100
# The report leaves about 500 characters of a comment's limit free.
LONGEST_LABEL = 200


def keep(report, *, is_news):
    """Updates the comment, or makes one if the report is news. The check never fails for want of a comment."""
    pull_request = runner.event().get("pull_request")
    if not pull_request:
        return
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    comments = f"{issues}/{pull_request['number']}/comments"
    marker, footer = _marker_and_footer()
    body = f"{marker}\n{report.rstrip()}{footer}"
    try:
        own = _find(comments, marker)
        if own and own["body"] != body:
            api.rest("PATCH", f"{issues}/comments/{own['id']}", {"body": body})
        elif not own and is_news:
            api.rest("POST", comments, {"body": body})
    except api.RequestError as error:
        if error.status == 403:
            runner.say(
                "notice",
                "The token may not comment, so the report is in the job summary. That is usual for forks and "
                "Dependabot. Elsewhere, give the job `pull-requests: write`.",
            )
        else:
            runner.say("warning", f"The comment could not be written ({error}). The report is in the job summary.")


def _marker_and_footer():
    if key := runner.given("key"):
        labels = identity = [key]
    else:
        matrix = json.loads(os.environ.get("JOB_MATRIX") or "null") or {}
        labels = [*map(str, matrix.values()), runner.given("working-directory"), runner.given("plan")]
        identity = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"], *labels]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    label = ", ".join(dict.fromkeys(own for own in labels if own not in ("", ".")))
    label = re.sub(r"[`\s]+", " ", label)[:LONGEST_LABEL]
    return f"<!-- tfmoved:{digest} -->", f"\n\nFor `{label}`" if label else ""


def _find(comments, marker):
    """Anyone can paste the marker, so the author must be right too."""
    author = _author()
    for page in itertools.count(1):
        found = api.rest("GET", f"{comments}?per_page={PAGE_SIZE}&page={page}")
        for comment in found:
            if (comment.get("user") or {}).get("login") == author and (comment.get("body") or "").startswith(marker):
                return comment
        if len(found) < PAGE_SIZE:
            return None


def _author():
    """REST's /user refuses the tokens of workflows and apps, but GraphQL names the owner of any token."""
    try:
        data = api.graphql("{ viewer { login } }")
    except api.RequestError:
        data = None
    return data["viewer"]["login"] if data else "github-actions[bot]"
