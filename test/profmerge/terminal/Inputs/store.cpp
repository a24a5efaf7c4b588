// Long names, deep nesting, wide characters, a wrapper, threads, a phase, a lock and a leak: something for every report.
#include <cstdlib>
#include <lineprof/lineprof.h>
#include <mutex>
#include <string>
#include <thread>
#include <unistd.h>

void *volatile kept;

namespace storage_engine_with_a_long_name {
namespace {
std::mutex mutex;

__attribute__((noinline)) void *allocate_or_give_up(size_t size) {
    return malloc(size); // 内存不足时，调用者必须自己处理这个问题，因为这里没有任何检查，也不会打印任何错误信息
}

struct WritableFileWithAnEvenLongerName {
    __attribute__((noinline)) static size_t Append(size_t size, const std::string & /*unused*/) {
        kept = allocate_or_give_up(size);
        return std::string(size, 'x').find('y');
    }
    __attribute__((noinline)) static size_t Flush(size_t size, const std::string & /*unused*/) {
        free(allocate_or_give_up(size));
        return std::string(size, 'x').rfind('y');
    }
};

void work_in_the_background_until_everything_is_written(int rounds) {
    for (int i = 0; i < rounds; i++) {
        std::lock_guard<std::mutex> guard(mutex);
        WritableFileWithAnEvenLongerName::Append(100, "name");
        WritableFileWithAnEvenLongerName::Flush(99, "name");
        if (i % (rounds / 10) == 0)
            usleep(5000);
    }
}
} // namespace
} // namespace storage_engine_with_a_long_name

int main(int argc, char **argv) {
    lineprof_phase("write_a_great_many_records_to_the_store/threads:2/records:1000000");
    int rounds = 100000 * argc;
    std::thread other(storage_engine_with_a_long_name::work_in_the_background_until_everything_is_written, rounds);
    storage_engine_with_a_long_name::work_in_the_background_until_everything_is_written(rounds);
    other.join();
    lineprof_work(rounds);
    if (argv[1])
        abort();
}
