# through_plan TERRAGRUNT ENGINE WORD...: the unit's mock outputs serve only `plan`, so the words run in its place.
through_plan() {
  cat >"$work/engine" <<'RELAY'
#!/bin/sh
set -f
IFS='
'
[ "$1" != plan ] || set -- $TFMOVED_INSTEAD
exec "$TFMOVED_ENGINE" "$@"
RELAY
  chmod +x "$work/engine"
  TFMOVED_ENGINE=$2 TFMOVED_INSTEAD=$(shift 2 && printf '%s\n' "$@") "$1" run --tf-forward-stdout --tf-path "$work/engine" -- plan
}
