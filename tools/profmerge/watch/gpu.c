/* The few calls of NVML that are needed, declared here so that building needs no NVIDIA software. */
#include "watch/gpu.h"

#include "watch/meter.h"

#include <dlfcn.h>
#include <string.h>

#define NVML_LIBRARY "libnvidia-ml.so.1"

enum { NVML_SUCCESS = 0, NVML_NAME_SIZE = 96 };

typedef struct NvmlDevice *NvmlHandle;

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

typedef struct {
    unsigned gpu, memory;
} NvmlUtilization;

typedef struct {
    int (*init)(void);
    int (*shutdown)(void);
    const char *(*error_string)(int result);
    int (*count)(unsigned *count);
    int (*handle)(unsigned index, NvmlHandle *handle);
    int (*name)(NvmlHandle handle, char *name, unsigned size);
    int (*memory)(NvmlHandle handle, NvmlMemory *memory);
    int (*utilization)(NvmlHandle handle, NvmlUtilization *utilization);
} Nvml;

static const struct {
    const char *name;
    size_t offset;
} entry_points[] = {
    {"nvmlInit_v2", offsetof(Nvml, init)},
    {"nvmlShutdown", offsetof(Nvml, shutdown)},
    {"nvmlErrorString", offsetof(Nvml, error_string)},
    {"nvmlDeviceGetCount_v2", offsetof(Nvml, count)},
    {"nvmlDeviceGetHandleByIndex_v2", offsetof(Nvml, handle)},
    {"nvmlDeviceGetName", offsetof(Nvml, name)},
    {"nvmlDeviceGetMemoryInfo", offsetof(Nvml, memory)},
    {"nvmlDeviceGetUtilizationRates", offsetof(Nvml, utilization)},
};

typedef struct {
    NvmlHandle handle;
    Meter memory, utilization;
} Device;

struct GpuReader {
    Nvml nvml;
    Device *devices;
    size_t device_count;
};

/* The library stays loaded: a driver may leave threads and exit handlers behind. */
static bool start_nvml(Nvml *nvml, Error *error) {
    void *library = dlopen(NVML_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail(error, "NVML, which comes with NVIDIA's driver, cannot be loaded (%s)", dlerror());
    for (size_t i = 0; i < COUNT_OF(entry_points); i++) {
        void *function = dlsym(library, entry_points[i].name);
        if (!function)
            return fail(error, "NVML (" NVML_LIBRARY ") has no %s", entry_points[i].name);
        memcpy((char *)nvml + entry_points[i].offset, (const void *)&function, sizeof function);
    }
    int result = nvml->init();
    return result == NVML_SUCCESS || fail(error, "NVML does not start (%s)", nvml->error_string(result));
}

static void add_device(GpuReader *reader, unsigned index, Run *run) {
    NvmlHandle handle = NULL;
    int result = reader->nvml.handle(index, &handle);
    if (result != NVML_SUCCESS) {
        print_warning("GPU %u is left out (%s)", index, reader->nvml.error_string(result));
        return;
    }
    char name[NVML_NAME_SIZE + 1] = {0};
    bool named = reader->nvml.name(handle, name, NVML_NAME_SIZE) == NVML_SUCCESS;
    *ARRAY_PUSH(run->gpus, run->gpu_count) = (Gpu){.name = xstrdup(named ? name : "NVIDIA GPU"), .index = index};
    ARRAY_PUSH(reader->devices, reader->device_count)->handle = handle;
}

GpuReader *gpu_open(Run *run, Error *error) {
    Nvml nvml;
    if (!start_nvml(&nvml, error))
        return NULL;
    GpuReader *reader = xcalloc(1, sizeof *reader);
    reader->nvml = nvml;
    unsigned count = 0;
    if (nvml.count(&count) != NVML_SUCCESS)
        count = 0;
    for (unsigned index = 0; index < count; index++)
        add_device(reader, index, run);
    if (reader->device_count == 0) {
        error_set(error, "NVML finds no device");
        gpu_close(reader);
        return NULL;
    }
    for (size_t i = 0; i < reader->device_count; i++) {
        reader->devices[i].memory.gauge = &run->gpus[i].memory;
        reader->devices[i].utilization.gauge = &run->gpus[i].utilization;
    }
    return reader;
}

void gpu_read(GpuReader *reader, uint64_t time_ns) {
    for (size_t i = 0; i < reader->device_count; i++) {
        Device *device = &reader->devices[i];
        NvmlMemory memory;
        NvmlUtilization utilization;
        if (reader->nvml.memory(device->handle, &memory) == NVML_SUCCESS)
            meter_add(&device->memory, time_ns, memory.used);
        if (reader->nvml.utilization(device->handle, &utilization) == NVML_SUCCESS)
            meter_add(&device->utilization, time_ns, utilization.gpu);
    }
}

void gpu_close(GpuReader *reader) {
    if (!reader)
        return;
    reader->nvml.shutdown();
    free(reader->devices);
    free(reader);
}
