/* specgrad.h names each call's tensors as its row does. The compiler checks only their types, and
 * the names matter: messages quote them, and they say which of two shapes comes first. */
#include "harness/calls.h"
#include "tests/support/tap.h"

#include <string.h>

static char header[1 << 18];

/* Whether the next tensor before `end` has this name. Steps past it. */
static bool reads_tensor(const char **at, const char *end, const char *name)
{
    const char *type = strstr(*at, "sg_tensor *");
    if (!type || type > end)
        return false;
    *at = strchr(type, '*') + 1;
    return strcspn(*at, ",)") == strlen(name) && strncmp(*at, name, strlen(name)) == 0;
}

static bool is_declared_so(const sg_impl_call *c)
{
    char start[100];
    snprintf(start, sizeof start, "\nsg_status sg_%s(", c->name);
    const char *at = strstr(header, start), *end = at ? strchr(at, ';') : NULL;
    bool agrees = end != NULL;
    for (int i = 0; agrees && i < c->input_count; i++)
        agrees = reads_tensor(&at, end, c->inputs[i].name);
    for (int i = 0; agrees && i < c->output_count; i++)
        agrees = reads_tensor(&at, end, c->outputs[i]);
    return agrees;
}

int main(void)
{
    FILE *file = fopen(PUBLIC_HEADER, "r");
    if (!file || fread(header, 1, sizeof header, file) == sizeof header)
        tap_bail_out("cannot read all of %s", PUBLIC_HEADER);
    fclose(file);
    for (int id = 1; id < SG_IMPL_CALL_END; id++)
        tap_ok(is_declared_so(sg_impl_describe(id)), "sg_%s names its tensors as its row does",
               sg_impl_describe(id)->name);

    sg_impl_call swapped = *sg_impl_describe(SG_IMPL_CALL_beta_grad);
    swapped.inputs[1].name = "b";
    swapped.inputs[2].name = "a";
    tap_ok(!is_declared_so(&swapped), "control: two names in the wrong order are seen");
    return tap_finish();
}
