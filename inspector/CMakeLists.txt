set(sdk_headers ${PROJECT_SOURCE_DIR}/ecs/Ecs.h ${CMAKE_CURRENT_SOURCE_DIR}/sdk/Catalog.h
    ${CMAKE_CURRENT_SOURCE_DIR}/sdk/Plugin.h <QCoreApplication> <algorithm> <cmath>)
orrery_add_prelude(sdk_prelude LIBRARIES orrery::ecs Qt6::Core HEADERS ${sdk_headers})
orrery_add_prelude(widgets_prelude LIBRARIES orrery::ecs Qt6::Widgets
    HEADERS ${sdk_headers} ${CMAKE_CURRENT_SOURCE_DIR}/sdk/Session.h <QApplication> <QBoxLayout> <QComboBox> <QHeaderView>
        <QKeyEvent> <QLabel> <QLineEdit> <QMenu> <QPainter> <QToolBar> <QToolButton> <QTreeView>)

file(GLOB sdk_sources CONFIGURE_DEPENDS sdk/*.cpp sdk/*.h)
add_library(orrery_sdk SHARED ${sdk_sources})
add_library(orrery::sdk ALIAS orrery_sdk)
target_link_libraries(orrery_sdk PUBLIC orrery::ecs Qt6::Core)
target_precompile_headers(orrery_sdk REUSE_FROM sdk_prelude)
orrery_group_sources(orrery_sdk)

# These go through every entity, so they are optimised fully. The rest is widgets and their glue.
file(GLOB busy_sources CONFIGURE_DEPENDS models/*.cpp models/*.h panels/viewport/*.cpp panels/viewport/*.h)
add_library(orrery_inspector_busy OBJECT ${busy_sources})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM sources ${sdk_sources} ${busy_sources})
add_library(orrery_inspector SHARED ${sources} $<TARGET_OBJECTS:orrery_inspector_busy>)
orrery_optimise_lightly(orrery_inspector)

foreach(target IN ITEMS orrery_inspector orrery_inspector_busy)
    target_link_libraries(${target} PUBLIC orrery_sdk Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg ${CMAKE_DL_LIBS})
    target_precompile_headers(${target} REUSE_FROM widgets_prelude)
    orrery_group_sources(${target})
endforeach()

find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${Qt6Core_INCLUDE_DIRS} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
target_include_directories(orrery_inspector SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(orrery_inspector PUBLIC ${QSCINTILLA_LIBRARY})

find_package(ZLIB REQUIRED)
target_include_directories(orrery_inspector SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(orrery_inspector PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(orrery_inspector icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
