/* When to use colour, and which. */
#include "base/text/color.h"

#include "base/screen/screen.h"

#include <stdlib.h>
#include <string.h>

bool color_wanted(FILE *stream) {
    const char *no_color = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    return is_terminal(stream) && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
}

Color color_of_heat(double share) {
    if (share >= 0.10)
        return COLOR_BOLD_RED;
    if (share >= 0.03)
        return COLOR_RED;
    return share >= 0.005 ? COLOR_YELLOW : COLOR_NONE;
}

const char *color_start(Color color, bool enabled) {
    static const char *const sequences[] = {
        [COLOR_NONE] = "",         [COLOR_BOLD] = "\033[1m",        [COLOR_DIM] = "\033[2m",
        [COLOR_RED] = "\033[31m",  [COLOR_GREEN] = "\033[32m",      [COLOR_YELLOW] = "\033[33m",
        [COLOR_CYAN] = "\033[36m", [COLOR_BOLD_RED] = "\033[1;31m",
    };
    return enabled ? sequences[color] : "";
}

const char *color_end(Color color, bool enabled) {
    return enabled && color != COLOR_NONE ? "\033[0m" : "";
}
