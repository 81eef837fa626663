//! The configuration beside the plans of the shapes that are about reading code.

const SUBNETS: &str = "resource \"aws_subnet\" \"net\" {\n  for_each = var.ranges\n}\n";
const LOOKUP: &str = r#"resource "aws_route_table_association" "net" {
  for_each  = var.ranges
  subnet_id = lookup(aws_subnet.net, each.key).id
}
"#;
const CALL: &str = r#"module "app" {
  source   = "./app"
  for_each = aws_subnet.net
  key      = each.key
  subnets  = aws_subnet.net
}
"#;
const MODULE: &str = r#"variable "key" {}
variable "subnets" {
  type = map(object({ id = string, cidr_block = string }))
}
resource "aws_route_table_association" "net" {
  subnet_id = var.subnets[var.key].id
}
"#;

/// Each file's path and text.
pub fn files(shape: &str, size: usize) -> Vec<(&'static str, String)> {
    let repeated = |part: fn(usize) -> String| (0..size).map(part).collect::<String>();
    let with_local =
        |value: String| format!("resource \"aws_route53_record\" \"host\" {{}}\nlocals {{\n  large = {value}\n}}\n");
    match shape {
        "lookup" => vec![("main.tf", [SUBNETS, LOOKUP].concat())],
        "module-map" => vec![("main.tf", [SUBNETS, CALL].concat()), ("app/main.tf", MODULE.to_owned())],
        "big-map" => vec![("main.tf", with_local(format!("{{\n{}}}", repeated(|key| format!("k{key} = {key}\n")))))],
        "conditions" => vec![("main.tf", with_local(repeated(|case| format!("var.n == {case} ? {case} : ")) + "0"))],
        _ => Vec::new(),
    }
}
