/* Runs any entry for XLA, through its foreign function interface. specgrad/jax/_call.py is the
 * other side.
 *
 * The arguments and then the results are the entry's tensors that have a bit in `present`. They
 * are dense, and their axes line up from the first. A draw has one more argument, last: the offset
 * for each index of its first `key_axes` axes, as two 32-bit words. */
#include "native.h"

#include <xla/ffi/api/c_api.h>

#include <fenv.h>
#include <string.h>

static XLA_FFI_Error *failure(const XLA_FFI_CallFrame *frame, sg_status status, const char *message)
{
    XLA_FFI_Error_Code code = XLA_FFI_Error_Code_INVALID_ARGUMENT;
    if (status == SG_NO_MEMORY)
        code = XLA_FFI_Error_Code_RESOURCE_EXHAUSTED;
    else if (status == SG_NO_DEVICE || status == SG_DEVICE_ERROR)
        code = XLA_FFI_Error_Code_FAILED_PRECONDITION;
    XLA_FFI_Error_Create_Args args = {XLA_FFI_Error_Create_Args_STRUCT_SIZE, NULL, message, code};
    return frame->api->XLA_FFI_Error_Create(&args);
}

/* Attributes -------------------------------------------------------------------------------- */

static const XLA_FFI_Scalar *attribute(const XLA_FFI_CallFrame *frame, const char *name,
                                       XLA_FFI_DataType dtype)
{
    for (int64_t i = 0; i < frame->attrs.size; i++) {
        const XLA_FFI_ByteSpan *label = frame->attrs.names[i];
        const XLA_FFI_Scalar *scalar = frame->attrs.attrs[i];
        if (label->len == strlen(name) && memcmp(label->ptr, name, label->len) == 0 &&
            frame->attrs.types[i] == XLA_FFI_AttrType_SCALAR && scalar->dtype == dtype)
            return scalar;
    }
    return NULL;
}

/* One that is left out is 0. */
static int integer(const XLA_FFI_CallFrame *frame, const char *name)
{
    const XLA_FFI_Scalar *scalar = attribute(frame, name, XLA_FFI_DataType_S32);
    return scalar != NULL ? *(const int32_t *)scalar->value : 0;
}

/* Returns NULL for a call that has none. */
static const sg_activation *read_activation(const XLA_FFI_CallFrame *frame, sg_activation *act)
{
    sg_activation_kind kind = (sg_activation_kind)integer(frame, "activation");
    if (kind == 0 || sg_activation_by_kind(kind, act) != SG_OK)
        return NULL;
    for (int i = 0; sg_activation_param_name(kind, i) != NULL; i++) {
        const char name[] = {'p', (char)('0' + i), '\0'};
        const XLA_FFI_Scalar *scalar = attribute(frame, name, XLA_FFI_DataType_F64);
        if (scalar != NULL)
            act->param[i] = *(const double *)scalar->value;
    }
    return act;
}

/* Buffers ----------------------------------------------------------------------------------- */

typedef struct {
    sg_dtype dtype; /* 0, which every call refuses, if the library has none such */
    int64_t size;
} element;

static element element_of(const XLA_FFI_Buffer *buffer)
{
    switch (buffer->dtype) {
    case XLA_FFI_DataType_F16:
        return (element){SG_F16, 2};
    case XLA_FFI_DataType_BF16:
        return (element){SG_BF16, 2};
    case XLA_FFI_DataType_F32:
        return (element){SG_F32, 4};
    case XLA_FFI_DataType_F64:
        return (element){SG_F64, 8};
    default:
        return (element){0, 4};
    }
}

static int64_t extent(const XLA_FFI_Buffer *buffer, int64_t first_axis, int64_t end_axis)
{
    int64_t product = 1;
    for (int64_t axis = first_axis; axis < end_axis; axis++)
        product *= buffer->dims[axis];
    return product;
}

/* The library is called once for each index of a result's first `outer_axes` axes. This is the
 * part of a buffer for the one at row-major position `turn`. */
static void *part(const XLA_FFI_Buffer *buffer, const XLA_FFI_Buffer *result, int64_t outer_axes,
                  int64_t turn)
{
    char *data = buffer->data;
    int64_t stride = element_of(buffer).size * extent(buffer, outer_axes, buffer->rank);
    for (int64_t axis = outer_axes - 1; axis >= 0; axis--) {
        if (buffer->dims[axis] != 1)
            data += turn % result->dims[axis] * stride;
        turn /= result->dims[axis];
        stride *= buffer->dims[axis];
    }
    return data;
}

/* Puts each buffer at its tensor's place, and says whether they suit the entry. */
static bool place_buffers(const XLA_FFI_CallFrame *frame, const entry *call, int64_t inputs,
                          const XLA_FFI_Buffer **buffers)
{
    int present = integer(frame, "present");
    int64_t argument = 0, result = 0;
    for (int i = 0; i < call->inputs + call->outputs; i++) {
        if ((present >> i & 1) == 0)
            continue;
        if (i < call->inputs && argument < inputs)
            buffers[i] = frame->args.args[argument++];
        else if (i >= call->inputs && result < frame->rets.size)
            buffers[i] = frame->rets.rets[result++];
    }
    return argument == inputs && result == frame->rets.size && inputs > 0 && result > 0;
}

/* Handlers ---------------------------------------------------------------------------------- */

static XLA_FFI_Error *run(const XLA_FFI_CallFrame *frame, int device, void *stream)
{
    const entry *call = entry_at(integer(frame, "entry"));
    const XLA_FFI_Buffer *buffers[MAX_TENSORS] = {0};
    bool draws = attribute(frame, "key_axes", XLA_FFI_DataType_S32) != NULL;
    if (call == NULL || !place_buffers(frame, call, frame->args.size - draws, buffers))
        return failure(frame, SG_BAD_ARGUMENT, "the program is for another release of specgrad");

    sg_activation act;
    sg_generator generator = {0};
    const placement place = {device, 0, stream, integer(frame, "in_f32") != 0};
    const call_options options = {(sg_tail)integer(frame, "tail"),
                                  (sg_variate)integer(frame, "variate"), &generator,
                                  read_activation(frame, &act)};

    const XLA_FFI_Buffer *first = frame->args.args[0], *result = frame->rets.rets[0];
    int64_t key_axes = integer(frame, "key_axes"), excess = first->rank - MAX_DIMS;
    int64_t outer_axes = excess > key_axes ? excess : key_axes;
    int64_t turns = extent(result, 0, outer_axes);
    for (int64_t turn = 0; turn < turns; turn++) {
        sg_tensor views[MAX_TENSORS];
        const sg_tensor *tensors[MAX_TENSORS] = {0};
        for (int i = 0; i < call->inputs + call->outputs; i++) {
            const XLA_FFI_Buffer *buffer = buffers[i];
            if (buffer == NULL)
                continue;
            views[i] =
                sg_tensor_dense(part(buffer, result, outer_axes, turn), element_of(buffer).dtype,
                                (int)(buffer->rank - outer_axes), buffer->dims + outer_axes);
            tensors[i] = &views[i];
        }
        if (draws) {
            const XLA_FFI_Buffer *offsets = frame->args.args[frame->args.size - 1];
            generator.extra_offset = part(offsets, result, outer_axes, turn);
            generator.offset = (uint64_t)(turn % extent(result, key_axes, outer_axes) *
                                          extent(result, outer_axes, result->rank));
        }
        sg_status status = run_entry(call, &place, &options, tensors);
        if (status != SG_OK)
            return failure(frame, status, last_failure());
    }
    return NULL;
}

/* XLA first asks a handler which version of the interface it needs. This one uses nothing newer
 * than 0.1, and a release of XLA refuses a version above its own. */
static bool answers_query(const XLA_FFI_CallFrame *frame)
{
    if (frame->extension_start == NULL ||
        frame->extension_start->type != XLA_FFI_Extension_Metadata)
        return false;
    XLA_FFI_Metadata *metadata = ((XLA_FFI_Metadata_Extension *)frame->extension_start)->metadata;
    metadata->api_version = (XLA_FFI_Api_Version){XLA_FFI_Api_Version_STRUCT_SIZE, NULL, 0, 1};
    metadata->traits = 0;
    return true;
}

/* XLA flushes subnormals on its threads. The library's own threads follow the caller's mode. */
static XLA_FFI_Error *handle_on_cpu(XLA_FFI_CallFrame *frame)
{
    if (answers_query(frame))
        return NULL;
    fenv_t of_xla;
    fegetenv(&of_xla);
    fesetenv(FE_DFL_ENV);
    XLA_FFI_Error *error = run(frame, ON_CPU, NULL);
    fesetenv(&of_xla);
    return error;
}

static XLA_FFI_Error *handle_on_cuda(XLA_FFI_CallFrame *frame)
{
    if (answers_query(frame))
        return NULL;
    XLA_FFI_Stream_Get_Args stream = {XLA_FFI_Stream_Get_Args_STRUCT_SIZE, NULL, frame->ctx, NULL};
    XLA_FFI_DeviceOrdinal_Get_Args device = {XLA_FFI_DeviceOrdinal_Get_Args_STRUCT_SIZE, NULL,
                                             frame->ctx, 0};
    XLA_FFI_Error *error = frame->api->XLA_FFI_Stream_Get(&stream);
    if (error == NULL)
        error = frame->api->XLA_FFI_DeviceOrdinal_Get(&device);
    return error != NULL ? error : run(frame, device.device_ordinal, stream.stream);
}

static PyObject *capsule(XLA_FFI_Handler *handler)
{
    union {
        XLA_FFI_Handler *function;
        void *object;
    } address = {handler};
    return PyCapsule_New(address.object, NULL, NULL);
}

int add_xla(PyObject *module)
{
    PyObject *handlers =
        Py_BuildValue("{sNsN}", "cpu", capsule(handle_on_cpu), "CUDA", capsule(handle_on_cuda));
    int status = PyModule_AddObjectRef(module, "xla_handlers", handlers);
    Py_XDECREF(handlers);
    return status;
}
