/* How each kind of kernel takes its elements, on the counting warp. */
#ifndef SPECGRAD_BENCH_WARP_KERNELS_H
#define SPECGRAD_BENCH_WARP_KERNELS_H

#include "bench/warp/lanes.h"
#include "lib/jobs/row_operations.h"

#include <array>
#include <functional>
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
    bool is_on_rows;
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

/* A checked call groups by whether the estimate failed, which costs nothing more to know. */
template <class T>
static auto on_elements(step<T> *apply, step<T> *find_method, bool is_checked = false)
{
    return [=](elements all, const kernel_settings &settings) -> cost {
        values<T> out;
        auto run = [&](int first) { apply(load<T>(&all[first]).data(), out.data(), &settings); };
        double as_they_lie = per_warp(LANES, run);
        if (find_method == nullptr)
            return {as_they_lie, 0};

        double sorting = per_warp(LANES, [&](int first) {
            find_method(load<T>(&all[first]).data(), out.data(), &settings);
            for (int lane = 0; lane < LANES; lane++)
                all[first + lane].back() = out[0].lane[lane];
        });
        for (auto tile = all.begin(); tile != all.end(); tile += GROUPED_AT_ONCE)
            std::stable_sort(tile, tile + GROUPED_AT_ONCE,
                             [](auto &p, auto &q) { return p.back() < q.back(); });
        return {as_they_lie, (is_checked ? 0 : sorting) + per_warp(LANES, run)};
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

/* The attempts that warps make for draws that need these many each. */
static int rounds_for(const std::vector<int> &attempts)
{
    int rounds = 0;
    for (size_t first = 0; first < attempts.size(); first += LANES)
        rounds += *std::max_element(&attempts[first],
                                    attempts.data() + std::min(first + LANES, attempts.size()));
    return rounds;
}

/* Adds to a sampler's cost the one with rejected variates packed before they are tried again. */
template <class T, class Measure>
static auto packing(Measure measure, int inputs, lanes<T> (*attempt)(lanes<T>, int, int, int))
{
    return [=](const elements &all, const kernel_settings &settings) -> cost {
        double as_they_lie = measure(all, settings).as_they_lie;
        std::vector<int> retries;
        int made = 0;
        double spent = per_warp(LANES, [&](int first) {
            for (int input = 0; input < inputs; input++) {
                lanes<int> needed = 0;
                for (int n = 0; std::count(needed.lane, needed.lane + LANES, 0) > 0; n++, made++) {
                    lanes<T> variate = attempt(load<T>(&all[first])[input], first, input, n);
                    for (int lane = 0; lane < LANES; lane++)
                        if (needed.lane[lane] == 0 && !std::isnan(variate.lane[lane]))
                            needed.lane[lane] = n + 1;
                }
                for (int n : needed.lane)
                    if (n > 1)
                        retries.push_back(n - 1);
            }
        });
        int packed = ELEMENTS / LANES * inputs + rounds_for(retries);
        return {as_they_lie, as_they_lie - spent * (made - packed) / made};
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

#endif
