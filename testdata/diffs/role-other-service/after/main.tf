variable "name" {}
data "aws_iam_policy_document" "ecs" {
  statement {
  actions = ["sts:AssumeRole"]
  principals {
  type = "Service"
  identifiers = ["ecs-tasks.amazonaws.com"]
  }
  }
}

resource "aws_iam_role" "task" {
  name_prefix = var.name
  assume_role_policy = data.aws_iam_policy_document.ecs.json
}

resource "aws_iam_role_policy_attachment" "task_logs" {
  role = aws_iam_role.task.name
  policy_arn = "arn:aws:iam::aws:policy/CloudWatchLogsFullAccess"
}

