"""Certificates for servers on loopback."""

import subprocess

from videos import TOOLS


def certify(folder, names):
    """One for those `names`, and its key. The folder's authority.pem has signed it."""

    def request(stem, *options):
        line = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={stem}"
        files = ["-keyout", f"{stem}.key", "-out", f"{stem}.pem"]
        call = [TOOLS / "openssl", *line.split(), *files, *options]
        subprocess.run(call, cwd=folder, check=True, capture_output=True)

    request("authority")
    signing = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    request("server", *signing, "-addext", f"subjectAltName={names}")
    return folder / "server.pem", folder / "server.key"
