find_package(Qt6 6.4 REQUIRED COMPONENTS Core Test)
find_package(rapidcheck REQUIRED)

set(ORRERY_TEST_ARGUMENTS "" CACHE STRING "Further arguments for every QtTest suite")

# The code under test is optimised where it is built; optimising the tests would only slow the build.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
set(CMAKE_AUTOMOC OFF)

set(moc_folder ${CMAKE_CURRENT_BINARY_DIR}/moc)
add_custom_target(test_mocs)

function(orrery_moc_suite suite source)
    set(script ${PROJECT_SOURCE_DIR}/tests/support/HideLiterals.cmake)
    add_custom_command(OUTPUT ${moc_folder}/${suite}.moc
        COMMAND ${CMAKE_COMMAND} -DINPUT=${source} -DOUTPUT=${moc_folder}/${suite}.cpp -P ${script}
        COMMAND Qt6::moc -i ${moc_folder}/${suite}.cpp -o ${moc_folder}/${suite}.moc
        DEPENDS ${source} ${script}
        VERBATIM)
    add_custom_target(${suite}_moc DEPENDS ${moc_folder}/${suite}.moc)
    add_dependencies(test_mocs ${suite}_moc)
endfunction()

# One program for many test classes keeps the build short. Each NameTest.cpp is still a ctest test of its own.
function(orrery_add_tests target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(${target} ${sources} ${PROJECT_SOURCE_DIR}/tests/support/Main.cpp)
    target_link_libraries(${target} PRIVATE orrery::ecs Qt6::Test)
    orrery_group_sources(${target} PARTS 2)
    target_include_directories(${target} SYSTEM PRIVATE ${moc_folder})
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM suite)
        orrery_moc_suite(${suite} ${source})
        add_dependencies(${target} ${suite}_moc)
        add_test(NAME ${suite} COMMAND ${target} ${suite} ${ORRERY_TEST_ARGUMENTS})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 300 LABELS ${target})
    endforeach()
endfunction()

orrery_add_tests(ecs_tests ecs/*.cpp)
target_link_libraries(ecs_tests PRIVATE rapidcheck)
target_compile_definitions(ecs_tests PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_package(EnTT 3.13 QUIET)
if(EnTT_FOUND)
    target_link_libraries(ecs_tests PRIVATE EnTT::EnTT)
    target_compile_definitions(ecs_tests PRIVATE ORRERY_HAS_ENTT)
endif()

# Holds the precompiled header that the small programs and files below share.
orrery_add_prelude(ecs_prelude LIBRARIES orrery::ecs HEADERS ${PROJECT_SOURCE_DIR}/ecs/Ecs.h <iostream>)
# Otherwise libraries get -fPIC and programs -fPIE, and one precompiled header cannot serve both.
set_target_properties(ecs_prelude PROPERTIES POSITION_INDEPENDENT_CODE OFF)

function(orrery_use_prelude target)
    target_link_libraries(${target} PRIVATE orrery::ecs)
    target_precompile_headers(${target} REUSE_FROM ecs_prelude)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endfunction()

add_subdirectory(ecs/misuse)
add_subdirectory(manual)

add_executable(planted_faults EXCLUDE_FROM_ALL sanitizers/PlantedFaults.cpp)
target_link_libraries(planted_faults PRIVATE orrery::ecs)

# These belong to projects of their own. Here they get our warnings, and a compile command for clang-tidy.
set(examples ${PROJECT_SOURCE_DIR}/resources/examples)
add_library(outside_programs OBJECT package/Consumer.cpp wasm/Example.cpp ${examples}/recorded-game/RecordedGame.cpp)
orrery_use_prelude(outside_programs)

if(NOT ORRERY_APP)
    return()
endif()

add_library(window_driver OBJECT support/WindowDriver.cpp)
target_link_libraries(window_driver PUBLIC orrery_window orrery_embed Qt6::Test)
target_compile_definitions(window_driver PUBLIC
    ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ORRERY_TEST_PLUGINS="$<TARGET_FILE_DIR:probe_plugin>")
add_dependencies(window_driver orrery_plugins probe_plugin)

orrery_add_tests(app_tests app/*.cpp flecs/*.cpp inspector/*.cpp plugins/*.cpp support/MockFlecs.cpp)
target_link_libraries(app_tests PRIVATE window_driver Qt6::Charts Qt6::Network)
target_compile_definitions(app_tests PRIVATE
    ORRERY_PROGRAM="$<TARGET_FILE:orrery>"
    ORRERY_STALE_PLUGIN="$<TARGET_FILE:stale_plugin>")
add_dependencies(app_tests orrery probe_plugin stale_plugin)

orrery_add_tests(analysis_tests analysis/*.cpp)
target_link_libraries(analysis_tests PRIVATE window_driver Qt6::Charts rapidcheck)
target_compile_definitions(analysis_tests PRIVATE ORRERY_PROGRAM="$<TARGET_FILE:orrery>")
add_dependencies(analysis_tests orrery probe_plugin)

orrery_add_tests(lesson_tests lessons/*.cpp)
target_link_libraries(lesson_tests PRIVATE window_driver Qt6::Charts)
target_compile_definitions(lesson_tests PRIVATE ORRERY_PROGRAM="$<TARGET_FILE:orrery>")
add_dependencies(lesson_tests orrery probe_plugin)

find_package(Python3 3.11 COMPONENTS Interpreter)
add_test(NAME RecordingFormat COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/format/recording_test.py)
set_tests_properties(RecordingFormat PROPERTIES TIMEOUT 300 ENVIRONMENT ORRERY_PROGRAM=$<TARGET_FILE:orrery>
    DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)

# A program of its own, so that a sanitizer's build needs none of the other window tests.
orrery_add_tests(monkey_test sanitizers/MonkeyTest.cpp)
target_link_libraries(monkey_test PRIVATE window_driver)

orrery_add_plugin(probe plugins/probe ${CMAKE_CURRENT_BINARY_DIR}/plugins)
target_link_libraries(probe_plugin PRIVATE orrery_panel)
orrery_add_plugin(stale plugins/stale ${CMAKE_CURRENT_BINARY_DIR}/stale)
set_target_properties(probe_plugin stale_plugin PROPERTIES AUTOMOC ON)

add_library(outside_qt_programs OBJECT ${examples}/embedding-game/EmbeddingGame.cpp ${examples}/plugin/EmbersPlugin.cpp)
target_link_libraries(outside_qt_programs PRIVATE orrery::ecs Qt6::Widgets)

add_subdirectory(probe)

if(EnTT_FOUND)
    add_executable(entt_game ${examples}/entt-game/EnttGame.cpp)
    target_link_libraries(entt_game PRIVATE orrery::ecs EnTT::EnTT)
    target_compile_definitions(app_tests PRIVATE ORRERY_ENTT_GAME="$<TARGET_FILE:entt_game>")
    add_dependencies(app_tests entt_game)
    target_link_libraries(analysis_tests PRIVATE EnTT::EnTT)
    target_compile_definitions(analysis_tests PRIVATE ORRERY_HAS_ENTT)
endif()
