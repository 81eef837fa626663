provider "aws" {
  region = "us-east-1"
}
variable "env" {

}
variable "region" {

}
resource "aws_s3_bucket" "data" {
  bucket = "data-${var.region}"
}
resource "aws_s3_bucket" "regional_logs" {
  bucket = "logs-${var.region}"
}
