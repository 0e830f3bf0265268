#include "oracle/sweep/options.h"

#include "harness/fail.h"
#include "harness/functions.h"
#include "harness/labels.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: specgrad-sweep FUNCTION|all [OPTION]...\n"
    "Measures the error of libspecgrad against MPFR, and prints a Markdown table. Errors are in\n"
    "ULPs, but relative for CDFs, densities, entropies and KL in f64, or in f32 arithmetic.\n"
    "FUNCTION.OUTPUT measures one output. In place of 'tails', a name may have cdf, sf, log_cdf\n"
    "or log_sf: beta_log_sf_from_log.d_da.\n"
    "\n"
    "  --list               name the functions, with their arguments, parameters and outputs\n"
    "  --dtype TYPE         f16, bf16, f32 or f64 (default: each in turn)\n"
    "  --accumulate TYPE    f32 or f64 (default: the library's; without --dtype, also the other)\n"
    "  --param NAME=VALUE   set a parameter of an activation; may be repeated\n"
    "  --count N            inputs in each dtype (default: 300 to 100000, by their cost)\n"
    "  --seed N             default 1\n"
    "  --exhaustive         every input of a function of one argument, in f32 unless --dtype is\n"
    "                       narrower; with 'all', activations stop at the first derivative\n"
    "  --climb              search for the worst input, over arguments, parameters and row\n"
    "                       lengths; the options that narrow the inputs then give only the starts\n"
    "  --beyond             shapes from 1e-100 to 1e100, where only the sign is promised\n"
    "  --bound ERROR        use this bound instead of the promised one\n"
    "  --csv FILE           write every sample (or the worst of each block or climb)\n"
    "\n"
    "The inputs cover the whole domain, unless these narrow them:\n"
    "  --regime NAME        some of draws, everyday, tails, extremes, landmarks, switches, "
    "negative;\n"
    "                       for a KL: apart, near, proportional, switches\n"
    "  --x RANGE            x, or its log if the function takes that, or a KL's q (default: draw)\n"
    "  --a RANGE            the first shape, or alpha (default: log:0.1:100)\n"
    "  --b RANGE            the second shape, the rate, total - alpha, or one alpha of each row\n"
    "  --length K           the row length of a Dirichlet function (default: 10)\n"
    "\n"
    "RANGE is one of\n"
    "  V                    that value\n"
    "  LO:HI                uniform\n"
    "  log:LO:HI            log-uniform, between ends of one sign\n"
    "  signed:LO:HI         log-uniform, with either sign\n"
    "  below1:LO:HI         1 minus a log-uniform\n"
    "  around:V             V and its neighbours in the dtype\n"
    "  any                  every finite bit pattern alike\n"
    "  shapes:LO:HI         log-uniform, mixed with shapes where formulas switch\n"
    "or, for a draw,\n"
    "  draw                 a draw from the distribution\n"
    "  sd:LO:HI             the mean plus LO to HI standard deviations\n"
    "  ratio:LO:HI          LO to HI times the mean (Beta: its odds), log-uniform\n"
    "  z:LO:HI              about as far out as a standard normal (not the plain gradients)\n"
    "or, for a KL's q,\n"
    "  draw                 from the same ranges as p\n"
    "  ratio:LO:HI          LO to HI times p, exactly or nearly\n"
    "  near:LO:HI           p, moved by LO to HI of itself\n"
    "\n"
    "Exit status: 0 within the bound, 1 past it, 2 if nothing could be concluded.\n"
    "Example: specgrad-sweep beta_grad_a --dtype f32 --a 5 --b log:1e3:1e6 --x sd:-2:6\n";

static _Noreturn void list_functions(void)
{
    subject s;
    for (int cursor = 0; next_function(&cursor, &s);) {
        printf("%s(", function_label(&s).text);
        for (int k = 0; k < argument_count(&s); k++) {
            printf("%s%s", k > 0 ? ", " : "", argument_name(&s, k));
        }
        for (int k = 0; k < MAX_PARAMETERS && is_activation(&s); k++) {
            const char *name = sg_activation_param_name(s.act.kind, k);
            if (name != NULL) {
                printf(", %s=%g", name, s.act.param[k]);
            }
        }
        putchar(')');
        for (int k = 0; s.output == EVERY_OUTPUT && k < call_of(&s)->output_count; k++) {
            printf(" .%s", output_label(&s, k).text);
        }
        putchar('\n');
    }
    exit(EXIT_SUCCESS);
}

/* Reads exactly `count` numbers, none a NaN, separated by colons. */
static bool read_numbers(const char *text, int count, double *values)
{
    for (int k = 0; k < count; k++) {
        char *end = NULL;
        values[k] = strtod(text, &end);
        if (end == text || isnan(values[k]) || *end != (k + 1 < count ? ':' : '\0')) {
            return false;
        }
        text = end + (k + 1 < count);
    }
    return *text == '\0';
}

static void check_ends(const char *option, const char *text, const range *r)
{
    bool may_be_negative = r->kind == RANGE_LOG;
    bool is_logarithmic = r->kind == RANGE_LOG || r->kind == RANGE_SIGNED_LOG ||
                          r->kind == RANGE_BELOW_ONE || r->kind == RANGE_RATIO ||
                          r->kind == RANGE_SHAPES || r->kind == RANGE_NEAR;
    if (!isfinite(r->low) || !isfinite(r->high)) {
        harness_fail("--%s %s: the ends must be finite", option, text);
    }
    if (r->low > r->high) {
        harness_fail("--%s %s: LO is above HI", option, text);
    }
    if (is_logarithmic && r->low <= 0 && !(may_be_negative && r->high < 0)) {
        harness_fail("--%s %s: the ends must be %s", option, text,
                     may_be_negative ? "both positive or both negative" : "positive");
    }
}

static range parse_range(const char *option, const char *text)
{
    static const struct {
        const char *prefix;
        range_kind kind;
        int numbers;
    } forms[] = {
        {"", RANGE_UNIFORM, 1},          {"", RANGE_UNIFORM, 2},
        {"log:", RANGE_LOG, 2},          {"signed:", RANGE_SIGNED_LOG, 2},
        {"below1:", RANGE_BELOW_ONE, 2}, {"around:", RANGE_AROUND, 1},
        {"any", RANGE_ANY, 0},           {"draw", RANGE_DRAW, 0},
        {"sd:", RANGE_DEVIATIONS, 2},    {"ratio:", RANGE_RATIO, 2},
        {"shapes:", RANGE_SHAPES, 2},    {"z:", RANGE_NORMAL_SCORE, 2},
        {"near:", RANGE_NEAR, 2},
    };
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        size_t length = strlen(forms[k].prefix);
        double ends[2] = {0};
        if (strncmp(text, forms[k].prefix, length) == 0 &&
            read_numbers(text + length, forms[k].numbers, ends)) {
            range r = {forms[k].kind, ends[0], forms[k].numbers == 2 ? ends[1] : ends[0]};
            check_ends(option, text, &r);
            return r;
        }
    }
    harness_fail("--%s %s: not a range; --help lists the forms", option, text);
}

static uint64_t parse_integer(const char *option, const char *text, unsigned least)
{
    char *end = NULL;
    errno = 0;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || errno != 0 || value < least) {
        harness_fail("--%s %s: expected a whole number from %u to 2^64 - 1", option, text, least);
    }
    return value;
}

static const float_format *parse_dtype(const char *text)
{
    const float_format *f = format_named(text);
    if (f == NULL) {
        harness_fail("--dtype %s: expected f16, bf16, f32 or f64", text);
    }
    return f;
}

static sg_dtype parse_accumulate(const char *text)
{
    const float_format *f = format_named(text);
    if (f == NULL || f->size < sizeof(float)) {
        harness_fail("--accumulate %s: expected f32 or f64", text);
    }
    return f->dtype;
}

static double parse_bound(const char *text)
{
    double bound = 0;
    if (!read_numbers(text, 1, &bound) || bound < 0) {
        harness_fail("--bound %s: expected a number, 0 or more", text);
    }
    return bound;
}

static void add_setting(options *o, char *text)
{
    char *equals = strchr(text, '=');
    if (o->setting_count == MAX_SETTINGS) {
        harness_fail("--param may be given at most %d times", MAX_SETTINGS);
    }
    if (equals == NULL || !read_numbers(equals + 1, 1, &o->settings[o->setting_count].value)) {
        harness_fail("--param %s: expected NAME=NUMBER", text);
    }
    *equals = '\0';
    o->settings[o->setting_count++].name = text;
}

static const struct option known_options[] = {
    {"help", no_argument, NULL, 'h'},        {"list", no_argument, NULL, 'l'},
    {"dtype", required_argument, NULL, 'd'}, {"accumulate", required_argument, NULL, 'A'},
    {"param", required_argument, NULL, 'p'}, {"count", required_argument, NULL, 'n'},
    {"seed", required_argument, NULL, 's'},  {"exhaustive", no_argument, NULL, 'e'},
    {"climb", no_argument, NULL, 'C'},       {"bound", required_argument, NULL, 'B'},
    {"csv", required_argument, NULL, 'c'},   {"regime", required_argument, NULL, 'r'},
    {"x", required_argument, NULL, 'x'},     {"a", required_argument, NULL, 'a'},
    {"b", required_argument, NULL, 'b'},     {"length", required_argument, NULL, 'K'},
    {"beyond", no_argument, NULL, 'y'},      {NULL, 0, NULL, 0},
};

static void apply_option(options *o, int code, char *value, const char *as_typed)
{
    switch (code) {
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    case 'l':
        list_functions();
    case 'd':
        o->format = parse_dtype(value);
        break;
    case 'A':
        o->accumulate = parse_accumulate(value);
        break;
    case 'p':
        add_setting(o, value);
        break;
    case 'n':
        o->count = parse_integer("count", value, 1);
        break;
    case 's':
        o->seed = parse_integer("seed", value, 0);
        break;
    case 'e':
        o->exhaustive = true;
        break;
    case 'C':
        o->climb = true;
        break;
    case 'y':
        o->beyond = true;
        break;
    case 'B':
        o->bound = parse_bound(value);
        break;
    case 'c':
        o->csv_path = value;
        break;
    case 'r':
        o->regime_name = value;
        break;
    case 'x':
        o->ranges.x = parse_range("x", value);
        break;
    case 'a':
        o->ranges.a = parse_range("a", value);
        break;
    case 'b':
        o->ranges.b = parse_range("b", value);
        break;
    case 'K':
        o->ranges.row_length = (size_t)parse_integer("length", value, 1);
        break;
    case ':':
        harness_fail("%s needs a value", as_typed);
    default:
        harness_fail("unknown option %s; --help lists the options", as_typed);
    }
}

options parse_options(int argc, char **argv)
{
    options o = {.seed = 1, .bound = -1};
    int functions = 0;
    /* The leading '-' keeps the arguments in order, so that argv[at] is the one being read. */
    for (;;) {
        int at = optind;
        int code = getopt_long(argc, argv, "-:h", known_options, NULL);
        if (code == -1) {
            break;
        }
        if (code != 1) {
            apply_option(&o, code, optarg, argv[at]);
        } else if (functions++ == 0) {
            o.function = optarg;
        } else {
            harness_fail("one function at a time: got %s and %s", o.function, optarg);
        }
    }
    if (optind < argc) {
        harness_fail("unexpected %s after --", argv[optind]);
    }
    if (functions == 0) {
        harness_fail("name a function, or 'all'; see --list and --help");
    }
    return o;
}
