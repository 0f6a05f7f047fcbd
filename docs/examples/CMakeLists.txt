# Builds the examples against an installed nnloop, or with -DNNLOOP_GIT=URL, against a fetched one.
cmake_minimum_required(VERSION 4.4)
project(examples LANGUAGES C)

if(NNLOOP_GIT)
  include(FetchContent)
  FetchContent_Declare(nnloop GIT_REPOSITORY ${NNLOOP_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(nnloop)
else()
  find_package(nnloop REQUIRED)
endif()

foreach(name IN ITEMS run_study own_loop learn)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE nnloop::nnloop m)
endforeach()

add_library(plugin MODULE plugin.c)
set_target_properties(plugin PROPERTIES PREFIX "")
target_link_libraries(plugin PRIVATE $<COMPILE_ONLY:nnloop::nnloop>)
