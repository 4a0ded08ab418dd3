include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/orrery)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Orrery)

set_target_properties(orrery_ecs PROPERTIES EXPORT_NAME ecs INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS orrery_ecs EXPORT OrreryTargets INCLUDES DESTINATION ${header_folder})
install(EXPORT OrreryTargets NAMESPACE orrery:: DESTINATION ${package_folder})

configure_file(${CMAKE_CURRENT_LIST_DIR}/InstallHeaders.cmake.in InstallHeaders.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/InstallHeaders.cmake)

write_basic_package_version_file(OrreryConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/OrreryConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/OrreryConfigVersion.cmake
    DESTINATION ${package_folder})
