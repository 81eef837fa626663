resource "github_actions_secret" "slack" {
  repository = "api"
  secret_name = "SLACK"
  plaintext_value = "SEKRETslack"
}

resource "github_repository_webhook" "slack" {
  repository = "api"
  events = ["push"]
  configuration {
  url = "https://slack.example.com/hook?token=SEKRETslack"
  content_type = "json"
  }
}

