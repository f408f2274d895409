import pytest

from tests.browser.tabs import Device


@pytest.fixture
def device(client):
    """A browser whose cookies are those of `client`."""
    return Device(client)


@pytest.fixture
def tab(device):
    return device.new_tab()


@pytest.fixture
def new_device(new_client):
    return lambda: Device(new_client())
