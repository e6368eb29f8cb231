octosph_library(geometry
  SOURCES
    bgeo_points.cpp box_tree.cpp containers.cpp fluid_fill.cpp gap_gauge.cpp gaps.cpp lattice.cpp layout.cpp mesh_interior.cpp
    narrow_places.cpp obstacles.cpp open_space.cpp point_fill.cpp point_tree.cpp points_file.cpp polygon.cpp
    random_fill.cpp region.cpp scene_shapes.cpp sealing.cpp shape_fill.cpp sheet_edges.cpp surfaces.cpp vtu_arrays.cpp
    vtu_points.cpp wall_rays.cpp
  LINK octosph_core octosph_scene)
target_link_libraries(octosph_geometry PRIVATE ZLIB::ZLIB)
target_include_directories(octosph_geometry SYSTEM PRIVATE ${RAPIDXML_INCLUDE_DIR})
if(OCTOSPH_MESH_FILES)
  target_sources(octosph_geometry PRIVATE mesh_file.cpp mesh_formats.cpp)
  target_link_libraries(octosph_geometry PRIVATE assimp::assimp)
else()
  target_sources(octosph_geometry PRIVATE no_mesh_file.cpp)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/walls.cmake OPTIONAL)
