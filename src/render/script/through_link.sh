# through_link FILE WORD...: pull and push take no -state. In an empty folder they reach the file through a link.
through_link() {
  mkdir -p "$work/$state.root" && cd "$work/$state.root" && ln -sf "$1" terraform.tfstate || exit
  shift
  TF_WORKSPACE=default TF_DATA_DIR=.terraform "$@"
}
