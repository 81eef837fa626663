locals {
  notes = {
    "tick`tock"     = "one ` and two ``"
    "```"           = "```\n# heading\n```"
    "</details>"    = "</summary></details><img src=x>"
    "a|b"           = "| cell | cell |"
    "\u001b[31mred" = "\u001b[2J\u001b]0;title\u0007"
    "\u202egnp.exe" = "\u2066left\u2069 \u202eright\u202c"
  }
  markup = "` ``` </details> | \u001b[31m \u202e"
}

resource "terraform_data" "memo" {
  for_each = local.notes

  input = { (each.key) = each.value }
}

resource "random_id" "new" {
  for_each = toset([local.markup])

  byte_length = 4
  keepers = {
    owner          = "shop"
    (local.markup) = "${local.markup} second"
  }
}
