cmake_minimum_required(VERSION 3.25)
project(HomemadeGame LANGUAGES C)

# A game of your own would copy the probe's files. Nothing of Orrery's is linked.
find_path(ORRERY_PROBE orrery_probe.c HINTS ${PROJECT_SOURCE_DIR}/../.. PATH_SUFFIXES probe ../ecs/probe share/orrery/probe REQUIRED)

add_executable(homemade_game game.c ${ORRERY_PROBE}/orrery_probe.c)
target_include_directories(homemade_game PRIVATE ${ORRERY_PROBE})
target_compile_options(homemade_game PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-g>)
