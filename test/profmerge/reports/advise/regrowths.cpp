// An allocation is a regrowth only if it takes the place of a smaller block. Each case runs in a phase of its own,
// since a finding needs a share of the time.
//
// RUN: %cxx -O2 -pthread -I %root/include %s -o app && LINEPROF_TIME=0 ./app && profmerge merge -o exact.json
// RUN: profmerge clean && ./app
// DEFINE: %{phase} =
// DEFINE: %{advice} = profmerge advise --phase %{phase} --format json | %check-json
// DEFINE: %{evidence} = marked(advice, "%{phase}").evidence
// REDEFINE: %{phase} = text
// RUN: %{advice} '%{evidence}.startswith("500k of its 600k allocations replaced a smaller block")'
// REDEFINE: %{phase} = steps
// RUN: %{advice} '%{evidence}.startswith("3999 of its 4000 allocations replaced a smaller block")'
// REDEFINE: %{phase} = ended
// RUN: %{advice} '%{evidence}.startswith("600k of its 700k allocations replaced a smaller block")'
// RUN: for phase in refilled reserved resized rising; do profmerge advise --phase $phase --format json \
// RUN:     | %check-json 'all(finding.rule != "repeated_reallocation" for finding in advice)' || exit 1; done
//
// The count needs no samples.
// RUN: %python -c 'import json; p = json.load(open("exact.json")); print(*sorted(n["regrowths"] for n in p["nodes"] if "regrowths" in n))' \
// RUN:     | FileCheck %s
// CHECK: {{^}}8 3999 {{[0-9]+}} 500000 600000{{$}}
#include "../Inputs/pace.h"

#include <lineprof/lineprof.h>

#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

enum { ROUNDS = 100000 };
static const char letters[4096] = "abcdefghijklmnopqrstuvwxyz";

static void fill_vectors() {
    for (int round = 0; round < ROUNDS; round++) {
        std::vector<int> items;
        for (int i = 0; i < 64; i++)
            items.push_back(i); // ended
        USE(items.data());
    }
}

static void growing() {
    lineprof_phase("text");
    for (int round = 0; round < ROUNDS; round++) {
        std::string text;
        for (int i = 0; i < 40; i++)
            text.append(letters, 24); // text
        USE(text.data());
    }

    lineprof_phase("steps");
    std::vector<char> bytes;
    for (int i = 0; i < 4000; i++) {
        bytes.reserve(i ? bytes.size() + 64 : 4096); // steps
        bytes.resize(bytes.capacity());
        USE(bytes.data());
    }

    // The second thread takes over the first one's record, and its figures move.
    lineprof_phase("ended");
    std::thread(fill_vectors).join();
    std::thread([] { sink += 1; }).join();
}

static void look_alikes() {
    lineprof_phase("refilled");
    std::string page;
    for (int round = 0; round < ROUNDS; round++) {
        std::string key;
        for (int i = 0; i < 6; i++) {
            key.clear();
            key.append(letters, 24);
            USE(key.data());
        }
        if (round % 256 == 0)
            page.clear();
        page.append(letters, 1000);
        USE(page.data());
    }

    lineprof_phase("reserved");
    for (int round = 0; round < ROUNDS; round++) {
        std::vector<int> items;
        items.reserve(64);
        for (int i = 0; i < 64; i++)
            items.push_back(i);
        USE(items.data());
    }

    lineprof_phase("resized");
    for (int round = 0; round < ROUNDS; round++) {
        void *block = malloc(1024);
        USE(block);
        void *fitted = realloc(block, 100);
        USE(fitted);
        free(fitted ? fitted : block);
    }

    lineprof_phase("rising");
    static void *small[4], *large[4];
    for (int round = 0; round < ROUNDS; round++) {
        free(small[round % 4]);
        small[round % 4] = malloc(100 + (round % 90));
        USE(small);
    }
    for (int round = 0; round < ROUNDS; round++) {
        free(large[round % 4]);
        large[round % 4] = malloc(5000 + (round % 1000));
        USE(large);
    }
}

int main() {
    growing();
    look_alikes();
}
