"""Clusters with the empty lists that AWS always sends."""

from .corrections import corrects
from .sources import assumed, custodian


@corrects(
    "CreateCluster",
    "DescribeClusters",
    sources=[custodian("test_ecs_cluster_storage/ecs.DescribeClusters_1"), assumed("CreateCluster answers likewise")],
)
def complete(request, moto):
    reply = moto(request)
    for cluster in reply["clusters"] if "clusters" in reply else [reply["cluster"]]:
        cluster.setdefault("capacityProviders", [])
        cluster.setdefault("defaultCapacityProviderStrategy", [])
    return reply
