// Only the size of the calls decides, and not how often a line ran or how long it was in the kernel. Each case
// runs in a phase of its own, since a finding needs a share of the time.
//
// RUN: %cxx -O2 -pthread -I %root/include %s -o app && ./app
// DEFINE: %{phase} =
// DEFINE: %{advice} = profmerge advise --phase %{phase} --format json | %check-json
// DEFINE: %{found} = %{advice} 'marked(advice, "%{phase}").rule == "small_system_calls"' 'len(advice) == 1'
// REDEFINE: %{phase} = unbuffered
// RUN: %{found} '"moved 1.00 KiB on average" in advice[0].evidence'
// REDEFINE: %{phase} = endl
// RUN: %{found} '"moved 5 B on average" in advice[0].evidence'
// REDEFINE: %{phase} = mixed
// RUN: %{found} '"moved 16 B on average" in advice[0].evidence'
// REDEFINE: %{phase} = ended
// RUN: %{found}
// REDEFINE: %{phase} = alike
// RUN: %{advice} 'advice == []'
#include "../Inputs/pace.h"

#include <lineprof/lineprof.h>

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/file.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

#define REPEAT      \
    FOR_CPU_MS(200) \
    for (int i = 0; i < 2000; i++)

static char data[1 << 16];

static void small_calls(int device) {
    lineprof_phase("unbuffered");
    FILE *raw = fopen("/dev/null", "w");
    if (!raw || setvbuf(raw, nullptr, _IONBF, 0) != 0)
        _exit(1);
    REPEAT {
        sink += fwrite(data, 1024, 1, raw); // unbuffered
    }
    sink += fclose(raw);

    lineprof_phase("endl");
    std::ofstream log("/dev/null");
    REPEAT {
        // NOLINTNEXTLINE(performance-avoid-endl)
        log << "line" << std::endl; // endl
    }

    lineprof_phase("mixed");
    REPEAT {
        sink += read(device, data, i % 16 ? 16 : sizeof data); // mixed
    }

    // The second thread takes over the first one's record, and its samples move.
    lineprof_phase("ended");
    std::thread([device] {
        REPEAT {
            sink += write(device, data, 8); // ended
        }
    }).join();
    std::thread([] { sink += 1; }).join();
}

static void look_alikes(int device) {
    lineprof_phase("alike");
    FILE *buffered = fopen("/dev/null", "w");
    if (!buffered)
        _exit(1);
    REPEAT {
        sink += fwrite(data, 1024, 1, buffered);
    }
    REPEAT {
        sink += fprintf(buffered, "%d\n", i);
    }
    sink += fclose(buffered);
    REPEAT {
        sink += write(device, data, sizeof data);
    }
    REPEAT {
        sink += flock(device, i % 2 ? LOCK_UN : LOCK_SH);
    }
    REPEAT {
        void *page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        USE(memset(page, 1, 1 + i));
        munmap(page, 4096);
    }
}

int main() {
    int device = open("/dev/zero", O_RDWR);
    if (device < 0)
        return 1;
    small_calls(device);
    look_alikes(device);
}
