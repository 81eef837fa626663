- id: tfmoved
  name: tfmoved
  description: Stops a commit that renames a resource without a moved block. pre-commit builds tfmoved.
  language: rust
  # pre-commit leaves deleted files out of its list, so no pattern could tell when to run.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
  # pre-commit tells a `rust` hook nothing of where its repository is, so this cannot be a file.
  entry: &check |
    sh -c '
    base=HEAD
    if [ -n "${PRE_COMMIT_FROM_REF:-}" ]; then
      base=$(git merge-base "$PRE_COMMIT_FROM_REF" HEAD) || {
        echo "No history leads from $PRE_COMMIT_FROM_REF to HEAD. If the clone is shallow, run: git fetch --unshallow"
        exit 1
      }
    elif ! git rev-parse --quiet --verify HEAD >/dev/null; then
      echo "The first commit has no old code to compare with."
      exit 0
    elif git rev-parse --quiet --verify MERGE_HEAD >/dev/null; then
      echo "A merge is not checked: its changes were made in other commits."
      exit 0
    fi
    # pre-commit hides unstaged edits but not untracked files, such as a moved.tf that was just written.
    untracked=$(git ls-files -z --others --exclude-standard -- "*.tf" "*.tofu" ":(exclude,glob)**/.*/**" |
      xargs -0 grep -lE "^(moved|removed) *[{]" -- /dev/null)
    if [ -n "$untracked" ]; then
      printf "These files hold moved or removed blocks that the commit lacks. Run git add on them:\n%s\n" "$untracked"
      exit 1
    fi
    exec tfmoved check --base "$base" --no-plan --recursive "$@"
    ' tfmoved

- id: tfmoved-system
  name: tfmoved
  description: The same with the tfmoved that is on PATH.
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
  entry: *check
