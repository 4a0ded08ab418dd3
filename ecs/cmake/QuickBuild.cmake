# What keeps builds short: few compiler runs, shared precompiled headers, and light optimisation.

# Compiles the target's sources as one file, since each further file instantiates the same templates again. Those whose
# paths match a pattern of APART are a group of their own. PARTS instead splits each folder by a hash of the names.
# Either way, adding a file changes no other group, so a compiler cache keeps them.
function(orrery_group_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" PARTS APART)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${ORRERY_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
        set(group ${target})
        foreach(pattern IN LISTS given_APART)
            if(path MATCHES ${pattern})
                set(group ${pattern})
            endif()
        endforeach()
        if(given_PARTS)
            string(MD5 hash ${path})
            string(SUBSTRING ${hash} 0 4 hash)
            math(EXPR part "0x${hash} % ${given_PARTS}")
            string(REGEX REPLACE "[^/]+$" ${part} group ${path})
        endif()
        string(MAKE_C_IDENTIFIER ${group} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Makes a target that only holds a precompiled header, for `target_precompile_headers(REUSE_FROM)`.
function(orrery_add_prelude target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "LIBRARIES;HEADERS")
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    target_link_libraries(${target} PRIVATE ${given_LIBRARIES})
    target_precompile_headers(${target} PRIVATE ${given_HEADERS})
    set_target_properties(${target} PROPERTIES AUTOMOC OFF)
endfunction()

# For code whose time goes to Qt or to the user, and not to each entity. Optimising it fully takes twice as long.
# Clang refuses a precompiled header that was made at another level.
set(light_optimisation $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release,RelWithDebInfo>>:-Og>)

# GCC otherwise spends a tenth of its time collecting garbage, to save a sixth of its memory.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=2000000>)

# The largest groups take 2 GiB each to compile, so Ninja runs no more at once than fit.
cmake_host_system_information(RESULT mebibytes QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR compilers "1 + ${mebibytes} / 3072")
set_property(GLOBAL APPEND PROPERTY JOB_POOLS orrery_compilers=${compilers})
set(CMAKE_JOB_POOL_COMPILE orrery_compilers)
