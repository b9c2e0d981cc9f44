"""A real mail server on loopback."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.ports import reserve_port


class SmtpMock:
    """`with SmtpMock() as mail:` then add a connection for `mail.url`, and read `mail.messages`.

    `starttls` and `tls` are server contexts. `refuse` maps a recipient to the reply that it gets.
    """

    def __init__(self, starttls=None, tls=None, login=None, refuse=None):
        self.messages, self.envelopes = [], []
        self._login, self._refuse = login, refuse or {}
        self.port = reserve_port()
        self.url = f"{'smtps' if tls else 'smtp'}://127.0.0.1:{self.port}"
        self._controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            ssl_context=tls,
            server_hostname="mail.example.com",
            tls_context=starttls,
            require_starttls=bool(starttls),
            authenticator=self._authenticate,
            auth_require_tls=bool(starttls),
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    def _authenticate(self, server, session, envelope, mechanism, given):
        password = given.password.decode()
        if (given.login.decode(), password) == self._login:
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=f"535 5.7.8 {password} is wrong")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self._login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if address not in self._refuse:
            envelope.rcpt_tos.append(address)
        return self._refuse.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 Queued"
