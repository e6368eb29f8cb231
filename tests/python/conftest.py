import pytest

import octosph

AVAILABLE = {device.backend: device for device in octosph.devices()}


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if not AVAILABLE[request.param].available:
        pytest.skip(AVAILABLE[request.param].description)
    return request.param
