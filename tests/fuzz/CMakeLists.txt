# Only Clang has libFuzzer. Other builds still compile the sources, for their warnings and for clang-tidy.
file(GLOB bevy_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/bevy/*.cpp)
list(FILTER bevy_sources EXCLUDE REGEX "Plugin\\.cpp$")

if(ORRERY_FUZZERS)
    add_executable(orrery_fuzz Fuzzers.cpp RecordingFuzzer.cpp ${bevy_sources})
    target_link_options(orrery_fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(orrery_fuzz OBJECT Fuzzers.cpp RecordingFuzzer.cpp)
endif()
set_target_properties(orrery_fuzz PROPERTIES AUTOMOC OFF)
target_link_libraries(orrery_fuzz PRIVATE orrery::sdk ${ZSTD_LIBRARY})
target_include_directories(orrery_fuzz SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_compile_definitions(orrery_fuzz PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
