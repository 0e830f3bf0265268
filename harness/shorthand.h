/* Ranges, as the tables of regimes write them. */
#ifndef HARNESS_SHORTHAND_H
#define HARNESS_SHORTHAND_H

#include "harness/ranges.h"

/* clang-format off */
#define LOG(low, high) {RANGE_LOG, low, high}
#define SIGNED_LOG(low, high) {RANGE_SIGNED_LOG, low, high}
#define UNIFORM(low, high) {RANGE_UNIFORM, low, high}
#define AROUND(centre) {RANGE_AROUND, centre, 0}
#define SCORE(reach) {RANGE_NORMAL_SCORE, -(reach), reach}
#define RATIO(reach) {RANGE_RATIO, 1.0 / (reach), reach}
#define NEAR(low, high) {RANGE_NEAR, low, high}
#define DRAW {RANGE_DRAW, 0, 0}
#define ANY {RANGE_ANY, 0, 0}
#define NONE {RANGE_UNSET, 0, 0}
/* clang-format on */

#endif
