/* Inputs that users have seen other libraries get wrong. The right values come from the file, so
 * each row checks the oracle as well as the library. */
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

#include <string.h>

enum { FUNCTION, DTYPE, ARGUMENTS, RIGHT_VALUE, FIELD_COUNT };

/* The file marks derivatives with primes. */
static bool find_function(const char *primed, subject *s)
{
    static const char *const suffixes[] = {"", "_grad", "_grad2"};
    size_t length = strcspn(primed, "'");
    size_t order = strlen(primed) - length;
    if (order >= COUNT_OF(suffixes)) {
        tap_bail_out("%s has too many primes", primed);
    }
    char name[80];
    snprintf(name, sizeof name, "%.*s%s", (int)length, primed, suffixes[order]);
    return function_named(name, s);
}

/* x, then the shapes or the parameters. */
static sample read_arguments(const char *text, subject *s)
{
    sample p = {0};
    int arity = argument_count(s);
    for (int k = 0; k < arity + MAX_PARAMETERS; k++) {
        char *end = NULL;
        double value = strtod(text, &end);
        if (end == text) {
            break;
        }
        *(k < arity ? &p.arg[k] : &s->act.param[k - arity]) = value;
        text = end;
    }
    return p;
}

static void check_row(char *const *field)
{
    char name[256];
    snprintf(name, sizeof name, "%s(%s) is %s in %s", field[FUNCTION], field[ARGUMENTS],
             field[RIGHT_VALUE], field[DTYPE]);
    subject s;
    if (!find_function(field[FUNCTION], &s)) {
        tap_ok(false, "the library has %s", field[FUNCTION]);
        return;
    }
    s.output = 0; /* the value */
    MPFR_DECL_INIT(right, REFERENCE_BITS);
    s.format = format_named(field[DTYPE]);
    if (s.format == NULL || mpfr_set_str(right, field[RIGHT_VALUE], 10, MPFR_RNDN) != 0) {
        tap_bail_out("cannot read the row: %s", name);
    }
    sample p = read_arguments(field[ARGUMENTS], &s);
    measure(&s, &p, 1);

    double oracle_ulps = ulp_error(format_of(SG_F64), p.reference, right, 0);
    if (!tap_ok(oracle_ulps <= 0.501, "the oracle agrees that %s", name)) {
        tap_diag("it gives %.17g", p.reference);
    }
    if (!tap_ok(p.error <= bound_of(&s), "%s", name)) {
        show_sample(&s, &p);
    }
}

int main(void)
{
    const char *root = getenv("srcdir");
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/accuracy/reported.tsv", root != NULL ? root : ".");
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        tap_bail_out("cannot open %s", path);
    }
    bool past_heading = false;
    for (char line[512]; fgets(line, sizeof line, file) != NULL;) {
        if (line[0] == '#') {
            continue;
        }
        char *field[FIELD_COUNT];
        for (int k = 0; k < FIELD_COUNT; k++) {
            field[k] = strtok(k == 0 ? line : NULL, "\t\n");
            if (field[k] == NULL) {
                tap_bail_out("%s has a row of %d fields", path, k);
            }
        }
        if (past_heading) {
            check_row(field);
        }
        past_heading = true;
    }
    fclose(file);
    return tap_finish();
}
