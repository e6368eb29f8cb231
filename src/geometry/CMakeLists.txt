# What files of meshes and points hold. The import and the fuzzers need no more of this folder.
octosph_library(models
  SOURCES
    bgeo_points.cpp box_tree.cpp mesh_interior.cpp points_file.cpp polygon.cpp sealing.cpp vtu_arrays.cpp vtu_points.cpp
    xml_limits.cpp
  LINK octosph_core octosph_scene)
target_link_libraries(octosph_models PRIVATE ZLIB::ZLIB)
target_include_directories(octosph_models SYSTEM PRIVATE ${RAPIDXML_INCLUDE_DIR})
if(OCTOSPH_MESH_FILES)
  target_sources(octosph_models PRIVATE mesh_file.cpp mesh_formats.cpp mesh_size.cpp)
  target_link_libraries(octosph_models PRIVATE assimp::assimp)
else()
  target_sources(octosph_models PRIVATE no_mesh_file.cpp)
endif()

octosph_library(geometry
  SOURCES
    containers.cpp fluid_fill.cpp gap_gauge.cpp gaps.cpp lattice.cpp layout.cpp narrow_places.cpp obstacles.cpp
    open_space.cpp point_fill.cpp point_tree.cpp random_fill.cpp region.cpp scene_shapes.cpp shape_fill.cpp
    sheet_edges.cpp surfaces.cpp wall_rays.cpp
  LINK octosph_models)

include(${CMAKE_CURRENT_SOURCE_DIR}/walls.cmake OPTIONAL)
