# One program, with its debug info in each of the forms that DebugInfoTest reads.

add_library(layouts_library SHARED ${CMAKE_CURRENT_LIST_DIR}/LayoutsLibrary.cpp)
add_library(layouts_plugin MODULE ${CMAKE_CURRENT_LIST_DIR}/LayoutsPlugin.c)
add_library(layouts_bare_library OBJECT ${CMAKE_CURRENT_LIST_DIR}/LayoutsLibrary.cpp)
target_compile_options(layouts_library PRIVATE -g)
target_compile_options(layouts_plugin PRIVATE -g)
target_compile_options(layouts_bare_library PRIVATE -g0)
set_target_properties(layouts_library layouts_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${games_folder})
add_dependencies(probe_tests layouts_plugin)

function(orrery_add_layouts form library)
    add_executable(layouts_${form} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Layouts.cpp)
    target_include_directories(layouts_${form} PRIVATE ${PROJECT_SOURCE_DIR}/ecs/probe)
    target_compile_options(layouts_${form} PRIVATE ${ARGN} $<$<CXX_COMPILER_ID:Clang>:-Wno-nested-anon-types>)
    target_link_libraries(layouts_${form} PRIVATE ${library} ${CMAKE_DL_LIBS})
    set_target_properties(layouts_${form} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${games_folder} CXX_STANDARD 17)
    add_dependencies(probe_tests layouts_${form})
endfunction()

orrery_add_layouts(dwarf5 layouts_library -gdwarf-5)
orrery_add_layouts(dwarf4 layouts_library -gdwarf-4 -fdebug-types-section)
orrery_add_layouts(split layouts_library -g -gsplit-dwarf)
orrery_add_layouts(bare layouts_bare_library -g0)

add_custom_command(TARGET layouts_dwarf5 POST_BUILD WORKING_DIRECTORY ${games_folder} VERBATIM
    COMMAND ${CMAKE_OBJCOPY} --only-keep-debug --compress-debug-sections=zlib layouts_dwarf5 layouts_separate.debug
    COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=layouts_separate.debug layouts_dwarf5 layouts_separate)
target_link_libraries(probe_tests PRIVATE Qt6::Network)
