# The game that FlecsJudgeTest questions. It is a project of its own, so that another Flecs rebuilds nothing else.
cmake_minimum_required(VERSION 3.25)
project(FlecsJudge LANGUAGES C)

find_path(FLECS_INCLUDE_DIR flecs.h HINTS ${Flecs_ROOT} ENV Flecs_ROOT PATH_SUFFIXES include)
find_library(FLECS_LIBRARY NAMES flecs flecs_static HINTS ${Flecs_ROOT} ENV Flecs_ROOT PATH_SUFFIXES lib lib64)
if(NOT FLECS_INCLUDE_DIR OR NOT FLECS_LIBRARY)
    return()
endif()

find_package(Threads REQUIRED)
add_executable(flecs_game Game.c OddWorld.c RandomWorld.c)
target_compile_options(flecs_game PRIVATE -Wall -Wextra -Wshadow)
target_include_directories(flecs_game SYSTEM PRIVATE ${FLECS_INCLUDE_DIR})
target_link_libraries(flecs_game PRIVATE ${FLECS_LIBRARY} Threads::Threads m)
