"""Where a correction of moto comes from. The wording of a refusal is our own unless a report quotes it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    citation: str


def sdk(service, *names):
    """Doc comments of the Go SDK, at the version in go.mod."""
    return Source(f"github.com/aws/aws-sdk-go-v2/service/{service}: {', '.join(names)}")


def custodian(recording):
    """A reply of real AWS, recorded by Cloud Custodian."""
    commit = "df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d"
    return Source(f"https://github.com/cloud-custodian/cloud-custodian/blob/{commit}/tests/data/placebo/{recording}.json")


def cdk_drift(recording):
    """A real resource as it was declared and as it read back, in CloudFormation's names, recorded by cdk-real-drift."""
    commit = "c00ed982b351a4d33b5677de69e3e9b9321b799c"
    return Source(f"https://github.com/go-to-k/cdk-real-drift/blob/{commit}/tests/corpus/{recording}.json")


def reported(url):
    """A public thread that quotes AWS."""
    return Source(url)


def assumed(belief):
    """What the correction does with no source to cite."""
    return Source(f"assumption: {belief}")
