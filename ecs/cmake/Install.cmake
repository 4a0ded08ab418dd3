include(CMakePackageConfigHelpers)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/orrery)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Orrery)

# Lets a target that is installed in that folder find Orrery's libraries, wherever the whole is moved.
function(orrery_find_libraries_from target folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${folder} OUTPUT_VARIABLE way)
    set_target_properties(${target} PROPERTIES
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${way}" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

set_target_properties(orrery_ecs PROPERTIES EXPORT_NAME ecs INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS orrery_ecs EXPORT OrreryTargets INCLUDES DESTINATION ${header_folder})
install(EXPORT OrreryTargets NAMESPACE orrery:: DESTINATION ${package_folder})

foreach(header IN LISTS api_headers)
    cmake_path(GET header PARENT_PATH folder)
    if(ORRERY_APP OR folder MATCHES "^ecs")
        install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION ${header_folder}/${folder})
    endif()
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/ecs/probe DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery PATTERN .* EXCLUDE)

write_basic_package_version_file(OrreryConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/OrreryConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/OrreryConfigVersion.cmake
    DESTINATION ${package_folder})
