/* Every formula that an elementwise Hessian of calls.h names. */
#include "beta/hessian.h"
#include "beta/tail_hessians.h"
#include "gamma/hessian.h"
#include "gamma/tail_hessians.h"
#include "special/lbeta_hessian.h"
#include "student_t/hessian.h"
#include "truncated_normal/hessian.h"
#include "von_mises/hessian.h"
