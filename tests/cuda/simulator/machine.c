/* The simulated runtime's errors and devices. */
#include "tests/cuda/simulator/machine.h"

enum { DEVICES = 2 };

simulated_machine machine;

cudaError_t machine_fails(cudaError_t error)
{
    return machine.last_error = error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = machine.last_error;
    machine.last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaErrorNoDevice ? "cudaErrorNoDevice" : "cudaErrorSimulated";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaSuccess ? "no error" : "simulated error";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    COUNT_CALL();
    *count = DEVICES;
    return machine.start_error ? machine_fails(machine.start_error) : cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    COUNT_CALL();
    *device = machine.current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    COUNT_CALL();
    if (device < 0 || device >= DEVICES)
        return machine_fails(cudaErrorInvalidDevice);
    machine.current_device = device;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    COUNT_CALL();
    if (device < 0 || device >= DEVICES)
        return machine_fails(cudaErrorInvalidDevice);
    const int values[] = {[cudaDevAttrComputeCapabilityMajor] = 7,
                          [cudaDevAttrComputeCapabilityMinor] = 5,
                          [cudaDevAttrMemoryPoolsSupported] = !machine.has_no_pools,
                          [cudaDevAttrMultiProcessorCount] = 1,
                          [cudaDevAttrPageableMemoryAccess] = machine.reads_any_page};
    *value = values[attribute];
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function)
{
    COUNT_CALL();
    attributes->numRegs = 0;
    if (function == NULL)
        return machine_fails(cudaErrorInvalidDeviceFunction);
    return machine.load_error ? machine_fails(machine.load_error) : cudaSuccess;
}
