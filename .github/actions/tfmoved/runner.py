"""The runner's side: inputs, the event, the log, and the files that a step writes to."""

from __future__ import annotations

import json
import os
import re
import secrets
import subprocess
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Literal, TypeVar, cast

from payloads import Event

Choice = TypeVar("Choice", bound=Enum)
StepFile = Literal["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"]


class ActionError(Exception):
    """Ends the step. Its text gives the cause and the remedy."""


class Level(Enum):
    NOTICE = "notice"
    WARNING = "warning"
    ERROR = "error"


class Switch(Enum):
    ON = "true"
    OFF = "false"


def given(name: str) -> str:
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def choice(name: str, choices: type[Choice]) -> Choice:
    value = given(name).lower()
    allowed = [own.value for own in choices]
    if value not in allowed:
        raise ActionError(f"The input `{name}` is `{given(name)}`. Write one of: {', '.join(allowed)}.")
    return choices(value)


def event() -> Event:
    return cast(Event, json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()))


def append(variable: StepFile, text: str) -> None:
    """Adds a line to one of the runner's files, such as GITHUB_OUTPUT."""
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as file:
        file.write(f"{text}\n")


def say(level: Level, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level.value} title=tfmoved::{escaped}")


def log(text: str) -> None:
    """Prints text that may quote a pull request's code. The runner obeys no command in it."""
    if text.strip():
        resume = secrets.token_hex(16)
        print(f"::stop-commands::{resume}\n{text.rstrip()}\n::{resume}::")


def annotate(commands: str) -> None:
    """Passes on annotations, and no other command."""
    for line in re.split("[\r\n]", commands):
        if re.match("::(error|warning|notice)( |::)", line):
            print(line)
        else:
            log(line)


def run(
    *command: str, cwd: Path | None = None, env: Mapping[str, str] | None = None, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    """Runs a program without a shell, without the token, and with its output kept from the log."""
    inherited = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env={**inherited, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise ActionError(f"{command[0]} cannot be started ({error.strerror}). Install it first.") from error
