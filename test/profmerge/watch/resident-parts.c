// Resident memory is split into anonymous, file and shared, as it was at the highest reading and not at the end.
// RUN: %clang -O1 %s -o plain && head -c 16M /dev/zero > data && %profmerge run -o plain.json -- ./plain 2>&1 | FileCheck %s
// CHECK:      Resident
// CHECK-NEXT: at the peak: {{[0-9.]+}} MiB anonymous, {{[0-9.]+}} MiB from files, {{[0-9.]+}} MiB shared{{$}}

// A file on tmpfs is shared memory.
// RUN: if test $(stat -f -c %%T .) = tmpfs; then file=0 shared=24; else file=16 shared=8; fi
// RUN: %{holds} --input plain.json '32 * MB <= rss_parts.anonymous < 34 * MB' 'rss_parts.raw_file is None' \
// RUN:   "$file * MB <= rss_parts.file < ($file + 4) * MB" "$shared * MB <= rss_parts.shared < ($shared + 1) * MB" \
// RUN:   'abs(rss_parts.resident / rss.peak - 1) < 0.02' 'processes[0].rss_parts == rss_parts'

// With the plugin, a part of it is lineprof's own file.
// RUN: rm -r lineprof.out && %cc -O1 %s -o app && %profmerge run -- ./app
// RUN: %{holds} "0 < rss_parts.raw_file <= $(stat -c %%s lineprof.out/*.lpraw)"

// The parts of a lower reading are not passed off as those of the peak.
// RUN: rm -r lineprof.out && %profmerge run --interval 60s -- ./plain 2>&1 | not grep 'at the peak:'
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MB = 1 << 20 };

static void *map(size_t megabytes, int protection, int flags, int file) {
    return mmap(NULL, megabytes * MB, protection, flags | MAP_POPULATE, file, 0);
}

int main(void) {
    usleep(200000);
    void *anonymous = map(32, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    map(8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
    map(16, PROT_READ, MAP_PRIVATE, open("data", O_RDONLY));
    usleep(500000);
    munmap(anonymous, (size_t)32 * MB);
    return usleep(200000);
}
