/* Part of a body for instantiate.h: between the formulas' named structs of reals and the drivers'
 * arrays. */

#define REALS_IN(type) ((int)(sizeof(FN(type)) / sizeof(real)))

/* One real at a time, which the compiler keeps in registers. */
SG_IMPL_FN void FN(copy_reals)(void *to, const void *from, int count)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        memcpy((char *)to + i * sizeof(real), (const char *)from + i * sizeof(real), sizeof(real));
}

SG_IMPL_FN void FN(fill_reals)(real *to, real value, int count)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        to[i] = value;
}

/* Declares a variable that is read from an array. */
#define UNPACK(type, variable, array)                                                              \
    FN(type) variable; /* NOLINT: a name */                                                        \
    FN(copy_reals)(&(variable), array, REALS_IN(type))

#define PACK(array, type, result)                                                                  \
    FN(type) packed = result;                                                                      \
    FN(copy_reals)(array, &packed, REALS_IN(type))
