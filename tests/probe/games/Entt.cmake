if(NOT EnTT_FOUND)
    return()
endif()

find_package(Threads REQUIRED)

foreach(game random_entt random_entt_wide)
    orrery_add_game(${game} ${CMAKE_CURRENT_LIST_DIR}/RandomEntt.cpp)
    target_link_libraries(${game} PRIVATE EnTT::EnTT Threads::Threads)
    target_compile_options(${game} PRIVATE -fno-rtti -fno-exceptions)
    set_target_properties(${game} PROPERTIES CXX_STANDARD 17)
endforeach()
target_compile_definitions(random_entt_wide PRIVATE WIDE_ENTITIES)

add_library(entt_namesake OBJECT ${CMAKE_CURRENT_LIST_DIR}/NamesakeEntt.cpp)
target_compile_definitions(entt_namesake PRIVATE OTHER_TYPE)
target_compile_options(entt_namesake PRIVATE -g)
orrery_add_game(namesake_entt ${CMAKE_CURRENT_LIST_DIR}/NamesakeEntt.cpp)
target_link_libraries(namesake_entt PRIVATE EnTT::EnTT entt_namesake)
target_compile_options(namesake_entt PRIVATE -g0)

# It links only if nothing of the probe is left.
orrery_add_game(namesake_entt_off ${CMAKE_CURRENT_LIST_DIR}/NamesakeEntt.cpp)
set_target_properties(namesake_entt_off PROPERTIES LINK_LIBRARIES EnTT::EnTT)
target_include_directories(namesake_entt_off PRIVATE ${PROJECT_SOURCE_DIR}/ecs/probe)
target_compile_definitions(namesake_entt_off PRIVATE ORRERY_OFF)
