/* The choices that specgrad.h and scalar.h share. Enumerators are only ever appended. */
#ifndef SG_IMPL_OPTIONS_H
#define SG_IMPL_OPTIONS_H

/* Which probability a CDF call gives, or a quantile call takes. */
typedef enum {
    SG_CDF = 1, /* of a draw below x */
    SG_SF = 2,  /* of a draw above x */
    SG_LOG_CDF = 3,
    SG_LOG_SF = 4
} sg_tail;

/* What the argument `x` of a CDF or a density holds, or the value of a quantile. A gradient in x is
 * in what it holds. For Beta, read logit for log. Only a density tells the last two apart. */
typedef enum {
    SG_X = 1,          /* the draw */
    SG_X_FROM_LOG = 2, /* its log; a density is still that of the draw */
    SG_LOG_X = 3       /* its log; a density is that of the log */
} sg_variate;

#endif
