orrery_write_api_header(SdkApi.h "^(ecs|inspector)/")
set(sdk_headers ${CMAKE_CURRENT_BINARY_DIR}/SdkApi.h <QCoreApplication> <QFileInfo> <algorithm> <cmath>)
orrery_add_prelude(sdk_prelude LIBRARIES orrery::ecs Qt6::Core HEADERS ${sdk_headers})
orrery_add_prelude(widgets_prelude LIBRARIES orrery::ecs Qt6::Widgets
    HEADERS ${sdk_headers} <QApplication> <QBoxLayout> <QComboBox> <QHeaderView> <QKeyEvent> <QLabel> <QLineEdit> <QMenu>
        <QPainter> <QToolBar> <QToolButton> <QTreeView>)

file(GLOB sources CONFIGURE_DEPENDS import/*.cpp sdk/*.cpp sdk/Session.h)
list(FILTER sources EXCLUDE REGEX "/Panel\\.cpp$")
add_library(orrery_sdk SHARED ${sources})
add_library(orrery::sdk ALIAS orrery_sdk)
target_link_libraries(orrery_sdk PUBLIC orrery::ecs Qt6::Core)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_precompile_headers(orrery_sdk REUSE_FROM sdk_prelude)
else() # Clang refuses one that was made with another visibility.
    target_precompile_headers(orrery_sdk PRIVATE ${sdk_headers})
endif()
orrery_export_only_the_api(orrery_sdk)
orrery_group_sources(orrery_sdk)

find_program(LRELEASE NAMES lrelease lrelease-qt6 HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
set(plurals ${PROJECT_SOURCE_DIR}/resources/orrery_en.ts)
add_custom_command(OUTPUT orrery_en.qm COMMAND ${LRELEASE} -silent ${plurals} -qm orrery_en.qm DEPENDS ${plurals} VERBATIM)
qt_add_resources(orrery_sdk plurals PREFIX / BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${CMAKE_CURRENT_BINARY_DIR}/orrery_en.qm)

# Apart from the rest of the SDK, so that a subcommand loads no widgets.
add_library(orrery_panel SHARED sdk/Panel.cpp)
add_library(orrery::panel ALIAS orrery_panel)
target_link_libraries(orrery_panel PUBLIC orrery_sdk Qt6::Widgets)
target_precompile_headers(orrery_panel REUSE_FROM widgets_prelude)

add_subdirectory(debuginfo)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS analysis/*.cpp files/*.cpp session/*.cpp lessons/*.cpp)
file(GLOB game_sources CONFIGURE_DEPENDS games/*.cpp)
list(FILTER game_sources EXCLUDE REGEX "/NoGames\\.cpp$")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(game_sources games/NoGames.cpp)
endif()
add_library(orrery_session SHARED ${sources} ${game_sources})
find_package(ZLIB REQUIRED)
target_include_directories(orrery_session SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(orrery_session PUBLIC orrery_sdk PRIVATE orrery_debuginfo ZLIB::ZLIB ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
target_precompile_headers(orrery_session REUSE_FROM sdk_prelude)
orrery_group_sources(orrery_session APART "^inspector/analysis/")
target_compile_options(orrery_session PRIVATE ${light_optimisation})

file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/worlds/*.world.json
    ${PROJECT_SOURCE_DIR}/resources/worlds/peers/* ${PROJECT_SOURCE_DIR}/resources/lessons/*/*)
qt_add_resources(orrery_session shipped PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shipped})
