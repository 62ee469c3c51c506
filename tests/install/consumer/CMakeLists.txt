cmake_minimum_required(VERSION 3.22)
project(consumer C)
find_package(surf 0.1 REQUIRED)
foreach(library surf static)
  add_executable(fit-${library} fit.c)
  target_link_libraries(fit-${library} PRIVATE surf::${library} m)
endforeach()

file(WRITE ${CMAKE_BINARY_DIR}/draw.c [[
#include <surf/picture.h>
#include <surf/surf.h>
int main(void) {
    surf_mesh_options file = surf_mesh_defaults();
    file.draw = surf_picture_mesh;
    const surf_mesh_job job = {surf_supertoroid_defaults(), NULL, "torus.png", &file};
    return surf_supertoroid_write(&job, 1, NULL, NULL) != SURF_OK;
}]])
add_executable(draw ${CMAKE_BINARY_DIR}/draw.c)
target_link_libraries(draw PRIVATE surf::picture surf::surf)
