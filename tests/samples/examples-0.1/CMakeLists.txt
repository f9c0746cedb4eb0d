# A game's build, for scripts/package/use-installed: EXAMPLE as C and as C++, against TARGETS.
cmake_minimum_required(VERSION 3.16)
project(game C CXX)

find_package(Foothold 0.1 REQUIRED)
list(TRANSFORM TARGETS PREPEND Foothold::)

add_executable(as_c ${EXAMPLE})
target_link_libraries(as_c PRIVATE ${TARGETS})

configure_file(${EXAMPLE} ${EXAMPLE}pp COPYONLY)
add_executable(as_cxx ${CMAKE_CURRENT_BINARY_DIR}/${EXAMPLE}pp)
target_compile_features(as_cxx PRIVATE cxx_std_20)
target_include_directories(as_cxx PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(as_cxx PRIVATE ${TARGETS})
