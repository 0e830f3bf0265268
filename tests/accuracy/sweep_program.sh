#!/bin/sh
# specgrad-sweep, as its users meet it.
. "$srcdir/tests/support/tap.sh"

sweep() {
    $EMULATOR oracle/specgrad-sweep "$@"
}

# exits STATUS PATTERN ARGUMENT...
exits() {
    status=$1 pattern=$2
    shift 2
    sweep "$@" >"$scratch/said" 2>&1
    actual=$?
    cat "$scratch/said"
    [ $actual = "$status" ] && grep -q -e "$pattern" "$scratch/said"
}

depends_on_seed_alone() {
    set -- beta_grad_a --dtype f64 --count 20 "$@"
    first=$(OMP_NUM_THREADS=1 sweep "$@" --seed 7) &&
        [ "$first" = "$(OMP_NUM_THREADS=3 sweep "$@" --seed 7)" ] &&
        [ "$first" != "$(sweep "$@" --seed 8)" ]
}

writes_each_sample() {
    sweep gamma_grad --dtype f32 --count 30 --a 4 --x sd:1:2 --csv "$scratch/samples.csv" &&
        awk -F, 'NR > 1 && $3 >= 6 && $3 <= 8 && $4 == 4 { n++ } END { exit n != 30 || NR != 31 }' \
            "$scratch/samples.csv"
}

interrupt_keeps_old_csv() {
    mkdir "$scratch/csv" && echo old >"$scratch/csv/run.csv" || return 1
    $EMULATOR oracle/specgrad-sweep softplus --count 1000000000 --csv "$scratch/csv/run.csv" \
        >"$scratch/table" &
    while [ ! -s "$scratch/table" ] && kill -0 $!; do sleep 0.1; done
    kill $! || return 1
    wait $!
    [ "$(ls "$scratch/csv")" = run.csv ] && [ "$(cat "$scratch/csv/run.csv")" = old ]
}

tap_check "--help prints the usage" exits 0 '^Usage' --help
tap_check "--list gives parameters and defaults" exits 0 '^softplus(x, beta=1, threshold=20)' --list
tap_check "a sweep prints its row" exits 0 '^| softplus_grad(beta = 2) | f32 in f64 | 0.51 |' \
    softplus_grad --dtype f32 --accumulate f64 --param beta=2 --count 100
tap_check "'all' reaches the activations" exits 0 '^| atanh_grad2 | bf16' \
    all --dtype bf16 --count 1
tap_check "--exhaustive takes a 16-bit dtype" exits 0 '^| log_sigmoid | f16' \
    log_sigmoid --exhaustive --dtype f16
tap_check "a name selects one tail and output" exits 0 '^| beta_log_sf_from_log.d_da | f64 | 1e-13 |' \
    beta_log_sf_from_log.d_da --dtype f64 --count 5 --a 1e9 --b 1e9 --x z:-3:3
tap_check "a row of several outputs names the worst" exits 0 '| dirichlet_kl\.[a-z_]* at .* of 4) |$' \
    dirichlet_kl --dtype f32 --count 8 --length 4 --x near:1e-6:1e-3
tap_check "--beyond asks for the sign alone" exits 0 '^| lbeta (beyond) | f64 | sign |' \
    lbeta --beyond --count 5
tap_check "--exhaustive takes a special function" exits 0 '^| digamma | bf16' \
    digamma --exhaustive --dtype bf16
tap_check "a result past the bound gives status 1" exits 1 'past its bound' \
    softplus --dtype f32 --count 100 --bound 0.01
tap_check "--accumulate f32 has its own bound" exits 0 '^| beta_kl | f32 in f32 | 3e-05 |' \
    beta_kl --dtype f32 --accumulate f32 --count 20
for function in gamma_grad beta_grad_a lgamma; do
    tap_check "control: $function in f32 misses the default's accuracy" exits 1 'in f32 is past' \
        $function --dtype f32 --accumulate f32 --count 60 --bound 0.6
done
for function in gamma_log_prob beta_entropy dirichlet_kl; do
    tap_check "control: so does $function" exits 1 'in f32 is past' \
        $function --dtype f32 --accumulate f32 --count 40 --bound 1.2e-7
done
tap_check "the table depends on the seed and not on the threads" depends_on_seed_alone
tap_check "so does a climb's" depends_on_seed_alone --climb
tap_check "a climb moves the parameters, and prints a test case" \
    exits 1 '^| stanh(a = .*`{"stanh", SG_F32, .length = 1, ARGUMENTS(.*), .parameters = {.*}},` |$' \
    stanh --climb --dtype f32 --count 2000 --bound 1
tap_check "a climb takes rows" exits 0 '`{"dirichlet_backward", SG_F32, .length = ' \
    dirichlet_backward --climb --dtype f32 --count 100 --length 2
tap_check "the CSV has each sample, inside its ranges" writes_each_sample
tap_check "an interrupted run leaves the old CSV and nothing else" interrupt_keeps_old_csv

while IFS='|' read -r pattern arguments; do
    tap_check "refused with status 2: $arguments" exits 2 "$pattern" $arguments
done <<'CASES'
name a function|--dtype f32
no function 'softminus'|softminus
unknown option --fast|softplus --fast
--count needs a value|softplus --count
whole number|softplus --count -5
expected f16|softplus --dtype f8
not a range|softplus --x 1:2:3
LO is above HI|softplus --x 2:1
both positive or both negative|softplus --x log:-1:1
does not apply to softplus|softplus --x draw
--b does not apply|gamma_grad --b 2
does not apply to f64|softplus --exhaustive --dtype f64
no parameter 'gamma'|softplus --param gamma=1
refused.*beta|softplus --param beta=0
no regime 'draws'|softplus --regime draws
outside the domain|beta_grad_a --x 2:3
outside the domain|beta_cdf --x 2:3
outside the domain|dirichlet_entropy --a -1
outside the bounded domain|lbeta --climb --a 1e12 --dtype f64
--climb does not apply|softplus --climb --exhaustive
no function 'lbeta.d_dx'|lbeta.d_dx
such an --x does not apply|lbeta --x 1
such an --x does not apply|gamma_kl --x 1
--b does not apply|gamma_cdf --b 2
--beyond does not apply|gamma_log_grad --beyond
--accumulate does not apply|gamma_cdf --accumulate f32
--exhaustive does not apply|lbeta --exhaustive
no regime 'nowhere'|all --regime nowhere
not a regular file|softplus --csv .
cannot write|softplus --csv no-such-folder/run.csv
CASES

# The manual's commands, on few inputs.
sed -n -e 's/ --exhaustive//' -e "s| --csv | --csv $scratch/|" -e 's|^oracle/specgrad-sweep ||p' \
    "$srcdir"/doc/*.md >"$scratch/commands"
tap_check "the manual has commands" test -s "$scratch/commands"
while read -r command; do
    tap_check "the manual's '${command% --csv*}' runs" exits 0 '^| Function' $command --count 40
done <"$scratch/commands"

tap_finish
