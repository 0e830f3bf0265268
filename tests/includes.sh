#!/bin/sh
# Includes run one way, down the layers, and never in a cycle.
. "$srcdir/tests/support/tap.sh"

# includes_in ROOT: prints "includer included" for each include of a file of the tree.
includes_in() (
    cd "$1" && find . -name '*.[ch]' -o -name '*.cu' | sed 's|^\./||' |
        grep -E '^(bench|tests|oracle|harness|lib|include)/' | $AWK '
        { files[$0] }
        END {
            for (file in files) {
                while ((getline line <file) > 0) {
                    if (line !~ /^[ \t]*#[ \t]*include[ \t]*["<]/) continue
                    split(line, parts, /["<>]/)
                    beside = file
                    sub(/[^\/]*$/, "", beside)
                    beside = beside parts[2]
                    while (sub(/[^\/.]+\/\.\.\//, "", beside)) continue
                    if (beside in files) print file, beside
                    else if (parts[2] in files) print file, parts[2]
                    else if (("include/" parts[2]) in files) print file, "include/" parts[2]
                }
                close(file)
            }
        }'
)

goes_only_down() {
    includes_in "$1" | $AWK '
        function layer(path) { return index("include lib harness oracle bench", top(path)) }
        function top(path) { sub(/\/.*/, "", path); return path == "tests" ? "bench" : path }
        layer($1) < layer($2) { print $1 " includes " $2; upward = 1 }
        END { exit upward || NR == 0 }'
}

# Only some versions of tsort fail on a cycle, but all complain.
has_no_cycle() {
    ! includes_in "$1" | tsort 2>&1 >/dev/null | grep .
}

# is_caught CHECK INCLUDE: a small tree passes, but not once lib/b.h has the include.
is_caught() {
    mkdir -p "$scratch/lib/plan" "$scratch/harness"
    echo '#include "../b.h"' >"$scratch/lib/plan/a.h"
    : >"$scratch/lib/b.h"
    : >"$scratch/harness/c.h"
    $1 "$scratch" && echo "#include \"$2\"" >"$scratch/lib/b.h" && ! $1 "$scratch"
}

tap_check "no file includes one of a higher layer" goes_only_down "$srcdir"
tap_check "no file includes itself through others" has_no_cycle "$srcdir"
tap_check "control: an upward include is seen" is_caught goes_only_down harness/c.h
tap_check "control: a cycle is seen" is_caught has_no_cycle lib/plan/a.h
tap_finish
