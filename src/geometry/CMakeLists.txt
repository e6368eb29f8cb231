octosph_library(geometry
  SOURCES
    box_tree.cpp containers.cpp fluid_fill.cpp lattice.cpp layout.cpp mesh_interior.cpp
    obstacles.cpp polygon.cpp random_fill.cpp region.cpp scene_shapes.cpp sealing.cpp surfaces.cpp
  LINK octosph_core octosph_scene)
if(OCTOSPH_MESH_FILES)
  target_sources(octosph_geometry PRIVATE mesh_file.cpp mesh_formats.cpp)
  target_link_libraries(octosph_geometry PRIVATE assimp::assimp)
else()
  target_sources(octosph_geometry PRIVATE no_mesh_file.cpp)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/walls.cmake OPTIONAL)
