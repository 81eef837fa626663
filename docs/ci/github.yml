name: tfmoved
on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - name: Plan
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - name: Check
        run: tfmoved check plan.json --format markdown > comment.md
      - name: Comment
        if: failure() && hashFiles('comment.md') != ''
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: test ! -s comment.md || gh pr comment "$NUMBER" --body-file comment.md
      - name: Remove the plan, which holds secrets
        if: always()
        run: rm -f tfplan plan.json
