cmake_minimum_required(VERSION 4.4)
project(nnloop LANGUAGES C)

option(NNLOOP_TESTS "Build the tests, which need Criterion" OFF)
option(NNLOOP_MPI "Share sweeps and searches among the ranks of mpiexec, if MPI is found" ON)
option(NNLOOP_WERROR "Treat warnings as errors" OFF)
option(NNLOOP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "nnloop needs GCC 16 or Clang 22, and ${CMAKE_C_COMPILER} is version "
                      "${CMAKE_C_COMPILER_VERSION}; name another with -DCMAKE_C_COMPILER")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/flags.cmake)
include(cmake/resources.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     core/*.c nn/*.c plants/*.c controllers/*.c sim/*.c)
add_library(libnnloop STATIC ${library_sources} ${PROJECT_BINARY_DIR}/resources.c)
set_target_properties(libnnloop PROPERTIES OUTPUT_NAME nnloop)
target_include_directories(libnnloop PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(libnnloop PUBLIC nnloop_flags nnloop_dependencies)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(nnloop ${command_sources})
target_link_libraries(nnloop PRIVATE libnnloop ${CMAKE_DL_LIBS})

if(MPI_C_FOUND)
  add_library(nnloop_mpi MODULE cli/mpi/module.c)
  set_target_properties(nnloop_mpi PROPERTIES PREFIX "" OUTPUT_NAME nnloop-mpi)
  target_include_directories(nnloop_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(nnloop_mpi PRIVATE nnloop_flags MPI::MPI_C)
  add_dependencies(nnloop nnloop_mpi)
endif()

# For scripts/bench, which installs FANN.
add_executable(bench_evaluate EXCLUDE_FROM_ALL scripts/workloads/evaluate.c)
target_link_libraries(bench_evaluate PRIVATE libnnloop fann)
add_executable(bench_narx_model EXCLUDE_FROM_ALL scripts/workloads/narx_model.c)
target_link_libraries(bench_narx_model PRIVATE libnnloop)

if(NNLOOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
