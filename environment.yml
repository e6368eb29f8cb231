# All that building OctoSPH needs, without apt or root:
#   conda env create -f environment.yml && conda activate octosph && pip install .
name: octosph
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.10
  - pip
  - numpy
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - fmt
  - font-ttf-dejavu-sans-mono  # It has DejaVu Sans too.
  - imgui  # For its copy of stb_truetype.
  - libhwy
  - libtiff
  - nlohmann_json
  - pugixml
  - zlib
  - ffmpeg
