resource "aws_iam_role" "datadog" {
  name = "datadog"
  assume_role_policy = file("trust.json")
}

resource "aws_iam_role_policy_attachment" "datadog" {
  role = aws_iam_role.datadog.name
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

