resource "aws_iam_role" "newrelic" {
  name = "newrelic"
  assume_role_policy = file("trust.json")
}

resource "aws_iam_role_policy_attachment" "newrelic" {
  role = aws_iam_role.newrelic.name
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

