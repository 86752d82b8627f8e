# The install component `wheel`: the Python package, with the command and its libraries inside.

# The same program, but it looks for its libraries in ../lib. Unlike a RUNPATH, an RPATH comes before
# the user's LD_LIBRARY_PATH.
add_executable(bundled_misfold src/cli/main.cc)
target_link_libraries(bundled_misfold PRIVATE misfold_cli mimalloc)
target_link_options(bundled_misfold PRIVATE LINKER:--disable-new-dtags -s)
set_target_properties(bundled_misfold PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
set_target_properties(bundled_misfold PROPERTIES OUTPUT_NAME misfold RUNTIME_OUTPUT_DIRECTORY bundled)
install(TARGETS bundled_misfold RUNTIME DESTINATION misfold/bin ${in_wheel})
install(DIRECTORY python/misfold DESTINATION . ${in_wheel} PATTERN __pycache__ EXCLUDE)
# Only a package can say that it is typed, so the module becomes one.
install(FILES workers/common/python/misfold_worker.py DESTINATION misfold_worker RENAME __init__.py ${in_wheel})
install(FILES python/misfold/py.typed DESTINATION misfold_worker ${in_wheel})
# The package records PyTorch's programs as the worker does, and runs that worker in a fork.
install(DIRECTORY workers/torch/ workers/torch-onnx/ workers/common/python/ DESTINATION misfold/worker ${in_wheel}
        FILES_MATCHING PATTERN "torch_*.py" PATTERN own_errors.py PATTERN devices.py PATTERN "*_test.py" EXCLUDE PATTERN __pycache__ EXCLUDE)

# Debian has no static ONNX, libzip or mimalloc, so the shared libraries are copied. Those that
# manylinux expects on every machine are left out. A wheel cannot hold symbolic links.
install(CODE [[
  find_program(patchelf patchelf REQUIRED)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:bundled_misfold>" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" content)
    file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/misfold/lib" TYPE FILE RENAME "${name}" FILES "${content}")
    execute_process(COMMAND "${patchelf}" --force-rpath --set-rpath "$ORIGIN"
                            "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/misfold/lib/${name}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
]] ${in_wheel})
