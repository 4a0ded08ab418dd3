cmake_minimum_required(VERSION 3.25)
project(EmbersPlugin LANGUAGES CXX)

find_package(Orrery 0.1 REQUIRED COMPONENTS sdk)

add_library(embers MODULE EmbersPlugin.cpp EmbersPlugin.h)
target_link_libraries(embers PRIVATE orrery::sdk Qt6::Widgets)
set_target_properties(embers PROPERTIES AUTOMOC ON PREFIX "")
