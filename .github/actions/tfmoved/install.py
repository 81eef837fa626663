"""Gets the tfmoved that belongs to this version of the action."""

import hashlib
import io
import os
import re
import shutil
import tarfile
import urllib.parse
import zipfile
from pathlib import Path

import api
import runner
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


def program(scratch):
    way = runner.choice("install", "auto", "source", "none")
    if way == "none":
        if found := shutil.which("tfmoved"):
            return os.path.abspath(found)
        raise ActionError("`install` is `none`, but tfmoved is not on PATH. Install it first, or drop that input.")
    path = scratch / "bin" / ("tfmoved.exe" if os.environ["RUNNER_OS"] == "Windows" else "tfmoved")
    if way == "auto" and (content := _released(path.name)):
        path.parent.mkdir()
        path.write_bytes(content)
        path.chmod(0o755)
    else:
        _build(scratch)
    runner.append("GITHUB_PATH", path.parent)
    return str(path)


def _released(name):
    """The program's bytes, or None if no release has this ref's code for this runner."""
    repository, ref = os.environ.get("ACTION_REPOSITORY"), os.environ.get("ACTION_REF")
    archive = ARCHIVES.get((os.environ["RUNNER_OS"], os.environ["RUNNER_ARCH"]))
    if not (repository and ref and archive):
        return None
    tag = "v" + re.search(r'^version = "(.+)"', (SOURCE / "Cargo.toml").read_text("utf-8"), re.MULTILINE)[1]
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


def _commit(repository, ref):
    return api.rest("GET", f"/repos/{repository}/commits/{urllib.parse.quote(ref)}")["sha"]


def _verify(content, url):
    remedy = "Run the job again, or set `install: source`."
    try:
        wanted = api.download(f"{url}.sha256").split()[:1]
    except api.RequestError as error:
        raise ActionError(f"The checksum of {url} cannot be read ({error}). {remedy}") from error
    if wanted != [hashlib.sha256(content).hexdigest().encode()]:
        raise ActionError(f"{url} does not match its checksum. {remedy}")


def _unpack(content, archive, name):
    if archive.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as files:
            return files.read(name)
    with tarfile.open(fileobj=io.BytesIO(content)) as files:
        return files.extractfile(f"{archive.removesuffix('.tar.gz')}/{name}").read()


def _build(root):
    if not shutil.which("cargo"):
        raise ActionError("tfmoved must be built, but cargo is not on PATH. Install Rust, or use a release's tag.")
    runner.log("Building tfmoved from the action's own source, which takes a few minutes.")
    # Not in the workspace, where a pull request could choose the toolchain and cargo's settings.
    done = runner.run("cargo", "install", "--locked", "--path", ".", "--root", str(root), cwd=SOURCE)
    if done.returncode != 0:
        runner.log(done.stderr)
        raise ActionError("tfmoved could not be built. Update Rust, or use a release's tag.")
