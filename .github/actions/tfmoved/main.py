"""Runs `tfmoved check`, and publishes its report as annotations, a job summary and a comment."""

import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

import comment
import install
import runner
from runner import ActionError

import base

PASSED, ERROR, FAILED = 0, 1, 2
RESULTS = {PASSED: "passed", ERROR: "error", FAILED: "failed"}
FINDINGS = ("moves", "hazards", "possible_hazards", "faulty_blocks", "undecided", "destroyed", "replaced")
NO_REPORT = "### tfmoved: the check could not run\n\nThe job's log says why."


def arguments():
    plans = [line.strip() for line in runner.given("plan").splitlines() if line.strip()]
    # So that no file's name is taken for a flag.
    words = [f"./{plan}" if plan.startswith("-") else plan for plan in plans] or ["--no-plan", "--recursive"]
    if name := runner.given("base"):
        words += ["--base", base.named(name)]
    elif not plans:
        words += ["--base", base.of_event()]
    if kinds := runner.given("fail-on").replace(",", " ").split():
        words.append("--fail-on=" + ",".join(kinds))
    try:
        return words + shlex.split(runner.given("args"))
    except ValueError as error:
        raise ActionError(f"The input `args` cannot be split into words ({error}). Check its quotes.") from error


def check(program, words, output_format):
    done = runner.run(program, "check", "--format", output_format, *words)
    if done.returncode not in (PASSED, FAILED):
        runner.log(done.stderr)
        raise ActionError(f"tfmoved could not check the change.\n{done.stderr.strip()}")
    return done


def examine():
    """The exit status, the report in Markdown, and whether that has anything to say."""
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
    has_findings = any(map(json.loads(report).get, FINDINGS))
    return markdown.returncode, markdown.stdout, has_findings or markdown.returncode == FAILED


def main():
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    wants_comment = False
    try:
        wants_comment = runner.choice("comment", "true", "false") == "true"
        status, report, is_news = examine()
    except ActionError as error:
        runner.say("error", str(error))
        # An earlier comment must not go on speaking for code that was not checked.
        status, report, is_news = ERROR, NO_REPORT, False
    runner.append("GITHUB_STEP_SUMMARY", report)
    runner.append("GITHUB_OUTPUT", f"result={RESULTS[status]}")
    if wants_comment:
        comment.keep(report, is_news=is_news)
    return status


if __name__ == "__main__":
    sys.exit(main())
