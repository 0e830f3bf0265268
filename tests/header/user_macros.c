/* A user's own macros neither break the headers nor are changed by them. */
#include <tgmath.h>

#define real 1
#define K 2
#define FN(x) (3 * (x))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))

#include <specgrad/scalar.h>
#include <specgrad/specgrad.h>

_Static_assert(real + K + FN(10) + min(100, 200) + max(1000, 2000) == 2133, "a macro changed");
_Static_assert(sizeof fma(1.0F, 1.0F, 1.0F) == sizeof(float), "fma is no longer type-generic");

int main(void)
{
    return sg_softplus_f32(0, 1, 20) > 0 ? 0 : 1;
}
