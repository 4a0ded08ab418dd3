cmake_minimum_required(VERSION 3.25)
project(Orrery VERSION 0.1.0 DESCRIPTION "A debugger for entity component systems" LANGUAGES C CXX)

include(CMakeDependentOption)
cmake_dependent_option(ORRERY_RECORDINGS "Read and write recordings, which needs zstd" ON "NOT EMSCRIPTEN" OFF)
cmake_dependent_option(ORRERY_APP "Build the inspector, the plugins and the app, which need Qt"
    ${PROJECT_IS_TOP_LEVEL} "NOT EMSCRIPTEN" OFF)
option(ORRERY_TESTS "Build the tests, which need Qt Test and RapidCheck" ${ORRERY_APP})
cmake_dependent_option(ORRERY_BENCHMARKS "Build the benchmarks, which need Google Benchmark and Linux" OFF ORRERY_APP OFF)
cmake_dependent_option(ORRERY_FUZZERS "Link the fuzzers, which needs Clang and the flags in tests/fuzz/run" OFF ORRERY_APP OFF)
option(ORRERY_INSTALL "Install what is built, with its headers and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_WERROR "Treat compiler warnings as errors" OFF)
option(ORRERY_UNITY "Compile each library as one file or a few, which is several times quicker" ON)

if((ORRERY_APP OR ORRERY_TESTS) AND NOT ORRERY_RECORDINGS)
    message(FATAL_ERROR "The app and the tests need ORRERY_RECORDINGS.")
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ORRERY_WERROR})

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion
        "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor;-Woverloaded-virtual>")
    if(NOT APPLE AND NOT WIN32 AND NOT EMSCRIPTEN)
        add_compile_options(-fno-semantic-interposition) # Lets a shared library inline its own functions.
    endif()
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Without it, a compiler cache never finds a precompiled header again.
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports an overlap that cannot happen in `"text" + std::string` (GCC bug 105329).
    add_compile_options(-Wno-restrict)
endif()

if(ORRERY_INSTALL)
    include(GNUInstallDirs)
endif()

include(ecs/cmake/Api.cmake)
include(ecs/cmake/QuickBuild.cmake)
add_subdirectory(ecs)

add_compile_definitions(QT_NO_KEYWORDS QT_NO_NARROWING_CONVERSIONS_IN_CONNECT)

if(ORRERY_APP)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Network)
    set(CMAKE_AUTOMOC ON)
    set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # Lets libraries compile side by side.
    add_subdirectory(inspector)
    add_subdirectory(plugins)
    add_subdirectory(app)
endif()

if(ORRERY_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()

if(ORRERY_FUZZERS OR (ORRERY_TESTS AND ORRERY_APP))
    add_subdirectory(tests/fuzz)
endif()

if(ORRERY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
