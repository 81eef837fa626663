# In the server's repos.yaml, or in atlantis.yaml where custom workflows are allowed.
workflows:
  default:
    plan:
      steps:
        - init
        - plan
        - show
        - run: tfmoved check "$SHOWFILE" --dir .
