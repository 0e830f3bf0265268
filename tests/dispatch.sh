#!/bin/sh
# The library picks the widest path that the machine runs. Other tests skip a path that it will
# not pick, so this one makes sure that they skip none without cause.
. "$srcdir/tests/support/tap.sh"

cpu_has() {
    for flag; do
        grep -qw "$flag" /proc/cpuinfo || return
    done
}

machine_runs() {
    case $1 in
        avx2) cpu_has avx2 fma f16c ;;
        avx512) cpu_has avx2 fma f16c avx512f avx512dq avx512bw avx512vl ;;
    esac
}

# picks PATH [SETTING]
picks() {
    picked=$(unset SPECGRAD_ISA; env $2 $EMULATOR tests/support/print_cpu_path)
    echo "it picked $picked"
    [ "$picked" = "$1" ]
}

unknown_cpu=
case $CPU_PATHS in
    *avx*) [ -z "$EMULATOR" ] && [ -r /proc/cpuinfo ] || unknown_cpu="cannot tell what the CPU has" ;;
esac

for path in $CPU_PATHS; do
    if [ "$path" = "$EMULATED_CPU_PATH" ]; then
        tap_check "SPECGRAD_ISA=$path picks the emulated path" picks "$path" "SPECGRAD_ISA=$path"
    elif machine_runs "$path"; then
        widest=$path
        tap_check_if "$unknown_cpu" "SPECGRAD_ISA=$path picks that path" picks "$path" "SPECGRAD_ISA=$path"
    else
        tap_check_if "$unknown_cpu" "SPECGRAD_ISA=$path falls back on this CPU" picks "$widest" "SPECGRAD_ISA=$path"
    fi
done
tap_check_if "$unknown_cpu" "the default is the widest path" picks "$widest"
tap_check_if "$unknown_cpu" "an unknown SPECGRAD_ISA gives the default" picks "$widest" SPECGRAD_ISA=mmx
tap_finish
