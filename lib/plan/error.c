#include "lib/plan/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_error[256];

void sg_impl_explain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
}

const char *sg_last_error(void)
{
    return last_error;
}

const char *sg_status_string(sg_status status)
{
    switch (status) {
    case SG_OK:
        return "success";
    case SG_BAD_ARGUMENT:
        return "bad argument";
    case SG_BAD_SHAPE:
        return "bad shape";
    case SG_OVERLAP:
        return "overlapping memory";
    case SG_UNSUPPORTED:
        return "unsupported request";
    case SG_NO_MEMORY:
        return "out of memory";
    case SG_NO_DEVICE:
        return "no usable device";
    case SG_DEVICE_ERROR:
        return "device error";
    }
    return "unknown status";
}
