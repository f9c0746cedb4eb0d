cmake_minimum_required(VERSION 3.16)
project(my_game C)
find_package(Foothold 0.2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(game MODULE ${sources})
set_target_properties(game PROPERTIES PREFIX "" OUTPUT_NAME my-game C_STANDARD 11)
target_link_libraries(game PRIVATE Foothold::game m)

# The programs look for a game's level beside it.
configure_file(level.json level.json COPYONLY)

enable_testing()
add_test(NAME scenario COMMAND foothold run ${CMAKE_CURRENT_SOURCE_DIR}/test.json
         --game $<TARGET_FILE:game> --synctest)
add_test(NAME soak COMMAND foothold soak --game $<TARGET_FILE:game>
         --clients 8 --duration 60 --link wifi --chaos all)
