module "external_dns_irsa" {
  source = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version = "5.30.0"
  role_name_prefix = "irsa-"
  attach_external_dns_policy = true
  oidc_providers = { main = { provider_arn = var.oidc, namespace_service_accounts = ["kube-system:external_dns"] } }
}

variable "oidc" {
}

