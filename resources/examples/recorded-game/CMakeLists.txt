cmake_minimum_required(VERSION 3.25)
project(RecordedGame LANGUAGES CXX)

find_package(Orrery 0.1 REQUIRED)

add_executable(recorded_game RecordedGame.cpp)
target_link_libraries(recorded_game PRIVATE orrery::ecs)
