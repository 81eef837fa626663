moved {
  from = module.site_1
  to   = module.web_2
}

moved {
  from = module.site_2
  to   = module.web_1
}
