// Barriers with a count of threads, and a wait on an mbarrier, give the GPU's answers.
// flags: -lcuda
#include "../instructions/run_table.h"

static const char TABLE[] =
#include "../instructions/waiting.inc"
    ;

int main(int count, char **arguments) { return run_table(TABLE, count, arguments); }
