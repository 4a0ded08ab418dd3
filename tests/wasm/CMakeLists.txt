# The same project is built natively and with Emscripten, by tests/wasm/run.
cmake_minimum_required(VERSION 3.25)
project(WasmExample LANGUAGES CXX)

add_subdirectory(../.. orrery)

add_executable(example Example.cpp)
target_link_libraries(example PRIVATE orrery::ecs)

if(EMSCRIPTEN)
    # A page's own thread must not block, as a frame does, so `main` runs on a worker too.
    target_link_options(example PRIVATE -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sINITIAL_MEMORY=128MB -sSTACK_SIZE=1MB)
endif()
