cmake_minimum_required(VERSION 3.25)
project(EnttGame LANGUAGES CXX)

find_package(EnTT 3.13 REQUIRED)
find_package(Orrery 0.1 REQUIRED)

add_executable(entt_game EnttGame.cpp)
target_link_libraries(entt_game PRIVATE EnTT::EnTT orrery::ecs)
