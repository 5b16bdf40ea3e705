import signal
import sys

from botocore.exceptions import BotoCoreError, ClientError

from . import life_cycles
from .account import Account, Refused
from .release import whole_release
from .removal import remove


def main():
    try:
        account = Account()
    except (Refused, BotoCoreError, ClientError) as reason:
        sys.exit(f"Nothing was made: {reason}")
    print(f"Account {account.number}, region {account.region}. If this run is killed: make test-aws AWS_TEST_REMOVE={account.prefix}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not account.only_remove:
            life_cycles.log_group(account)
            life_cycles.ecs(account)
            whole_release(account)
            life_cycles.batch(account)
    finally:
        print(f"Removing {account.prefix}", flush=True)
        left = remove(account)
        print(f"Left behind: {', '.join(left) or 'nothing'}", flush=True)
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
