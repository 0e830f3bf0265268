#include "tests/support/refusal.h"

#include "tests/support/tap.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool mentions(const char *message, const char *name)
{
    for (const char *at = strstr(message, name); at; at = strstr(at + 1, name))
        if ((at == message || !is_name_character(at[-1])) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}

bool is_refusal(sg_status status, sg_status right, const char *culprit)
{
    if (status == right && mentions(sg_last_error(), culprit))
        return true;
    tap_diag("got \"%s\" with \"%s\"; wanted \"%s\" with a message naming %s",
             sg_status_string(status), sg_last_error(), sg_status_string(right), culprit);
    return false;
}

void forget_last_refusal(void)
{
    (void)sg_cpu_context_create(1, NULL);
}
