/* usage: costs REGIMES [NAME...]
 *
 * Estimates what each distribution kernel costs a GPU, without one. The formulas run on 32 lanes
 * that count their operations, so `any` means what it does in a warp, and divergence is included.
 * Work that a compiler would drop is counted too. A NAME chooses the calls that begin with it. */
#include "bench/warp/kernels.h"
#include "harness/random.h"

#include <cstdio>
#include <fstream>
#include <sstream>

/* Inlining every formula would take minutes. */
#undef SG_IMPL_FN
#define SG_IMPL_FN SG_IMPL_PUBLIC

#define DOMAIN_OF(unused, index, input) DOMAIN_IN input
#define DOMAIN_IN(name, domain) SG_IMPL_DOMAIN_##domain
#define SG_IMPL_BODY "bench/warp/body.h"
#include <specgrad/impl/lanes/instantiate.h>

struct regime {
    std::string family, name;
    double from[2], to[2];
};

static std::vector<regime> read_regimes(const char *path)
{
    std::vector<regime> regimes;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        regime r = {};
        std::istringstream(line) >> r.family >> r.name >> r.from[0] >> r.to[0] >> r.from[1] >>
            r.to[1];
        if (r.family[0] != '#')
            regimes.push_back(r);
    }
    return regimes;
}

static bool is_of_two_shapes(const kernel &k)
{
    return k.name.find("beta") != std::string::npos || k.domains[0] == SG_IMPL_DOMAIN_UNIT_DRAW ||
           k.domains.back() == SG_IMPL_DOMAIN_SHAPE_OR_ZERO;
}

/* Shapes from the regime, rates near 1, and a draw from those. A row's draws are left as weights.
 */
static element draw_element(const kernel &k, const regime &r, random_state *rng)
{
    element e = {};
    bool has_draw = k.domains[0] >= SG_IMPL_DOMAIN_POSITIVE_DRAW;
    size_t first = has_draw || k.domains[0] == SG_IMPL_DOMAIN_PROBABILITY;
    for (size_t i = first; i < k.domains.size(); i++) {
        int which = is_of_two_shapes(k) ? (int)(i - first) % 2 : 0;
        e[i] = k.domains[i] == SG_IMPL_DOMAIN_RATE
                   ? random_log_uniform(rng, 0.5, 2)
                   : random_log_uniform(rng, r.from[which], r.to[which]);
    }
    if (k.domains[0] == SG_IMPL_DOMAIN_PROBABILITY)
        e[0] = random_unit(rng);
    else if (has_draw && is_of_two_shapes(k))
        e[0] = std::clamp(random_beta(rng, e[1], e[2]), 0x1p-100, 1 - 0x1p-24);
    else if (has_draw)
        e[0] = std::max(random_gamma(rng, e[1]), 0x1p-100);
    if (k.domains.back() == SG_IMPL_DOMAIN_RATE && has_draw)
        e[0] /= e[2];
    if (k.domains.back() == SG_IMPL_DOMAIN_TOTAL)
        e[2] += e[1];
    return e;
}

static elements draw_elements(const kernel &k, const regime &r)
{
    random_state rng = random_seeded(1);
    elements all(ELEMENTS);
    std::vector<double> totals(ELEMENTS / ROW_WIDTH);
    for (int i = 0; i < ELEMENTS; i++) {
        all[i] = draw_element(k, r, &rng);
        totals[i / ROW_WIDTH] += all[i][0];
    }
    for (int i = 0; i < ELEMENTS; i++) {
        double &x = all[i][0];
        if (k.domains[0] == SG_IMPL_DOMAIN_SIMPLEX_DRAW)
            x /= totals[i / ROW_WIDTH];
        if (k.topic == SG_IMPL_TOPIC_LOG_GRADIENT)
            x = std::log(is_of_two_shapes(k) ? x / (1 - x) : x);
    }
    return all;
}

/* Whether a thread often divides zero. The lanes of a warp get one element or row between them, so
 * that they take only its branches. */
static bool divides_zero(const kernel &k, const regime &r, const kernel_settings &settings)
{
    elements all = draw_elements(k, r);
    int run = k.is_on_rows ? ROW_WIDTH : 1;
    for (int i = 0; i < ELEMENTS; i++)
        all[i] = all[i - i % (LANES * run) + i % run];
    divisions_of_zero = 0;
    k.measure(all, settings);
    return divisions_of_zero > ELEMENTS / LANES / 8;
}

/* The kernel that serves a call of these precisions, or one that is more precise. */
static void print_cost(const std::vector<kernel> &kernels, const std::string &name, const regime &r,
                       int format_bits, int result_bits, unsigned wanted)
{
    const kernel &k = *std::find_if(kernels.begin(), kernels.end(), [&](const kernel &each) {
        return each.name == name && each.format_bits >= format_bits &&
               each.result_bits >= result_bits;
    });
    kernel_settings settings = {};
    settings.request = {wanted, SG_CDF, SG_X, result_bits == 32};
    settings.draws.clamps = sg_impl_clamps_of(SG_IMPL_DOMAIN_POSITIVE_DRAW, SG_IMPL_LIMITS_F32);
    cost c = k.format_bits == format_bits ? k.measure(draw_elements(k, r), settings) : cost{};
    for (double count : {c.as_they_lie, c.grouped})
        count > 0 ? printf("%8.0f", count) : printf("%8s", "-");
    printf(c.as_they_lie > 0 && divides_zero(k, r, settings) ? "* " : "  ");
}

static void print_call(const std::vector<kernel> &kernels, const kernel &k, const regime &r)
{
    bool has_slopes = k.topic >= SG_IMPL_TOPIC_TAIL && k.topic <= SG_IMPL_TOPIC_KL;
    for (unsigned wanted : {1U, ~1U}) {
        printf("%-32s%-9s", (k.name + (wanted == 1 ? "" : ", slopes")).c_str(), r.name.c_str());
        print_cost(kernels, k.name, r, 64, 32, wanted);
        print_cost(kernels, k.name, r, 32, 32, wanted);
        print_cost(kernels, k.name, r, 64, 64, wanted);
        puts("");
        if (!has_slopes)
            break;
    }
}

int main(int argc, char **argv)
{
    std::vector<regime> regimes = read_regimes(argc > 1 ? argv[1] : "");
    if (regimes.empty()) {
        fprintf(stderr, "usage: %s bench/regimes.tsv [NAME...]\n", argv[0]);
        return 2;
    }
    std::vector<kernel> kernels;
    sg_impl_add_kernels_f32(kernels);
    sg_impl_add_kernels_wide(kernels);
    sg_impl_add_kernels_f64(kernels);

    printf("ESTIMATE, not a measurement: floating-point operations for each element, as the\n"
           "elements lie and grouped or packed, %d at a time. Rows have %d components.\n"
           "A star marks a path that often divides zero, which is slow.\n\n"
           "%39s%18s%18s%18s\n",
           GROUPED_AT_ONCE, ROW_WIDTH, "", "f32, default", "f32, in f32", "f64");
    for (const kernel &k : kernels) {
        auto begins_it = [&](const char *name) { return k.name.rfind(name, 0) == 0; };
        if (k.result_bits == 64 && (argc == 2 || std::any_of(argv + 2, argv + argc, begins_it)))
            for (const regime &r : regimes)
                if ((r.family == "beta") == is_of_two_shapes(k))
                    print_call(kernels, k, r);
    }
}
