# For scripts/package/use-installed: the game in this folder, linked into each program.
cmake_minimum_required(VERSION 3.16)
project(programs C)

find_package(Foothold 0.2 REQUIRED)

file(GLOB sources *.c)
add_library(game OBJECT ${sources})
target_link_libraries(game PRIVATE Foothold::game)

foreach(program server client tools)
  add_executable(${program} main/${program}.c)
  target_link_libraries(${program} PRIVATE game Foothold::${program})
endforeach()
