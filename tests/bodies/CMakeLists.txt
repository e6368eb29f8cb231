octosph_test(bodies
  SOURCES contact_test.cpp crush_test.cpp joint_test.cpp mass_test.cpp mooring_test.cpp motion_test.cpp
    nozzle_test.cpp record_test.cpp stack_test.cpp wave_test.cpp
  LINK octosph_bodies)
