octosph_library(tree SOURCES device_builder.cpp hilbert_table.cpp host_builder.cpp host_tree.cpp octree.cpp LINK octosph_core)
