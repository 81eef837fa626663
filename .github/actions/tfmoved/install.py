"""Gets the tfmoved that belongs to this version of the action."""

from __future__ import annotations

import hashlib
import io
import os
import re
import shutil
import tarfile
import urllib.parse
import zipfile
from enum import Enum
from pathlib import Path
from typing import cast

import api
import runner
from payloads import Commit, Sha
from runner import ActionError

# The runner downloads the action's whole repository.
SOURCE = Path(__file__).resolve().parents[3]

ARCHIVES = {
    ("Linux", "X64"): "tfmoved-x86_64-unknown-linux-musl.tar.gz",
    ("Linux", "ARM64"): "tfmoved-aarch64-unknown-linux-musl.tar.gz",
    ("macOS", "X64"): "tfmoved-x86_64-apple-darwin.tar.gz",
    ("macOS", "ARM64"): "tfmoved-aarch64-apple-darwin.tar.gz",
    ("Windows", "X64"): "tfmoved-x86_64-pc-windows-msvc.zip",
}


class Mode(Enum):
    AUTO = "auto"
    SOURCE = "source"
    NONE = "none"


def program(scratch: Path) -> Path:
    mode = runner.choice("install", Mode)
    if mode is Mode.NONE:
        if found := shutil.which("tfmoved"):
            return Path(os.path.abspath(found))
        raise ActionError("`install` is `none`, but tfmoved is not on PATH. Install it first, or drop that input.")
    path = scratch / "bin" / ("tfmoved.exe" if os.environ["RUNNER_OS"] == "Windows" else "tfmoved")
    if mode is Mode.AUTO and (content := _released(path.name)):
        path.parent.mkdir()
        path.write_bytes(content)
        path.chmod(0o755)
    else:
        _build(scratch)
    runner.append("GITHUB_PATH", str(path.parent))
    return path


def _released(name: str) -> bytes | None:
    """The program's bytes, or None if no release has this ref's code for this runner."""
    repository, ref = os.environ.get("ACTION_REPOSITORY"), os.environ.get("ACTION_REF")
    archive = ARCHIVES.get((os.environ["RUNNER_OS"], os.environ["RUNNER_ARCH"]))
    if not (repository and ref and archive):
        return None
    version: str = re.findall(r'^version = "(.+)"', (SOURCE / "Cargo.toml").read_text("utf-8"), re.MULTILINE)[0]
    tag = f"v{version}"
    url = f"{os.environ['GITHUB_SERVER_URL']}/{repository}/releases/download/{tag}/{archive}"
    try:
        if ref != tag and _commit(repository, ref) != _commit(repository, f"tags/{tag}"):
            return None
        content = api.download(url)
    except api.RequestError as error:
        runner.log(f"The release {tag} of {repository} is not to be had ({error}).")
        return None
    _verify(content, url)
    runner.log(f"Installing {url}")
    return _unpack(content, archive, name)


def _commit(repository: str, ref: str) -> Sha:
    return cast(Commit, api.rest("GET", f"/repos/{repository}/commits/{urllib.parse.quote(ref)}"))["sha"]


def _verify(content: bytes, url: str) -> None:
    remedy = "Run the job again, or set `install: source`."
    try:
        wanted = api.download(f"{url}.sha256").split()[:1]
    except api.RequestError as error:
        raise ActionError(f"The checksum of {url} cannot be read ({error}). {remedy}") from error
    if wanted != [hashlib.sha256(content).hexdigest().encode()]:
        raise ActionError(f"{url} does not match its checksum. {remedy}")


def _unpack(content: bytes, archive: str, name: str) -> bytes:
    if archive.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as files:
            return files.read(name)
    with tarfile.open(fileobj=io.BytesIO(content)) as files:
        if file := files.extractfile(f"{archive.removesuffix('.tar.gz')}/{name}"):
            return file.read()
    raise ActionError(f"{name} in {archive} is not a file. Set `install: source`.")


def _build(root: Path) -> None:
    if not shutil.which("cargo"):
        raise ActionError("tfmoved must be built, but cargo is not on PATH. Install Rust, or use a release's tag.")
    runner.log("Building tfmoved from the action's own source, which takes a few minutes.")
    # Not in the workspace, where a pull request could choose the toolchain and cargo's settings.
    done = runner.run("cargo", "install", "--locked", "--path", ".", "--root", str(root), cwd=SOURCE)
    if done.returncode != 0:
        runner.log(done.stderr)
        raise ActionError("tfmoved could not be built. Update Rust, or use a release's tag.")
