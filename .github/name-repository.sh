#!/usr/bin/env bash
# Writes the URL of the repository that is being released into Cargo.toml, where dist and maturin look for it.
set -euo pipefail

URL=${GITHUB_SERVER_URL:?}/${GITHUB_REPOSITORY:?} perl -pi -e '
  $_ = "" if /^(repository|homepage) = /;
  $_ .= qq(repository = "$ENV{URL}"\nhomepage = "$ENV{URL}"\n) if /^\[package\]/;
' Cargo.toml
