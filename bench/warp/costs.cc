/* usage: costs REGIMES [NAME...]
 *
 * Estimates what each distribution kernel costs a GPU, without one. The formulas run on 32 lanes
 * that count their operations, so `any` means what it does in a warp, and divergence is included.
 * Work that a compiler would drop is counted too. A NAME chooses the calls that begin with it. */
#include "bench/warp/lanes.h"
#include "harness/random.h"
#include "lib/jobs/row_operations.h"

#include <array>
#include <cstdio>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

constexpr int ELEMENTS = 4096, GROUPED_AT_ONCE = 1024, ROW_WIDTH = 32, MAX_VALUES = 32;

using element = std::array<double, SG_IMPL_MAX_CALL_INPUTS>;
using elements = std::vector<element>;

/* Operations for each warp. A kernel that does not group has 0 for the second. */
struct cost {
    double as_they_lie, grouped;
};

struct kernel {
    std::string name;
    sg_impl_topic topic;
    std::vector<sg_impl_domain> domains;
    int format_bits, result_bits;
    std::function<cost(elements, const kernel_settings &)> measure;
};

template <class T>
using values = std::array<lanes<T>, MAX_VALUES>;
template <class T>
using step = void(const lanes<T> *, lanes<T> *, const kernel_settings *);

template <class T>
static values<T> load(const element *first, int stride = 1)
{
    values<T> in = {};
    for (int i = 0; i < SG_IMPL_MAX_CALL_INPUTS; i++)
        for (int lane = 0; lane < LANES; lane++)
            in[i].lane[lane] = (T)first[lane * stride][i];
    return in;
}

/* Runs work(first) on every `stride` elements. */
static double per_warp(int stride, const std::function<void(int)> &work)
{
    issued = 0;
    for (int first = 0; first < ELEMENTS; first += stride)
        work(first);
    return (double)issued * LANES / ELEMENTS;
}

template <class T>
static auto on_elements(step<T> *apply, lanes<T> (*method)(const lanes<T> *))
{
    return [=](elements all, const kernel_settings &settings) -> cost {
        values<T> out;
        auto run = [&](int first) { apply(load<T>(&all[first]).data(), out.data(), &settings); };
        double as_they_lie = per_warp(LANES, run);
        if (method == nullptr)
            return {as_they_lie, 0};

        double sorting = per_warp(LANES, [&](int first) {
            lanes<T> chosen = method(load<T>(&all[first]).data());
            for (int lane = 0; lane < LANES; lane++)
                all[first + lane].back() = chosen.lane[lane];
        });
        for (auto tile = all.begin(); tile != all.end(); tile += GROUPED_AT_ONCE)
            std::stable_sort(tile, tile + GROUPED_AT_ONCE,
                             [](auto &p, auto &q) { return p.back() < q.back(); });
        return {as_they_lie, sorting + per_warp(LANES, run)};
    };
}

template <class T, class Draw>
static auto on_draws(Draw *draw)
{
    return [=](const elements &all, const kernel_settings &settings) -> cost {
        values<T> out;
        auto run = [&](int first) {
            draw(load<T>(&all[first]).data(), settings.draws.seed, first, settings.draws.clamps,
                 out.data());
        };
        return {per_warp(LANES, run), 0};
    };
}

/* Each lane takes a row, so a component costs one merge. */
template <class T, class Prepare, class Merge>
static auto on_rows(int held, int parts, Prepare *prepare, step<T> *summarise, Merge *merge,
                    step<T> *conclude, step<T> *finish)
{
    return [=](const elements &all, const kernel_settings &settings) -> cost {
        auto run = [&](int first) {
            std::vector<values<T>> row(ROW_WIDTH);
            values<T> summary = {}, out = {};
            for (int i = 0; i < ROW_WIDTH; i++) {
                row[i] = load<T>(&all[first + i], ROW_WIDTH);
                prepare(row[i].data(), first + i * LANES, &settings);
                summarise(row[i].data(), (i == 0 ? summary : out).data(), &settings);
                if (i > 0)
                    merge(summary.data(), out.data());
            }
            conclude(summary.data(), summary.data() + parts, &settings);
            for (values<T> &component : row) {
                std::copy(summary.begin(), summary.end() - held, component.begin() + held);
                finish(component.data(), out.data(), &settings);
            }
        };
        return {per_warp(LANES * ROW_WIDTH, run), 0};
    };
}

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
    for (size_t i = has_draw; i < k.domains.size(); i++) {
        int which = is_of_two_shapes(k) ? (int)(i - has_draw) % 2 : 0;
        e[i] = k.domains[i] == SG_IMPL_DOMAIN_RATE
                   ? random_log_uniform(rng, 0.5, 2)
                   : random_log_uniform(rng, r.from[which], r.to[which]);
    }
    if (has_draw && is_of_two_shapes(k))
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
    settings.draws.clamps = {0, INFINITY};
    cost c = k.format_bits == format_bits ? k.measure(draw_elements(k, r), settings) : cost{};
    for (double count : {c.as_they_lie, c.grouped})
        count > 0 ? printf("%9.0f", count) : printf("%9s", "-");
}

static void print_call(const std::vector<kernel> &kernels, const kernel &k, const regime &r)
{
    bool has_slopes = k.topic >= SG_IMPL_TOPIC_TAIL && k.topic <= SG_IMPL_TOPIC_KL;
    for (unsigned wanted : {1U, ~1U}) {
        printf("%-32s%-9s", (k.name + (wanted == 1 ? "" : ", slopes")).c_str(), r.name.c_str());
        print_cost(kernels, k.name, r, 64, 32, wanted);
        print_cost(kernels, k.name, r, 32, 32, wanted);
        print_cost(kernels, k.name, r, 64, 64, wanted);
        printf("\n");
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
           "elements lie and grouped by method, %d at a time. Rows have %d components.\n\n"
           "%41s%18s%18s%18s\n",
           GROUPED_AT_ONCE, ROW_WIDTH, "", "f32, default", "f32, in f32", "f64");
    for (const kernel &k : kernels) {
        auto begins_it = [&](const char *name) { return k.name.rfind(name, 0) == 0; };
        if (k.result_bits == 64 && (argc == 2 || std::any_of(argv + 2, argv + argc, begins_it)))
            for (const regime &r : regimes)
                if ((r.family == "beta") == is_of_two_shapes(k))
                    print_call(kernels, k, r);
    }
}
