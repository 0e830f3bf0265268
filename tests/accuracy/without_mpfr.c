/* Stands in for the tests that need MPFR, so that their absence shows in the summary. */
#include "tests/support/tap.h"

int main(void)
{
    tap_skip("configure found no MPFR", "the results are within their bounds of the references");
    return tap_finish();
}
