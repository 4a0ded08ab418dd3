find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE recording_sources CONFIGURE_DEPENDS stream/*.cpp record/*Tape.cpp record/GameRecorder.cpp
    record/ColdBytes.cpp record/ForeignWorld.cpp record/StreamLoop.cpp)
list(REMOVE_ITEM sources ${recording_sources})

# These do little for each entity, so they are optimised lightly. They come last, since the linker keeps the first copy
# of a template that it meets.
string(JOIN | light Blame ChromeTrace Comments Completion ConditionFields DataClasses EntityTypes Explain Expression
    ExpressionCompiler ExpressionParser ExpressionSyntax FileClaim NoteEdits Origin PartMaker PlaceResolver Provenance
    QueryParser QueryScanner QuerySyntax QueuesJson Reasons Redefinition Renaming ScheduleJson ScriptReplay Shorthands
    TermParser TermResolver TypeDeclarations ValueReasons WholeFile)
set(light_sources ${sources})
list(FILTER light_sources INCLUDE REGEX "/(${light})\\.cpp$")
list(REMOVE_ITEM sources ${light_sources})
list(APPEND sources ${light_sources})

if(EMSCRIPTEN)
    add_library(orrery_ecs STATIC ${sources})
    # Every file of a program must agree on these. Its libc++ has std::stop_token only as an experiment.
    set(features -pthread -fwasm-exceptions -fexperimental-library)
    target_compile_options(orrery_ecs PUBLIC ${features})
    target_link_options(orrery_ecs PUBLIC ${features})
else()
    # Shared, so that the app and its plugins agree on type identity and on which system a thread is running.
    add_library(orrery_ecs SHARED ${sources})
    set_target_properties(orrery_ecs PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
add_library(orrery::ecs ALIAS orrery_ecs)
target_include_directories(orrery_ecs PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(orrery_ecs PUBLIC cxx_std_20)
target_link_libraries(orrery_ecs PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(ORRERY_RECORDINGS)
    # Not every distribution ships zstd's CMake package.
    find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
    find_library(ZSTD_LIBRARY zstd REQUIRED)
    # EnttRecorder's. A game that compiles its own copy does not see this one.
    add_library(orrery_probe OBJECT probe/orrery_probe.c)
    set_target_properties(orrery_probe PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
    target_include_directories(orrery_probe PUBLIC probe)
    target_sources(orrery_ecs PRIVATE ${recording_sources} $<TARGET_OBJECTS:orrery_probe>)
    target_include_directories(orrery_ecs SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
    target_link_libraries(orrery_ecs PRIVATE ${ZSTD_LIBRARY})
endif()

# A fused multiply-add rounds differently, and could apply to a row in one batch layout but not in another.
target_compile_options(orrery_ecs PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)

# Square roots can be taken side by side only if none has to set errno.
target_compile_options(orrery_ecs PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>)

orrery_write_api_header(EcsApi.h ^ecs/)
target_precompile_headers(orrery_ecs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/EcsApi.h)
orrery_export_only_the_api(orrery_ecs)
orrery_group_sources(orrery_ecs APART "^ecs/(runtime|serial|record|stream)/" "^ecs/query/")
set_source_files_properties(${light_sources} PROPERTIES UNITY_GROUP light)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/orrery_ecs.dir/Unity/unity_light_cxx.cxx
    PROPERTIES COMPILE_OPTIONS ${light_optimisation})

if(ORRERY_INSTALL)
    include(cmake/Install.cmake)
endif()
