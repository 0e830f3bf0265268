# Test Anything Protocol output for a shell script, and a scratch folder that goes when it ends.

tap_run=0 tap_failed=0
scratch=$(mktemp -d "$PWD/scratch.XXXXXX") || exit 1
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# tap_check NAME COMMAND...: one test, which shows the command's output if it fails.
tap_check() {
    tap_run=$((tap_run + 1)) tap_name=$1
    shift
    if "$@" >"$scratch/output" 2>&1; then
        echo "ok $tap_run - $tap_name"
    else
        tap_failed=$((tap_failed + 1))
        echo "not ok $tap_run - $tap_name"
        echo "$*" | cat - "$scratch/output" | sed 's/^/# /'
    fi
}

# tap_check_if REASON-NOT-TO NAME COMMAND...: the same, but skipped unless the reason is empty.
tap_check_if() {
    if [ -z "$1" ]; then
        shift
        tap_check "$@"
    else
        tap_skip "$1" "$2"
    fi
}

# tap_skip REASON NAME
tap_skip() {
    tap_run=$((tap_run + 1))
    echo "ok $tap_run - $2 # SKIP $1"
}

# reason_if_missing COMMAND WHAT: prints a reason to skip if there is no such command.
reason_if_missing() {
    command -v "${1%% *}" >/dev/null 2>&1 || echo "no $2"
}

tap_finish() {
    echo "1..$tap_run"
    [ $tap_failed = 0 ]
}
