"""Clusters with the empty lists that AWS always sends, and their count of services."""

from .corrections import corrects
from .sources import assumed, custodian, sdk


@corrects(
    "CreateCluster",
    "DescribeClusters",
    sources=[
        custodian("test_ecs_cluster_storage/ecs.DescribeClusters_1"),
        assumed("CreateCluster answers likewise"),
        sdk("ecs", "Cluster.ActiveServicesCount"),
    ],
)
def complete(request, moto):
    reply = moto(request)
    for cluster in reply["clusters"] if "clusters" in reply else [reply["cluster"]]:
        cluster.setdefault("capacityProviders", [])
        cluster.setdefault("defaultCapacityProviderStrategy", [])
        if cluster["status"] == "ACTIVE":
            cluster["activeServicesCount"] = len(moto({"cluster": cluster["clusterName"]}, "ListServices")["serviceArns"])
    return reply
