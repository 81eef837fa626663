resource "aws_api_gateway_rest_api" "partners" { name = "partners" }
resource "aws_api_gateway_resource" "partners" {
  rest_api_id = aws_api_gateway_rest_api.partners.id
  parent_id   = aws_api_gateway_rest_api.partners.root_resource_id
  path_part   = "health"
}
resource "aws_api_gateway_method" "partners" {
  rest_api_id   = aws_api_gateway_rest_api.partners.id
  resource_id   = aws_api_gateway_resource.partners.id
  http_method   = "GET"
  authorization = "NONE"
}
resource "aws_cognito_user_pool" "partners" { name = "partners" }
resource "aws_cognito_user_pool_client" "partners" {
  name            = "web"
  user_pool_id    = aws_cognito_user_pool.partners.id
  generate_secret = true
}
