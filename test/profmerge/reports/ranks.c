// The summary shows each MPI rank, and how unevenly they work. The launcher names a rank in the environment.
//
// RUN: %clang -O2 -shared -fPIC %reports/spinning_mpi.c -o libspin.so && %compile %s "$PWD/libspin.so" -o app
// RUN: OMPI_COMM_WORLD_RANK=0 ./app 40 && OMPI_COMM_WORLD_RANK=1 ./app 240 && OMPI_COMM_WORLD_RANK=2 ./app 40
// RUN: profmerge summary | FileCheck %s
// RUN: profmerge summary --format json | %check-json '[rank.rank for rank in ranks] == [0, 1, 2]' \
// RUN:     'all(rank.work_ns == rank.cpu_ns - rank.mpi_ns for rank in ranks)' 'ranks[0].mpi_ns > ranks[0].work_ns' \
// RUN:     'abs(imbalance + 1 - 3 * ranks[1].work_ns / sum(rank.work_ns for rank in ranks)) < 1e-6' 'imbalance > 0.4'
// CHECK: MPI ranks
// CHECK-NEXT: rank wall CPU in MPI work to mean
// CHECK-NEXT: 0 {{.*}} -{{[0-9]+}}%
// CHECK-NEXT: 1 {{.*}} +{{[0-9]+}}%
// CHECK-NEXT: 2 {{.*}} -{{[0-9]+}}%
// CHECK-NEXT: Imbalance {{.*}}%: rank 1 worked for
#include "Inputs/pace.h"

#include <stdlib.h>

int MPI_Barrier(long until_ms);

int main(int argc, char **argv) {
    COMPUTE(argc == 2 ? atol(argv[1]) : 0);
    return MPI_Barrier(250) != 0;
}
