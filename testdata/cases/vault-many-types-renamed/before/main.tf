resource "vault_auth_backend" "old_approle" {
  type = "approle"
  path = "many-approle"
}

resource "vault_auth_backend" "old_kubernetes" {
  type = "kubernetes"
  path = "many-kubernetes"
}

resource "vault_auth_backend" "old_aws" {
  type = "aws"
  path = "many-aws"
}

resource "vault_auth_backend" "old_cert" {
  type = "cert"
  path = "many-cert"
}

resource "vault_mount" "old_pki" {
  type = "pki"
  path = "many-pki"
}

resource "vault_mount" "old_ssh" {
  type = "ssh"
  path = "many-ssh"
}

resource "vault_mount" "old_transit" {
  type = "transit"
  path = "many-transit"
}

resource "vault_mount" "old_database" {
  type = "database"
  path = "many-database"
}

resource "vault_mount" "old_kv" {
  type = "kv"
  path = "many-kv"
}

resource "vault_mount" "old_kv2" {
  type    = "kv"
  path    = "many-kv2"
  options = { version = "2" }
}

resource "vault_approle_auth_backend_role" "old_ci" {
  backend   = vault_auth_backend.old_approle.path
  role_name = "ci"
  token_ttl = 60
}

resource "vault_kubernetes_auth_backend_config" "old_cluster" {
  backend              = vault_auth_backend.old_kubernetes.path
  kubernetes_host      = "https://127.0.0.1:1"
  disable_local_ca_jwt = true
}

resource "vault_kubernetes_auth_backend_role" "old_web" {
  backend                          = vault_auth_backend.old_kubernetes.path
  role_name                        = "web"
  bound_service_account_names      = ["web"]
  bound_service_account_namespaces = ["shop"]
}

resource "vault_aws_auth_backend_client" "old_client" {
  backend                    = vault_auth_backend.old_aws.path
  iam_server_id_header_value = "vault"
}

resource "vault_aws_auth_backend_config_identity" "old_aliases" {
  backend   = vault_auth_backend.old_aws.path
  iam_alias = "full_arn"
}

resource "vault_aws_auth_backend_role" "old_worker" {
  backend                  = vault_auth_backend.old_aws.path
  role                     = "worker"
  bound_iam_principal_arns = ["arn:aws:iam::123456789012:role/worker"]
  resolve_aws_unique_ids   = false
}

resource "vault_aws_auth_backend_sts_role" "old_partner" {
  backend    = vault_auth_backend.old_aws.path
  account_id = "210987654321"
  sts_role   = "arn:aws:iam::210987654321:role/vault"
}

resource "vault_ldap_auth_backend" "old_directory" {
  path = "many-ldap"
  url  = "ldap://127.0.0.1:1"
}

resource "vault_ldap_auth_backend_group" "old_admins" {
  backend   = vault_ldap_auth_backend.old_directory.path
  groupname = "admins"
  policies  = ["a"]
}

resource "vault_ldap_auth_backend_user" "old_ada" {
  backend  = vault_ldap_auth_backend.old_directory.path
  username = "ada"
  policies = ["a"]
}

resource "vault_token_auth_backend_role" "old_batch" {
  role_name = "many-batch"
}

resource "vault_aws_secret_backend" "old_cloud" {
  path = "many-cloud"
}

resource "vault_aws_secret_backend_role" "old_deploy" {
  backend         = vault_aws_secret_backend.old_cloud.path
  name            = "deploy"
  credential_type = "assumed_role"
  role_arns       = ["arn:aws:iam::123456789012:role/deploy"]
}

resource "vault_database_secret_backend_role" "old_reader" {
  backend             = vault_mount.old_database.path
  name                = "reader"
  db_name             = "orders"
  creation_statements = ["select 1"]
}

resource "vault_pki_secret_backend_role" "old_server" {
  backend         = vault_mount.old_pki.path
  name            = "server"
  allowed_domains = ["a.example"]
}

resource "vault_pki_secret_backend_config_urls" "old_urls" {
  backend              = vault_mount.old_pki.path
  issuing_certificates = ["https://ca.example/ca"]
}

resource "vault_pki_secret_backend_crl_config" "old_revocation" {
  backend = vault_mount.old_pki.path
  expiry  = "72h"
}

resource "vault_pki_secret_backend_config_cluster" "old_home" {
  backend = vault_mount.old_pki.path
  path    = "https://ca.example/v1/pki"
}

resource "vault_ssh_secret_backend_role" "old_otp" {
  backend      = vault_mount.old_ssh.path
  name         = "otp"
  key_type     = "otp"
  default_user = "ops"
  cidr_list    = "10.0.0.0/8"
}

resource "vault_transit_secret_backend_key" "old_cards" {
  backend = vault_mount.old_transit.path
  name    = "cards"
}

resource "vault_kv_secret" "old_mail" {
  path      = "${vault_mount.old_kv.path}/mail"
  data_json = jsonencode({ key = "S3CR3T-CANARY-1" })
}

resource "vault_generic_secret" "old_chat" {
  path      = "${vault_mount.old_kv.path}/chat"
  data_json = jsonencode({ key = "S3CR3T-CANARY-2" })
}

resource "vault_kv_secret_backend_v2" "old_versions" {
  mount        = vault_mount.old_kv2.path
  max_versions = 5
}

resource "vault_kv_secret_v2" "old_payments" {
  mount     = vault_kv_secret_backend_v2.old_versions.mount
  name      = "shop/payments"
  data_json = jsonencode({ key = "S3CR3T-CANARY-3" })
}

resource "vault_identity_entity" "old_grace" {
  name = "many-grace"
}

resource "vault_identity_entity_alias" "old_login" {
  name           = "grace"
  canonical_id   = vault_identity_entity.old_grace.id
  mount_accessor = vault_auth_backend.old_cert.accessor
}

resource "vault_identity_group" "old_staff" {
  name = "many-staff"
  type = "external"
}

resource "vault_identity_group_alias" "old_employees" {
  name           = "employees"
  canonical_id   = vault_identity_group.old_staff.id
  mount_accessor = vault_ldap_auth_backend.old_directory.accessor
}

resource "vault_identity_oidc_key" "old_signing" {
  name               = "many-signing"
  allowed_client_ids = ["*"]
}

resource "vault_identity_oidc_role" "old_service" {
  name = "many-service"
  key  = vault_identity_oidc_key.old_signing.name
}

resource "vault_identity_oidc_scope" "old_groups" {
  name = "many-groups"
}

resource "vault_auth_backend" "old_azure" {
  type = "azure"
  path = "many-azure"
}

resource "vault_auth_backend" "old_gcp" {
  type = "gcp"
  path = "many-gcp"
}

resource "vault_azure_auth_backend_role" "old_machine" {
  backend                = vault_auth_backend.old_azure.path
  role                   = "machine"
  bound_subscription_ids = ["1"]
}

resource "vault_gcp_auth_backend_role" "old_account" {
  backend                = vault_auth_backend.old_gcp.path
  role                   = "account"
  type                   = "iam"
  bound_service_accounts = ["*"]
}

resource "vault_jwt_auth_backend" "old_tokens" {
  path                   = "many-jwt"
  jwt_validation_pubkeys = [tls_private_key.issuer.public_key_pem]
}

resource "tls_private_key" "issuer" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "vault_jwt_auth_backend_role" "old_pipeline" {
  backend       = vault_jwt_auth_backend.old_tokens.path
  role_name     = "pipeline"
  role_type     = "jwt"
  user_claim    = "sub"
  bound_subject = "a"
}

resource "vault_github_auth_backend" "old_code" {
  path            = "many-github"
  organization    = "acme"
  organization_id = 1
}

resource "vault_github_team" "old_developers" {
  backend  = vault_github_auth_backend.old_code.path
  team     = "developers"
  policies = ["a"]
}

resource "vault_github_user" "old_linus" {
  backend  = vault_github_auth_backend.old_code.path
  user     = "linus"
  policies = ["a"]
}

resource "vault_consul_secret_backend" "old_consul" {
  path    = "many-consul"
  address = "127.0.0.1:1"
  token   = "S3CR3T-CANARY-4"
}

resource "vault_consul_secret_backend_role" "old_agent" {
  backend         = vault_consul_secret_backend.old_consul.path
  name            = "agent"
  consul_policies = ["a"]
}

resource "vault_rabbitmq_secret_backend" "old_queue" {
  path              = "many-rabbitmq"
  connection_uri    = "http://127.0.0.1:1"
  username          = "vault"
  password          = "S3CR3T-CANARY-5"
  verify_connection = false
}

resource "vault_rabbitmq_secret_backend_role" "old_consumer" {
  backend = vault_rabbitmq_secret_backend.old_queue.path
  name    = "consumer"
  tags    = "management"
}

resource "vault_database_secret_backend_connection" "old_orders" {
  backend           = vault_mount.old_database.path
  name              = "orders"
  verify_connection = false
  postgresql { connection_url = "postgresql://127.0.0.1:1/orders" }
}

resource "vault_pki_secret_backend_config_auto_tidy" "old_tidy" {
  backend         = vault_mount.old_pki.path
  enabled         = true
  tidy_cert_store = true
}

resource "vault_policy" "old_read" {
  name   = "many-read"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}

resource "vault_password_policy" "old_long" {
  name   = "many-long"
  policy = "length = 20\nrule \"charset\" { charset = \"abcdef\" }"
}

resource "vault_quota_rate_limit" "old_limit" {
  name = "many-limit"
  path = "${vault_mount.old_transit.path}/"
  rate = 1000
}
