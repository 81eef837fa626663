# The server's repos.yaml. Add tfmoved to the server's image:
#
#   USER root
#   RUN curl -fsSL -o /tmp/install.sh https://github.com/OWNER/tfmoved/releases/download/v0.1.0/tfmoved-installer.sh \
#     && TFMOVED_UNMANAGED_INSTALL=/usr/local/bin sh /tmp/install.sh
#   USER atlantis
#
# A workflow applies only where it is named. In a repository's atlantis.yaml, give each project `workflow: tfmoved`.
repos:
  - id: /.*/
    workflow: tfmoved
    # Without this, Atlantis refuses an atlantis.yaml that names a workflow.
    allowed_overrides: [workflow]

workflows:
  tfmoved:
    plan:
      steps:
        - init
        - plan
        - show
        # Atlantis up to 0.45 keeps the plan after a failed step, and `atlantis apply` would run it.
        - run: tfmoved check "$SHOWFILE" --dir . --fail-on undecided || { rm -f "$PLANFILE" "$SHOWFILE"; exit 1; }
