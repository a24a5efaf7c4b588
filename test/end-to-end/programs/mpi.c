// Ranks under Open MPI share a folder. Their figures add up, and the summary shows each rank.
// The ranks talk through shared memory, and to mpirun through the loopback interface alone.
// RUN: %cc -O2 %s $(mpicc.openmpi --showme:compile) $(mpicc.openmpi --showme:link) -o ranks
// RUN: env HOME=$PWD HWLOC_COMPONENTS=-gl mpirun.openmpi -n 3 --allow-run-as-root --oversubscribe --bind-to none \
// RUN:   --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader --mca osc sm ./ranks
// RUN: %expect %s
// RUN: profmerge summary | FileCheck %s --ignore-case
// CHECK: rank
// CHECK: imbalance
#include <mpi.h>
#include <stdlib.h>

static void *volatile block;

int main(int argc, char **argv) { // expect count=3
    int rank = 0, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 100 * (rank + 1); i++) // expect count=603
        block = malloc(10);                    // expect count=600 alloc_bytes=6000 peak_bytes=3000 live_bytes=6000
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    return sum != 3; // expect count=3
}
