#!/bin/sh
# usage: cuda_instructions.sh CUBIN
# Prints the instructions per element of each kernel of cuda_instructions.cu, compiled for sm_90,
# beside the most that would leave it waiting for memory on an H100. doc/cuda.md has the method.
set -eu

# A kernel's subroutines, for the arrays' edges and a division's rare cases, follow its own code and
# are named $KERNEL$... or $__internal_...; each instruction takes 16 bytes.
symbols=$(readelf --wide --symbols "$1")
echo "$symbols" | ${AWK:-awk} '
    function from_hex(text,    value, i) {
        for (i = 1; i <= length(text); i++)
            value = 16 * value + index("0123456789abcdef", substr(text, i, 1)) - 1
        return value
    }
    $4 == "FUNC" {
        section = $(NF - 1)
        is_kernel = $NF !~ /^\$/
        end = is_kernel ? $3 : from_hex($2)
        if (is_kernel)
            sections[$NF] = section
        if (!(section in ends) || end < ends[section])
            ends[section] = end
    }
    function cell(op, format, size,    count, limit) {
        count = ends[sections[op "_" format]] / 16 / (16 / size)
        limit = per_byte * size * (op ~ /_forward$/ ? 2 : 3)
        return sprintf(" %5.0f / %3.0f%s", count, limit, count > limit ? "*" : " ")
    }
    END {
        # H100 SXM: 132 multiprocessors issue for 128 threads a cycle, at 1.755 GHz; 3.35 TB/s.
        per_byte = 132 * 128 * 1.755e9 / 3.35e12
        print "ESTIMATE, not a measurement: instructions per element / most that keep an H100 memory-bound"
        printf "%-36s %9s %12s %12s\n", "", "f32", "f16", "bf16"
        fflush()
        for (name in sections)
            if (sub(/_f32$/, "", name)) {
                printf "%-36s%s%s%s\n", name, cell(name, "f32", 4), cell(name, "f16", 2),
                    cell(name, "bf16", 2) | "sort"
                found = 1
            }
        close("sort")
        print "* over the limit"
        exit !found
    }'
