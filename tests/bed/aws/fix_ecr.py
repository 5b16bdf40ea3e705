"""A registry without pull through cache rules, of which moto knows nothing."""

from .corrections import corrects
from .sources import sdk


@corrects("DescribePullThroughCacheRules", sources=[sdk("ecr", "DescribePullThroughCacheRules")])
def describe_cache_rules(request, moto):
    return {"pullThroughCacheRules": []}
