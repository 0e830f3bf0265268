/* Every formula that an elementwise Hessian of calls.h names. */
#include "beta/hessian.h"
#include "gamma/hessian.h"
#include "special/lbeta_hessian.h"
