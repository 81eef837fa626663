tfmoved:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - terraform init -input=false
    - terraform plan -input=false -out=tfplan
    - terraform show -json tfplan > plan.json
    - tfmoved check plan.json --format markdown > tfmoved.md
  after_script:
    - rm -f tfplan plan.json
  artifacts:
    when: always
    expose_as: tfmoved report
    paths: [tfmoved.md]
