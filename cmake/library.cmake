# misfold_library(FOLDER DEPENDENCY...) makes the library misfold_FOLDER from the
# sources in src/FOLDER.
function(misfold_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$|_test\\.cc$")
  add_library(misfold_${folder} STATIC ${sources})
  target_include_directories(misfold_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(misfold_${folder} PUBLIC ${ARGN})
endfunction()

# Compiles `files`, which lie below `root`, into `library` as the result of `function`.
function(misfold_embed_files library function header root files)
  set(output ${function}_embedded.cc)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DFUNCTION=${function} -DHEADER=${header}
            -DOUTPUT=${output} -P ${script})
  target_sources(${library} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# A test in Python, which drives the built programs from outside.
function(misfold_script_test script)
  if(MISFOLD_TESTS)
    get_filename_component(name ${script} NAME)
    add_test(NAME ${name} COMMAND python3 -B ${script})
    # These take longest, and with a cost they start first.
    set_tests_properties(${name} PROPERTIES COST 100 SKIP_RETURN_CODE 77 ENVIRONMENT
                         "MISFOLD_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/src/testing")
  endif()
endfunction()

# Batches the sources of `target` for the unity build within each subfolder of
# `folder`, so that a new file in one subfolder leaves the others' batches alone.
function(misfold_batch_by_subfolder target folder)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "/src/${folder}/(mlir/[a-z]+|[a-z]+)/")
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} subfolder)
      list(LENGTH seen_${subfolder} index)
      list(APPEND seen_${subfolder} ${source})
      math(EXPR batch "${index} / ${CMAKE_UNITY_BUILD_BATCH_SIZE}")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${subfolder}_${batch})
    endif()
  endforeach()
endfunction()
