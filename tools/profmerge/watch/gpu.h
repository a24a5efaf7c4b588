/* Reads the memory use and utilization of NVIDIA devices through NVML, which is loaded at run time. */
#ifndef PROFMERGE_WATCH_GPU_H
#define PROFMERGE_WATCH_GPU_H

#include "base/error.h"
#include "profile/model.h"

typedef struct GpuReader GpuReader;

/* Adds a Gpu to the run for each device. The run owns them, and must outlive the reader.
 * Null if there is no NVML or no device. */
GpuReader *gpu_open(Run *run, Error *error);
/* A figure that a device does not offer stays unmeasured. */
void gpu_read(GpuReader *reader, uint64_t time_ns);
/* Accepts null. */
void gpu_close(GpuReader *reader);

#endif
