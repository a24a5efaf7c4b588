#include "shapes.h"

static void helper() {
    kept = std::malloc(7000);
}

void elsewhere() {
    helper();
}
