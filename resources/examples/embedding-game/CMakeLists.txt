cmake_minimum_required(VERSION 3.25)
project(EmbeddingGame LANGUAGES CXX)

find_package(Orrery 0.1 REQUIRED COMPONENTS inspector)

add_executable(embedding_game EmbeddingGame.cpp)
target_link_libraries(embedding_game PRIVATE orrery::inspector)
