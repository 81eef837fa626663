- id: tfmoved
  name: tfmoved
  description: Stops a commit that renames a resource without a moved block. pre-commit builds tfmoved.
  language: rust
  # pre-commit leaves deleted files out of its list, so no pattern could tell when to run.
  always_run: true
  pass_filenames: false
  # pre-commit hides what a passing hook prints, and with it the undecided deletes.
  verbose: true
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
    check() { tfmoved check --base "$base" --no-plan --recursive "$@"; }
    # pre-commit hides unstaged edits, but not untracked or ignored files.
    strays() {
      git ls-files --others "$@" -- "*.tf" "*.tofu" "*.tf.json" "*.tofu.json" "*.tfvars" "*.tfvars.json" \
        "*.tfmoved.toml" ":(exclude,glob)**/.terra*/**"
    }
    # Outside a commit, as with --all-files, it hides nothing, and the working tree is meant.
    if [ -z "$(strays)" ] || { [ -z "${GIT_INDEX_FILE:-}" ] && ! git diff --quiet --ignore-submodules; }; then
      check "$@"
      exit
    fi
    # A block that was left out of the commit must not let what it was to keep be destroyed.
    if strays -z --exclude-standard | xargs -0 grep -qsE "^(moved|removed) *[{]|\"(moved|removed)\" *:" -- /dev/null; then
      set -- --fail-on destroy "$@"
    fi

    # So the check runs in a copy of the index, which borrows the history and the installed modules.
    set -e
    scratch=$(mktemp -d)
    trap "rm -rf \"\$scratch\"" EXIT
    trap "exit 1" HUP INT TERM
    copy=$(cd "$scratch" && pwd -P)/staged
    path() { git rev-parse --path-format=absolute "$@"; }
    index=$(path --git-path index) shared=$(path --shared-index-path) objects=$(path --git-path objects)
    head=$(git rev-parse HEAD) format=$(git rev-parse --show-object-format)
    mkdir "$copy"
    GIT_LFS_SKIP_SMUDGE=1 git checkout-index --all --prefix="$copy/"
    git -c core.quotePath=false ls-files --others -- ":(glob)**/.terraform/modules/modules.json" | while IFS= read -r file; do
      data=${file%/modules/modules.json}
      if [ -d "$copy/${data%.terraform}" ] && [ ! -e "$copy/$data" ]; then ln -s "$PWD/$data" "$copy/$data"; fi
    done
    status=0
    (
      for name in $(git rev-parse --local-env-vars); do unset "$name"; done
      cd "$copy" &&
        git init --quiet --template= --object-format="$format" &&
        echo "$objects" >.git/objects/info/alternates &&
        echo "$head" >.git/HEAD &&
        cp "$index" .git/index &&
        { [ -z "$shared" ] || cp "$shared" .git; } &&
        check "$@"
    ) 2>"$scratch/errors" || status=$?
    sed "s|$copy/||g" "$scratch/errors" >&2
    if [ "$status" != 0 ] && [ -n "$(strays --exclude-standard)" ]; then
      printf "\nThe commit lacks these files, so they did not count. Run git add on those that belong in it, and\n"
      printf "move the others away before you run tfmoved yourself:\n"
      strays --exclude-standard
    fi
    exit "$status"
    ' tfmoved

- id: tfmoved-system
  name: tfmoved
  description: The same with the tfmoved that is on PATH.
  language: system
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
  entry: *check
