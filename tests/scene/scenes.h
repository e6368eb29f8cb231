#pragma once

#include <string_view>

namespace octosph {

constexpr std::string_view SMALLEST_SCENE = R"({
  "version": 1,
  "spacing": 0.1,
  "duration": 1,
  "fluids": [{"box": {"min": [0, 0, 0], "max": [1, 1, 1]}}]
})";

constexpr std::string_view SCENE_WITH_EVERY_KEY = R"({
  "version": 1, "spacing": 0.02, "duration": 3, "gravity": [1, -2, 3],
  "solver": {"tolerance": 0.002, "max_step": 0.01, "fixed_step": 0.005, "min_iterations": 3, "max_iterations": 40},
  "bounds": {"min": [-5, -1, -5], "max": [5, 9, 6]},
  "periodic": {"z": [0.1, 0.6]},
  "materials": {"oil": {"density": 900, "viscosity": 0.08, "absorption": [1, 2, 30]}, "water": {"density": 998},
                "brine": {"density": 1200}},
  "fluids": [
    {"box": {"min": [0, 0, 0], "max": [0.4, 0.5, 0.6]}, "material": "oil", "velocity": [4, 5, 6], "inside": "tank"},
    {"sphere": {"center": [1, 1, 0.3], "radius": 0.1}, "random": {"count": 500, "seed": 18446744073709551615}}
  ],
  "solids": [
    {"name": "tank", "box": {"min": [0, 0, 0], "max": [2, 1, 0.6]}, "container": true, "open": ["+y"]},
    {"name": "rock", "mesh": {"file": "meshes/rock.stl"}, "scale": 0.001, "rotate": [0, 90, 0], "translate": [1, 0, 2]},
    {"cylinder": {"from": [0.6, 0, 0.3], "to": [0.6, 1, 0.3], "radius": 0.05}, "scale": [1, 2, -3],
     "container": true, "open": ["from", "+y"], "slip": "none", "surface_velocity": [1, 0, 2]}
  ],
  "emitters": [], "sinks": [],
  "probes": [
    {"name": "p", "pressure": [0.1, 0.2, 0.3]}, {"name": "u", "velocity": [0.1, 0.1, 0.3]},
    {"name": "h", "height": [0.2, 0, 0.3]}, {"name": "e", "elevation": [0.2, 0, 0.3]}, {"name": "f", "force": "rock"}
  ],
  "camera": {"position": [3, 2, 3], "target": [1, 0.3, 0.3], "fov": 50},
  "output": {"fps": 25, "probe_rate": 500, "particles": ["csv", "vtu"], "surface": ["obj", "ply"], "images": false,
             "style": "particles", "color": "pressure", "color_range": [-1, 2000], "width": 640, "height": 480,
             "video": false}
})";

}  // namespace octosph
