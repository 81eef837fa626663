name: tfmoved
description: Fails a pull request that would destroy a renamed Terraform or OpenTofu resource, and shows the moved block that keeps it.

inputs:
  plan:
    description: Plan files, one on each line. Without any, the code alone is compared.
    default: ""
  working-directory:
    description: Where tfmoved runs. Without a plan, every changed module beneath it, or called from there, is checked.
    default: .
  base:
    description: The old code, as a branch, tag or commit. Without a plan, the default is what the change is based on.
    default: ""
  fail-on:
    description: What fails the check besides moves, hazards and faulty blocks, separated by commas. It may be empty.
    default: undecided
  args:
    description: More arguments for `tfmoved check`, quoted as in a shell. Nothing in them is expanded.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request, true or false.
    default: "true"
  key:
    description: Names the comment. By default each workflow, job, matrix entry and set of inputs to the check has its own.
    default: ""
  install:
    description: auto (the release that matches the action's ref, or else source), source (build with cargo) or none (use PATH).
    default: auto
  token:
    description: Fetches the base and writes the comment. With a read-only token there is no comment.
    default: ${{ github.token }}

outputs:
  result:
    description: passed, failed or error.
    value: ${{ steps.check.outputs.result }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: python3 -B "$GITHUB_ACTION_PATH/main.py"
      env:
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_INSTALL: ${{ inputs.install }}
        INPUT_TOKEN: ${{ inputs.token }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        JOB_MATRIX: ${{ toJSON(matrix) }}
