"""Puts moto where AWS is: behind TLS and a network, with a certificate that is trusted along with the host's own authorities."""

import asyncio
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from .slow_link import slow_link

HOST_AUTHORITIES = Path("/etc/ssl/certs/ca-certificates.crt")


async def _carry(reader, writer):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()


@contextmanager
def https(port, folder, round_trip):
    """Yield a URL that leads to `port`, and a file of the authorities that covers it."""
    key, certificate, authorities = folder / "key.pem", folder / "certificate.pem", folder / "authorities.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    authorities.write_bytes(HOST_AUTHORITIES.read_bytes() + certificate.read_bytes())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def relay(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(_carry(near_reader, far_writer), _carry(far_reader, near_writer))

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0, ssl=context))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    with slow_link(server.sockets[0].getsockname()[1], round_trip) as far:
        yield f"https://127.0.0.1:{far}", authorities
