# The executable, and the libraries and headers behind find_package(misfold).
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/misfold)

set_target_properties(misfold_package PROPERTIES EXPORT_NAME misfold)
target_include_directories(misfold_package INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/misfold>)

get_property(libraries DIRECTORY src PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER libraries INCLUDE REGEX "^misfold_")
list(REMOVE_ITEM libraries misfold_cli)
# Building the program alone must be enough to install.
add_dependencies(misfold ${libraries})
install(TARGETS misfold)
install(TARGETS misfold_package ${libraries} EXPORT misfold ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/misfold)
install(EXPORT misfold NAMESPACE misfold:: FILE targets.cmake DESTINATION ${package_folder})
install(FILES cmake/misfold-config.cmake DESTINATION ${package_folder})

# The headers that the manual shows, and all that they include.
set(wanted api/session.h dialects/list.h embed/gtest.h embed/libfuzzer.h ir/builder.h ir/edit.h ir/graph.h ir/op.h
    ops/slice.h)
set(installed "")
while(wanted)
  list(POP_FRONT wanted header)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${header} AND NOT header IN_LIST installed)
    list(APPEND installed ${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/misfold/${folder})
    file(STRINGS src/${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "#include \"([^\"]+).*" "\\1")
    list(APPEND wanted ${includes})
  endif()
endwhile()

install(CODE "execute_process(COMMAND \"$<TARGET_FILE:misfold>\" completion
              OUTPUT_FILE \"${PROJECT_BINARY_DIR}/misfold.bash\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/misfold.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME misfold)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
# The docs link to the other three.
install(DIRECTORY docs examples corpus reproducers DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS
        REGEX "_test\\.py$|/__pycache__$" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The misfold authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For `misfold setup`, and for find_package(misfold).
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, binutils, python3-pip, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libabsl-dev, libonnx-dev, libprotobuf-dev, libzip-dev")
include(CPack)
