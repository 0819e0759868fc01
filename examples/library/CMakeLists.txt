cmake_minimum_required(VERSION 3.18)
project(slosh LANGUAGES C)

find_package(wavemote REQUIRED)
add_executable(slosh slosh.c)
target_link_libraries(slosh PRIVATE wavemote::wavemote)
