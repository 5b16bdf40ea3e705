"""Clusters with the empty lists that AWS always sends."""

from .corrections import corrects


@corrects("CreateCluster", "DescribeClusters")
def complete(request, moto):
    reply = moto(request)
    for cluster in reply["clusters"] if "clusters" in reply else [reply["cluster"]]:
        cluster.setdefault("capacityProviders", [])
        cluster.setdefault("defaultCapacityProviderStrategy", [])
    return reply
