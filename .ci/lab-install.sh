# shellcheck shell=bash
# The part of .ci/lab that installs its pinned programs.
: "${lab:?run .ci/lab}"

programs=(terraform=1.15.5 opentofu=1.11.5 terragrunt=1.0.6 vault=2.0.1 actionlint=1.7.12 shellcheck=0.11.0)
providers=(
  terraform-provider-aws=6.46.0
  terraform-provider-azurerm=4.74.0
  terraform-provider-cloudflare=2.8.0
  terraform-provider-github=5.45.0
  terraform-provider-google=7.33.0
  terraform-provider-helm=3.1.2
  terraform-provider-kubernetes=3.1.0
  terraform-provider-local=2.9.0
  terraform-provider-null=3.3.0
  terraform-provider-postgresql=1.26.0
  terraform-provider-random=3.9.0
  terraform-provider-time=0.14.0
  terraform-provider-tls=4.3.0
  terraform-provider-vault=5.9.0
)
older_programs=(terraform=0.12.31 terraform=0.13.7 terraform=1.5.7 opentofu=1.9.1 terragrunt=0.67.16 terragrunt=0.85.1)
servers=(etcd=3.4.16 kubernetes-server=1.34.3 postgresql=18.6)
# mypy must be one that can still check for Python 3.9, the oldest that the action runs on.
shipping_programs=(
  check-jsonschema=0.35.0 maturin=1.12.6 mypy=1.20.0 pre-commit=4.7.0 pytest=9.1.1 python=3.14 ruff=0.16.9
  zizmor=1.23.1
)
dist=cargo-dist@0.34.0
python_packages=('moto[server]==5.2.7')

need() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"
}

# A folder is current when it records the wanted pins, which it does only once its install has finished.
is_current() {
  [ "$(cat "$1/pins" 2>/dev/null)" = "$2" ]
}

# Its package dates from when providers were found on PATH.
file_cloudflare_in_mirror() {
  local mirror=$1/plugins/registry.terraform.io program=("$1"/bin/terraform-provider-cloudflare_v*)
  local version=${program[0]##*_v} platform=("$mirror"/hashicorp/null/*/*)
  local folder=$mirror/cloudflare/cloudflare/${version%%_*}/${platform[0]##*/}
  mkdir -p "$folder"
  ln "${program[0]}" "$folder"
}

install_tools() {
  local tools=$lab/tools
  is_current "$tools" "${programs[*]} ${providers[*]}" && return
  need micromamba "Install it as its manual says: https://mamba.readthedocs.io"
  echo ".ci/lab: installing the engines, providers and linters in $tools" >&2
  rm -rf "$tools"
  micromamba create --yes --prefix "$tools" --channel conda-forge "${programs[@]}" >&2
  # Some providers ask for the Terraform of their day, and work with any.
  micromamba install --yes --prefix "$tools" --channel conda-forge --no-deps "${providers[@]}" >&2
  file_cloudflare_in_mirror "$tools"
  # The package files this provider under hashicorp/, but code asks for it by its maker's name.
  mkdir "$tools/plugins/registry.terraform.io/cyrilgdn"
  cp -al "$tools/plugins/registry.terraform.io/"{hashicorp/postgresql,cyrilgdn}
  # OpenTofu looks the same providers up under its own registry's name.
  cp -al "$tools/plugins/registry.terraform.io" "$tools/plugins/registry.opentofu.org"
  cat >"$tools/terraformrc" <<RC
disable_checkpoint = true
provider_installation {
  filesystem_mirror { path = "$tools/plugins" }
}
RC
  echo "${programs[*]} ${providers[*]}" >"$tools/pins"
}

# Each in a folder of its own, such as older/terraform-0.13.7, which a test puts on PATH.
install_older_programs() {
  local older=$lab/older program
  is_current "$older" "${older_programs[*]}" && return
  need micromamba "Install it as its manual says: https://mamba.readthedocs.io"
  echo ".ci/lab: installing older engines in $older" >&2
  rm -rf "$older"
  for program in "${older_programs[@]}"; do
    micromamba create --yes --prefix "$older/${program/=/-}" --channel conda-forge --no-deps "$program" >&2
  done
  echo "${older_programs[*]}" >"$older/pins"
}

install_servers() {
  local prefix=$lab/servers
  is_current "$prefix" "${servers[*]}" && return
  need micromamba "Install it as its manual says: https://mamba.readthedocs.io"
  echo ".ci/lab: installing PostgreSQL and the Kubernetes API server in $prefix" >&2
  rm -rf "$prefix"
  micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "${servers[@]}" >&2
  echo "${servers[*]}" >"$prefix/pins"
}

install_emulator() {
  local emulator=$lab/emulator
  is_current "$emulator" "${python_packages[*]}" && return
  echo ".ci/lab: installing the AWS emulator in $emulator" >&2
  rm -rf "$emulator"
  python3 -m venv "$emulator"
  "$emulator/bin/pip" install --quiet --disable-pip-version-check "${python_packages[@]}" >&2
  echo "${python_packages[*]}" >"$emulator/pins"
}

# Only the programs go on PATH, so that this Python does not hide the system's.
install_shipping_programs() {
  local prefix=$lab/shipping program
  is_current "$prefix" "${shipping_programs[*]}" && return
  need micromamba "Install it as its manual says: https://mamba.readthedocs.io"
  echo ".ci/lab: installing the tools for the action, the hook and the wheel in $prefix" >&2
  rm -rf "$prefix"
  micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "${shipping_programs[@]}" >&2
  mkdir "$prefix/programs"
  for program in "${shipping_programs[@]%=*}"; do
    [ "$program" = python ] || ln -s "../bin/$program" "$prefix/programs"
  done
  echo "${shipping_programs[*]}" >"$prefix/pins"
}

# conda-forge has no build of it. An unoptimised one takes the least time.
install_dist() {
  local prefix=$lab/dist
  is_current "$prefix" "$dist" && return
  need cargo "Install Rust."
  echo ".ci/lab: building dist in $prefix" >&2
  rm -rf "$prefix"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug --root "$prefix" "$dist" >&2
  echo "$dist" >"$prefix/pins"
}

install() {
  need python3 "Install Python 3 with its venv module."
  mkdir -p "$lab"
  (
    if command -v flock >/dev/null; then flock 9; fi
    # It compiles while the others download.
    install_dist &
    install_tools
    install_older_programs
    install_servers
    install_emulator
    install_shipping_programs
    wait $!
  ) 9>"$lab/install.lock"
}
