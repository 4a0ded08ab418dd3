set(inspector ${PROJECT_SOURCE_DIR}/inspector)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS window/*.cpp ${inspector}/widgets/*.cpp ${inspector}/panels/*.cpp)

# These go through every entity, so they are optimised fully. The rest is widgets and their glue.
set(busy_sources ${sources})
list(FILTER busy_sources INCLUDE REGEX "/(EntityTree|QueryResultModel|DiffOutline|StorageCost|FramePicture|FrameSummary|Timings|LastWrites|QuerySeries|PlotPicture)\\.cpp$")
file(GLOB drawing CONFIGURE_DEPENDS ${inspector}/panels/viewport/*.cpp)
list(FILTER drawing EXCLUDE REGEX "/(View[A-Za-z]*|FieldBox|OfferedFields|GameSignature)\\.cpp$")
list(APPEND busy_sources ${drawing})
list(REMOVE_ITEM sources ${busy_sources})
add_library(orrery_window_busy OBJECT ${busy_sources})
list(TRANSFORM busy_sources REPLACE "cpp$" h OUTPUT_VARIABLE busy_headers)
add_library(orrery_window SHARED ${sources} ${busy_headers} $<TARGET_OBJECTS:orrery_window_busy>)
target_compile_options(orrery_window PRIVATE ${light_optimisation})
find_package(glm REQUIRED)
foreach(target IN ITEMS orrery_window orrery_window_busy)
    target_link_libraries(${target} PUBLIC orrery_session orrery_panel glm::glm PRIVATE Qt6::Charts Qt6::Svg)
    target_precompile_headers(${target} REUSE_FROM widgets_prelude)
endforeach()
orrery_group_sources(orrery_window APART "^inspector/panels/" "^app/window/teaching/")
orrery_group_sources(orrery_window_busy)

find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${Qt6Core_INCLUDE_DIRS} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
target_include_directories(orrery_window SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(orrery_window PUBLIC ${QSCINTILLA_LIBRARY})

file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg ${PROJECT_SOURCE_DIR}/resources/docs/*
    ${PROJECT_SOURCE_DIR}/resources/pictures/*.png)
qt_add_resources(orrery_window shown PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shipped})

# A game that embeds the window sees only the core and Qt Widgets.
add_library(orrery_embed SHARED embed/EmbeddedInspector.cpp)
add_library(orrery::inspector ALIAS orrery_embed)
target_link_libraries(orrery_embed PUBLIC orrery::ecs Qt6::Widgets $<BUILD_INTERFACE:orrery_window>)
target_precompile_headers(orrery_embed REUSE_FROM widgets_prelude)
target_compile_options(orrery_embed PRIVATE ${light_optimisation})

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
find_package(CLI11 REQUIRED)
add_executable(orrery ${sources})
target_link_libraries(orrery PRIVATE orrery_session CLI11::CLI11)
target_compile_definitions(orrery PRIVATE ORRERY_VERSION="${PROJECT_VERSION}"
    ORRERY_WINDOW_LIBRARY="$<TARGET_SONAME_FILE_NAME:orrery_window>")
set_target_properties(orrery orrery_embed orrery_window_busy PROPERTIES AUTOMOC OFF)
orrery_group_sources(orrery)
target_compile_options(orrery PRIVATE ${light_optimisation})
add_dependencies(orrery orrery_plugins orrery_window orrery_embed)

if(ORRERY_INSTALL)
    include(Install.cmake)
endif()
