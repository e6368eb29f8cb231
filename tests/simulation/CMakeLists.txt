octosph_test(simulation SOURCES simulation_test.cpp LINK octosph_simulation)
octosph_test(water SLOW SOURCES flow_test.cpp friction_test.cpp leak_test.cpp sealed_test.cpp
  still_water_test.cpp LINK octosph_simulation)
octosph_test(surface_tension SLOW SOURCES surface_tension_test.cpp LINK octosph_simulation)
