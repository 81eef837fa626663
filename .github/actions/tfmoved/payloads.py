"""The parts of GitHub's events and replies that the action reads."""

from __future__ import annotations

from typing import NewType, TypedDict

Sha = NewType("Sha", str)
Login = NewType("Login", str)


class Commit(TypedDict):
    sha: Sha


class PullRequest(TypedDict):
    number: int
    base: Commit
    head: Commit


class MergeGroup(TypedDict):
    base_sha: Sha


class Repository(TypedDict):
    default_branch: str


class Event(TypedDict, total=False):
    pull_request: PullRequest
    merge_group: MergeGroup
    before: Sha
    repository: Repository


class User(TypedDict):
    login: Login


class Comment(TypedDict):
    id: int
    user: User | None
    body: str | None


class GraphqlReply(TypedDict, total=False):
    data: object


class ViewerData(TypedDict):
    viewer: User
