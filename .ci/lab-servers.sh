# shellcheck shell=bash
# The part of .ci/lab that runs its servers.
#
# There may be no network namespace, and then the user's own servers are in reach. So each server takes a free port,
# and no client learns that port until the server's own log says that it listens there.
: "${lab:?run .ci/lab}"

start_servers() {
  local bin=$lab/servers/bin data=${scratch:?}/servers secret ports
  mkdir "$data"
  secret=$("$bin/openssl" rand -hex 16)
  read -r -a ports < <(free_ports 7)
  local postgresql=("${ports[@]:0:2}") etcd=("${ports[@]:2:2}") vault=("${ports[@]:4:2}") kubernetes=${ports[6]}

  launch etcd KILL run_etcd "${etcd[@]}"
  launch emulator KILL exec "$lab/emulator/bin/moto_server" --host 127.0.0.1 --port 0
  launch postgresql QUIT run_postgresql "${postgresql[0]}"
  launch second-postgresql QUIT run_postgresql "${postgresql[1]}"
  launch vault KILL run_vault "${vault[0]}"
  launch second-vault KILL run_vault "${vault[1]}"
  await etcd logs 'serving insecure client requests'
  launch kubernetes KILL run_kubernetes "$kubernetes" "${etcd[0]}"

  await emulator logs 'Running on http://127.0.0.1:[0-9]'
  AWS_ENDPOINT_URL=http://localhost:$(sed -n 's|.*Running on http://127\.0\.0\.1:\([0-9]*\).*|\1|p' "$data/emulator.log")
  export AWS_ENDPOINT_URL

  await postgresql logs 'ready to accept connections'
  await second-postgresql logs 'ready to accept connections'
  export PGPORT=${postgresql[0]} PGUSER=postgres PGPASSWORD=$secret PGSSLMODE=disable
  export TF_VAR_second_postgresql_port=${postgresql[1]}

  # The last line of the banner, which comes once the `secret` mount exists.
  await vault logs 'Development mode should NOT be used'
  await second-vault logs 'Development mode should NOT be used'
  export VAULT_ADDR=http://127.0.0.1:${vault[0]} VAULT_TOKEN=$secret
  export TF_VAR_vault_address=$VAULT_ADDR TF_VAR_second_vault_address=http://127.0.0.1:${vault[1]}

  await kubernetes logs 'Serving securely on'
  KUBE_CLUSTER_CA_CERT_DATA=$(cat "$data/kubernetes/apiserver.crt")
  export KUBE_HOST=https://127.0.0.1:$kubernetes KUBE_TOKEN=$secret KUBE_CLUSTER_CA_CERT_DATA
  await kubernetes kubernetes_is_ready
}

stop_servers() {
  local file pid signal
  for file in "${scratch:?}"/servers/*.pid; do
    [ -f "$file" ] || continue
    read -r pid signal <"$file"
    kill "-$signal" "$pid" || true
    wait "$pid" || true
  done 2>/dev/null
}

# The port after each one is free too, because Vault takes it for its cluster.
free_ports() {
  python3 - "$1" <<'PYTHON'
import contextlib, socket, sys
held, ports = [], []
while len(ports) < int(sys.argv[1]):
    held.append(socket.create_server(("127.0.0.1", 0)))
    port = held[-1].getsockname()[1]
    with contextlib.suppress(OSError, OverflowError):
        held.append(socket.create_server(("127.0.0.1", port + 1)))
        ports.append(port)
print(*ports)
PYTHON
}

# launch NAME SIGNAL COMMAND...: COMMAND ends with `exec`, so that SIGNAL stops the server itself.
launch() {
  local name=$1
  : >"$data/$name.log"
  "${@:3}" >>"$data/$name.log" 2>&1 </dev/null &
  echo "$! $2" >"$data/$name.pid"
}

# await NAME TEST...
await() {
  local name=$1 pid deadline=$((SECONDS + 180))
  read -r pid _ <"$data/$name.pid"
  while kill -0 "$pid" 2>/dev/null && [ "$SECONDS" -lt "$deadline" ]; do
    if "${@:2}"; then return; fi
    sleep 0.2
  done
  tail -n 20 "$data/$name.log" >&2
  fail "the $name server did not start"
}

logs() {
  grep -q "$1" "$data/$name.log"
}

run_postgresql() {
  local home=$data/$name guest=(env)
  mkdir "$home"
  echo "$secret" >"$home/password"
  # It refuses to run as root.
  if [ "$(id -u)" = 0 ]; then
    guest=(unshare --map-user=1000 --map-group=1000)
    if ! "${guest[@]}" true 2>/dev/null; then
      guest=(setpriv --reuid=65534 --regid=65534 --clear-groups)
      chmod o+x "$scratch" "$data"
      chown -R 65534:65534 "$home"
    fi
  fi
  cd "$home" || return
  PGPORT=$1
  # Terraform 0.13 does not speak SCRAM.
  "${guest[@]}" "$bin/initdb" --pgdata cluster --username postgres --auth password --pwfile password \
    --encoding UTF8 --no-locale --no-sync
  exec "${guest[@]}" "$bin/postgres" -D cluster -h 127.0.0.1 -k '' -F
}

run_vault() {
  HOME=$data VAULT_DEV_ROOT_TOKEN_ID=$secret exec vault server -dev -dev-no-store-token -log-level=error \
    -dev-listen-address="127.0.0.1:$1"
}

run_etcd() {
  local client=http://127.0.0.1:$1 peer=http://127.0.0.1:$2
  exec "$bin/etcd" --data-dir "$data/etcd" --unsafe-no-fsync --listen-client-urls "$client" \
    --advertise-client-urls "$client" --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" \
    --initial-cluster "default=$peer"
}

# It has no controllers: objects are stored, but nothing runs and no namespace finishes deleting.
run_kubernetes() {
  local home=$data/kubernetes
  mkdir "$home"
  "$bin/openssl" genrsa -out "$home/accounts.key" 2048
  echo "$secret,admin,1,system:masters" >"$home/tokens"
  exec "$bin/kube-apiserver" --etcd-servers "http://127.0.0.1:$2" --cert-dir "$home" --token-auth-file "$home/tokens" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$1" --endpoint-reconciler-type none \
    --service-cluster-ip-range 10.96.0.0/16 --service-account-{key-file,signing-key-file}="$home/accounts.key" \
    --service-account-issuer lab --disable-admission-plugins ServiceAccount
}

kubernetes_is_ready() {
  python3 - 2>/dev/null <<'PYTHON'
import os, ssl, urllib.request
trust = ssl.create_default_context(cadata=os.environ["KUBE_CLUSTER_CA_CERT_DATA"])
trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
for path in "/readyz", "/api/v1/namespaces/default":
    headers = {"Authorization": "Bearer " + os.environ["KUBE_TOKEN"]}
    urllib.request.urlopen(urllib.request.Request(os.environ["KUBE_HOST"] + path, headers=headers), context=trust, timeout=5)
PYTHON
}
