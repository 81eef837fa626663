"""Runs `tfmoved check`, and publishes its report as annotations, a job summary and a comment."""

import io
import json
import os
import shlex
import sys
import tempfile
from enum import IntEnum
from pathlib import Path
from subprocess import CompletedProcess
from typing import Literal, NamedTuple, cast

import base
import comment
import install
import runner
from runner import ActionError, Level, Switch

FINDINGS = ("moves", "hazards", "possible_hazards", "faulty_blocks", "undecided", "destroyed", "replaced")
NO_REPORT = "### tfmoved: the check could not run\n\nThe job's log says why."


class Result(IntEnum):
    """The number is the exit status, of tfmoved and of the step. The name is the output `result`."""

    PASSED = 0
    ERROR = 1
    FAILED = 2


class Outcome(NamedTuple):
    result: Result
    markdown: str
    is_news: bool


def arguments() -> list[str]:
    plans = [line.strip() for line in runner.given("plan").splitlines() if line.strip()]
    # So that no file's name is taken for a flag.
    words = [f"./{plan}" if plan.startswith("-") else plan for plan in plans] or ["--no-plan", "--recursive"]
    if commit := base.chosen(has_plan=bool(plans)):
        words += ["--base", commit]
    if kinds := runner.given("fail-on").replace(",", " ").split():
        words.append("--fail-on=" + ",".join(kinds))
    try:
        return words + shlex.split(runner.given("args"))
    except ValueError as error:
        raise ActionError(f"The input `args` cannot be split into words ({error}). Check its quotes.") from error


def check(
    program: Path, words: list[str], output_format: Literal["markdown", "github", "json"]
) -> CompletedProcess[str]:
    done = runner.run(str(program), "check", "--format", output_format, *words)
    if done.returncode not in (Result.PASSED, Result.FAILED):
        runner.log(done.stderr)
        raise ActionError(f"tfmoved could not check the change.\n{done.stderr.strip()}")
    return done


def examine() -> Outcome:
    try:
        os.chdir(runner.given("working-directory") or ".")
    except OSError as error:
        raise ActionError(f"The input `working-directory` names no folder of the checkout ({error}).") from error
    words = arguments()
    scratch = Path(tempfile.mkdtemp(prefix="tfmoved-", dir=os.environ["RUNNER_TEMP"]))
    program = install.program(scratch)

    markdown = check(program, words, "markdown")
    runner.log(markdown.stderr + markdown.stdout)
    runner.annotate(check(program, words, "github").stdout)
    report = check(program, words, "json").stdout
    (scratch / "report.json").write_text(report, "utf-8")
    runner.append("GITHUB_OUTPUT", f"report={scratch / 'report.json'}")
    parsed = json.loads(report)
    has_findings = any(map(parsed.get, FINDINGS)) or bool(parsed.get("check", {}).get("partial"))
    result = Result(markdown.returncode)
    return Outcome(result, markdown.stdout, is_news=has_findings or result is Result.FAILED)


def main() -> Result:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    wants_comment = False
    try:
        wants_comment = runner.choice("comment", Switch) is Switch.ON
        outcome = examine()
    except ActionError as error:
        runner.say(Level.ERROR, str(error))
        # An earlier comment must not go on speaking for code that was not checked.
        outcome = Outcome(Result.ERROR, NO_REPORT, is_news=False)
    runner.append("GITHUB_STEP_SUMMARY", outcome.markdown)
    runner.append("GITHUB_OUTPUT", f"result={outcome.result.name.lower()}")
    if wants_comment:
        comment.keep(outcome.markdown, is_news=outcome.is_news)
    return outcome.result


if __name__ == "__main__":
    sys.exit(main())
