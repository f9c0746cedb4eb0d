/* A shared object with no foothold_game. */
extern const int something_else;
const int something_else = 1;
