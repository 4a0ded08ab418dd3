# A user's project, which tests/package/run builds outside the tree. It is no part of Orrery's own build.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(ORRERY_URL)
    include(FetchContent)
    FetchContent_Declare(Orrery GIT_REPOSITORY ${ORRERY_URL} GIT_TAG ${ORRERY_COMMIT})
    FetchContent_MakeAvailable(Orrery)
else()
    find_package(Orrery 0.1 REQUIRED)
endif()

file(GLOB sources *.cpp)
add_executable(consumer ${sources})
target_link_libraries(consumer PRIVATE orrery::ecs)
