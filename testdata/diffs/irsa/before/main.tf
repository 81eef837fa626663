module "ebs_csi_irsa" {
  source = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version = "5.30.0"
  role_name_prefix = "irsa-"
  attach_ebs_csi_policy = true
  oidc_providers = { main = { provider_arn = var.oidc, namespace_service_accounts = ["kube-system:ebs_csi"] } }
}

variable "oidc" {
}

