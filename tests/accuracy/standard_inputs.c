/* A call's random inputs follow from its arguments' domains, and from nothing else. */
#include "harness/regimes.h"
#include "tests/accuracy/checks.h"

static size_t regimes_of(sg_impl_kind kind, sg_impl_domain first, sg_impl_domain second)
{
    sg_impl_call c = {.kind = kind,
                      .topic = SG_IMPL_TOPIC_ENTROPY,
                      .input_count = 2,
                      .inputs = {{"u", first}, {"v", second}}};
    return regimes_for_domains(&c, false).count;
}

/* A regime that never gives a valid input would test nothing. */
static bool every_regime_gives_inputs(const subject *s)
{
    regime_list regimes = call_regimes(s);
    random_state rng = random_seeded(1);
    bool held = true;
    for (const regime *r = regimes.at; held && r < regimes.at + regimes.count; r++) {
        column_set in = allocate_columns(is_by_rows(s) ? r->row_length : 1);
        held = draw_input(s, r, &rng, &in, 0);
        if (!held) {
            tap_diag("regime %td, of %s, gives none", r - regimes.at, r->name);
        }
        free_columns(&in);
    }
    return held;
}

int main(void)
{
    tap_ok(regimes_of(SG_IMPL_KIND_GRADED, SG_IMPL_DOMAIN_SHAPE, SG_IMPL_DOMAIN_RATE) > 0,
           "a new call with known domains has standard inputs");
    tap_ok(regimes_of(SG_IMPL_KIND_GRADED, SG_IMPL_DOMAIN_REAL, SG_IMPL_DOMAIN_RATE) == 0 &&
               regimes_of(SG_IMPL_KIND_ROW_GRADED, SG_IMPL_DOMAIN_SHAPE, SG_IMPL_DOMAIN_RATE) == 0,
           "one with other domains, or of another kind, does not get those of another family");
    tap_ok(regimes_of(SG_IMPL_KIND_GRADED, SG_IMPL_DOMAIN_RATE, SG_IMPL_DOMAIN_SHAPE) > 0,
           "an elementwise call of parameters alone has them, in any order");
    subject s;
    for (int cursor = 0; next_function(&cursor, &s) && !is_activation(&s);) {
        s.format = format_of(SG_F64);
        tap_ok(every_regime_gives_inputs(&s), "each regime of %s gives valid f64 inputs",
               function_label(&s).text);
    }
    return tap_finish();
}
