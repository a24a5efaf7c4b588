// Prints the most common word of its input.
#include <iostream>
#include <string>
#include <unordered_map>

static std::unordered_map<std::string, int> seen;

static void count_words(std::string rest) {
    while (!rest.empty()) {
        size_t size = rest.find(' ');
        std::string word(rest.substr(0, size));
        if (!word.empty())
            seen[word]++;
        if (size == rest.npos)
            break;
        rest = rest.substr(size + 1);
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);)
        count_words(line);
    std::pair<std::string, int> most;
    for (const auto &entry : seen)
        if (entry.second > most.second)
            most = entry;
    std::cout << most.first << ' ' << most.second << '\n';
}
