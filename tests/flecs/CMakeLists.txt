# The games of the Flecs suites. They are a project of their own, so that another Flecs rebuilds nothing else.
cmake_minimum_required(VERSION 3.25)
project(FlecsJudge LANGUAGES C CXX)

find_path(FLECS_INCLUDE_DIR flecs.h HINTS ${Flecs_ROOT} ENV Flecs_ROOT PATH_SUFFIXES include)
find_library(FLECS_LIBRARY NAMES flecs flecs_static HINTS ${Flecs_ROOT} ENV Flecs_ROOT PATH_SUFFIXES lib lib64)
if(NOT FLECS_INCLUDE_DIR OR NOT FLECS_LIBRARY)
    return()
endif()

find_package(Threads REQUIRED)
set(probe_folder ${CMAKE_CURRENT_SOURCE_DIR}/../../ecs/probe)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wshadow -g)
include_directories(${probe_folder})
include_directories(SYSTEM ${FLECS_INCLUDE_DIR})
link_libraries(${FLECS_LIBRARY} Threads::Threads m)

add_executable(flecs_game Game.c OddWorld.c RandomWorld.c)

add_library(probe OBJECT ${probe_folder}/orrery_probe.c)
target_compile_options(probe PRIVATE -O2)
add_executable(flecs_random_game RandomGame.c $<TARGET_OBJECTS:probe>)
add_executable(flecs_small_game games/SmallGame.cpp $<TARGET_OBJECTS:probe>)
add_executable(flecs_small_game_off games/SmallGame.cpp)
target_compile_definitions(flecs_small_game_off PRIVATE ORRERY_OFF)
add_executable(flecs_workload ../bench/games/FlecsWorkload.c $<TARGET_OBJECTS:probe>)
target_compile_options(flecs_workload PRIVATE -O2)
