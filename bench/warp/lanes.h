/* The 32 lanes of a warp, which count the floating-point operations that the warp issues. */
#ifndef SPECGRAD_BENCH_WARP_LANES_H
#define SPECGRAD_BENCH_WARP_LANES_H

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <type_traits>

constexpr int LANES = 32;

/* A sum, a product, an fma, a comparison or a rounding is one operation. A sign, a selection and
 * integer arithmetic are free, since other units do them. */
constexpr int COST_OF_DIVISION = 9, COST_OF_ROOT = 9;

inline long issued;

/* Those in every lane at once. A GPU takes three times as long over them. */
inline long divisions_of_zero;

template <class T>
struct lanes {
    T lane[LANES];

    lanes() = default;
    lanes(T value)
    {
        for (T &each : lane)
            each = value;
    }
};

/* Applies `operation` in each lane. */
template <class T, class F, class... Operands>
lanes<T> issue(int cost, F operation, const lanes<Operands> &...operands)
{
    issued += cost;
    lanes<T> result;
    for (int i = 0; i < LANES; i++)
        result.lane[i] = (T)operation(operands.lane[i]...);
    return result;
}

/* The second operand may be a scalar, since its type is not deduced. */
#define LANE_OPERATOR(symbol, result, cost)                                                        \
    template <class T>                                                                             \
    lanes<result> operator symbol(const lanes<T> &a, const std::decay_t<lanes<T>> &b)              \
    {                                                                                              \
        auto operation = [](T p, T q) { return p symbol q; };                                      \
        return issue<result>(std::is_floating_point_v<T> ? (cost) : 0, operation, a, b);           \
    }
#define LANE_ARITHMETIC(symbol, cost)                                                              \
    LANE_OPERATOR(symbol, T, cost)                                                                 \
    template <class T>                                                                             \
    void operator symbol##=(lanes<T> &a, const std::decay_t<lanes<T>> &b)                          \
    {                                                                                              \
        a = a symbol b;                                                                            \
    }

/* clang-format off */
LANE_ARITHMETIC(+, 1) LANE_ARITHMETIC(-, 1)
LANE_ARITHMETIC(&, 0) LANE_ARITHMETIC(|, 0) LANE_ARITHMETIC(^, 0)
LANE_ARITHMETIC(<<, 0) LANE_ARITHMETIC(>>, 0)
LANE_OPERATOR(<, bool, 1) LANE_OPERATOR(<=, bool, 1) LANE_OPERATOR(==, bool, 1)
LANE_OPERATOR(>, bool, 1) LANE_OPERATOR(>=, bool, 1) LANE_OPERATOR(!=, bool, 1)
    /* clang-format on */

    template <class T>
    lanes<T> operator/(const lanes<T> &a, const lanes<T> &b)
{
    divisions_of_zero += std::count(a.lane, a.lane + LANES, 0) == LANES;
    return issue<T>(COST_OF_DIVISION, std::divides<T>(), a, b);
}

template <class T>
lanes<T> operator-(const lanes<T> &a)
{
    return issue<T>(
        0, [](T p) { return -p; }, a);
}

template <class T>
lanes<T> operator~(const lanes<T> &a)
{
    return issue<T>(
        0, [](T p) { return ~p; }, a);
}

template <class To, class From>
To same_bits(const From &from)
{
    To to;
    std::memcpy(to.lane, from.lane, sizeof to);
    return to;
}

#endif
