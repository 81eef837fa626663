name: tfmoved
on: pull_request

permissions: {}

# A slow run must not overwrite the comment of a later one.
concurrency:
  group: tfmoved-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # For every pull request. It needs no credentials, and runs none of the pull request's code.
  code:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/tfmoved/.github/actions/tfmoved@v0.1.0

  # A plan runs the pull request's code and needs secrets, which forks and Dependabot do not get.
  plan:
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository
      && github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_wrapper: false # it would copy the plan, secrets and all, into the step's outputs
      # Sign in to your cloud here.
      - id: plan
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - uses: OWNER/tfmoved/.github/actions/tfmoved@v0.1.0
        with:
          plan: plan.json
      - name: Remove the plan, which holds secrets
        if: always()
        run: rm -f tfplan plan.json
