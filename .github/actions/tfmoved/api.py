"""Requests to GitHub."""

from __future__ import annotations

import http.client
import json
import os
import urllib.error
import urllib.request
from collections.abc import Mapping
from typing import Literal, cast

import runner
from payloads import GraphqlReply

TIMEOUT_SECONDS = 60

Method = Literal["GET", "POST", "PATCH"]


class RequestError(Exception):
    """`status` is None if no proper answer came."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


def download(request: urllib.request.Request | str) -> bytes:
    try:
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return cast(bytes, response.read())
    except urllib.error.HTTPError as error:
        raise RequestError(f"HTTP {error.code}", error.code) from error
    except (OSError, http.client.HTTPException) as error:
        raise RequestError(str(error)) from error
    except ValueError:
        # Its text would quote the header that holds the token.
        raise RequestError("the token or the address is malformed") from None


def rest(method: Method, path: str, body: Mapping[str, str] | None = None) -> object:
    return _call(method, os.environ["GITHUB_API_URL"] + path, body)


def graphql(query: str) -> object:
    return cast(GraphqlReply, _call("POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": query})).get("data")


def _call(method: Method, url: str, body: Mapping[str, str] | None) -> object:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json", "User-Agent": "tfmoved"}
    request = urllib.request.Request(url, json.dumps(body).encode() if body else None, headers, method=method)
    if token := runner.given("token"):
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        return json.loads(download(request))
    except ValueError as error:
        raise RequestError("the answer is not JSON") from error
