// A parser that allocates heavily in several threads, which also free each other's blocks. Needs libtomlplusplus-dev.
#include <cstdio>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <toml++/toml.h>
#include <vector>

namespace {

constexpr int Threads = 4, Rounds = 12, Servers = 1500;

std::mutex lock;
toml::table latest;

std::string make_text() {
    std::ostringstream text;
    for (int i = 0; i < Servers; i++)
        text << "[servers.host" << i << "]\n"
             << "description = \"a server with a long description, number " << i << "\"\n"
             << "ports = [" << 8000 + i << ", 80, 443]\n"
             << "limits = { memory = " << i * 64 << ", enabled = true, tags = [\"a\", \"b\"] }\n";
    return text.str();
}

void work(const std::string &text, std::size_t &entries) {
    for (int round = 0; round < Rounds; round++) {
        toml::table parsed = toml::parse(text);
        toml::table copy = parsed;
        entries += copy["servers"].as_table()->size();
        const std::lock_guard<std::mutex> guard(lock);
        std::swap(latest, copy);
    }
}

} // namespace

int main() {
    const std::string text = make_text();
    std::vector<std::size_t> entries(Threads);
    std::vector<std::thread> threads;
    threads.reserve(Threads);
    for (std::size_t &count : entries)
        threads.emplace_back(work, std::cref(text), std::ref(count));
    std::size_t sum = 0;
    for (int i = 0; i < Threads; i++) {
        threads[i].join();
        sum += entries[i];
    }
    std::printf("%zu\n", sum);
}
