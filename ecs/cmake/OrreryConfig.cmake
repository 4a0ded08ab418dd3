include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/OrreryTargets.cmake)

# orrery::ecs needs no Qt. The components "sdk", "panel" and "inspector" do, and come only with the app.
foreach(component IN LISTS Orrery_FIND_COMPONENTS)
    if(component MATCHES "^(sdk|panel|inspector)$" AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/OrreryQtTargets.cmake)
        find_dependency(Qt6 6.4 COMPONENTS Core Widgets)
        include(${CMAKE_CURRENT_LIST_DIR}/OrreryQtTargets.cmake)
    endif()
    if(TARGET orrery::${component})
        set(Orrery_${component}_FOUND TRUE)
    elseif(Orrery_FIND_REQUIRED_${component})
        set(Orrery_FOUND FALSE)
        set(Orrery_NOT_FOUND_MESSAGE "This Orrery has no component \"${component}\". With the app it has ecs, sdk, panel and inspector.")
    endif()
endforeach()
