# The app, and what plugins and embedding games build against.

set_target_properties(orrery_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(orrery_panel PROPERTIES EXPORT_NAME panel)
set_target_properties(orrery_embed PROPERTIES EXPORT_NAME inspector)
foreach(library IN ITEMS orrery_sdk orrery_panel orrery_session orrery_window orrery_embed)
    set_target_properties(${library} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    orrery_find_libraries_from(${library} ${CMAKE_INSTALL_LIBDIR})
endforeach()
orrery_find_libraries_from(orrery ${CMAKE_INSTALL_BINDIR})

install(TARGETS orrery orrery_session orrery_window LIBRARY NAMELINK_SKIP)
install(TARGETS orrery_sdk orrery_panel orrery_embed EXPORT OrreryQtTargets)
install(EXPORT OrreryQtTargets NAMESPACE orrery:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Orrery)
include(${PROJECT_SOURCE_DIR}/resources/packaging/Package.cmake)
