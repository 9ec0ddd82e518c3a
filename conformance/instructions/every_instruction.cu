// The PTX opcodes and modifiers that warploom accepts give the GPU's answers on edge values and random ones.
// flags: -lcuda
#include "run_table.h"

static const char TABLE[] =
#include "table.inc"
    ;

int main(int count, char **arguments) { return run_table(TABLE, count, arguments); }
