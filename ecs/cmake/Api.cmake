# Sets api_headers from the list, and makes that list what a library exports.

set(api_headers "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/Api.txt)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/Api.txt lines REGEX "^[a-z]")
foreach(line IN LISTS lines)
    string(REGEX MATCHALL "[^: ]+" names ${line})
    list(POP_FRONT names folder)
    list(TRANSFORM names REPLACE ".+" "${folder}/\\0.h")
    list(APPEND api_headers ${names})
endforeach()

# Writes a header that declares those of the API as exported, so that no declaration needs a macro. Precompile it for a
# library whose symbols are hidden. EnTT's headers and Qt's widgets are left out, since not every library has them.
function(orrery_write_api_header path pattern)
    list(FILTER api_headers INCLUDE REGEX ${pattern})
    list(FILTER api_headers EXCLUDE REGEX "/(Entt[A-Za-z]*|Panel)\\.h$")
    list(TRANSFORM api_headers REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN api_headers "" includes)
    file(CONFIGURE OUTPUT ${path} CONTENT
        "#ifdef __GNUC__\n#pragma GCC visibility push(default)\n#endif\n${includes}#ifdef __GNUC__\n#pragma GCC visibility pop\n#endif\n")
endfunction()

function(orrery_export_only_the_api target)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS AND NOT WIN32)
        set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    endif()
endfunction()
