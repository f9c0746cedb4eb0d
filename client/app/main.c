#include <foothold/program.h>

int main(int argc, char **argv) {
    return fh_client_main(NULL, argc, argv);
}
