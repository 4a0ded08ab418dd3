file(GLOB sdk_sources CONFIGURE_DEPENDS sdk/*.cpp sdk/*.h)
add_library(orrery_sdk SHARED ${sdk_sources})
add_library(orrery::sdk ALIAS orrery_sdk)
target_link_libraries(orrery_sdk PUBLIC orrery::ecs Qt6::Core)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM sources ${sdk_sources})
add_library(orrery_inspector SHARED ${sources})
target_link_libraries(orrery_inspector PUBLIC orrery_sdk Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg ${CMAKE_DL_LIBS})

find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${Qt6Core_INCLUDE_DIRS} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
target_include_directories(orrery_inspector SYSTEM PUBLIC ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(orrery_inspector PUBLIC ${QSCINTILLA_LIBRARY})

find_package(ZLIB REQUIRED)
target_include_directories(orrery_inspector SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(orrery_inspector PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(orrery_inspector icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
target_precompile_headers(orrery_inspector PRIVATE <QWidget> <QAbstractItemView> <algorithm> <functional> <map> <variant>)
