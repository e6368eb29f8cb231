#include <gmock/gmock.h>

#include "octosph/error.h"
#include "scene/acceleration_file.h"
#include "scene/scene.h"
#include "scene/scenes.h"

namespace octosph {
namespace {

using ColumnChoice = std::array<std::string, 3>;

void expect_one_g_along_x(const char* text, const ColumnChoice& columns = {}) {
  const std::vector<AccelerationAt> samples = scene::read_acceleration_table(text, columns);
  ASSERT_EQ(samples.size(), 2U) << text;
  EXPECT_NEAR(samples[1].time, 0.02, 1e-12) << text;
  EXPECT_LT(length(samples[1].value - Vec3{9.80665, 0, 0}), 1e-4) << text;
}

TEST(AccelerationFile, EveryDialectGivesTheSameRecord) {
  for (const char* text : {
           "time,ax\n0,0\n0.02,9.80665\n",
           "Time (s),Acc_X (g),Acc_Y (g)\n0,0,0\n.2000E-01,.1000000E+01,0\n",
           "Station 5, channel 1\r\nt [ms];accel.x [cm/s\xC2\xB2]\r\n0;0\r\n20;980,665\r\n",
           "time\tX [gal]\tZ [gal]\n0\t0\t0\n0.02\t980.665\t0\n",
           "# time  x_acceleration (cm/sec/sec)\n0 0\n0.02 980.665\n",
           ",time,ax_mg,vx,x\n0,0,0,0,0\n1,0.02,1000,5,6\n2,0.02,1000,5,6\n",
           "time,a_x (m s^-2)\n0,0\n0.02,9.80665\n",
           "time,ax (ft/s^2)\n0,0\n0.02,32.17405\n",
           "time,ax_mps2\n0,0\n0.02,9.80665\n",
           "#Time;LinearAccX;LinearAccY;LinearAccZ;AngularAccX\n0;0;0;0;0\n0.02;9.80665;0;0;0\n",
       }) {
    expect_one_g_along_x(text);
  }
}

TEST(AccelerationFile, ChosenColumnsKeepTheirUnits) {
  for (const char* name : {"EW", "ew", "EW (g)"})
    expect_one_g_along_x("time,NS (g),EW (g),UD (g)\n0,0,0,0\n0.02,3,1,2\n", {name});
  expect_one_g_along_x("time,acc_cm/s2,vel_cm/s\n0,0,0\n0.02,980.665,7\n", {"acc"});
  expect_one_g_along_x("time,ax,az\n0,0,0\n0.02,5,9.80665\n", {"az"});
}

TEST(AccelerationFile, WhatIsUnclearIsRefused) {
  const auto expect_refused = [](const char* text, const char* cause, const ColumnChoice& columns = {}) {
    EXPECT_THAT([&] { scene::read_acceleration_table(text, columns); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)))
        << text;
  };
  expect_refused("time,Acceleration (g)\n0,0\n1,1\n", R"(choose them, as in "columns")");
  expect_refused("time,ax,AngularAccZ\n0,0,0\n1,1,0.1\n", "\"AngularAccZ\" is not that of a linear acceleration");
  expect_refused("time,x\n0,0\n1,1\n", "has times but no acceleration");
  expect_refused("time,ax (m/s)\n0,0\n", "is unknown; choose from m/s2, g");
  expect_refused("time,ax,ay (g)\n0,0,0\n", "give each its own unit");
  expect_refused("ACCELERATION TIME SERIES IN UNITS OF G\ntime,ax\n0,0\n", "may give a unit");
  expect_refused("Acceleration in cm/s2\ntime,NS\n0,0\n", "may give a unit", {"NS"});
  expect_refused("time,NS\n0,0\n", R"(no column "EW" for acceleration.columns.z)", {"NS", "", "EW"});
  expect_refused("time,ax\n1,0\n0,1\n", "must not run backwards");
  expect_refused("time,ax\n", "has a header but no rows");
  expect_refused("0,0\n0.02,1\n", "time,ax");
}

TEST(AccelerationKeys, AreWrittenBackAndTheFileIsListed) {
  Scene scene =
      Scene::parse(SMALLEST_SCENE, "in/a.json",
                   {R"(acceleration={"file": "q.csv", "columns": {"z": "UD"}, "scale": 2, "of": "gravity"})"});
  const Acceleration again = Scene::parse(scene.to_json(), "in/a.json").acceleration.value_or(Acceleration{});
  EXPECT_EQ(again.file, "in/q.csv");
  EXPECT_EQ(again.columns, (ColumnChoice{"", "", "UD"}));
  EXPECT_EQ(again.scale, 2);
  EXPECT_EQ(again.of, Acceleration::Kind::gravity);
  EXPECT_EQ(scene::files_of(scene).at(0).copy_name, "acceleration.csv");
}

TEST(SceneRefusal, AccelerationRoughnessAndFlowCurves) {
  const auto expect_refused = [](const char* change, const char* message) {
    EXPECT_THAT([&] { Scene::parse(SCENE_WITH_EVERY_KEY, "", {change}); },
                testing::ThrowsMessage<InputError>(testing::StartsWith(message)));
  };
  expect_refused("acceleration={}", "acceleration: needs a");
  expect_refused(R"(acceleration={"file": "a.csv", "keyframes": [{"time": 0, "value": [1, 0, 0]}]})",
                 "acceleration: takes");
  expect_refused(R"(acceleration={"columns": {"x": "NS"}, "keyframes": [{"time": 0, "value": [1, 0, 0]}]})",
                 "acceleration.columns: is only for");
  expect_refused(R"(acceleration.keyframes=[{"time": 1, "value": [1, 0, 0]}, {"time": 1, "value": [2, 0, 0]}])",
                 "acceleration.keyframes.1.time: must increase");
  expect_refused("materials.oil.yield_stress=-1", "materials.oil.yield_stress: must");
  expect_refused("materials.oil.flow_index=0", "materials.oil.flow_index: must");
  expect_refused("solids.0.roughness=-0.001", "solids.0.roughness: must");
  expect_refused(R"(solids.1={"mesh": {"file": "a.stl"}, "slip": "free", "roughness": 0.001})",
                 "solids.1.roughness: cannot drag");
}

}  // namespace
}  // namespace octosph
