resource "vault_auth_backend" "approle" {
  type = "approle"
  path = "many-approle"
}

resource "vault_auth_backend" "kubernetes" {
  type = "kubernetes"
  path = "many-kubernetes"
}

resource "vault_auth_backend" "aws" {
  type = "aws"
  path = "many-aws"
}

resource "vault_auth_backend" "cert" {
  type = "cert"
  path = "many-cert"
}

resource "vault_mount" "pki" {
  type = "pki"
  path = "many-pki"
}

resource "vault_mount" "ssh" {
  type = "ssh"
  path = "many-ssh"
}

resource "vault_mount" "transit" {
  type = "transit"
  path = "many-transit"
}

resource "vault_mount" "database" {
  type = "database"
  path = "many-database"
}

resource "vault_mount" "kv" {
  type = "kv"
  path = "many-kv"
}

resource "vault_mount" "kv2" {
  type    = "kv"
  path    = "many-kv2"
  options = { version = "2" }
}

resource "vault_approle_auth_backend_role" "ci" {
  backend   = vault_auth_backend.approle.path
  role_name = "ci"
  token_ttl = 120
}

resource "vault_kubernetes_auth_backend_config" "cluster" {
  backend              = vault_auth_backend.kubernetes.path
  kubernetes_host      = "https://127.0.0.1:1"
  disable_local_ca_jwt = true
}

resource "vault_kubernetes_auth_backend_role" "web" {
  backend                          = vault_auth_backend.kubernetes.path
  role_name                        = "web"
  bound_service_account_names      = ["web"]
  bound_service_account_namespaces = ["shop"]
}

resource "vault_aws_auth_backend_client" "client" {
  backend                    = vault_auth_backend.aws.path
  iam_server_id_header_value = "vault"
}

resource "vault_aws_auth_backend_config_identity" "aliases" {
  backend   = vault_auth_backend.aws.path
  iam_alias = "full_arn"
}

resource "vault_aws_auth_backend_role" "worker" {
  backend                  = vault_auth_backend.aws.path
  role                     = "worker"
  bound_iam_principal_arns = ["arn:aws:iam::123456789012:role/worker"]
  resolve_aws_unique_ids   = false
}

resource "vault_aws_auth_backend_sts_role" "partner" {
  backend    = vault_auth_backend.aws.path
  account_id = "210987654321"
  sts_role   = "arn:aws:iam::210987654321:role/vault"
}

resource "vault_ldap_auth_backend" "directory" {
  path = "many-ldap"
  url  = "ldap://127.0.0.1:1"
}

resource "vault_ldap_auth_backend_group" "admins" {
  backend   = vault_ldap_auth_backend.directory.path
  groupname = "admins"
  policies  = ["a"]
}

resource "vault_ldap_auth_backend_user" "ada" {
  backend  = vault_ldap_auth_backend.directory.path
  username = "ada"
  policies = ["a"]
}

resource "vault_token_auth_backend_role" "batch" {
  role_name = "many-batch"
}

resource "vault_aws_secret_backend" "cloud" {
  path = "many-cloud"
}

resource "vault_aws_secret_backend_role" "deploy" {
  backend         = vault_aws_secret_backend.cloud.path
  name            = "deploy"
  credential_type = "assumed_role"
  role_arns       = ["arn:aws:iam::123456789012:role/deploy"]
}

resource "vault_database_secret_backend_role" "reader" {
  backend             = vault_mount.database.path
  name                = "reader"
  db_name             = "orders"
  creation_statements = ["select 1"]
}

resource "vault_pki_secret_backend_role" "server" {
  backend         = vault_mount.pki.path
  name            = "server"
  allowed_domains = ["b.example"]
}

resource "vault_pki_secret_backend_config_urls" "urls" {
  backend              = vault_mount.pki.path
  issuing_certificates = ["https://ca.example/ca"]
}

resource "vault_pki_secret_backend_crl_config" "revocation" {
  backend = vault_mount.pki.path
  expiry  = "72h"
}

resource "vault_pki_secret_backend_config_cluster" "home" {
  backend = vault_mount.pki.path
  path    = "https://ca.example/v1/pki"
}

resource "vault_ssh_secret_backend_role" "otp" {
  backend      = vault_mount.ssh.path
  name         = "otp"
  key_type     = "otp"
  default_user = "ops"
  cidr_list    = "10.0.0.0/8"
}

resource "vault_transit_secret_backend_key" "cards" {
  backend          = vault_mount.transit.path
  name             = "cards"
  deletion_allowed = true
}

resource "vault_kv_secret" "mail" {
  path      = "${vault_mount.kv.path}/mail"
  data_json = jsonencode({ key = "S3CR3T-CANARY-1" })
}

resource "vault_generic_secret" "chat" {
  path      = "${vault_mount.kv.path}/chat"
  data_json = jsonencode({ key = "S3CR3T-CANARY-2" })
}

resource "vault_kv_secret_backend_v2" "versions" {
  mount        = vault_mount.kv2.path
  max_versions = 5
}

resource "vault_kv_secret_v2" "payments" {
  mount     = vault_kv_secret_backend_v2.versions.mount
  name      = "shop/payments"
  data_json = jsonencode({ key = "S3CR3T-CANARY-3" })
}

resource "vault_identity_entity" "grace" {
  name = "many-grace"
}

resource "vault_identity_entity_alias" "login" {
  name           = "grace"
  canonical_id   = vault_identity_entity.grace.id
  mount_accessor = vault_auth_backend.cert.accessor
}

resource "vault_identity_group" "staff" {
  name = "many-staff"
  type = "external"
}

resource "vault_identity_group_alias" "employees" {
  name           = "employees"
  canonical_id   = vault_identity_group.staff.id
  mount_accessor = vault_ldap_auth_backend.directory.accessor
}

resource "vault_identity_oidc_key" "signing" {
  name               = "many-signing"
  allowed_client_ids = ["*"]
}

resource "vault_identity_oidc_role" "service" {
  name = "many-service"
  key  = vault_identity_oidc_key.signing.name
}

resource "vault_identity_oidc_scope" "groups" {
  name = "many-groups"
}

resource "vault_auth_backend" "azure" {
  type = "azure"
  path = "many-azure"
}

resource "vault_auth_backend" "gcp" {
  type = "gcp"
  path = "many-gcp"
}

resource "vault_azure_auth_backend_role" "machine" {
  backend                = vault_auth_backend.azure.path
  role                   = "machine"
  bound_subscription_ids = ["1"]
}

resource "vault_gcp_auth_backend_role" "account" {
  backend                = vault_auth_backend.gcp.path
  role                   = "account"
  type                   = "iam"
  bound_service_accounts = ["*"]
}

resource "vault_jwt_auth_backend" "tokens" {
  path                   = "many-jwt"
  jwt_validation_pubkeys = [tls_private_key.issuer.public_key_pem]
}

resource "tls_private_key" "issuer" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "vault_jwt_auth_backend_role" "pipeline" {
  backend       = vault_jwt_auth_backend.tokens.path
  role_name     = "pipeline"
  role_type     = "jwt"
  user_claim    = "sub"
  bound_subject = "a"
}

resource "vault_github_auth_backend" "code" {
  path            = "many-github"
  organization    = "acme"
  organization_id = 1
}

resource "vault_github_team" "developers" {
  backend  = vault_github_auth_backend.code.path
  team     = "developers"
  policies = ["a"]
}

resource "vault_github_user" "linus" {
  backend  = vault_github_auth_backend.code.path
  user     = "linus"
  policies = ["a"]
}

resource "vault_consul_secret_backend" "consul" {
  path    = "many-consul"
  address = "127.0.0.1:1"
  token   = "S3CR3T-CANARY-4"
}

resource "vault_consul_secret_backend_role" "agent" {
  backend         = vault_consul_secret_backend.consul.path
  name            = "agent"
  consul_policies = ["a"]
}

resource "vault_rabbitmq_secret_backend" "queue" {
  path              = "many-rabbitmq"
  connection_uri    = "http://127.0.0.1:1"
  username          = "vault"
  password          = "S3CR3T-CANARY-5"
  verify_connection = false
}

resource "vault_rabbitmq_secret_backend_role" "consumer" {
  backend = vault_rabbitmq_secret_backend.queue.path
  name    = "consumer"
  tags    = "management"
}

resource "vault_database_secret_backend_connection" "orders" {
  backend           = vault_mount.database.path
  name              = "orders"
  verify_connection = false
  postgresql { connection_url = "postgresql://127.0.0.1:1/orders" }
}

resource "vault_pki_secret_backend_config_auto_tidy" "tidy" {
  backend         = vault_mount.pki.path
  enabled         = true
  tidy_cert_store = true
}

resource "vault_policy" "read" {
  name   = "many-read"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}

resource "vault_password_policy" "long" {
  name   = "many-long"
  policy = "length = 20\nrule \"charset\" { charset = \"abcdef\" }"
}

resource "vault_quota_rate_limit" "limit" {
  name = "many-limit"
  path = "${vault_mount.transit.path}/"
  rate = 1000
}
