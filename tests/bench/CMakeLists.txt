find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(orrery_bench ${sources})
target_link_libraries(orrery_bench PRIVATE orrery_window orrery_lua benchmark::benchmark nlohmann_json::nlohmann_json)
target_include_directories(orrery_bench SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(orrery_bench PRIVATE ${ZSTD_LIBRARY})
target_compile_definitions(orrery_bench PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(orrery_bench PROPERTIES AUTOMOC OFF)
if(ORRERY_TESTS)
    # Beside the tests it is only checked, and has another name so that nobody measures with it.
    set_target_properties(orrery_bench PROPERTIES OUTPUT_NAME orrery_bench_unoptimised)
    target_compile_options(orrery_bench PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
    orrery_group_sources(orrery_bench PARTS 1) # For measuring, a large unit would limit inlining.
endif()
add_dependencies(orrery_bench orrery_plugins)

find_package(EnTT 3.13 QUIET)
if(EnTT_FOUND)
    target_link_libraries(orrery_bench PRIVATE EnTT::EnTT)
    target_compile_definitions(orrery_bench PRIVATE ORRERY_HAS_ENTT)
endif()
