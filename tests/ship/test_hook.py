"""The pre-commit hook, under the real pre-commit and git."""

import json

import pytest
from project import Repository, moved, queue, read_yaml, run

pytestmark = pytest.mark.usefixtures("on_path")

RENAMED = {"app/main.tf": queue("new")}
FINDING = "aws_sqs_queue.old → aws_sqs_queue.new"


def configuration(source, **hook):
    hooks = {"repo": str(source.folder), "rev": source.git("rev-parse", "HEAD"), "hooks": [hook]}
    return {".pre-commit-config.yaml": json.dumps({"repos": [hooks]})}


@pytest.fixture
def repository(source, tmp_path):
    """Its first commit has gone through the hook."""
    own = Repository(tmp_path / "mon dépôt")
    own.write(configuration(source, id="tfmoved-system") | {"app/main.tf": queue("old")})
    run("pre-commit", "install", cwd=own.folder)
    own.git("add", "--all")
    assert "Passed" in own.git("commit", "--message", "first")
    return own


def commit(repository, *words, status):
    return repository.git("commit", "--message", "change", *words, status=status)


def test_a_rename_is_stopped_until_its_block_is_in_the_commit(repository):
    repository.write(RENAMED)
    output = commit(repository, "--all", status=1)
    assert FINDING in output
    advice = next(line for line in output.splitlines() if "tfmoved blocks --write" in line)
    run("sh", "-c", advice[advice.index("tfmoved") :], cwd=repository.folder)
    assert "yourself:\napp/moved.tf" in commit(repository, "--all", status=1)
    repository.git("add", "--all")
    commit(repository, status=0)


def test_a_commit_that_passes_still_shows_what_it_destroys(repository):
    repository.write({"app/main.tf": queue("other", name="mail")})
    assert "aws_sqs_queue.old" in commit(repository, "--all", status=0)


def test_only_what_is_staged_counts(repository):
    repository.write(RENAMED | {"README": "text", "app/.terraform/modules/m/moved.tf": moved("a", "b")})
    repository.git("add", "README")
    commit(repository, status=0)
    repository.git("add", "app/main.tf")
    repository.write({"app/main.tf": queue("new") + moved("old", "new")})
    assert FINDING in commit(repository, status=1)


def test_untracked_files_neither_excuse_a_commit_nor_stop_one(repository):
    accept = 'version = 1\n[[accept]]\nfinding = "move"\naddress = "aws_sqs_queue.old"\n'
    block = json.dumps({"moved": [{"from": "aws_sqs_queue.old", "to": "aws_sqs_queue.new"}]})
    strays = {"app/main_old.tf": queue("old"), "app/moved.tf.json": block, ".tfmoved.toml": accept}
    ignored = {".git/info/exclude": "local.tf", "app/local.tf": moved("old", "new")}
    repository.write(RENAMED | strays | ignored | {"app/draft.tf": "resource {"})
    output = commit(repository, "--all", status=1)
    assert FINDING in output and all(name in output for name in strays)
    assert "tfmoved blocks --write --recursive --base HEAD --no-plan" in output
    repository.write({"app/main.tf": "resource {"})
    assert "error: app/main.tf does not parse" in commit(repository, "--all", status=1)
    repository.write({"app/main.tf": queue("new") + moved("old", "new")})
    commit(repository, "--all", status=0)


def test_a_file_that_was_moved_but_not_added_is_a_deletion(repository, source):
    repository.commit(configuration(source, id="tfmoved-system", args=["--fail-on", "destroy"]))
    (repository.folder / "app/main.tf").rename(repository.folder / "app/queues.tf")
    output = commit(repository, "--all", status=1)
    assert "aws_sqs_queue.old" in output and "app/queues.tf" in output


def test_a_forgotten_removed_block_stops_the_removal_even_in_an_installed_module(repository):
    installed = {"Key": "m", "Source": "acme/queue/aws", "Dir": ".terraform/modules/m"}
    repository.commit({".gitignore": ".terraform", "app/call.tf": 'module "m" {\n  source = "acme/queue/aws"\n}\n'})
    repository.write(
        {
            "app/.terraform/modules/modules.json": json.dumps({"Modules": [installed]}),
            "app/.terraform/modules/m/main.tf": queue("inner"),
            "app/removed.tf": "removed {\n  from = module.m\n}\n",
            "app/call.tf": "",
        }
    )
    assert "module.m.aws_sqs_queue.inner" in commit(repository, "--all", status=1)


def test_an_amended_commit_can_be_checked_as_a_whole(repository):
    repository.commit(RENAMED | {"app/moved.tf": moved("old", "new")})
    repository.git("rm", "app/moved.tf")
    commit(repository, "--amend", "--no-verify", status=0)
    assert FINDING in run(
        "pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD", cwd=repository.folder, status=1
    )


def test_a_commit_of_named_files_has_an_index_of_its_own(repository):
    repository.commit({"app/moved.tf": ""})
    repository.write(RENAMED | {"app/moved.tf": moved("old", "new")})
    repository.git("add", "--all")
    repository.write({"scratch.tf": ""})
    assert FINDING in commit(repository, "app/main.tf", status=1)


def test_a_linked_worktree_is_checked_from_any_folder(repository, tmp_path):
    repository.git("worktree", "add", str(tmp_path / "linked"))
    (tmp_path / "linked/app/main_old.tf").write_text(queue("old"))
    (tmp_path / "linked/app/main.tf").write_text(queue("new"))
    assert FINDING in run("git", "commit", "--all", "--message", "change", cwd=tmp_path / "linked/app", status=1)


def test_a_commit_that_only_deletes_is_checked_with_the_users_arguments(repository, source):
    repository.commit(configuration(source, id="tfmoved-system", args=["--fail-on", "destroy"]))
    repository.git("rm", "app/main.tf")
    assert "aws_sqs_queue.old" in commit(repository, status=1)


def test_a_merge_is_not_blamed_for_what_it_brings(repository):
    repository.git("branch", "work")
    repository.commit(RENAMED)
    repository.git("switch", "work")
    repository.commit({"README": "text"})
    repository.git("merge", "--no-commit", "main")
    commit(repository, status=0)


def test_in_ci_a_range_is_checked_from_its_merge_base(repository):
    repository.commit({"other/main.tf": queue("theirs", "mail")})
    repository.git("branch", "work")
    ahead = repository.commit({"other/main.tf": queue("renamed_on_main", "mail")})
    repository.git("switch", "work")
    repository.commit(RENAMED)
    output = run("pre-commit", "run", "--from-ref", ahead, "--to-ref", "HEAD", cwd=repository.folder, status=1)
    assert FINDING in output and "renamed_on_main" not in output


def test_all_files_means_what_is_not_committed(repository):
    run("pre-commit", "run", "--all-files", cwd=repository.folder)
    repository.write(RENAMED)
    assert FINDING in run("pre-commit", "run", "--all-files", cwd=repository.folder, status=1)


def test_pre_commit_can_build_the_program(repository, source, building):
    repository.commit(configuration(source, id="tfmoved"))
    repository.write(RENAMED)
    output = repository.git("commit", "--all", "--message", "change", env=building, status=1)
    assert "Installing environment" in output and FINDING in output


def test_its_script_passes_shellcheck():
    script = read_yaml(".pre-commit-hooks.yaml")[0]["entry"].split("'")[1]
    run("shellcheck", "--shell", "sh", "-", input=script)
