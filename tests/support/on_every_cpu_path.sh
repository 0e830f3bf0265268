#!/bin/sh
# usage: on_every_cpu_path.sh PROGRAM
# The library reads SPECGRAD_ISA once, so each path needs its own process. This runs a TAP program
# on every path that was built, and joins the results into one stream.

for path in $CPU_PATHS; do
    echo "path $path"
    if [ "$(SPECGRAD_ISA=$path $EMULATOR tests/support/print_cpu_path)" = "$path" ]; then
        SPECGRAD_ISA=$path $EMULATOR "$@" || echo "not ok - the program succeeds (status $?)"
    else
        echo "ok - the tests run # SKIP this machine does not run $path"
        echo 1..1
    fi
done | ${AWK:-awk} '
    /^path / { path = $2; paths++; next }
    /^1\.\./ { plans++; next }
    /^(not )?ok / { sub(/ok [0-9]* ?- /, "ok " ++count " - " path ": ") }
    { print }
    END { if (paths && plans == paths) print "1.." count }'
