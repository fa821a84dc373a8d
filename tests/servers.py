"""PostgreSQL and Redis of a test's own, on loopback, which it may stop and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from tests.needs import IS_WINDOWS, missing


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name):
    # Debian keeps PostgreSQL's servers off the PATH.
    places = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(places)) or missing(f"needs {name}")


class Server:
    stop_signal, user = signal.SIGTERM, None

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="wenbai-server-")), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def spawn(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, user=self.user, **quiet)

    def make_certificate(self, name):
        request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=wenbai -addext"
        assert self.spawn(program("openssl"), *request.split(), f"subjectAltName={name}").wait() == 0
        return self.folder / "cert.pem"

    def start(self):
        self.process = self.spawn(*self.command())
        while not self.is_ready():
            assert self.process.poll() is None, f"{type(self).__name__} did not start"
            time.sleep(0.05)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)


class Postgres(Server):
    stop_signal = signal.SIGINT  # which does not wait for clients to leave

    def prepare(self):
        if not IS_WINDOWS and os.geteuid() == 0:  # It refuses to run as root.
            self.user = "postgres"
            shutil.chown(self.folder, self.user)
        options = "--username=wenbai", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        assert self.spawn(program("initdb"), "data", *options).wait() == 0

    def command(self):
        return program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", "-F"

    def is_ready(self):
        return self.spawn(program("pg_isready"), "-h", "127.0.0.1", "-p", self.port).wait() == 0

    def url_of(self, database):
        return f"postgres://wenbai@127.0.0.1:{self.port}/{database}"

    @property
    def url(self):
        return self.url_of("postgres")


class Redis(Server):
    def command(self):
        return program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class TlsRedis(Redis):
    def prepare(self):
        self.certificate = self.make_certificate("IP:127.0.0.1")

    def command(self):
        tls = "--port 0 --tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no --tls-port"
        return *super().command(), *tls.split(), self.port

    @property
    def url(self):
        return super().url.replace("redis:", "rediss:")
