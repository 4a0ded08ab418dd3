# Games that have the probe, and the suites that run them.

set(games_folder ${CMAKE_CURRENT_BINARY_DIR}/games)

orrery_add_tests(probe_tests *.cpp)
target_link_libraries(probe_tests PRIVATE window_driver orrery_debuginfo orrery_probe)
target_compile_definitions(probe_tests PRIVATE ORRERY_PROGRAM="$<TARGET_FILE:orrery>" ORRERY_GAMES="${games_folder}")
add_dependencies(probe_tests orrery probe_plugin)

function(orrery_add_game target)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE orrery_probe)
    target_compile_options(${target} PRIVATE -g)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${games_folder} C_STANDARD 99)
    add_dependencies(probe_tests ${target})
endfunction()

orrery_add_game(homemade_game ${examples}/homemade-game/game.c)
orrery_add_game(homemade_game_off ${examples}/homemade-game/game.c)
set_target_properties(homemade_game_off PROPERTIES LINK_LIBRARIES "")
target_include_directories(homemade_game_off PRIVATE ${PROJECT_SOURCE_DIR}/ecs/probe)
target_compile_definitions(homemade_game_off PRIVATE ORRERY_OFF)
orrery_add_game(homemade_game_bare ${examples}/homemade-game/game.c)
target_compile_options(homemade_game_bare PRIVATE -g0)
orrery_add_game(scripted_game games/ScriptedGame.cpp)

include(games/DebugInfo.cmake)
include(games/Entt.cmake)
