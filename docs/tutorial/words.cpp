// Prints the most common word of its input.
#include <algorithm>
#include <iostream>
#include <string>
#include <unordered_map>

static std::unordered_map<std::string, int> seen;

static void count_words(std::string rest) {
    while (!rest.empty()) {
        size_t size = rest.find(' ');
        if (size > 0)
            seen[std::string(rest.substr(0, size))]++;
        rest = size == rest.npos ? "" : rest.substr(size + 1);
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);)
        count_words(line);
    auto most = std::max_element(seen.begin(), seen.end(), [](auto &a, auto &b) { return a.second < b.second; });
    if (most != seen.end())
        std::cout << most->first << ' ' << most->second << '\n';
}
