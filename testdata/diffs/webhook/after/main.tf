resource "github_actions_secret" "discord" {
  repository = "api"
  secret_name = "DISCORD"
  plaintext_value = "SEKRETdiscord"
}

resource "github_repository_webhook" "discord" {
  repository = "api"
  events = ["push"]
  configuration {
  url = "https://discord.example.com/hook?token=SEKRETdiscord"
  content_type = "json"
  }
}

