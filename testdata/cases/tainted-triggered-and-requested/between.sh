set -euo pipefail
terraform taint -no-color random_id.tainted >/dev/null
