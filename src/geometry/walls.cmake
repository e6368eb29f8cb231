octosph_library(walls SOURCES wall_builder.cpp wall_shapes.cpp wall_tree.cpp LINK octosph_core)
