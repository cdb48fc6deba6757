cmake_minimum_required(VERSION 3.18)
project(valley CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(lockstep 0.1 REQUIRED)

add_executable(valley binding.cpp main.cpp valley.cpp)
target_link_libraries(valley lockstep::lockstep)
