# Each file here compiles as it is, and holds cases that must not:
#
#     #ifdef MISUSE_SomeName // expect: part of the diagnostic
#     ...
#     #endif
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

add_library(misuse_without_cases OBJECT ${sources})
orrery_use_prelude(misuse_without_cases)

# The cases call the compiler directly, since tests that ran the build tool could not run side by side.
# Quoted source lines are left out, or a case could find its expected text in them.
separate_arguments(compile NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
list(PREPEND compile ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND compile -fno-diagnostics-show-caret)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND compile -fno-caret-diagnostics)
else()
    return()
endif()

set(prelude ${CMAKE_CURRENT_BINARY_DIR}/Prelude.h)
file(CONFIGURE OUTPUT ${prelude} CONTENT "#include \"ecs/Ecs.h\"\n")
add_custom_command(OUTPUT ${prelude}.gch
    COMMAND ${compile} -x c++-header ${prelude} -o ${prelude}.gch -MD -MT ${prelude}.gch -MF ${prelude}.d
    DEPFILE ${prelude}.d
    VERBATIM)
add_custom_target(misuse_prelude ALL DEPENDS ${prelude}.gch)

foreach(source IN LISTS sources)
    cmake_path(GET source STEM topic)
    file(READ ${source} text)
    string(REGEX MATCHALL "MISUSE_[A-Za-z0-9_]+" macros "${text}")
    list(REMOVE_DUPLICATES macros)
    foreach(macro IN LISTS macros)
        string(REPLACE MISUSE_ Misuse.${topic}. test ${macro})
        add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${compile};-include;${prelude}"
            -DSOURCE=${source} -DMACRO=${macro} -P ${CMAKE_CURRENT_SOURCE_DIR}/ExpectDiagnostic.cmake)
        set_tests_properties(${test} PROPERTIES TIMEOUT 300 LABELS misuse)
    endforeach()
endforeach()
