resource "aws_api_gateway_rest_api" "internal" { name = "internal" }
resource "aws_api_gateway_resource" "internal" {
  rest_api_id = aws_api_gateway_rest_api.internal.id
  parent_id   = aws_api_gateway_rest_api.internal.root_resource_id
  path_part   = "health"
}
resource "aws_api_gateway_method" "internal" {
  rest_api_id   = aws_api_gateway_rest_api.internal.id
  resource_id   = aws_api_gateway_resource.internal.id
  http_method   = "GET"
  authorization = "NONE"
}
resource "aws_cognito_user_pool" "internal" { name = "internal" }
resource "aws_cognito_user_pool_client" "internal" {
  name            = "web"
  user_pool_id    = aws_cognito_user_pool.internal.id
  generate_secret = true
}
