/* Tells the shell tests which CPU path the library picks. */
#include <specgrad/specgrad.h>

#include <stdio.h>

int main(void)
{
    return puts(sg_cpu_isa()) < 0;
}
