set -euo pipefail
# Puts the marker into every password; a second apply hands it to the consumers.
jq '(.resources[] | select(.type == "random_password") | .instances[].attributes.result) |= "S3CR3T-CANARY-" + .' terraform.tfstate >edited
mv edited terraform.tfstate
terraform apply -auto-approve -no-color >/dev/null
