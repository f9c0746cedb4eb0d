#include <foothold/program.h>

int main(int argc, char **argv) {
    return fh_server_main(NULL, argc, argv);
}
