octosph_test(tree SOURCES neighbor_search_test.cpp octree_test.cpp LINK octosph_simulation)
