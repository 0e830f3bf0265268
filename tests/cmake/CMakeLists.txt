# A user's project, for tests/installed.sh. It passes REQUEST to find_package, and builds SOURCE, if
# there is one, with nothing but what LINK names.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES ${LANGUAGE})

find_package(specgrad ${REQUEST} REQUIRED PATHS "${PACKAGE}" NO_DEFAULT_PATH)
# As a subproject would.
find_package(specgrad REQUIRED)

if(SOURCE)
  set(root "${CMAKE_CURRENT_SOURCE_DIR}/../..")
  add_executable(program "${root}/${SOURCE}")
  target_include_directories(program PRIVATE "${root}")
  target_link_libraries(program PRIVATE ${LINK})
endif()
