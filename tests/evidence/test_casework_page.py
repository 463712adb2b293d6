import hashlib
import mailbox
import os
import re
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path

from tests.evidence.cases import CANDIDATES, QUESTIONED

PAGE = Path(__file__).parents[2] / "docs" / "casework.md"


def mail(sender, subject, body):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message.set_content(f"{body}\n\n-- \nSent from the third floor\n")
    return message


def test_the_pages_commands_lead_from_an_mbox_to_reports(tmp_path):
    box = mailbox.mbox(tmp_path / "team.mbox")
    for name, texts in CANDIDATES.items():
        for number, text in enumerate(texts):
            domain = "net" if name == "Ash" and number % 2 else "org"
            box.add(mail(f"{name} <{name.lower()}@example.{domain}>", f"Matter {number}", text))
    box.close()
    (tmp_path / "note.eml").write_bytes(bytes(mail("nobody@example.com", "A warning", QUESTIONED)))

    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("Confirmed") == 3
    assert "The chain is whole. Entries: 10." in done.stdout
    who, ash = ((tmp_path / name).read_text("utf-8") for name in ("who.html", "ash.html"))
    assert "Closest in style: Ash," in who
    assert "<bdi>Ash</bdi>, 6." in ash
    for name in "team.mbox", "note.eml":
        sha256 = hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
        assert all(sha256 in shown for shown in (done.stdout, who, ash))
    assert "third floor" not in who
