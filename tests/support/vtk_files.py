"""Reads a run's images and surfaces as ParaView does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader


@dataclass(frozen=True)
class Sampled:
    data: Any
    places: NDArray[np.float64]  # The points, or the cells' centers if the fields are on those.
    fields: dict[str, NDArray[np.float64]]

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        return self.fields[name]


def read_sampled(file: str | Path) -> Sampled:
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(file))
    reader.Update()
    data = reader.GetOutput()
    arrays = data.GetCellData()
    if arrays.GetNumberOfArrays() > 0:
        centers = vtkCellCenters()
        centers.SetInputData(data)
        centers.Update()
        places = vtk_to_numpy(centers.GetOutput().GetPoints().GetData())
    else:
        arrays = data.GetPointData()
        places = np.array([data.GetPoint(index) for index in range(data.GetNumberOfPoints())])
    indices = range(arrays.GetNumberOfArrays())
    fields = {arrays.GetArrayName(index): vtk_to_numpy(arrays.GetArray(index)).astype(float) for index in indices}
    assert all(len(values) == len(places) for values in fields.values())
    return Sampled(data, places.astype(float), fields)


def read_series(index: str) -> dict[float, Sampled]:
    entries = [entry.attrib for entry in ElementTree.parse(index).iter("DataSet")]
    return {float(entry["timestep"]): read_sampled(Path(index).parent / entry["file"]) for entry in entries}
