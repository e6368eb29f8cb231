# tests/formats and tests/fill add their files to this program, which saves build time.
octosph_test(geometry SOURCES mesh_interior_test.cpp mesh_simplification_test.cpp point_tree_test.cpp surfaces_test.cpp
  LINK octosph_fill)
