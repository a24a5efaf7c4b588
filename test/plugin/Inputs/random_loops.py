"""Print a C program of random small loops with conditions, of which the optimizer vectorizes many.

usage: random_loops.py SEED
"""

import random
import sys

TYPES = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "uint64_t", "float", "double"]
HEADERS = ["for (int i = 0; i < n; i++)", "for (long i = n - 1; i >= 0; i--)", "for (int i = 0; i < n; i += step)",
           "for (size_t i = 0; i <= (size_t)n; i++)", "for (int i = 0; i < 64; i++)", "for (int i = 0; i < 9000; i++)",
           "for (int row = 0; row < n / 20; row++)\nfor (int i = row; i < row + 19 * step; i++)"]
LOOP_COUNT = 40


def condition():
    tests = [f"{random.choice('xy')} {random.choice(['<', '>', '==', '!=', '>='])} {random.randrange(120)}"
             for _ in range(random.choice([1, 1, 1, 2, 3]))]
    return random.choice([" || ", " && ", " ||\n", " &&\n"]).join(tests + ["step > 1"] * (random.random() < 0.1))


def statement(depth):
    roll = random.random()
    if roll < 0.55 and depth < 3:
        otherwise = f" else {{\n{statements(depth + 1)}\n}}" if random.random() < 0.4 else ""
        return f"if ({condition()}) {{\n{statements(depth + 1)}\n}}{otherwise}"
    if roll < 0.58 and depth < 2:
        return f"switch ((int)x & 3) {{\ncase 0:\n{statement(3)}\nbreak;\ncase 2:\n{statement(3)}\ndefault:\ny = 1;\n}}"
    if roll > 0.95 and depth > 0:
        return f"if (y == 77)\n{{ sum++; {random.choice(['continue', 'continue', 'break'])}; }}"
    return random.choice(["x = y;", "x = 100 - x / 2;", "y = 7;", "sum++;", "sum += (int)x;", "to[i] = y;",
                          "x = half(x);"])


def statements(depth):
    return "\n".join(statement(depth) for _ in range(random.choice([1, 1, 2])))


def loop(number):
    kind = random.choice(TYPES)
    return f"""#define half(x) (({kind})half((int)(x)))
__attribute__((noinline)) void loop{number}(int n, int step) {{
static {kind} from[SIZE], to[SIZE];
for (int i = 0; !n && i < SIZE; i++)
from[i] = ({kind})(noise[i] >> {random.choice([0, 0, 6])});
unsigned sum = 0;
{random.choice(HEADERS)} {{
{kind} x = from[i], y = from[i + 1];
{statements(0)}
to[i] = x;
}}
result = result * 3 + sum + (uint64_t)(int)to[n / 2];
}}
#undef half"""


def main():
    random.seed(int(sys.argv[1]))
    calls = "\n".join(f"loop{number}(lengths[k], 1);\nloop{number}(lengths[k], 2);" for number in range(LOOP_COUNT))
    print("#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>",
          "enum { SIZE = 140100 };\nuint8_t noise[SIZE];\nuint64_t result;",
          "static inline int half(int x) {\nif (x > 50)\nreturn x / 2;\nreturn x;\n}",
          *map(loop, range(LOOP_COUNT)),
          "int main(void) {\nstatic volatile int lengths[] = {0, 1, 7, 33, 200, 4097, 8192, 140000};",
          "for (int i = 0; i < SIZE; i++)\nnoise[i] = rand() % 120;",
          f"for (int k = 0; k < 8; k++) {{\n{calls}\n}}",
          'printf("%llu\\n", (unsigned long long)result);\n}', sep="\n")


if __name__ == "__main__":
    main()
