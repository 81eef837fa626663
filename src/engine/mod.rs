//! Running terraform, tofu and terragrunt.
