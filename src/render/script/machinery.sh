# ---- The rest is the same in every script ----

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

# Changes to the first of these folders that holds a root module.
enter() {
  for folder; do
    for file in "$folder"/*.tf "$folder"/*.tf.json "$folder"/*.tofu "$folder"/*.tofu.json \
      "$folder/terragrunt.hcl" "$folder/terragrunt.hcl.json"; do
      if [ -f "$file" ]; then
        cd -P "$folder" || exit
        return
      fi
    done
  done
  fail "no root module in any of: $*"
}

# run VERB ARGUMENT...: one of the engine's `state` commands.
run() {
  verb=$1
  shift
  engine "$@" </dev/null
}

# Moves $3 in the file $1 to $4 in the file $2. With -state, the engine touches nothing but these files.
edit() {
  if [ "$1" = "$2" ]; then
    run mv -state="$1" -backup="$work/unused" "$3" "$4"
  else
    run mv -state="$1" -state-out="$2" -backup="$work/unused" -backup-out="$work/unused" "$3" "$4"
  fi >/dev/null || fail "$(name "$state"): cannot move $3"
}

# move FROM TO
move() {
  say "  $1 -> $2"
  edit "$work/$state.next" "$work/$state.next" "$1" "$2"
}

# take STATE FROM TO [PARKED]: from a copy of another state, which is never pushed.
take() {
  say "  $2 in $(name "$1") -> $3"
  if is_at "$1" halfway; then set -- "$1" "${4:-$2}" "$3"; fi
  edit "$work/$1.donor" "$work/$state.next" "$2" "$3"
}

# drop ADDRESS: unlike `state rm`, a move never takes a keyless instance's siblings with it.
drop() {
  say "  $1 leaves"
  edit "$work/$state.next" "$work/$state.dropped" "$1" "$1"
}

is_at() { [ "$(cat "$work/$1.stage")" = "$2" ]; }

pull() {
  run pull >"$work/output" || fail "$(name "$state"): cannot read the state"
  # Wrappers and hooks print around the state.
  LC_ALL=C awk '
    /^\{"version": ?[0-9].*"serial"/ { print; exit }
    previous == "{" && /^ +"version": [0-9]+,/ && !inside { print previous; inside = 1 }
    inside { print; if (/^\}/) exit }
    { previous = $0; sub(/\r$/, "", previous) }
  ' "$work/output" >"$work/$state.pulled"
  # A push without a lineage overwrites anything. A new state has none, but gets one if it starts as an empty file.
  if grep -q '"lineage": *"[^"]' "$work/$state.pulled"; then
    cp "$work/$state.pulled" "$work/$state.next"
  elif grep -q '"instances"' "$work/$state.pulled"; then
    fail "$(name "$state"): the state has no lineage, so a push could overwrite a newer one. Use \"tfmoved script --plain\"."
  else
    : >"$work/$state.next"
  fi
}

# Every edit raises the serial. Set back to one above the pulled one, it makes the engine refuse the
# push if anyone has written in between.
push() {
  serial=$(LC_ALL=C tr ',' '\n' <"$work/$state.pulled" 2>/dev/null | LC_ALL=C sed -n '/"serial"/{s/[^0-9]//g;p;q;}')
  LC_ALL=C sed "1,/\"serial\"/s/\"serial\": *[0-9]*/\"serial\": $((${serial:-0} + 1))/" "$work/$state.next" >"$work/$state.push"
  case " $touched " in *" $state "*) ;; *) touched="$state $touched" ;; esac
  run push "$work/$state.push" >&2 ||
    fail "$(name "$state"): the push failed. The state may be locked, or someone may have written to it since it was read."
  : >"$work/$state.pushed"
  say "$(name "$state"): pushed"
}

# Prints the stage that the state in the file $1 is at (before, halfway or after), or else what does not fit.
stage_of() {
  # With no quote left inside a string, every second record is a string, and the others are what lies between.
  LC_ALL=C sed 's/\\\\/\\u005c/g; s/\\"/\\u0022/g' "$1" | LC_ALL=C awk '
    function checksum(text,    sum, i) {
      gsub(/\\u....|\\.|[^0-9a-zA-Z]/, "", text)
      for (i = 1; i <= length(text); i++)
        sum = (sum * 67 + index("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", substr(text, i, 1))) % 997
      return sum
    }
    function misfit(stage,    row, address, used) {
      if (planned != "" && planned != "lineage " at[1, "lineage"]) return "it has another lineage"
      for (row = 1; row <= rows; row++) {
        if ((address = place[stage, row]) == "?") used[place["before", row]]
        if (address == "-" || address == "?") continue
        used[address]
        if (!(address in stored)) return address " is missing"
        if (mark[row] != "any" && !((address, mark[row]) in marks) && mark[row] != "checksum " (sums[address] + 0))
          return address " is another object"
      }
      for (address in stored)
        if (!(address in used) && (address in listed || was_empty && stage == "before")) return address " is already there"
      return ""
    }
    !json {
      split($0, column, "\t")
      if (column[3] ~ /^lineage /) planned = column[3]
      if (column[3] == "empty") was_empty = 1
      mark[++rows] = column[3]
      listed[place["before", rows] = column[1]]
      listed[place["after", rows] = column[2]]
      listed[place["halfway", rows] = (4 in column ? column[4] : column[2])]
      if (column[3] ~ /^checksum /) summed[column[1]] = summed[column[2]] = summed[column[4]] = 1
      next
    }
    FNR % 2 == 0 { text = $0; next }
    {
      gsub(/[ \t\r\n]/, "")
      if (/^:/) key[depth] = text; else if (depth <= 5) at[depth, key[depth]] = text
      if (depth == 5 && key[5] == "index_key") index_key = match($0, /^:[0-9]+/) ? "[" substr($0, 2, RLENGTH - 1) "]" : "[\"" text "\"]"
      # The engines write all that makes up an address before the attributes.
      if (depth == 5 && /^:/ && text ~ /^attributes/ && key[1] == "resources" && at[3, "mode"] == "managed") {
        stored[address = (at[3, "module"] == "" ? "" : at[3, "module"] ".") at[3, "type"] "." at[3, "name"] index_key]
        is_read = address in listed && at[5, "deposed"] == ""
      }
      if (is_read && depth == 6 && !/^:/ && key[5] ~ /^attributes/) {
        marks[address, key[6] " " text]
        if (address in summed) sums[address] = (sums[address] + checksum(text)) % 997
      }
      for (i = 1; i <= length($0); i++) {
        character = substr($0, i, 1)
        if (character == "{" || character == "[") depth++
        if (character != "}" && character != "]") continue
        if (depth == 5) is_read = index_key = at[5, "deposed"] = ""
        if (depth-- == 3) at[3, "module"] = ""
      }
    }
    END {
      if (misfit(first) == "") print first
      else if (misfit("after") == "") print "after"
      else if (misfit("halfway") == "") print "halfway"
      else print misfit(first)
    }
  ' first="$2" "$work/$state.objects" json=1 RS='"' -
}

finish() {
  status=$?
  trap '' HUP INT TERM PIPE
  set +e
  if [ -z "$touched" ]; then
    rm -rf "$backups"
    [ "$status" -eq 0 ] || say 'This run changed no state.'
  elif [ "$status" -eq 0 ]; then
    rm -rf "$work"
    say "Done. Plan again to check, then delete the backups, which hold any secrets in the clear: $backups"
  else
    explain_failure
    rm -rf "$work"
  fi
  exit "$status"
}

explain_failure() {
  say 'Every object is still in at least one state. Do not apply until this is settled.'
  for state in $states; do
    case " $touched " in
      *" $state "*) if [ -f "$work/$state.pushed" ]; then result='pushed'; else result='its push did not succeed'; fi ;;
      *) result='not changed by this run' ;;
    esac
    say "  $(name "$state"): $result"
  done
  say 'To go on, run this script again: it does only what is left.'
  say 'To go back, run the script from "tfmoved script --undo". As a last resort, "state push -force" the'
  say 'backups in this order, which also discards whatever others have written since:'
  for state in $touched; do
    say "  $(name "$state"): $backups/$state.tfstate"
  done
}

main() {
  [ $# -eq 0 ] || fail 'this script takes no arguments'
  unset CDPATH TF_CLI_ARGS
  umask 077
  touched=
  backups=$(mktemp -d "${TFMOVED_BACKUP_DIR:-${TMPDIR:-/tmp}}/tfmoved-backup.XXXXXX")
  case $backups in /*) ;; *) backups=$PWD/$backups ;; esac
  work=$backups/work
  trap finish EXIT
  trap 'exit 1' HUP INT TERM PIPE
  mkdir "$work"

  for state in $states; do
    objects >"$work/$state.objects"
    pull
    # A state that stood in for both ends of a move would drop what it seems to have received.
    for other in "$backups"/*.tfstate; do
      if [ -s "$other" ] && grep -q '"instances"' "$other" && cmp -s "$other" "$work/$state.pulled"; then
        fail "$(name "$state"): two of the folders lead to this one state. Run the script from where tfmoved ran."
      fi
    done
    cp "$work/$state.pulled" "$backups/$state.tfstate"
    cp "$work/$state.pulled" "$work/$state.donor"
    stage=$(stage_of "$work/$state.pulled" before)
    case $stage in
      before | halfway | after) echo "$stage" >"$work/$state.stage" ;;
      *) fail "$(name "$state"): this is not the state that was planned: $stage.
Check the workspace and the backend, then plan and run tfmoved again. If the object has only drifted,
save that first with \"apply -refresh-only\"." ;;
    esac
    case " $files " in *" $state "*) echo 'only read' >"$work/$state.stage" ;; esac
  done

  for state in $states; do
    if is_at "$state" before; then
      say "$(name "$state"): in a private copy,"
      moves
      stage=$(stage_of "$work/$state.next" after)
      case $stage in halfway | after) ;; *) fail "$(name "$state"): the moves went wrong: $stage" ;; esac
    elif is_at "$state" after; then
      say "$(name "$state"): already moved"
    fi
  done

  for state in $states; do
    if is_at "$state" before; then push; fi
  done

  for state in $keepers; do
    if is_at "$state" after; then continue; fi
    pull
    stage=$(stage_of "$work/$state.pulled" halfway)
    [ "$stage" = halfway ] || fail "$(name "$state"): someone has changed the state: $stage"
    say "$(name "$state"): in a private copy,"
    releases
    push
  done
}

main "$@"
