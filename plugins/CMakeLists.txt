# A plugin is a folder of sources and a plugin.json. It links only the core and the SDK.
function(orrery_add_plugin name folder output)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${name}_plugin MODULE ${sources})
    target_link_libraries(${name}_plugin PRIVATE orrery_sdk)
    orrery_group_sources(${name}_plugin)
    set_target_properties(${name}_plugin PROPERTIES OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${output})
endfunction()

add_custom_target(orrery_plugins)
add_custom_target(plugin_mocs)
foreach(name IN ITEMS arena bevy boids couriers drag ecstasy entt flecs lua motion swarm)
    orrery_add_plugin(${name} ${name} ${PROJECT_BINARY_DIR}/lib/orrery/plugins)
    target_precompile_headers(${name}_plugin REUSE_FROM sdk_prelude)

    # That file is empty, and the precompiled header would cost it two seconds.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}_plugin_autogen/mocs_compilation.cpp
        PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    add_dependencies(orrery_plugins ${name}_plugin)
    add_dependencies(plugin_mocs ${name}_plugin_autogen)
    if(ORRERY_INSTALL)
        orrery_find_libraries_from(${name}_plugin ${CMAKE_INSTALL_LIBDIR}/orrery/plugins)
        install(TARGETS ${name}_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/orrery/plugins)
    endif()
endforeach()

# Their worlds and files are small.
foreach(name IN ITEMS arena couriers drag ecstasy)
    target_compile_options(${name}_plugin PRIVATE ${light_optimisation})
endforeach()

find_package(simdjson REQUIRED)
target_link_libraries(flecs_plugin PRIVATE simdjson::simdjson Qt6::Network)

# Lua's C++ build unwinds with exceptions. Its C build would jump over our destructors.
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 lua54 lua REQUIRED)
find_library(LUA_CXX_LIBRARY NAMES lua5.4-c++ lua++5.4 lua++ REQUIRED)
add_library(orrery_lua INTERFACE)
target_include_directories(orrery_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIR})
target_link_libraries(orrery_lua INTERFACE ${LUA_CXX_LIBRARY})
target_link_libraries(lua_plugin PRIVATE orrery_lua)
