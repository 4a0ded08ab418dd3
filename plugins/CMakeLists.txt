# A plugin is a folder of sources and a plugin.json. It links only the core and the SDK.
function(orrery_add_plugin name folder output)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${name}_plugin MODULE ${sources})
    target_link_libraries(${name}_plugin PRIVATE orrery_sdk)
    set_target_properties(${name}_plugin PROPERTIES OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${output})
endfunction()

add_custom_target(orrery_plugins)
foreach(name IN ITEMS arena boids couriers drag flecs motion)
    orrery_add_plugin(${name} ${name} ${PROJECT_BINARY_DIR}/lib/orrery/plugins)
    add_dependencies(orrery_plugins ${name}_plugin)
endforeach()
