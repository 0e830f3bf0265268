/* Part of a body for instantiate.h: the operations of one_lane.h, on the counting warp. */

typedef BY_FORMAT(float, double) number;
typedef lanes<BY_FORMAT(uint32_t, uint64_t)> word;
typedef lanes<number> real;
typedef lanes<bool> mask;

/* clang-format off */
#define OF_A(cost, expression) issue<number>(cost, [](auto a) { return expression; }, p)
#define OF_AB(cost, expression) issue<number>(cost, [](auto a, auto b) { return expression; }, p, q)
#define OF_ABC(cost, expression) \
    issue<number>(cost, [](auto a, auto b, auto c) { return expression; }, p, q, r)

inline real FN(lane_splat)(number value) { return value; }
inline real mul(real p, real q) { return OF_AB(1, a * b); }
inline real fma(real p, real q, real r) { return OF_ABC(1, BY_FORMAT(fmaf, __builtin_fma)(a, b, c)); }
inline real abs(real p) { return OF_A(0, std::fabs(a)); }
inline real FN(lane_sqrt)(real p) { return OF_A(COST_OF_ROOT, std::sqrt(a)); }
inline real FN(lane_floor)(real p) { return OF_A(1, std::floor(a)); }
inline real FN(lane_rint)(real p) { return OF_A(1, std::rint(a)); }
inline real min(real p, real q) { return OF_AB(1, a < b ? a : b); }
inline real max(real p, real q) { return OF_AB(1, a > b ? a : b); }
inline real select(mask p, real q, real r) { return OF_ABC(0, a ? b : c); }
inline bool any(mask holds) { return std::count(holds.lane, holds.lane + LANES, true) > 0; }
inline mask invert(mask holds) { return holds ^ true; }
inline word to_word(real x) { return same_bits<word>(x); }
inline real from_word(word bits) { return same_bits<real>(bits); }
inline word FN(lane_splat_word)(BY_FORMAT(uint32_t, uint64_t) value) { return value; }
/* clang-format on */

inline word FN(lane_numbers)()
{
    word numbers;
    for (int lane = 0; lane < LANES; lane++)
        numbers.lane[lane] = lane;
    return numbers;
}

inline word FN(lane_widening_product)(word a, uint32_t b, word *low)
{
    word high;
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t product = (uint64_t)(uint32_t)a.lane[lane] * b;
        low->lane[lane] = (uint32_t)product;
        high.lane[lane] = product >> 32;
    }
    return high;
}
