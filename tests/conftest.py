import collections
import os

import pytest

from .bed.ansible import Ansible
from .bed.aws import moto
from .bed.host import Unavailable

MOTO = pytest.StashKey()
# Files with few tests that take minutes, which would otherwise start last and keep one worker busy alone.
LONG_FILES = (
    "tests/plugin/test_bundle.py",
    "tests/swarm/test_cluster.py",
    "tests/swarm/test_week.py",
    "tests/compare/test_originals.py",
    "tests/aws/test_ecs_rollouts.py",
    "tests/swarm/rollouts/test_releases.py",
    "tests/swarm/test_release_manual.py",
    "tests/swarm/test_drop_in.py",
)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The order in which workers take files: the long ones, then those with the most tests."""
    sizes = collections.Counter(item.path for item in items)
    items.sort(key=lambda item: (not item.nodeid.startswith(LONG_FILES), -sizes[item.path], item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    """Skip a test whose service this machine cannot run. In CI that is a failure."""
    try:
        return (yield)
    except Unavailable as reason:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(reason))


pytest_runtest_call = pytest_runtest_setup


@pytest.fixture
def core(request):
    """The pinned ansible-core, unless the test has the mark newest_core."""
    return "newest" if request.node.get_closest_marker("newest_core") else "pinned"


@pytest.fixture
def ansible(tmp_path, core):
    return Ansible(tmp_path, core)


@pytest.fixture(scope="session")
def moto_server(tmp_path_factory, pytestconfig):
    with moto(tmp_path_factory.mktemp("moto")) as server:
        pytestconfig.stash[MOTO] = server
        yield server


@pytest.hookimpl(wrapper=True, specname="pytest_runtest_call")
def pytest_only_listed_actions(item):
    """Fail a test that made a call which docs/aws.md lacks, even if the module got over the denial."""
    try:
        return (yield)
    finally:
        server = item.config.stash.get(MOTO, None)
        objections = server.take_objections() if server else []
        if objections:
            pytest.fail("; ".join(objections))


@pytest.fixture
def aws(moto_server, ansible):
    """An empty AWS account, which `ansible` is pointed at."""
    moto_server.reset()
    ansible.env |= moto_server.env
    return moto_server
