"""The GitHub action's check, comment and log."""

import json
import os
import shutil

import pytest
from github import BASIC, BOT, TOKEN
from project import CASES, RENAME, UNDECIDED, moved, queue

pytestmark = pytest.mark.usefixtures("on_path")

THE_MOVE = [("aws_sqs_queue.old", "aws_sqs_queue.new")]


def add_plan(job, case, folder):
    shutil.copytree(case / "after", job.workspace.folder / folder)
    shutil.copy(case / "plan.json", job.workspace.folder / folder)
    return f"{folder}/plan.json"


def let_main_move_on(job):
    """With a rename of its own, which is not the pull request's business."""
    job.origin.commit({"other/main.tf": queue("renamed_on_main", "mail")})
    job.push({"README": "more"})


def test_a_rename_fails_with_an_annotation_a_summary_and_a_comment(job, github):
    outcome = job.run(2)
    (annotation,) = outcome.commands()
    assert annotation.startswith("::error ") and "file=app/main.tf,line=1" in annotation
    assert moved("old", "new") in outcome.summary
    assert outcome.outputs["result"] == "failed"
    (comment,) = github.comments
    assert outcome.summary.strip() in comment["body"]
    assert job.workspace.git("status", "--porcelain") == ""
    assert BASIC not in (job.workspace.folder / ".git/config").read_text()


def test_one_comment_follows_the_pull_request(job, github):
    job.run(2)
    job.run(2)
    assert github.writes == ["POST"]
    job.push({"app/main.tf": queue("newer")})
    job.run(2)
    assert moved("old", "newer") in github.comments[0]["body"]
    job.push({"app/moved.tf": moved("old", "newer")})
    assert job.run(0).outputs["result"] == "passed"
    assert "passed" in github.comments[0]["body"] and "moved {" not in github.comments[0]["body"]
    assert github.writes == ["POST", "PATCH", "PATCH"]


def test_nothing_to_say_makes_no_comment(job, github):
    job.push({"app/moved.tf": moved("old", "new")})
    outcome = job.run(0)
    assert outcome.summary.startswith("### tfmoved")
    assert (outcome.commands(), github.comments) == ([], [])


def test_a_change_that_was_not_compared_is_worth_a_comment(job, github):
    job.push({"app/moved.tf": moved("old", "new"), "app/prod.tfvars": "names = []\n"})
    job.run(0)
    assert "not everything was compared" in github.comments[0]["body"]


def test_a_destroy_that_passes_is_still_worth_a_comment(job, github):
    job.push({"app/main.tf": ""})
    job.run(0)
    assert "aws_sqs_queue.old" in github.comments[0]["body"]
    job.run(2, fail_on="undecided, destroy")


@pytest.mark.parametrize("author", [BOT, "own-app[bot]", "a-person"])
def test_only_its_own_comment_is_updated_however_far_down(job, github, author):
    github.viewer = author
    job.run(2)
    body = github.comments.pop()["body"]
    for login in "someone", "other[bot]", None:
        github.add_comment(login, body)
    github.add_comment(author, f"Quoting:\n{body}")
    for _ in range(230):
        github.add_comment(author, "Another tool's comment")
    others = json.dumps(github.comments)
    own = github.add_comment(author, body)
    job.push({"app/main.tf": queue("newer")})
    job.run(2)
    assert "newer" in own["body"]
    assert json.dumps(github.comments[:-1]) == others


def test_each_matrix_entry_directory_and_key_has_its_own_comment(job, github):
    runs = [{"matrix": {"env": "dev"}}, {"matrix": {"env": "prod"}}, {"working_directory": "app"}, {"key": "a`\n-->"}]
    for inputs in runs * 2:
        job.run(2, **inputs)
    assert github.writes == ["POST"] * len(runs)
    footers = [comment["body"].splitlines()[-1] for comment in github.comments]
    assert footers == ["For `dev`", "For `prod`", "For `app`", "For `a -->`"]


def test_steps_that_differ_in_one_input_keep_their_comments_apart(job, github):
    for inputs in {}, {"args": "app"}, {"fail_on": ""}, {"base": job.start}:
        job.run(2, **inputs)
    let_main_move_on(job)
    job.run(2, base=job.origin.git("rev-parse", "main"))
    footers = [comment["body"].splitlines()[-1] for comment in github.comments]
    assert footers[1:] == ["For `app`", "For `fail-on: none`", "For `base: a commit`"]


def test_a_failure_to_learn_the_author_makes_no_second_comment(job, github):
    github.viewer = "a-person"
    job.run(2)
    job.push({"app/main.tf": queue("newer")})
    github.graphql_failures = 3
    assert "could not be written" in job.run(2).commands()[-1]
    job.run(2)
    assert github.writes == ["POST", "PATCH"]


def test_the_longest_report_fits_a_comment(job, github):
    def queues(prefix):
        return {"app/main.tf": "".join(queue(f"{prefix}_{'x' * 40}_{n}", f"q{n}") for n in range(900))}

    job.origin.git("branch", "--delete", "--force", "work")
    job.origin.commit(queues("old"))
    job.origin.git("branch", "work")
    job.push(queues("new"))
    job.run(2, key="k" * 1000)
    assert len(github.comments[0]["body"]) > 50_000


@pytest.mark.parametrize(("refusal", "level"), [(403, "::notice"), (500, "::warning")])
def test_a_refused_comment_changes_no_result(job, github, refusal, level):
    github.status_of_writes = refusal
    outcome = job.run(2)
    assert outcome.commands()[-1].startswith(level) and moved("old", "new") in outcome.summary
    job.push({"app/main.tf": ""})
    assert job.run(0).commands()[-1].startswith(level)


def test_the_comment_can_be_turned_off(job, github):
    job.run(2, comment="false")
    assert github.comments == []


def test_undecided_deletes_fail_unless_asked_otherwise(job):
    plan = add_plan(job, UNDECIDED, "live")
    assert "undecided" in job.run(2, plan=plan).summary
    job.run(0, plan=plan, fail_on="")


def test_annotations_count_from_the_top_of_the_repository(job):
    add_plan(job, RENAME, "live/dns")
    (annotation,) = job.run(2, plan="dns/plan.json", working_directory="live").commands()
    assert "file=live/dns/main.tf,line=5" in annotation


def test_inputs_stay_text(job):
    plans = [add_plan(job, RENAME, "-a $(touch ran) b"), add_plan(job, CASES / "no-changes", "c'; touch ran; '")]
    assert len(job.run(2, plan="\n".join(plans) + "\n").moves()) == 1
    job.run(1, args="$(touch ran) `touch ran`; touch ran")
    job.run(1, base="--upload-pack=touch ran")
    assert not list(job.scratch.rglob("ran"))
    assert job.run(0, args="--keep-apart 'aws_sqs_queue.old'", fail_on="").moves() == []


def test_the_secrets_of_a_plan_are_nowhere(job, github):
    case = CASES / "utility-renames-with-secrets"
    changes = json.loads((case / "plan.json").read_text())["resource_changes"]
    (password,) = (own["change"]["before"]["result"] for own in changes if own["address"] == "random_password.a")
    outcome = job.run(2, plan=add_plan(job, case, "live"), args="-vvv")
    assert "random_password.db" in outcome.summary
    assert password not in outcome.log + outcome.summary + github.comments[0]["body"]


@pytest.mark.parametrize("status", [0, 1])
def test_the_program_gets_no_token_and_can_only_annotate(job, tmp_path, monkeypatch, status):
    noisy = tmp_path / "noisy/tfmoved"
    noisy.parent.mkdir()
    noisy.write_text(f"""#!/bin/sh
        printf '::add-mask::a\\n ::error::b\\rc ##[group]d\\n' >&2
        env | grep -F {TOKEN} >&2
        if [ "$3" = json ]; then echo {{}}; else printf '::warning::kept\\r::add-mask::e\\n'; fi
        exit {status}""")
    noisy.chmod(0o755)
    monkeypatch.setenv("PATH", str(noisy.parent), prepend=os.pathsep)
    outcome = job.run(status)
    assert "::add-mask::a" in outcome.log
    (command,) = outcome.commands()
    assert command.startswith("::error title=tfmoved::" if status else "::warning::kept")


def test_an_error_takes_back_the_old_comment_and_makes_no_new_one(job, github):
    job.run(2)
    job.push({"app/main.tf": "resource {"})
    outcome = job.run(1)
    assert outcome.outputs == {"result": "error"} and "main.tf" in outcome.commands()[0]
    job.run(1, key="another")
    (comment,) = github.comments
    assert "could not run" in comment["body"]


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"comment": "maybe"}, "true, false"),
        ({"install": "latest"}, "auto, source, none"),
        ({"args": "'open"}, "Check its quotes"),
        ({"working_directory": "missing"}, "names no folder"),
        ({"base": "missing"}, "cannot be fetched"),
        ({"plan": "missing.json"}, "missing.json"),
        ({"fail_on": "everything"}, "possible values"),
        ({"token": "wrong"}, "contents: read"),
    ],
)
def test_bad_input_is_an_error_with_a_remedy(job, inputs, words):
    assert words in job.run(1, **inputs).commands()[0]


@pytest.mark.parametrize("ref", ["refs/pull/7/merge", "work"])
@pytest.mark.parametrize("checkout", [{}, {"shallow": False}, {"persist_credentials": True}], ids=str)
def test_only_the_pull_requests_own_changes_count(job, ref, checkout):
    let_main_move_on(job)
    job.check_out(ref, **checkout)
    assert job.run(2).moves() == THE_MOVE


@pytest.mark.parametrize("base", ["main", "origin/main", "v1", "HEAD~2"])
def test_a_named_base_is_fetched(job, base):
    job.origin.git("tag", "v1")
    let_main_move_on(job)
    job.check_out("work")
    assert job.run(2, base=base).moves() == THE_MOVE


def test_a_checkout_without_the_pull_request_does_not_pass(job):
    job.check_out("main")
    assert "does not hold the pull request's code" in job.run(1).log
    shutil.rmtree(job.workspace.folder / ".git")
    assert "Run actions/checkout" in job.run(1).log


def test_pushes_and_merge_queues_have_a_base_too(job, github):
    new_branch = {"before": "0" * 40, "repository": {"default_branch": "main"}}
    for event in {"before": job.start}, new_branch, {"merge_group": {"base_sha": job.start}}:
        job.event = event
        job.check_out("work")
        assert job.run(2).moves() == THE_MOVE
    job.event = {}
    assert "Set the input `base`" in job.run(1).log
    assert github.comments == []


def test_a_base_that_holds_the_checkout_is_not_compared_with_itself(job):
    job.check_out("main")
    assert "does not hold the pull request's code" in job.run(1, base="main").log
    job.origin.git("merge", "work")
    job.check_out("main")
    job.event = {"before": job.start}
    assert job.run(2, base="main").moves() == THE_MOVE
    job.event = {}
    assert "nothing to compare" in job.run(1, base="main").log


def test_a_sparse_checkout_gets_the_old_files(job):
    job.check_out("refs/pull/7/merge", sparse="app")
    assert job.run(2, working_directory="app").moves() == THE_MOVE
    assert "theirs" not in job.run(2).summary
