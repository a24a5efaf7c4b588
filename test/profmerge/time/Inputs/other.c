static volatile unsigned long other_sink;

void in_other_unit(void) {
    // clang-format off
    for (int i = 0; i < 200000; i++) other_sink += i; // expect own_ns>=4e7 own_ns<=1.2e8 library_ns=0
    // clang-format on
}
