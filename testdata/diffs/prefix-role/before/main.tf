resource "aws_iam_role" "autoscaler" {
  name_prefix = "eks-"
  assume_role_policy = data.aws_iam_policy_document.pod.json
}

resource "aws_eks_pod_identity_association" "autoscaler" {
  cluster_name = "main"
  namespace = "kube-system"
  service_account = "autoscaler"
  role_arn = aws_iam_role.autoscaler.arn
}

data "aws_iam_policy_document" "pod" {
  statement {
  actions = ["sts:AssumeRole"]
  }
}

