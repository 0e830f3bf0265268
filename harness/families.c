#include "harness/families.h"

#include <string.h>

/* clang-format off */
#define EACH_FAMILY(X) \
    X(student_t) \
    X(truncated_normal) \
    X(counts) \
    X(von_mises)

/* clang-format on */

#define DECLARE(name) extern const family name##_family;
#define ADDRESS(name) &name##_family,
EACH_FAMILY(DECLARE)

const family *call_family(const sg_impl_call *c)
{
    static const family *const families[] = {EACH_FAMILY(ADDRESS) NULL};
    for (const family *const *f = families; *f != NULL; f++) {
        for (int k = 0; k < MAX_PREFIXES && (*f)->prefixes[k] != NULL; k++) {
            if (strncmp(c->name, (*f)->prefixes[k], strlen((*f)->prefixes[k])) == 0) {
                return *f;
            }
        }
    }
    return NULL;
}

bool is_of_family(const sg_impl_call *c)
{
    return call_family(c) != NULL;
}

location_and_scale draw_location_and_scale(const subject *s, const regime *r, random_state *rng)
{
    bool is_everyday = strcmp(r->name, "everyday") == 0 || strcmp(r->name, "draws") == 0;
    int64_t kind = random_integer(rng, 0, is_everyday ? 1 : 3);
    if (kind == 0) {
        return (location_and_scale){0, 1};
    }
    double reach = kind == 3 ? 1e30 : 10;
    double scale = draw_from_range(&(range){RANGE_LOG, 1 / reach, reach}, s->format, rng);
    double offset = kind == 2 ? 1e6 : 10;
    range beside = {RANGE_SIGNED_LOG, scale / offset, scale * offset};
    return (location_and_scale){draw_from_range(&beside, s->format, rng), scale};
}
