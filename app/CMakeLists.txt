file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp window/*.h embed/*.cpp)
add_library(orrery_window SHARED ${window_sources})
add_library(orrery::inspector ALIAS orrery_window)
# A game that embeds the window sees only the core and Qt Widgets.
target_link_libraries(orrery_window PUBLIC orrery::ecs Qt6::Widgets $<BUILD_INTERFACE:orrery_inspector>)
orrery_group_sources(orrery_window)
orrery_optimise_lightly(orrery_window)
target_precompile_headers(orrery_window REUSE_FROM widgets_prelude)

file(GLOB shipped CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/worlds/*.world.json
    ${PROJECT_SOURCE_DIR}/resources/lessons/*/*
    ${PROJECT_SOURCE_DIR}/resources/docs/*.md)
qt_add_resources(orrery_window shipped PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shipped})

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
find_package(CLI11 REQUIRED)
add_executable(orrery ${sources})
target_link_libraries(orrery PRIVATE orrery_window CLI11::CLI11)
target_compile_definitions(orrery PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
set_target_properties(orrery PROPERTIES AUTOMOC OFF)
orrery_group_sources(orrery)
orrery_optimise_lightly(orrery)
add_dependencies(orrery orrery_plugins)

if(ORRERY_INSTALL)
    include(Install.cmake)
endif()
