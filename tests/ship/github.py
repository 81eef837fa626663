"""A stand-in for GitHub on loopback: comments, commits, release downloads, and git over HTTP."""

import base64
import http.server
import itertools
import json
import os
import re
import subprocess
import urllib.parse

from project import TAG

TOKEN = "stand-in-token-4f1c"
BASIC = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
BOT = "github-actions[bot]"
DOWNLOADS = f"/OWNER/tfmoved/releases/download/{TAG}/"
LONGEST_COMMENT = 65_536


class GitHub(http.server.ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folder = folder
        self.viewer = BOT
        self.comments, self.writes, self.assets, self.commits = [], [], {}, {}
        self.status_of_writes = None
        self.graphql_failures = 0
        self.ids = itertools.count(1)

    def add_comment(self, login, body):
        self.comments.append({"id": next(self.ids), "user": login and {"login": login}, "body": body})
        return self.comments[-1]

    def publish(self, folder):
        self.assets = {path.name: path.read_bytes() for path in folder.iterdir()}

    def api(self, method, path, query, body):
        if path == "/graphql" and self.graphql_failures:
            self.graphql_failures -= 1
            return 502, {}
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": self.viewer}}}
        if (ref := path.removeprefix("/repos/OWNER/tfmoved/commits/")) in self.commits:
            return 200, {"sha": self.commits[ref]}
        if method != "GET":
            if self.status_of_writes or len(body["body"]) > LONGEST_COMMENT:
                return self.status_of_writes or 422, {"message": "refused"}
            self.writes.append(method)
        if (method, path) == ("GET", "/repos/user/infra/issues/7/comments"):
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            return 200, self.comments[size * (page - 1) : size * page]
        if (method, path) == ("POST", "/repos/user/infra/issues/7/comments"):
            return 201, self.add_comment(self.viewer, body["body"])
        if method == "PATCH" and (match := re.fullmatch(r"/repos/user/infra/issues/comments/(\d+)", path)):
            # As on GitHub, write access is enough to edit anyone's comment.
            (comment,) = (own for own in self.comments if own["id"] == int(match[1]))
            comment["body"] = body["body"]
            return 200, comment
        return 404, {"message": "Not Found"}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        credentials = self.headers.get_all("Authorization")
        if url.path.startswith("/api/") and credentials == [f"Bearer {TOKEN}"]:
            query = dict(urllib.parse.parse_qsl(url.query))
            status, answer = self.server.api(self.command, url.path[4:], query, json.loads(body or "null"))
            self.answer(status, json.dumps(answer).encode())
        elif url.path.startswith("/user/infra/") and credentials == [f"basic {BASIC}"]:
            self.serve_git(url, body)
        elif url.path.startswith(DOWNLOADS):
            asset = self.server.assets.get(url.path.removeprefix(DOWNLOADS))
            self.answer(200 if asset else 404, asset or b"")
        else:
            self.answer(401, b"")

    do_POST = do_PATCH = do_GET

    def serve_git(self, url, body):
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True, check=False).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + output)

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
