set -euo pipefail
# Makes the state look as if a provider without target_type had written it.
jq 'del(.resources[] | select(.name == "web") | .instances[].attributes.target_type)' terraform.tfstate >edited
mv edited terraform.tfstate
