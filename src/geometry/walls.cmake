octosph_library(walls SOURCES curvature.cpp wall_builder.cpp wall_poses.cpp wall_shapes.cpp wall_tree.cpp LINK octosph_core)
