provider "aws" {
  region = "us-east-1"
}
variable "env" {

}
variable "region" {

}
resource "aws_s3_bucket" "data" {
  bucket = "data-${var.env}"
}
resource "aws_s3_bucket" "env_logs" {
  bucket = "logs-${var.env}"
}
