/* Part of row_steps.h: Dirichlet draws. A component holds its concentration and its Gamma draw. */

SG_IMPL_FN FN(draw_total) FN(draw_total_from_parts)(const real *parts)
{
    FN(draw_total) total = {{parts[0], parts[1]}, parts[2]};
    return total;
}

PREPARE(dirichlet_sample)
{
    const draw_settings *draws = &settings->draws;
    real deviation = FN(gamma_deviation)(held[DRAW_ALPHA], draws->seed,
                                         index + draw_index(draws, 0), SG_IMPL_FIRST_SUBSTREAM);
    FN(scaled) draw = FN(gamma_scaled_draw)(held[DRAW_ALPHA], deviation);
    held[DRAW_FRACTION] = draw.fraction;
    held[DRAW_EXPONENT] = draw.exponent;
}

APPLY(dirichlet_sample_summarise)
{
    out[0] = in[DRAW_FRACTION];
    out[1] = in[DRAW_EXPONENT];
    out[2] = K(0);
}

MERGE(dirichlet_sample)
{
    FN(draw_total) both =
        FN(join_draw_totals)(FN(draw_total_from_parts)(earlier), FN(draw_total_from_parts)(later));
    earlier[0] = both.top.fraction;
    earlier[1] = both.top.exponent;
    earlier[2] = both.rest;
}

APPLY(dirichlet_sample_component)
{
    FN(scaled) own = FN(scaled_of)(in[DRAW_FRACTION], in[DRAW_EXPONENT]);
    real x;
    FN(dirichlet_draw)(own, FN(draw_total_from_parts)(in + DRAW_HELD), &x, &out[DRAW_LOG]);
    out[DRAW_X] = FN(clamp_draw)(x, settings->draws.least, settings->draws.greatest);
}

NO_VALUE(dirichlet_sample)
