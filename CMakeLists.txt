cmake_minimum_required(VERSION 4.4)
file(STRINGS core/version.h version REGEX "define NNL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(nnloop VERSION ${version} LANGUAGES C
        DESCRIPTION "Neural-network control, from a scenario file to a report and to C")

option(NNLOOP_TESTS "Build the tests, which need Criterion" OFF)
option(NNLOOP_MPI "Share sweeps and searches among the ranks of mpiexec, if MPI is found" ON)
option(NNLOOP_MATIO "Read MATLAB files, if libmatio is found" ON)
option(NNLOOP_INSTALL "Have rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(NNLOOP_WERROR "Treat warnings as errors" OFF)
set(NNLOOP_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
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
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/flags.cmake)
include(cmake/resources.cmake)

# All of the library, with its inner headers: for the command, the tests and the benchmarks.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     core/*.c nn/*.c plants/*.c controllers/*.c sim/*.c)
add_library(libnnloop STATIC ${library_sources} ${PROJECT_BINARY_DIR}/resources.c)
set_target_properties(libnnloop PROPERTIES OUTPUT_NAME nnloop-inner C_VISIBILITY_PRESET hidden)
target_include_directories(libnnloop PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(libnnloop PUBLIC nnloop_flags nnloop_dependencies)

# What users link, which shows only <nnloop/nnloop.h>.
add_library(nnloop_shared SHARED $<TARGET_OBJECTS:libnnloop>)
add_library(nnloop::nnloop ALIAS nnloop_shared)
set_target_properties(nnloop_shared PROPERTIES OUTPUT_NAME nnloop EXPORT_NAME nnloop
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
target_sources(nnloop_shared PUBLIC FILE_SET HEADERS BASE_DIRS include
               FILES include/nnloop/nnloop.h include/nnloop/types.h)
target_link_libraries(nnloop_shared PRIVATE nnloop_flags nnloop_dependencies)
target_link_options(nnloop_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/public.map)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(nnloop ${command_sources})
add_executable(nnloop::command ALIAS nnloop)
set_target_properties(nnloop PROPERTIES EXPORT_NAME command)
target_link_libraries(nnloop PRIVATE libnnloop ${CMAKE_DL_LIBS})

if(MPI_C_FOUND)
  add_library(nnloop_mpi MODULE cli/mpi/module.c)
  set_target_properties(nnloop_mpi PROPERTIES PREFIX "" OUTPUT_NAME nnloop-mpi)
  target_include_directories(nnloop_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(nnloop_mpi PRIVATE nnloop_flags MPI::MPI_C)
  add_dependencies(nnloop nnloop_mpi)
  file(RELATIVE_PATH to_module ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/nnloop)
  set_target_properties(nnloop PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/${to_module})
endif()

if(NNLOOP_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  # For scripts/bench, which installs FANN.
  add_executable(bench_evaluate EXCLUDE_FROM_ALL scripts/workloads/evaluate.c)
  target_link_libraries(bench_evaluate PRIVATE libnnloop fann)
  add_executable(bench_narx_model EXCLUDE_FROM_ALL scripts/workloads/narx_model.c)
  target_link_libraries(bench_narx_model PRIVATE libnnloop)
  # For scripts/lint.
  file(GLOB example_sources docs/examples/*.c)
  add_library(examples OBJECT EXCLUDE_FROM_ALL ${example_sources})
  target_link_libraries(examples PRIVATE nnloop::nnloop)
  # For scripts/fuzz.
  add_executable(fuzzer EXCLUDE_FROM_ALL scripts/workloads/fuzz.c tests/fuzz/targets.c)
  target_link_libraries(fuzzer PRIVATE libnnloop)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

if(NNLOOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
