/* A stand-in for an MPI library: its barrier spins until the caller has used as much CPU time as the slowest rank. */
#include "pace.h"

int MPI_Barrier(long until_ms) {
    COMPUTE(until_ms - cpu_ms());
    return 0;
}
