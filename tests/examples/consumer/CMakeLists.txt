cmake_minimum_required(VERSION 3.18)
project(consumer C)
find_package(lockstep 0.1 REQUIRED)

add_executable(whole main.c)
target_link_libraries(whole lockstep::lockstep)
add_executable(sim main.c)
target_link_libraries(sim lockstep::lockstep-sim)
