# Keep one of the two jobs, or both. The image needs git and curl, and for the second job terraform.
.tfmoved:
  variables:
    TFMOVED_RELEASE: https://github.com/OWNER/tfmoved/releases/download/v0.1.0
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - export TFMOVED_UNMANAGED_INSTALL="$(mktemp -d)"
    - curl -fsSL -o "$TFMOVED_UNMANAGED_INSTALL/install.sh" "$TFMOVED_RELEASE/tfmoved-installer.sh"
    - sh "$TFMOVED_UNMANAGED_INSTALL/install.sh"
    - export PATH="$TFMOVED_UNMANAGED_INSTALL:$PATH"
  artifacts:
    when: always
    reports:
      codequality: tfmoved.json

# From the code alone, with no credentials.
tfmoved-code:
  extends: .tfmoved
  image: buildpack-deps:stable-scm
  script:
    # A merged results pipeline also holds the target branch's newer commits.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    # Status 2 means findings. The last command prints them, and fails the job.
    - tfmoved check --base "$base" --no-plan --recursive --fail-on undecided --format gitlab > tfmoved.json || [ $? = 2 ]
    - tfmoved check --base "$base" --no-plan --recursive --fail-on undecided

# With a plan, in the image and with the credentials of your other Terraform jobs.
tfmoved-plan:
  extends: .tfmoved
  script:
    - terraform init -input=false
    - terraform plan -input=false -out=tfplan
    - terraform show -json tfplan > plan.json
    - tfmoved check plan.json --fail-on undecided --format gitlab > tfmoved.json || [ $? = 2 ]
    - tfmoved check plan.json --fail-on undecided
  after_script:
    - rm -f tfplan plan.json
