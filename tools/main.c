#include <foothold/program.h>

int main(int argc, char **argv) {
    return fh_tools_main(NULL, argc, argv);
}
