find_library(criterion_LIBRARY criterion REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.c)
add_executable(nnloop_tests ${test_sources})
# They would take longer to optimise than to run.
set_source_files_properties(${test_sources} PROPERTIES COMPILE_OPTIONS -O0)
# Linking all of the library finds a name that two files define.
target_link_libraries(nnloop_tests PRIVATE -Wl,--whole-archive libnnloop -Wl,--no-whole-archive
                      ${criterion_LIBRARY})
target_compile_definitions(nnloop_tests PRIVATE
  NNLOOP_COMMAND="$<TARGET_FILE:nnloop>" NNLOOP_SOURCE="${PROJECT_SOURCE_DIR}"
  NNLOOP_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
if(NNLOOP_SANITIZE)
  target_compile_definitions(nnloop_tests PRIVATE NNLOOP_SANITIZED)
endif()

# A locale with a decimal comma, which the machine need not have.
add_custom_command(OUTPUT de_DE/LC_NUMERIC
  COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
add_custom_target(test_locale DEPENDS de_DE/LC_NUMERIC)
add_dependencies(nnloop_tests nnloop test_locale)
add_test(NAME units COMMAND nnloop_tests --timeout 120)

# The step parts need nothing but C99 and libm, and hold no variables of their own.
file(GLOB step_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/step/*.c
     ${PROJECT_SOURCE_DIR}/nn/kernel/*.c ${PROJECT_SOURCE_DIR}/controllers/step/*.c)
add_test(NAME step_parts_stand_alone
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/step_parts.sh ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}
          ${step_sources})

add_test(NAME mishaps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mishaps.sh $<TARGET_FILE:nnloop>)
add_test(NAME manual
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:nnloop> ${PROJECT_SOURCE_DIR})
list(APPEND long_tests mishaps manual)

foreach(kind IN ITEMS controllers models)
  add_test(NAME export_${kind}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/export/${kind}.sh $<TARGET_FILE:nnloop> ${PROJECT_SOURCE_DIR})
  list(APPEND long_tests export_${kind})
endforeach()

if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  add_test(NAME ranks_change_no_byte
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ranks.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:nnloop>)
  list(APPEND long_tests ranks_change_no_byte)
endif()

# Every shipped scenario must meet its own `require` lines, and those of its sweep.
file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
foreach(scenario IN LISTS scenarios)
  get_filename_component(name ${scenario} NAME_WE)
  file(STRINGS ${scenario} has_sweep REGEX "^sweep:")
  file(STRINGS ${scenario} has_require REGEX "^require:")
  if(has_require OR NOT has_sweep)
    add_test(NAME run_${name} COMMAND nnloop run ${scenario} -o out/${name})
  endif()
  if(has_require AND has_sweep)
    list(APPEND long_tests run_${name})
  endif()
  file(STRINGS ${scenario} has_tune REGEX "^tune:")
  if(has_tune)
    add_test(NAME tune_${name} COMMAND nnloop tune ${scenario} -o out/${name}-tune)
    list(APPEND long_tests tune_${name})
  endif()
  if(has_sweep)
    add_test(NAME sweep_${name} COMMAND nnloop sweep ${scenario} -o out/${name}-sweep)
    list(APPEND long_tests sweep_${name})
  endif()
endforeach()

file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/networks/*.yaml)
foreach(study IN LISTS studies)
  get_filename_component(name ${study} NAME_WE)
  add_test(NAME train_${name} COMMAND nnloop train ${study} -o out/networks/${name})
endforeach()

file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/identify/*.yaml)
foreach(study IN LISTS studies)
  get_filename_component(name ${study} NAME_WE)
  add_test(NAME identify_${name} COMMAND nnloop identify ${study} -o out/identify/${name})
  list(APPEND long_tests identify_${name})
endforeach()

set(chain ${PROJECT_SOURCE_DIR}/scenarios/chain)
add_test(NAME chain_identify COMMAND nnloop identify ${chain}/experiment.yaml -o out/chain-model)
add_test(NAME chain_run COMMAND nnloop run ${chain}/control.yaml -o out/chain
         --set controllers.mpc.model=${CMAKE_CURRENT_BINARY_DIR}/out/chain-model/model.json)
set_tests_properties(chain_identify PROPERTIES FIXTURES_SETUP chain)
set_tests_properties(chain_run PROPERTIES FIXTURES_REQUIRED chain)

# The sanitizers slow training more than tenfold, so scripts/test leaves these out under them.
set_tests_properties(${long_tests} chain_identify chain_run run_narendra_control_8
                     train_nguyen_widrow train_trainers step_parts_stand_alone PROPERTIES LABELS long)
set_tests_properties(units export_controllers manual PROPERTIES COST 100)

# Without this, Criterion lets a leak pass.
get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1 TIMEOUT 300)
