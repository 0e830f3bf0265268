/* What the program around the library may do to OpenMP's threads: fork, which leaves them behind,
 * and dlclose, which would unmap the code that they wait in. */
#ifndef SG_IMPL_LIB_CPU_PROCESS_H
#define SG_IMPL_LIB_CPU_PROCESS_H

#include <stdbool.h>

/* If so, libgomp would wait for them forever. Defined only with OpenMP. */
bool sg_impl_may_have_lost_threads(void);

#endif
